#include "analysis/Coverage.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;
using Kind = Expr::Kind;

/// The assignments that make up `stmt`, or with anything else in it, a null among them.
void findAssignments(const Stmt &stmt, std::vector<const Expr *> &found) {
  for (const Stmt *child : stmt.children) findAssignments(*child, found);
  if (stmt.is(Stmt::Kind::Block)) return;
  const Expr *rest = stmt.is(Stmt::Kind::Expression) && stmt.span.exact ? stmt.expr : nullptr;
  for (; rest && rest->is(Kind::Binary, Operator::Comma); rest = rest->operands[0])
    found.push_back(rest->operands[1]);
  found.push_back(rest);
}

/// Whether `withKey` is `withCounter` with the one variable in place of the other.
bool isAlike(const Expr &withCounter, const Expr &withKey, const Variable &counter,
             const Variable &key) {
  if (withCounter.variable == &counter) return withKey.variable == &key;
  if (withCounter.operands.empty())
    return withCounter.variable != &key && sameExpr(withCounter, withKey);
  return std::tie(withCounter.kind, withCounter.op, withCounter.field, withCounter.callee,
                  withCounter.type->identity) == std::tie(withKey.kind, withKey.op, withKey.field,
                                                          withKey.callee, withKey.type->identity) &&
         std::ranges::equal(
             withCounter.operands, withKey.operands,
             [&](const Expr *a, const Expr *b) { return isAlike(*a, *b, counter, key); });
}

class Choice {
public:
  Choice(const Question &question, const Stmt &choice) : question(question), choice(choice) {}

  std::optional<Selection> recognise() {
    findAssignments(*choice.body, assignments);
    for (const Expr *assignment : assignments) {
      const Variable *variable = assignment && assignment->is(Kind::Assign, Operator::None)
                                     ? (*assignment)[0].variable
                                     : nullptr;
      if (!variable || !variable->type->isScalar() || !isPure((*assignment)[1]) ||
          mayTrap((*assignment)[1]) || question.loop.stmt->contains(variable->declaration) ||
          llvm::is_contained(selection.variables, variable))
        return std::nullopt;
      selection.variables.push_back(variable);
    }
    // The other parts of the test only filter.
    std::vector<const Expr *> later;
    const Expr *rest = choice.expr;
    for (; rest->is(Kind::Binary, Operator::And) && !compares((*rest)[1]); rest = rest->operands[0])
      later.push_back(rest->operands[1]);
    if ((!selection.key && !compares(*rest)) ||
        !llvm::all_of(later, [&](const Expr *part) { return isSafeToEvaluate(question, *part); }))
      return std::nullopt;
    selection.writes = {choice.body};
    return llvm::all_of(question.nest.accesses,
                        [&](const Access &each) { return isInPattern(each); })
               ? std::optional(selection)
               : std::nullopt;
  }

private:
  /// Whether `whole` compares a candidate with the key that the branch then sets.
  bool compares(const Expr &whole) {
    const Expr &test = withoutImplicitConversions(whole);
    if (!test.is(Kind::Binary) || test.op < Operator::Less || test.op > Operator::GreaterEqual ||
        !isPure(test))
      return false;
    for (size_t side : {0, 1})
      for (const Expr *assignment : assignments) {
        const Variable &key = *(*assignment)[0].variable;
        const Expr &candidate = test[side], &running = test[1 - side], &value = (*assignment)[1];
        bool isValue =
            loadedVariable(running) == &key && !key.type->isPointer() && sameExpr(candidate, value);
        if (!isValue && !isIndex(candidate, running, key, value)) continue;
        selection.key = &key;
        selection.beats = side == 0 ? test.op : mirrored(test.op);
        selection.indexTest = isValue ? nullptr : &test;
        best = &running;
        return true;
      }
    return false;
  }

  /// The test is made again after the loop, so it must read only what the loop leaves alone.
  bool isIndex(const Expr &candidate, const Expr &running, const Variable &key,
               const Expr &value) const {
    const Variable *counter = question.loop.counter->variable;
    if (!counter || loadedVariable(value) != counter ||
        !isAlike(candidate, running, *counter, key) ||
        !anyExpr(running, [&](const Expr &part) { return part.variable == &key; }) ||
        !choice.expr->span.exact || enclosingLoop(choice) != question.loop.stmt)
      return false;
    return llvm::none_of(question.nest.accesses, [&](const Access &read) {
      return read.base.object != counter &&
             anyExpr(candidate, [&](const Expr &part) { return &part == read.place; }) &&
             (read.base.depth > 0 || llvm::any_of(question.nest.accesses, [&](const Access &write) {
                return write.isWrite && write.base == read.base;
              }));
    });
  }

  bool isInPattern(const Access &access) const {
    if (!llvm::is_contained(selection.variables, access.base.object)) return true;
    if (!access.isWrite)
      return access.base.object == selection.key &&
             anyExpr(*best, [&](const Expr &part) { return &part == access.place; });
    return llvm::any_of(assignments,
                        [&](const Expr *each) { return each->operands[0] == access.place; });
  }

  const Question &question;
  const Stmt &choice;
  std::vector<const Expr *> assignments;
  const Expr *best = nullptr; ///< The side of the comparison that holds the key.
  Selection selection;
};

} // namespace

Answer asArgExtremum(const Question &question) {
  const Variable *variable = question.base().object;
  auto write = llvm::find_if(question.accesses, std::mem_fn(&Access::isWrite));
  if (question.loop.parent || !question.isLexical() || write == question.accesses.end())
    return std::nullopt;
  const Stmt *choice = (*write)->statement->parent;
  while (choice->is(Stmt::Kind::Block) && choice->parent) choice = choice->parent;
  if (!choice->is(Stmt::Kind::If) || choice->otherwise || !question.loop.stmt->contains(choice) ||
      !choice->body->span.exact)
    return std::nullopt;
  std::optional<Selection> selection = Choice(question, *choice).recognise();
  if (!selection) return std::nullopt;
  Parallelism result{.scoped = {{variable, Scoped::Sharing::Selected}}};
  if (variable == selection->key) result.selections = {*selection};
  return result;
}

Answer asConditionalLastValue(const Question &question) {
  const Variable *variable = question.base().object;
  Selection selection{.variables = {variable}};
  for (const Access *access : question.accesses) {
    if (question.loop.parent ||
        !(access->isWrite ? question.wholeAssignmentOf(*access) != nullptr
                          : question.context.solver.isImpossible(exposureOf(
                                question.context, question.loop, *access, question.accesses))))
      return std::nullopt;
    if (access->isWrite) selection.writes.push_back(access->statement);
  }
  return Parallelism{.scoped = {{variable, Scoped::Sharing::Selected}}, .selections = {selection}};
}

} // namespace pwadvise::patterns
