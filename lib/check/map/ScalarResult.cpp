// map-scalar-result: a kernel writes its own copy of a scalar, and the host then reads the
// original.

#include "check/Copies.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkScalarResult(const Subject &subject, const Construct &construct) {
  const Directive &directive = *construct.directive;
  for (const Copy &copy : construct.copies) {
    if (!construct.device || copy.clause || copy.kind != Copy::Kind::FirstPrivate) continue;
    const Accesses accesses = accessesTo(subject.execution, construct, copy);
    auto write = llvm::find_if(accesses, [](const Access *access) { return access->isWrite; });
    if (write == accesses.end()) continue;
    const Variable *variable = leadingVariableOf(*copy.name);
    const Expr *read = laterReadOf(subject.context, *variable, *directive.statement);
    const bool isResult = soleUpdateAmong(subject.execution, accesses).has_value();
    const bool isCallers = variable->type->isReference || !variable->isLocal();
    if (!read && !(isCallers && isResult)) continue;
    // The fix for a race on it brings it back as well.
    if (llvm::any_of(subject.found, [&](const Diagnostic &known) {
          return known.id.starts_with("race-reduction") &&
                 known.notes.front().span.contains((*write)->place->span);
        }))
      continue;

    Diagnostic &defect =
        subject.report("map-scalar-result", read != nullptr, directive.words,
                       "what the kernel writes to " + nameOf(copy) + " never comes back");
    addNotes(defect.notes, **write);
    if (read)
      defect.notes.push_back({read->span, "the host reads its own " + nameOf(copy) + " here"});
    defect.notes.push_back(
        {{},
         std::string("a scalar that is in no clause of a kernel is 'firstprivate'") +
             (directive.isOpenAcc() ? "" : ", even in a data region that maps it")});
    // Once it is mapped, gangs share it.
    const bool hasOneWriter = !construct.teams || isResult;
    if (variable->type->isPointer() && !variable->type->isReference) continue;
    const std::string clause = clauseFor(directive, {true, true}, variable->name);
    if (hasOneWriter) Mending().add(directive, clause).offer(defect, "add " + quote(clause));
  }
}

} // namespace pwadvise::check
