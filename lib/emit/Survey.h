#pragma once

#include "analysis/Survey.h"
#include "emit/Layout.h"

namespace pwadvise::emit {

/// The macro with which a survey widens a range.
inline constexpr std::string_view CoverMacro = "PW_COVER";

/// The variables and the loop of a survey of `loop`, then the start of a new line.
std::string surveyText(const analysis::Survey &survey, const Stmt &loop, const Layout &layout,
                       unsigned levels);

} // namespace pwadvise::emit
