// map-deep-copy: a kernel follows a pointer in mapped data, and what that points to is not mapped.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

const Field *pointerMemberOf(const Expr &place) {
  for (const Expr *part = &place; !part->operands.empty(); part = part->operands[0])
    if (part->is(Expr::Kind::Load)) return (*part)[0].field;
  return nullptr;
}

bool isMappedElsewhere(const Program &program, const Field *member) {
  for (const Directive &directive : program.directives)
    for (const Clause &clause : directive.clauses)
      for (const Item &item : clause.items)
        if (member && !directive.offloads() && !item.ranges.empty() && item.place->field == member)
          return true;
  return false;
}

void checkTables(const Subject &subject) {
  for (const Construct &construct : subject.execution.constructs)
    for (const Section &section : construct.sections)
      if (section.beyond && !section.item->ranges.empty() && section.clause->transfer &&
          !construct.directive->isOpenAcc())
        subject
            .report("map-deep-copy", /*isCertain=*/true, section.item->span,
                    nameOf(section) +
                        " is a table of pointers, whose rows one section cannot cover")
            .notes = {{{}, "map each row in a loop, or keep the elements in one block"}};
}

} // namespace

void checkDeepCopies(const Subject &subject, const Traffic &traffic) {
  checkTables(subject);
  for (const Miss &miss : traffic.misses) {
    const Access &access = *miss.access;
    const Directive &kernel = *miss.kernel->directive;
    if (miss.stay || !isIndirect(access)) continue;
    const Field *member = pointerMemberOf(*access.place);
    if (!traffic.isWholeProgram && isMappedElsewhere(subject.context.program, member)) continue;
    // If the kernel maps what holds the pointer, no caller is meant to have done the rest.
    const Variable *holder = leadingVariableOf(*access.place);
    auto [clause, item] =
        holder ? kernel.mapping(*holder) : std::pair<const Clause *, const Item *>();
    const bool isCertain = miss.isCertain || (clause && !clause->transfer->mustBePresent);
    if (clause && clause->transfer->mustBePresent && !traffic.isWholeProgram) continue;

    const std::string name = nameOf(access);
    Diagnostic &defect = subject.report(
        "map-deep-copy", isCertain, item ? item->span : kernel.words,
        (access.base.rows ? "the rows of " + name + " are" : "what " + name + " points to is") +
            " not on the device: mapping a pointer does not map its target");
    addNotes(defect.notes, access);
    if (access.base.rows)
      defect.notes.push_back({{}, "map each row in a loop, or keep the elements in one block"});
    // A pointer that is copied back with its struct would be the device's.
    std::optional<std::string> section =
        member && !member->ownsTarget &&
                !(clause && clause->transfer->copiesOut && kernel.isOpenAcc())
            ? neededSection(subject, *miss.kernel, access, name.substr(1, name.size() - 2))
            : std::nullopt;
    if (section)
      Mending()
          .add(kernel,
               clauseFor(
                   kernel,
                   {true, Advice(subject.context, *loneLoopOf(kernel)).writesTo(*access.place)},
                   *section))
          .offer(defect, "map " + quote(*section) + " too");
  }
}

} // namespace pwadvise::check
