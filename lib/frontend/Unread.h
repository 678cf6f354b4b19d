#pragma once

#include <set>
#include <string>

namespace pwadvise::frontend {

/// Adds the names that a source may define for other files, going by its tokens alone.
void addNamesDefinedIn(const std::string &path, std::set<std::string> &names);

} // namespace pwadvise::frontend
