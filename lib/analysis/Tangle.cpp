#include "analysis/Tangle.h"

#include "model/Limits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::analysis {
namespace {

bool isTangled(const Expr &expr, unsigned conditions) {
  conditions +=
      expr.is(Expr::Kind::Conditional) || expr.op == Operator::And || expr.op == Operator::Or;
  return conditions > limits::ConditionDepth || llvm::any_of(expr.operands, [&](const Expr *each) {
           return isTangled(*each, conditions);
         });
}

void findTangles(const Stmt &stmt, unsigned loops, unsigned conditions,
                 std::vector<std::pair<const Stmt *, Obstacle>> &found) {
  auto add = [&](unsigned limit, const char *what) {
    found.push_back(
        {&stmt,
         {"too-complex",
          llvm::formatv("it is past the limit of {0} {1} inside each other", limit, what),
          {{stmt.keyword, "here"}}}});
  };
  loops += stmt.isLoop();
  conditions += stmt.is(Stmt::Kind::If);
  if (loops > limits::AnalysedNestDepth) return add(limits::AnalysedNestDepth, "loops");
  if (conditions > limits::ConditionDepth || (stmt.expr && isTangled(*stmt.expr, conditions)))
    return add(limits::ConditionDepth, "conditions");
  for (const Stmt *part : substatementsOf(stmt)) findTangles(*part, loops, conditions, found);
}

} // namespace

std::optional<Obstacle> tangleIn(Context &context, const Stmt &stmt) {
  if (!context.tangles) {
    context.tangles.emplace();
    for (const Function &function : context.program.functions)
      if (function.body) findTangles(*function.body, 0, 0, *context.tangles);
  }
  if (context.tangles->empty()) return std::nullopt;
  for (const Stmt *code : codeRunBy(stmt))
    for (const auto &[place, obstacle] : *context.tangles)
      if (code->contains(place) || place->contains(code)) return obstacle;
  return std::nullopt;
}

} // namespace pwadvise::analysis
