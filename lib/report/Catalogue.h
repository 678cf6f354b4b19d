#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace pwadvise::report {

/// What the manual says of one diagnostic id. Its pages are built in.
struct Entry {
  std::string id;
  std::string meaning; ///< A sentence or two.
  std::string help;    ///< All of it, in Markdown without links.
};

/// In the manual's order.
const std::vector<Entry> &catalogue();

const Entry *entryFor(llvm::StringRef id);

} // namespace pwadvise::report
