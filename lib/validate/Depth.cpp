#include "validate/Depth.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

using llvm::formatv;
using Json = nlohmann::ordered_json;

namespace pwadvise::validate {
namespace {

std::string valid(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

const char *nameOf(CheckResult::Status status) {
  switch (status) {
  case CheckResult::Status::Passed: return "passed";
  case CheckResult::Status::Failed: return "failed";
  case CheckResult::Status::NotRun: return "not-run";
  }
  return "";
}

std::string statusOf(const Region &region) {
  if (region.isAtFault) return "failed";
  if (!region.record) return "not-compared";
  if (region.record->entered == 0) return "never-ran";
  if (region.record->fellBack == region.record->entered) return "always-fell-back";
  return region.record->compared > 0 ? "passed" : "not-compared";
}

std::string roughly(double number) { return formatv("{0}", llvm::format("%.2g", number)); }

std::string sizeOf(std::uint64_t bytes) {
  auto amount = static_cast<double>(bytes);
  for (const char *unit : {"B", "kB", "MB", "GB"}) {
    if (amount < 999.5) return formatv("{0} {1}", llvm::format("%.3g", amount), unit);
    amount /= 1000;
  }
  return formatv("{0:F1} TB", amount);
}

std::string trafficOf(const PwadviseRegion &record) {
  return formatv("{0} in, {1} out", sizeOf(record.bytesIn), sizeOf(record.bytesOut));
}

std::vector<std::string> reasonsFor(const PwadviseRegion &record) {
  std::vector<std::string> reasons;
  if (record.leeway & PwadviseReordered) reasons.emplace_back("reordered sums");
  if (record.leeway & PwadviseDeviceMath) reasons.emplace_back("the GPU's math library");
  if (record.leeway & PwadviseUsersWish) reasons.emplace_back("--rtol or --atol");
  return reasons;
}

std::string agreementOf(const PwadviseRegion &record) {
  std::vector<std::string> parts;
  if (record.leeway)
    parts.push_back(formatv("off by {0}, where {1} is allowed for {2}",
                            roughly(record.largestDifference),
                            record.tolerance > 0 ? roughly(record.tolerance) : "more",
                            llvm::join(reasonsFor(record), " and ")));
  if (record.terms > 0)
    parts.push_back(
        formatv("against a precise sum of {0} terms, the original is off by {1} and the "
                "rewrite by {2}",
                record.terms, roughly(record.originalError), roughly(record.rewrittenError)));
  return parts.empty() ? "exactly equal" : llvm::join(parts, "; ");
}

std::string comparisonOf(const Region &region) {
  const PwadviseRegion &record = *region.record;
  if (record.differences > 0)
    return formatv("{0} is {1}, but {2} in the original{3}; {4} {5} in execution {6}",
                   record.element, record.rewritten, record.original,
                   *record.precise ? formatv(" and {0} precisely", record.precise).str() : "",
                   record.differences,
                   record.differences == 1 ? "number differs" : "numbers differ", record.execution);
  if (!region.obstacle.empty()) return "not compared: " + region.obstacle;
  std::string text =
      record.compared > 0
          ? formatv("{0} number{1} from {2} execution{3}: {4}", record.numbers,
                    record.numbers == 1 ? "" : "s", record.compared,
                    record.compared == 1 ? "" : "s", agreementOf(record))
                .str()
          : "not compared: it wrote nothing that is used, or did not run alone to its end";
  if (!region.omitted.empty())
    text += "; the range of '" + llvm::join(region.omitted, "', '") + "' is not known";
  return text;
}

Json jsonOf(const Region &region) {
  Json json = {{"file", valid(region.file)},
               {"line", region.line},
               {"status", statusOf(region)},
               {"obstacle", region.obstacle.empty() ? Json() : Json(region.obstacle)},
               {"omitted", region.omitted}};
  if (!region.record) return json;
  const PwadviseRegion &record = *region.record;
  json.update({{"executions", record.entered},
               {"fallbacks", record.fellBack},
               {"launches", record.launches},
               {"bytesToDevice", record.bytesIn},
               {"bytesFromDevice", record.bytesOut},
               {"compared", record.compared},
               {"numbers", record.numbers},
               {"tolerance", record.tolerance},
               {"toleranceReasons", reasonsFor(record)},
               {"largestDifference", record.largestDifference},
               {"sum", nullptr},
               {"difference", nullptr}});
  if (record.terms > 0)
    json["sum"] = {{"terms", record.terms},
                   {"originalError", record.originalError},
                   {"rewrittenError", record.rewrittenError}};
  if (record.differences > 0)
    json["difference"] = {{"element", valid(record.element)},
                          {"original", record.original},
                          {"rewritten", record.rewritten},
                          {"precise", *record.precise ? Json(record.precise) : Json()},
                          {"execution", record.execution},
                          {"count", record.differences}};
  return json;
}

} // namespace

std::vector<std::pair<std::string, std::string>> rowsOf(const Depth &depth) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const CheckResult &result : depth.checks) {
    const bool hasRun = result.status != CheckResult::Status::NotRun;
    rows.emplace_back(
        nameOf(result.check),
        formatv("{0}: {1}", hasRun ? nameOf(result.status) : "not run", result.detail));
  }
  for (const Region &region : depth.regions) {
    if (!region.record) continue;
    const PwadviseRegion &record = *region.record;
    if (record.entered == 0) {
      rows.emplace_back("loop", region.place() + ": never ran");
      continue;
    }
    rows.emplace_back("loop",
                      formatv("{0}: ran {1}, fell back {2}, launched {3}{4}", region.place(),
                              record.entered, record.fellBack, record.launches,
                              depth.copiesData ? "; " + trafficOf(record) : ""));
    if (record.fellBack < record.entered || record.differences > 0)
      rows.emplace_back("", comparisonOf(region));
  }
  if (depth.outside && depth.copiesData) rows.emplace_back("between", trafficOf(*depth.outside));
  if (depth.loopsAtFault.empty()) return rows;
  rows.emplace_back("at fault", llvm::join(depth.loopsAtFault, ", "));
  rows.emplace_back("the rest", depth.doesRestPass
                                    ? "passes; to take it, add --except=" +
                                          llvm::join(depth.loopsAtFault, " --except=")
                                    : "was not seen to pass");
  return rows;
}

void addJson(Json &json, const Depth &depth) {
  json["checks"] = json["regions"] = Json::array();
  for (const CheckResult &result : depth.checks)
    json["checks"].push_back({{"name", nameOf(result.check)},
                              {"status", nameOf(result.status)},
                              {"detail", valid(result.detail)}});
  for (const Region &region : depth.regions) json["regions"].push_back(jsonOf(region));
  json["outsideRegions"] = depth.outside ? Json{{"launches", depth.outside->launches},
                                                {"bytesToDevice", depth.outside->bytesIn},
                                                {"bytesFromDevice", depth.outside->bytesOut}}
                                         : Json();
  if (depth.loopsAtFault.empty()) return;
  for (const std::string &place : depth.loopsAtFault) json["atFault"].push_back(valid(place));
  json["restPasses"] = depth.doesRestPass;
}

} // namespace pwadvise::validate
