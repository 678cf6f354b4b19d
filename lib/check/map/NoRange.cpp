// map-no-range: a kernel follows a pointer, and no clause says how much of its target to map.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether some data directive that the path did not reach gives the global a range.
bool isMappedElsewhere(const Program &program, const Variable &pointer) {
  return !pointer.isLocal() && (isKnownToDevice(program, pointer) ||
                                llvm::any_of(program.directives, [&](const Directive &directive) {
                                  return !directive.offloads() && directive.mapping(pointer).first;
                                }));
}

} // namespace

void checkRangesGiven(const Subject &subject, const Traffic &traffic) {
  for (const Miss &miss : traffic.misses) {
    const Access &access = *miss.access;
    const Directive &kernel = *miss.kernel->directive;
    if (miss.stay || isIndirect(access)) continue;
    const Section *bare = bareSectionFor(subject.execution, *miss.kernel, access.base);
    const Variable *pointer = leadingVariableOf(*access.place);
    const std::string name = bare ? nameOf(*bare) : nameOf(access);
    if (!bare && !traffic.isWholeProgram && pointer &&
        isMappedElsewhere(subject.context.program, *pointer))
      continue;

    // Some OpenACC compilers work a range out from the loop.
    Diagnostic &defect =
        subject.report("map-no-range", bare || (miss.isCertain && !kernel.isOpenAcc()),
                       bare ? placeOf(*bare) : kernel.words,
                       name + (bare ? " is a pointer, so this moves only the address, not the array"
                                    : " points to memory that no clause puts on the device"));
    addNotes(defect.notes, access);
    if (!bare && !traffic.isWholeProgram)
      defect.notes.push_back({{}, "that is right only if every caller has put it there"});

    const Stmt *loop = loneLoopOf(kernel);
    std::optional<std::string> section =
        bare ? betterSection(subject, *bare, *miss.kernel, access)
             : neededSection(subject, *miss.kernel, access, name.substr(1, name.size() - 2));
    if (!section) continue;
    Mending mending;
    if (bare)
      mending.replace(bare->item->span, *section);
    else
      mending.add(kernel,
                  clauseFor(kernel, {true, Advice(subject.context, *loop).writesTo(*access.place)},
                            *section));
    mending.offer(defect, "map " + quote(*section));
  }
}

} // namespace pwadvise::check
