#pragma once

#include <string>
#include <vector>

namespace pwadvise::tool {

/// Runs the language server, with the command line `words` for each file that is opened.
int serve(const std::vector<std::string> &words);

} // namespace pwadvise::tool
