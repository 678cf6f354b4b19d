#include "validate/Standings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pwadvise::validate {
namespace {

using Figure = std::optional<double>;
using Role = Standing::Role;

/// A time is close to the best if it is within this factor.
constexpr double closeFactor = 1.05;

Figure median(llvm::ArrayRef<Timing> runs, llvm::function_ref<Figure(const Timing &)> figureOf) {
  std::vector<double> values;
  for (const Timing &run : runs) {
    const Figure value = figureOf(run);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  llvm::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double secondsOf(const Timing &timing) { return timing.own.value_or(timing.whole); }

const Timing *timingOf(llvm::ArrayRef<Standing> standings, Role role) {
  const auto *found = std::ranges::find(standings, role, &Standing::role);
  return found == standings.end() || !found->timing ? nullptr : &*found->timing;
}

std::string milliseconds(Figure seconds) {
  return seconds ? llvm::formatv("{0:F2}", *seconds * 1e3).str() : "";
}

} // namespace

Timing medianOf(llvm::ArrayRef<Timing> runs) {
  Timing timing = {.whole = median(runs, std::mem_fn(&Timing::whole)).value_or(0),
                   .own = median(runs, std::mem_fn(&Timing::own)),
                   .kernels = median(runs, std::mem_fn(&Timing::kernels)),
                   .copies = median(runs, std::mem_fn(&Timing::copies)),
                   .byKernel = runs.front().byKernel};
  for (KernelTime &kernel : timing.byKernel)
    kernel.seconds = median(runs, [&](const Timing &run) {
                       auto same = std::ranges::find(run.byKernel, kernel.name, &KernelTime::name);
                       return same == run.byKernel.end() ? 0 : same->seconds;
                     }).value_or(0);
  return timing;
}

const Standing *fastestOf(llvm::ArrayRef<Standing> standings) {
  std::vector<const Standing *> field;
  for (const Standing &each : standings)
    if (each.role == Role::Rewrite && each.verdict == Verdict::Passed && each.timing)
      field.push_back(&each);
  if (field.empty()) return nullptr;
  const auto seconds = [](const Standing *each) { return secondsOf(*each->timing); };
  const auto kernels = [](const Standing *each) { return each->timing->kernels; };
  const Standing *best = std::ranges::min(field, {}, seconds);
  std::erase_if(field, [&](auto *each) { return seconds(each) > closeFactor * seconds(best); });
  return llvm::all_of(field, kernels) ? std::ranges::min(field, {}, kernels) : best;
}

std::string tableOf(llvm::ArrayRef<Standing> standings) {
  const Timing *original = timingOf(standings, Role::Original);
  const Timing *reference = timingOf(standings, Role::Reference);
  using Row = std::array<std::string, 7>;
  std::vector<Row> rows = {
      {"", "whole, ms", "own timer, ms", "speed-up", "kernels, ms", "of CUDA", "copies, ms"}};
  std::vector<std::string> verdicts = {""};
  for (const Standing &standing : standings) {
    Row &row = rows.emplace_back(Row{standing.name});
    verdicts.emplace_back(standing.role == Role::Original ? "" : nameOf(standing.verdict));
    if (standing.verdict != Verdict::Passed) verdicts.back() += ": " + standing.summary;
    if (!standing.timing) continue;
    const Timing &own = *standing.timing;
    row = {standing.name,
           milliseconds(own.whole),
           milliseconds(own.own),
           original ? llvm::formatv("{0:F2}x", secondsOf(*original) / secondsOf(own)).str() : "",
           milliseconds(own.kernels),
           reference && reference->kernels && own.kernels
               ? llvm::formatv("{0:P0}", *reference->kernels / *own.kernels).str()
               : "",
           milliseconds(own.copies)};
  }

  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < Row().size(); column++) {
    if (llvm::all_of(llvm::drop_begin(rows), [&](const Row &row) { return row[column].empty(); }))
      continue;
    std::size_t width = 0;
    for (const Row &row : rows) width = std::max(width, row[column].size());
    for (auto [line, row] : llvm::zip(lines, rows)) {
      const std::string gap(width - row[column].size(), ' ');
      line += "  " + (column == 0 ? row[column] + gap : gap + row[column]);
    }
  }
  std::string table;
  for (auto [line, verdict] : llvm::zip(lines, verdicts))
    table += llvm::StringRef(llvm::join_items("  ", line, verdict)).rtrim().str() + "\n";
  return table;
}

} // namespace pwadvise::validate
