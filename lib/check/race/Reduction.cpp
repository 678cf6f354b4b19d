// race-reduction: threads update one variable or element, and nothing protects the update.

#include "check/Advice.h"
#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

using Updates = std::map<const Expr *, patterns::Update>;

/// The variable, if a `reduction` clause on the construct would govern all that is done to it.
const Variable *reducibleIn(const Subject &subject, const Conflict &conflict,
                            const Updates &updates) {
  const Variable *variable = conflict.write().place->variable;
  const Construct &construct = conflict.construct();
  if (!variable || conflict.moment.kind == Moment::Kind::Task ||
      conflict.moment.kind == Moment::Kind::Sections ||
      (!construct.directive->isOnLoop() && construct.directive->isOpenAcc()))
    return nullptr;
  for (const Access &access : subject.execution.accessesOf(construct))
    if (access.base == conflict.base() &&
        (access.place->variable != variable || !isInText(access, *construct.directive) ||
         (!updates.contains(access.place) && access.kind != Access::Kind::Combined)))
      return nullptr;
  return variable;
}

void makeAtomic(Mending &mending, const Subject &subject, const Conflict &conflict,
                const Updates &updates) {
  const Construct &construct = conflict.construct();
  std::set<const Stmt *> statements;
  for (const Access &access : subject.execution.accessesOf(construct)) {
    if (!Copy{.own = conflict.base(), .path = conflict.write().path}.isTouchedBy(access)) continue;
    auto update = updates.find(access.place);
    if (update == updates.end() || !update->second.isAtomicForm ||
        update->second.type().is(Type::Kind::Complex) || construct.has(Leaf::Simd))
      mending.fail();
    else if (!subject.execution.ownerOf(access)->has(Leaf::Atomic))
      statements.insert(update->second.statement);
  }
  for (const Stmt *stmt : statements) {
    if (stmt->parent->init == stmt || !stmt->directives.empty()) mending.fail();
    mending.precede(*stmt,
                    {construct.directive->isOpenAcc() ? "acc atomic update" : "omp atomic update"});
  }
}

} // namespace

bool checkReduction(const Subject &subject, const Conflict &conflict) {
  const Updates updates = updatesIn(subject.execution);
  auto one = updates.find(conflict.first->place), other = updates.find(conflict.second->place);
  if (one == updates.end() || other == updates.end() || one->second.op != other->second.op)
    return false;
  // A counter that is also read is no reduction.
  const bool isScalar = conflict.base().isScalarVariable();
  if (isScalar &&
      llvm::any_of(subject.execution.accessesOf(conflict.construct()), [&](const Access &each) {
        return each.base == conflict.base() && !updates.contains(each.place) &&
               each.kind != Access::Kind::Combined;
      }))
    return false;
  if (!isScalar && !conflict.isSparse && conflict.first->path != conflict.second->path)
    return false;

  // Whether an update happens may depend on data, but it is there because it can.
  const bool isCertain = conflict.isCertain || (conflict.isConditional && !conflict.isSparse &&
                                                !conflict.when && conflict.write().path.empty());
  const Operator op = one->second.op;
  Diagnostic &defect = subject.report(
      "race-reduction", isCertain, conflict.directive().words,
      "several " + conflict.team.name() + (isCertain ? " update " : " may update ") +
          (isScalar ? "" : "an element of ") + conflict.name() + " at once, so updates are lost");
  addNotes(defect.notes, conflict.write());
  if (conflict.team.isOfTeams() &&
      Exclusion(subject.execution, conflict.team).isGuarded(conflict.write()))
    defect.notes.push_back({{}, "'critical' and locks keep out only the threads of the same team"});

  Mending mending;
  if (const Variable *variable = reducibleIn(subject, conflict, updates)) {
    reduceOutwards(mending, conflict.construct(), *variable, op);
    mending.offer(defect, "add 'reduction(" + reductionName(op) + ": " + variable->name + ")'");
  } else {
    makeAtomic(mending, subject, conflict, updates);
    mending.offer(defect, "make the update atomic");
  }
  return true;
}

} // namespace pwadvise::check
