#include "report/Overview.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::report {
namespace {

constexpr size_t MostOpportunities = 10, MostBottlenecks = 5, MostObstacles = 8;

double shareOf(const LoopSummary *loop) { return loop->share.value_or(0); }

void addTo(std::vector<Overview::Group> &groups, const std::string &id, const LoopSummary &loop) {
  auto group = std::ranges::find(groups, id, &Overview::Group::id);
  if (group == groups.end()) group = groups.insert(group, {id, 0, &loop});
  ++group->count;
  if (shareOf(&loop) > shareOf(group->greatest)) group->greatest = &loop;
}

std::string rowOf(const LoopSummary &loop) {
  std::string row = llvm::formatv("  {0,6}  {1,-17} {2} in {3}", percentageOf(shareOf(&loop)),
                                  loop.id, placeOf(loop.keyword), quote(loop.function));
  if (loop.counts)
    row +=
        llvm::formatv(", {0:F0} x {1:F0} iterations", loop.counts->entries, loop.counts->turns());
  if (loop.guard) row += ", guarded";
  if (loop.isRewritten) row += ", rewritten";
  return row + (loop.hasDirective ? ", has directives\n" : "\n");
}

std::string tableOf(const std::string &title, llvm::ArrayRef<const LoopSummary *> loops) {
  std::string text = loops.empty() ? "" : "\n" + title + ":\n";
  for (const LoopSummary *loop : loops) text += rowOf(*loop);
  return text;
}

std::string textOf(const Coverage &coverage) {
  std::string text = counted(coverage.sources, "source file");
  if (coverage.headers > 0) text += " and " + counted(coverage.headers, "header");
  text += " analysed";
  if (coverage.broken > 0) text += llvm::formatv("; {0} could not be compiled", coverage.broken);
  if (coverage.others > 0)
    text += llvm::formatv("; {0} more of the build left out", coverage.others);
  return text + "\n";
}

} // namespace

void sortByShare(std::vector<const LoopSummary *> &loops) {
  std::ranges::sort(loops, {},
                    [](const LoopSummary *loop) { return std::pair(-shareOf(loop), loop); });
}

Overview overviewOf(const Report &report) {
  Overview overview;
  std::vector<const LoopSummary *> around;
  for (const LoopSummary &loop : report.loops) {
    while (!around.empty() && !around.back()->span.contains(loop.span)) around.pop_back();
    const bool isCovered = llvm::any_of(around, std::mem_fn(&LoopSummary::isParallel));
    const bool hasRun = !loop.counts || loop.counts->iterations > 0;
    if (loop.isParallel()) {
      for (const std::string &pattern : loop.patterns) addTo(overview.patterns, pattern, loop);
      if (!isCovered && hasRun) overview.opportunities.push_back(&loop);
    } else {
      addTo(overview.obstacles, loop.id, loop);
      const bool isListed =
          !overview.bottlenecks.empty() && overview.bottlenecks.back()->span.contains(loop.span);
      if (!isCovered && !isListed && hasRun && !loop.holdsParallelWork)
        overview.bottlenecks.push_back(&loop);
    }
    around.push_back(&loop);
  }
  for (auto *groups : {&overview.patterns, &overview.obstacles})
    std::ranges::sort(*groups, [](const Overview::Group &a, const Overview::Group &b) {
      return std::tie(b.count, a.id) < std::tie(a.count, b.id);
    });
  sortByShare(overview.opportunities);
  sortByShare(overview.bottlenecks);
  return overview;
}

std::string tallyOf(const std::vector<LoopSummary> &loops) {
  if (loops.empty()) return "no loops";
  std::vector<std::string> counts;
  for (const char *verdict : {"parallel", "wavefront", "scan", "sequential", "unknown"})
    if (auto count = std::ranges::count(loops, verdict, &LoopSummary::verdict))
      counts.push_back(llvm::formatv("{0} {1}", count, verdict));
  auto rewritten = llvm::count_if(loops, std::mem_fn(&LoopSummary::isRewritten));
  return counted(loops.size(), "loop") + ": " + llvm::join(counts, ", ") +
         (rewritten ? "; " + std::to_string(rewritten) + " rewritten" : "");
}

std::string percentageOf(double share) {
  return share > 0 && share < 0.001 ? "<0.1%" : llvm::formatv("{0:F1}%", 100 * share).str();
}

const char *basisOf(const Report &report) {
  return report.isMeasured ? "measured share of the work" : "estimated share of the work";
}

std::string toRankingText(const Report &report) {
  const Overview overview = overviewOf(report);
  return tableOf(std::string("best opportunities, by ") + basisOf(report),
                 llvm::ArrayRef(overview.opportunities).take_front(MostOpportunities)) +
         tableOf("largest loops that are not parallel",
                 llvm::ArrayRef(overview.bottlenecks).take_front(MostBottlenecks));
}

std::string toSummaryText(const Report &report) {
  const Overview overview = overviewOf(report);
  std::string text = textOf(report.coverage) + tallyOf(report.loops) + "\n";
  if (!overview.patterns.empty()) text += "\nloops by pattern:\n";
  for (const Overview::Group &group : overview.patterns)
    text += llvm::formatv("  {0,6}  {1}\n", group.count, group.id);
  text += toRankingText(report);
  if (!overview.obstacles.empty()) text += "\ncommonest obstacles:\n";
  for (const Overview::Group &group : llvm::ArrayRef(overview.obstacles).take_front(MostObstacles))
    text += llvm::formatv("  {0,6}  {1,-17} as at {2}\n", group.count, group.id,
                          placeOf(group.greatest->keyword));
  if (report.loops.empty()) return text;

  text += "\nnext:\n";
  if (!overview.obstacles.empty())
    text += "  --explain ID says what an obstacle is, and what helps\n";
  if (!report.isMeasured) text += "  --profile runs the program, and ranks by what it counts\n";
  if (llvm::any_of(overview.opportunities, std::mem_fn(&LoopSummary::hasDirective)))
    text += "  --check looks for defects in the directives, and --retarget ports them\n";
  if (!overview.opportunities.empty()) text += "  --emit=omp-target --diff shows the rewrite\n";
  return text;
}

} // namespace pwadvise::report
