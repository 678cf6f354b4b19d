#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;
using Kind = Expr::Kind;

/// The one `x += h` that every iteration makes.
const Expr *floatingStepOf(const Question &question) {
  Accesses writes = question.accesses;
  std::erase_if(writes, [](const Access *access) { return !access->isWrite; });
  if (writes.size() != 1 || writes[0]->loop != &question.loop ||
      writes[0]->domain != question.loop.domain())
    return nullptr;
  const Expr *step = nullptr;
  forEachExpr(*question.loop.stmt, [&](const Expr &expr) {
    if (expr.is(Kind::Assign) && expr.operands[0] == writes[0]->place) step = &expr;
  });
  bool isSum = step && (step->op == Operator::Add || step->op == Operator::Subtract);
  return isSum && (*step)[0].variable && question.isFixed((*step)[1]) && !mayTrap((*step)[1])
             ? step
             : nullptr;
}

} // namespace

bool decidesOnFloats(const Nest &nest) {
  bool decides = false;
  auto check = [&](const Expr &expr) {
    bool isTest = expr.is(Kind::Conditional) || expr.type->isIntegral();
    decides |= isTest && !expr.operands.empty() && expr[0].type->isFloating();
    decides |= expr.is(Kind::Assign) && expr.type->isIntegral() && expr[1].type->isFloating();
  };
  std::vector<const Stmt *> texts = {nest.root().stmt};
  for (const Function *callee : nest.callees) texts.push_back(callee->body);
  for (const Stmt *text : texts) {
    forEachExpr(*text, check);
    forEachStmt(*text, [&](const Stmt &stmt) {
      decides |=
          (stmt.is(Stmt::Kind::If) || stmt.isLoop()) && stmt.expr && stmt.expr->type->isFloating();
    });
  }
  return decides;
}

Answer asInduction(const Question &question) {
  const Variable &variable = *question.base().object;
  if (!question.isLexical()) return std::nullopt;
  if (question.loop.find(variable))
    return Parallelism{.scoped = {{&variable, Scoped::Sharing::Stepped}}};

  const Expr *step = variable.type->isFloating() ? floatingStepOf(question) : nullptr;
  if (!step || decidesOnFloats(question.nest)) return std::nullopt;
  if (question.options.keepsFloatingPointOrder)
    return Obstacle{"strict-fp",
                    "it would round " + quote(variable.name) +
                        " differently, which --strict-fp forbids",
                    {{step->span, "these steps would become one product"}},
                    /*isProved=*/true};
  return Parallelism{
      .scoped = {{.variable = &variable, .sharing = Scoped::Sharing::Stepped, .step = step}}};
}

} // namespace pwadvise::patterns
