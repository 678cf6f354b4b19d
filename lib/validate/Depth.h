#pragma once

#include "validate/runtime/Findings.h"

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

/// The checks that look deeper than the output.
enum class Check { Regions, Races, Fence, Sanitizer };
inline constexpr std::array<std::string_view, 4> checkNames = {"regions", "races", "fence",
                                                               "sanitizer"};
inline std::string nameOf(Check check) { return std::string(checkNames.at(std::size_t(check))); }

/// What has taken the place of a loop, or of several in a row.
struct Region {
  std::string file;
  unsigned line = 0;                          ///< Of the original loop.
  unsigned firstNewLine = 0, lastNewLine = 0; ///< In the rewritten file.
  std::string obstacle;                       ///< Why it cannot be compared, if it cannot.
  std::vector<std::string> omitted;           ///< What it writes, but in a range that is not known.
  bool hasInnerThreads = false;               ///< Its teams start their threads inside the loop.
  std::optional<PwadviseRegion> record;       ///< Of all processes, once a checking build has run.
  bool isAtFault = false;

  std::string place() const { return file + ":" + std::to_string(line); }
};

struct CheckResult {
  enum class Status { Passed, Failed, NotRun };

  Check check = Check::Regions;
  Status status = Status::NotRun;
  std::string detail; ///< A clause: what was seen, or why nothing was.
  std::string log;
};

/// What the checks found.
struct Depth {
  std::vector<CheckResult> checks;
  std::vector<Region> regions;
  std::optional<PwadviseRegion> outside; ///< What happened between the regions.
  bool copiesData = false;

  std::vector<std::string> loopsAtFault; ///< As FILE:LINE, if others were rewritten too.
  bool doesRestPass = false;
};

/// A label and a text for each line of the report.
std::vector<std::pair<std::string, std::string>> rowsOf(const Depth &depth);

/// Adds its keys to those of an outcome.
void addJson(nlohmann::ordered_json &json, const Depth &depth);

} // namespace pwadvise::validate
