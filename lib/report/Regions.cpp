#include "report/Describe.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/StringExtras.h"

namespace pwadvise::report {
namespace {

std::string textOf(const analysis::Footprint &section) {
  if (section.isWhole) return section.base.name();
  return section.base.name() + "[" + analysis::textOf(section.first) + ":" +
         analysis::textOf(section.length) + "]";
}

struct Movement {
  const char *name, *phrase;
};

/// In the order of `Transfer::Direction`.
constexpr std::array Movements = {Movement{"to", "copies in "}, Movement{"from", "copies out "},
                                  Movement{"tofrom", "copies in and out "},
                                  Movement{"alloc", "only makes room for "}};

} // namespace

Range rangeOf(const analysis::Footprint &section, plan::Transfer::Direction direction) {
  return {textOf(section), Movements.at(static_cast<size_t>(direction)).name};
}

void describeRegions(Report &report, const restructure::Rewriting &rewriting) {
  const restructure::History &history = rewriting.history;
  for (const plan::DataRegion &region : rewriting.plan.regions) {
    RegionSummary summary{history.originOf(region.stretch.span()),
                          region.stretch.first->function->name};
    Diagnostic remark{"data-region", Severity::Remark,
                      history.originOf(region.stretch.first->keyword)};

    remark.message = "data stays on the device from here to line " +
                     std::to_string(summary.span.file->positionOf(summary.span.end).line);
    for (const Movement &movement : Movements) {
      std::vector<std::string> sections;
      for (const plan::DataRegion::Resident &resident : region.residents)
        if (&Movements.at(static_cast<size_t>(resident.transfer.direction)) == &movement) {
          summary.arrays.push_back(rangeOf(resident.section, resident.transfer.direction));
          sections.push_back(quote(summary.arrays.back().section));
        }
      if (!sections.empty())
        remark.notes.push_back(
            {{}, std::string("it ") + movement.phrase + llvm::join(sections, ", ")});
    }
    for (const auto &[unit, updates] : region.updates)
      for (const plan::Update &update : updates)
        summary.updates.push_back({history.originOf(unit.first->keyword),
                                   quote(textOf(update.section)) + " is copied " +
                                       (!update.isAfter   ? "to the host before this"
                                        : update.isBefore ? "to the host and back around this"
                                                          : "to the device after this")});
    llvm::sort(summary.updates, [](const Note &a, const Note &b) {
      return std::tie(a.span.file->name, a.span.begin, a.message) <
             std::tie(b.span.file->name, b.span.begin, b.message);
    });
    llvm::append_range(remark.notes, summary.updates);
    if (!region.guard.isTrue()) {
      summary.guard = llvm::join(testsOf(region.guard), " && ");
      remark.notes.push_back({{}, "only if " + *summary.guard});
    }
    report.regions.push_back(summary);
    report.diagnostics.push_back(remark);
  }
}

} // namespace pwadvise::report
