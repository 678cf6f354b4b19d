#pragma once

#include <string>

namespace pwadvise::tool {

/// Draws a bar on standard error if that is a terminal, and rubs it out when all is done.
void drawProgress(const char *activity, size_t done, size_t total, const std::string &name);

} // namespace pwadvise::tool
