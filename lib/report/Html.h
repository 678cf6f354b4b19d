#pragma once

#include "report/Pictures.h"

namespace pwadvise::report {

/// What a page shows besides the report.
struct Extras {
  std::string title;
  std::string diff;       ///< Unified; empty if nothing changes.
  std::string validation; ///< As text; empty if there was none.
  bool isValid = false;
  std::vector<Bar> times;
};

/// One page that needs no other file, and has no script. The report's loops must be ranked.
std::string toHtml(const Report &report, const Extras &extras);

} // namespace pwadvise::report
