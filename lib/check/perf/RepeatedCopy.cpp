// perf-repeated-copy: each iteration of a loop copies data that could stay on the device.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether the data can simply be mapped around the loop as it is inside.
bool canBeHoisted(const Subject &subject, const Repeat &repeat) {
  const Section &section = *repeat.section;
  const Stmt &loop = *repeat.loop->stmt, &inner = *section.construct->directive->statement;
  if (repeat.stay->isExchanged || inner.function != loop.function) return false;
  if (section.item ? !meansTheSame(subject.context, *section.item, inner, loop) ||
                         (section.item->place->type->isPointer() && section.item->variable &&
                          sets(loop, *section.item->variable))
                   : !section.name->variable ||
                         !subject.context.usage.isNameable(*section.name->variable, loop))
    return false;
  // Without the copies, each kernel sees all that earlier ones wrote, wherever they wrote it.
  Sizes sizes(subject.context, subject.execution.nest);
  for (const Construct &construct : subject.execution.constructs)
    for (const Section &other : construct.sections) {
      if (other.base != section.base || !repeat.loop->contains(construct.around)) continue;
      const bool isWritten =
          llvm::any_of(subject.execution.accessesOf(construct), [&](const Access &access) {
            return access.isWrite && access.base == section.base;
          });
      if (!sizes.areSame(other.box, section.box) || (isWritten && !other.transfer.copiesOut) ||
          !(construct.device || construct.has(Leaf::Data)) || construct.directive->isDeferred() ||
          !construct.condition.isTrue())
        return false;
    }
  return true;
}

} // namespace

void checkRepeatedCopies(const Subject &subject, const Traffic &traffic) {
  std::vector<const Loop *> loops;
  for (const Repeat &repeat : traffic.repeats)
    if (!repeat.stay->used.empty() && !llvm::is_contained(loops, repeat.loop))
      loops.push_back(repeat.loop);
  for (const Loop *loop : loops) {
    std::vector<const Repeat *> repeats;
    for (const Repeat &repeat : traffic.repeats)
      if (repeat.loop == loop && !repeat.stay->used.empty() &&
          llvm::none_of(repeats, [&](const Repeat *known) {
            return known->section->base == repeat.section->base;
          }))
        repeats.push_back(&repeat);

    const Directive &model = *repeats.front()->section->construct->directive;
    const Directive region{.dialect = model.dialect, .leaves = {Leaf::Data}};
    emit::Directive words = {model.isOpenAcc() ? "acc data" : "omp target data"};
    std::vector<std::string> names;
    std::vector<Note> notes;
    for (const Repeat *repeat : repeats) {
      const Section &section = *repeat->section;
      names.push_back(nameOf(section));
      notes.push_back({placeOf(section), nameOf(section) + " is copied here"});
      const bool isWritten =
          llvm::any_of(subject.execution.nest.accesses, [&](const Access &access) {
            return access.isWrite && access.base == section.base && loop->contains(access.loop);
          });
      if (canBeHoisted(subject, *repeat))
        words.push_back(
            clauseFor(region, {true, isWritten},
                      section.item ? section.item->span.text() : section.name->variable->name));
    }
    Diagnostic &defect =
        subject.report("perf-repeated-copy", /*isCertain=*/false, loop->stmt->keyword,
                       "each iteration copies " + llvm::join(names, ", ") +
                           ", which the host does not touch in this loop");
    defect.notes = notes;
    if (words.size() > 1 && !Stretch{loop->stmt, loop->stmt}.hasJumpOut() &&
        loop->stmt->directives.empty())
      Mending()
          .precede(*loop->stmt, words)
          .offer(defect, "keep the data on the device around the loop");
  }
}

} // namespace pwadvise::check
