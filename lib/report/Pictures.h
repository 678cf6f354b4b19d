#pragma once

#include "report/Report.h"

// SVG elements for a page, which gives their classes a style.

namespace pwadvise::report {

/// Any bytes, as the text of an element or an attribute.
std::string escaped(std::string_view text);

struct Bar {
  std::string label;
  double seconds;
};

/// The first bar is the one that the others are measured against.
std::string chartOf(const std::vector<Bar> &bars);

/// A corner of the two innermost loops, with each point in the colour of its front.
std::string pictureOf(const Fronts &fronts);

} // namespace pwadvise::report
