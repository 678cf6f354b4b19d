#pragma once

#include "model/Diagnostic.h"

namespace pwadvise::report {

/// What the user could do about `obstacle`, as an imperative; empty if nothing.
std::string adviceOn(const Obstacle &obstacle);

} // namespace pwadvise::report
