// The host's side of a CUDA rewrite: calls of launchers, and of the functions that move data.

#pragma once

#include "emit/Printer.h"
#include "emit/Shape.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// `PW_IN(a, first, length)`, or its like.
std::string sectionArgument(const std::string &name, const analysis::Footprint &section,
                            plan::Transfer::Direction direction);

/// Those of the plan, and those that stand for variables of the rewrite's own text.
std::vector<plan::Capture> capturesOf(const plan::Kernel &kernel);

/// The names of the lengths of an array's rows, of their rows and so on, as far as these vary.
std::vector<std::string> stridesOf(const plan::Capture &capture);

/// The name of the address of a `Member`'s pointer.
inline std::string placeOf(const plan::Capture &member) { return member.name + "_place"; }

/// Whether a scan's first pass has a launcher of its own, whose name has this at its end.
inline bool hasTwoLaunchers(const plan::Kernel &kernel) {
  return !kernel.shape.scans.empty() && !kernel.scansInTiles();
}
inline constexpr const char *FirstPass = "_totals";

/// The declarations of a launcher's parameters. They have only types that both languages know.
Lines parametersOf(const plan::Kernel &kernel);

/// What takes the loop's place.
void printCalls(Printer &out, const plan::Kernel &kernel, const ShapeText &shape);

/// The declarations of the launchers that `file` calls. `switches` are the macros on whose values
/// it must agree with them.
std::string prototypesFor(const plan::Plan &plan, const SourceFile &file,
                          const std::vector<std::string> &switches);

} // namespace pwadvise::emit
