#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool isIndirect(const Access &access) {
  if (access.base.rows) return true;
  for (const Expr *place = access.place; !place->operands.empty(); place = place->operands[0])
    if (place->is(Expr::Kind::Load)) return !(*place)[0].variable;
  return false;
}

std::optional<std::string> neededSection(const Subject &subject, const Construct &kernel,
                                         const Access &access, const std::string &name) {
  const Stmt *loop = loneLoopOf(*kernel.directive);
  return loop ? Advice(subject.context, *loop).sectionFor(*access.place, name) : std::nullopt;
}

std::optional<std::string> betterSection(const Subject &subject, const Section &section,
                                         const Construct &kernel, const Access &access) {
  const Stmt *outer = section.construct->directive->statement;
  if (!section.item || section.item->ranges.size() > 1 || !loneLoopOf(*kernel.directive) ||
      &withoutBraces(*outer) != loneLoopOf(*kernel.directive))
    return std::nullopt;
  return neededSection(subject, kernel, access, section.item->name);
}

const Section *bareSectionFor(const Execution &execution, const Construct &kernel,
                              const Base &pointee) {
  const Section *found = nullptr;
  for (const Construct &construct : execution.constructs)
    for (const Section &section : construct.sections)
      if (section.beyond == pointee && section.item->ranges.empty() && section.clause->transfer &&
          (construct.contains(&kernel) ||
           (construct.has(Leaf::EnterData) && construct.begun < kernel.begun)))
        found = found && found->construct->has(Leaf::EnterData) ? found : &section;
  return found;
}

void offerTransfer(Diagnostic &defect, const Section &section, Transfer transfer) {
  const Directive &directive = *section.construct->directive;
  const std::string clause = clauseFor(directive, transfer, section.item->span.text());
  Mending()
      .move(directive, *section.clause, *section.item, clause)
      .offer(defect, "make it " + quote(clause));
}

void noteRange(Diagnostic &defect, const std::string &before, const Side &side) {
  if (std::optional<std::string> text = textOf(side))
    defect.notes.push_back({{}, before + " elements " + *text});
}

} // namespace pwadvise::check
