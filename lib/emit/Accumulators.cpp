#include "emit/Accumulators.h"

#include "analysis/FormulaText.h"
#include "emit/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {

std::vector<Edit> withAccumulators(const std::vector<plan::Accumulator> &accumulators,
                                   std::vector<Edit> edits) {
  std::vector<Edit> openings, closings;
  Lines loads, stores;
  for (const plan::Accumulator &each : accumulators) {
    const std::string &name = each.variable->name;
    Span first = each.places.front()->span;
    std::string place = applied(first, editsIn(first, edits)),
                test = analysis::textOf(each.existsIf);
    bool isSure = each.existsIf.isTrue();
    loads.push_back(llvm::formatv(isSure ? "__typeof__({0}) {1} = {0};"
                                         : "__typeof__({0}) {1} = {2} ? {0} : 0;",
                                  place, name, test));
    stores.push_back(
        llvm::formatv(isSure ? "{0} = {1};" : "if ({2}) {0} = {1};", place, name, test));
    for (const Expr *use : each.places) {
      std::erase_if(edits, [&](const Edit &edit) { return use->span.overlaps(edit.span); });
      edits.push_back({use->span, name});
    }

    if (&each != &accumulators.back() && std::next(&each)->loop == each.loop) continue;
    Layout layout(*each.loop);
    auto [opening, closing] = each.loop->parent->hasBraces
                                  ? std::pair(layout.linesBefore(loads), layout.linesAfter(stores))
                                  : layout.enclosing(loads, stores);
    openings.push_back(opening);
    closings.insert(closings.begin(), closing);
    loads.clear(), stores.clear();
  }
  llvm::append_range(edits, closings);
  llvm::append_range(edits, openings);
  return edits;
}

} // namespace pwadvise::emit
