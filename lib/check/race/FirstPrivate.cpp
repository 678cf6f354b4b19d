// race-firstprivate: a private copy is read before anything has given it a value.

#include "check/Copies.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// A private vector starts empty, so it has no element until something has made room.
void checkContainer(const Subject &subject, const Construct &construct, const Copy &copy) {
  if (copy.kind != Copy::Kind::Private || !copy.clause || !copy.variable ||
      writes(accessesTo(subject.execution, construct, copy)))
    return;
  for (const Access &access : subject.execution.accessesOf(construct)) {
    if (access.isEnd || !access.base.pointer || leadingVariableOf(*access.place) != copy.variable)
      continue;
    Diagnostic &defect =
        subject.report("race-firstprivate", /*isCertain=*/true, copy.item->span,
                       nameOf(copy) + " is private, so it starts with no elements");
    addNotes(defect.notes, access);
    const std::string clause = "firstprivate(" + copy.item->name + ")";
    if (access.isWrite && construct.threads && !construct.kernel())
      Mending()
          .move(*construct.directive, *copy.clause, *copy.item, clause)
          .offer(defect, "make it " + quote(clause));
    return;
  }
}

} // namespace

void checkFirstPrivate(const Subject &subject, const Construct &construct) {
  const Directive &directive = *construct.directive;
  for (const Copy &copy : construct.copies) {
    if (copy.name->type->isLibrary && !copy.name->type->isPlainData)
      checkContainer(subject, construct, copy);
    if ((copy.kind != Copy::Kind::Private && copy.kind != Copy::Kind::LastPrivate) ||
        !copy.clause || isAlso(construct, copy, Copy::Kind::FirstPrivate) ||
        copy.name->type->isLibrary || copy.name->type->startsWithValue)
      continue;
    const Accesses accesses = accessesTo(subject.execution, construct, copy);
    const Access *read = firstUnsetRead(subject, construct, accesses);
    // A pointer that is only followed was meant to be shared, and an update to be a reduction.
    if (!read || (copy.name->type->isPointer() && !writes(accesses)) ||
        (copy.variable && soleUpdateAmong(subject.execution, accesses) &&
         laterReadOf(subject.context, *copy.variable, *directive.statement)))
      continue;

    Diagnostic &defect =
        subject.report("race-firstprivate", /*isCertain=*/true, copy.item->span,
                       nameOf(copy) + " is private, so it has no value when it is first read");
    addNotes(defect.notes, *read);
    if (!copy.variable || !isSetBefore(subject.context, *copy.variable, *directive.statement))
      continue;
    // What one iteration leaves for the next would depend on the schedule.
    if (writes(accesses) && !construct.loops.empty()) {
      const Advice advice(subject.context, *construct.loops.front()->stmt);
      std::optional<patterns::Parallelism> needed = advice.on(*read->place);
      const patterns::Scoped *scoped = needed ? needed->find(*copy.variable) : nullptr;
      if (!scoped || scoped->sharing != patterns::Scoped::Sharing::FirstPrivate) continue;
    }
    const std::string clause = "firstprivate(" + copy.item->name + ")";
    const bool takesClause = directive.isOpenAcc() ? directive.has(Leaf::Target)
                                                   : directive.leaves.front() != Leaf::Simd &&
                                                         directive.leaves.front() != Leaf::Loop;
    Mending mending;
    if (!takesClause && writes(accesses)) continue;
    if (!takesClause)
      mending.remove(*copy.clause, *copy.item);
    else if (copy.kind == Copy::Kind::LastPrivate)
      mending.add(directive, clause);
    else
      mending.move(directive, *copy.clause, *copy.item, clause);
    mending.offer(defect, takesClause ? "make it " + quote(clause) : "share it");
  }
}

} // namespace pwadvise::check
