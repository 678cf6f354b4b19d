// race-reduction-operator: a reduction's variable is not updated with the clause's operator.

#include "check/Copies.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether combining with `said` gives what updates with `done` would.
bool isAsGood(Operator said, Operator done, const Type &type) {
  using enum Operator;
  auto areAmong = [&](std::initializer_list<Operator> group) {
    return llvm::is_contained(group, said) && llvm::is_contained(group, done);
  };
  return said == done || (type.is(Type::Kind::Bool) && (areAmong({Or, BitOr, Max, Add}) ||
                                                        areAmong({And, BitAnd, Min, Multiply})));
}

bool isInLoop(const Access &access, const Construct &construct) {
  const Stmt *loop = access.statement ? enclosingLoop(*access.statement) : nullptr;
  return access.call || (loop && construct.directive->statement->contains(loop));
}

} // namespace

void checkOperator(const Subject &subject, const Construct &construct) {
  const Execution &execution = subject.execution;
  for (const Copy &copy : construct.copies) {
    if (copy.kind != Copy::Kind::Reduction || copy.clause->has("inscan")) continue;
    const Operator said = copy.clause->reduces();
    const Accesses accesses = accessesTo(execution, construct, copy);
    if (said == Operator::None || !writes(accesses)) continue;

    auto opOf = [&](const Access *access) { return soleUpdateAmong(execution, {access}); };
    auto isWrong = [&](const Access *access) {
      std::optional<Operator> op = access->isWrite ? opOf(access) : std::nullopt;
      // A thread may scale its part of a sum once it has it.
      if (said == Operator::Add && op == Operator::Multiply && construct.loops.empty() &&
          !isInLoop(*access, construct))
        return false;
      return op && !isAsGood(said, *op, *access->place->type);
    };
    if (auto wrong = llvm::find_if(accesses, isWrong); wrong != accesses.end()) {
      const Operator done = *opOf(*wrong);
      // Flags are often set with one of these and combined with another.
      const bool mayBeFlag = done == Operator::Or || done == Operator::BitOr ||
                             done == Operator::And || done == Operator::BitAnd;
      Diagnostic &defect =
          subject.report("race-reduction-operator", !mayBeFlag, copy.item->span,
                         nameOf(copy) + " is combined with " + quote(reductionName(said)) +
                             ", but updated with " + quote(reductionName(done)));
      addNotes(defect.notes, **wrong);
      if (soleUpdateAmong(execution, accesses))
        Mending()
            .move(*construct.directive, *copy.clause, *copy.item,
                  "reduction(" + reductionName(done) + ": " + std::string(copy.item->span.text()) +
                      ")")
            .offer(defect, "combine it with " + quote(reductionName(done)));
      continue;
    }

    // Outside a loop, a thread may work out its share in any way.
    if (construct.loops.empty()) continue;
    auto isStray = [&](const Access *access) {
      if (opOf(access) || access->isEnd) return false;
      const bool isSum = said == Operator::Add || said == Operator::Multiply;
      const bool mayBeUpdate = llvm::any_of(accesses, [&](const Access *other) {
        return other->statement == access->statement && other->isWrite != access->isWrite;
      });
      // Each thread would scale only its own part.
      const bool isScaled =
          said == Operator::Add && access->statement->expr &&
          anyExpr(*access->statement->expr, [&](const Expr &part) {
            return (part.op == Operator::Multiply || part.op == Operator::Divide) &&
                   llvm::any_of(part.operands, [&](const Expr *each) {
                     const Expr &value = withoutConversions(*each);
                     return value.is(Expr::Kind::Load) && value.operands[0] == access->place;
                   });
          });
      return isSum && (!mayBeUpdate || isScaled) &&
             !(access->isWrite && access->domain.mentions(isVarying));
    };
    if (auto stray = llvm::find_if(accesses, isStray); stray != accesses.end()) {
      Diagnostic &defect = subject.report(
          "race-reduction-operator", /*isCertain=*/false, copy.item->span,
          nameOf(copy) + ((*stray)->isWrite
                              ? " is overwritten in the loop, which is no reduction"
                              : " is read in the loop, where it holds only one thread's part"));
      addNotes(defect.notes, **stray);
    }
  }
}

} // namespace pwadvise::check
