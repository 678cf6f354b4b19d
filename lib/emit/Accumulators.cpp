#include "emit/Accumulators.h"

#include "analysis/FormulaText.h"
#include "emit/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {

std::vector<Surrounding>
useAccumulators(const std::vector<plan::Accumulator> &accumulators, std::vector<Edit> &edits,
                const std::function<std::string(const plan::Accumulator &)> &declare) {
  std::vector<Surrounding> all;
  for (const plan::Accumulator &each : accumulators) {
    if (all.empty() || all.back().statement != each.loop) all.push_back({each.loop});
    auto &[loop, loads, stores] = all.back();
    const std::string &name = each.variable->name;
    Span first = each.places.front()->span;
    std::string place = editedText(first, edits), test = analysis::textOf(each.existsIf);
    bool isSure = each.existsIf.isTrue();
    loads.push_back(llvm::formatv(
        isSure ? "{1} = {0};" : "{1} = {2} ? {0} : 0;", place,
        declare ? declare(each) : llvm::formatv("__typeof__({0}) {1}", place, name).str(), test));
    if (each.isWritten)
      stores.push_back(
          llvm::formatv(isSure ? "{0} = {1};" : "if ({2}) {0} = {1};", place, name, test));
    for (const Expr *use : each.places) replace(use->span, name, edits);
  }
  return all;
}

std::vector<Edit> surrounded(std::vector<Edit> edits, const std::vector<Surrounding> &all) {
  std::vector<Edit> openings, closings;
  for (const auto &[stmt, before, after] : all) {
    Layout layout(*stmt);
    if (!stmt->parent->hasBraces) {
      auto [opening, closing] = layout.enclosing(before, after);
      openings.push_back(opening);
      closings.insert(closings.begin(), closing);
      continue;
    }
    if (!before.empty()) openings.push_back(layout.linesBefore(before));
    if (!after.empty()) closings.insert(closings.begin(), layout.linesAfter(after));
  }
  llvm::append_range(edits, closings);
  llvm::append_range(edits, openings);
  return edits;
}

} // namespace pwadvise::emit
