// race-lastprivate: code after a loop reads a variable whose last value stayed in a private copy.

#include "check/Copies.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkLastPrivate(const Subject &subject, const Construct &construct) {
  const Directive &directive = *construct.directive;
  if (construct.loops.empty() && !construct.has(Leaf::Sections)) return;
  for (const Copy &copy : construct.copies) {
    const bool isCounter = llvm::any_of(construct.loops, [&](const Loop *loop) {
      return copy.variable && steppedBy(*loop->stmt) == copy.variable;
    });
    if ((copy.kind != Copy::Kind::Private && copy.kind != Copy::Kind::FirstPrivate) ||
        (!copy.clause && !isCounter) || !copy.variable || !copy.variable->type->isScalar() ||
        isAlso(construct, copy, Copy::Kind::LastPrivate))
      continue;
    const Accesses accesses = accessesTo(subject.execution, construct, copy);
    auto write = llvm::find_if(accesses, [](const Access *access) { return access->isWrite; });
    if (write == accesses.end() || soleUpdateAmong(subject.execution, accesses)) continue;
    const Expr *read = laterReadOf(subject.context, *copy.variable, *directive.statement);
    if (!read) continue;

    // If it had a value before, the code after may mean that one.
    const bool isUnset = !isSetBefore(subject.context, *copy.variable, *directive.statement);
    Diagnostic &defect = subject.report("race-lastprivate", isUnset, placeOf(copy, directive),
                                        nameOf(copy) + " is private, so the value that the loop "
                                                       "leaves in it is lost");
    addNotes(defect.notes, **write);
    defect.notes.push_back(
        {read->span, isUnset ? "it has no value here" : "here it has its old value"});
    if (construct.loops.empty() || construct.kernel() || directive.isOpenAcc() ||
        directive.find("nowait") || (directive.has(Leaf::Loop) && !isCounter))
      continue;

    const Advice advice(subject.context, *construct.loops.front()->stmt);
    std::optional<patterns::Parallelism> needed = advice.on(*(*write)->place);
    const patterns::Scoped *scoped = needed ? needed->find(*copy.variable) : nullptr;
    // Worksharing can set only what its threads share.
    const Construct *team = construct.nearest(Leaf::Parallel);
    if ((!isCounter && (!scoped || scoped->sharing != patterns::Scoped::Sharing::LastPrivate)) ||
        (team && team != &construct && copy.original.depth >= team->threads->depth))
      continue;
    const std::string clause = "lastprivate(" + copy.variable->name + ")";
    Mending mending;
    if (copy.clause && copy.kind == Copy::Kind::Private)
      mending.move(directive, *copy.clause, *copy.item, clause);
    else
      mending.add(directive, clause);
    mending.offer(defect, "make it " + quote(clause));
  }
}

} // namespace pwadvise::check
