#pragma once

#include "emit/Layout.h"
#include "plan/Kernel.h"

namespace pwadvise::emit {

/// The directives of one kernel in one programming model.
struct Directives {
  std::vector<Directive> levels;
  Directive steps;                     ///< For the loop over the fronts inside a tile.
  Directive threads;                   ///< For a loop of new code that a team's threads share.
  std::vector<Directive> declarations; ///< Go before the loop, in a block that ends with it.
  std::vector<Directive> regions;      ///< Go just before the first level.
  Lines bounds;                        ///< The variables that those use.
  Directive atomicUpdate;
  Directive atomicWrite;

  Directive (*link)(const Variable &global); ///< Lets functions on the device see a global.
  Directive (*routine)(const plan::Routine &routine);
  Directive afterRoutine; ///< Empty if there is none.
};

/// The variables that carry last values out of a kernel, in the order of `LastValues::carried`.
using Carriers = std::vector<std::string>;

Directives directivesFor(const plan::Kernel &kernel, const Carriers &carriers);
Directives openMpFor(const plan::Kernel &kernel, const Carriers &carriers);
Directives openAccFor(const plan::Kernel &kernel, const Carriers &carriers);

/// The words of a model's data directives. Those of clauses end where their list begins. CUDA has
/// functions in their place, and no clauses.
struct DataWords {
  const char *structured, *enter, *exit, *update;
  const char *in, *out, *both, *neither, *release, *toHost, *toDevice;
};

const DataWords &dataWordsOf(Target target);

// What both models spell alike.

/// `a[first:length]`, or the name alone.
std::string sectionText(const std::string &name, const analysis::Footprint &section);
/// The same for a region. Clang 19 can crash on a `?:` or a `||` there, so such a bound gets a
/// variable.
std::string regionSectionText(const plan::Transfer &transfer, const plan::Kernel &kernel,
                              Directives &directives);
/// Appends `opening`, the items and a closing parenthesis, unless there are no items.
/// Adds the line, if any, that must come before a directive which names the section. GCC does not
/// instantiate a template to map a reference to it.
void addInstantiation(std::vector<std::string> &lines, const analysis::Footprint &section,
                      Target target);

void addClause(Directive &directive, const std::string &opening,
               const std::vector<std::string> &items);
/// Likewise for tests that must all pass.
void addCondition(Directive &directive, const std::string &opening,
                  const std::vector<std::string> &tests);

std::vector<std::string> sectionsOf(const plan::Kernel &kernel,
                                    plan::Transfer::Direction direction);
/// The variables that `level` shares in one way, but for counters that its directive makes private.
std::vector<std::string> namesOf(const plan::Level &level, patterns::Scoped::Sharing sharing);
/// Appends a `reduction` clause for each operator. `items` pairs an operator with a variable.
void addReductions(Directive &directive,
                   const std::vector<std::pair<std::string, std::string>> &items);
/// Appends `opening`, the number and a closing parenthesis, unless the number is zero.
void addSize(Directive &directive, const std::string &opening, const analysis::Formula &number);
void addCollapse(Directive &directive, const plan::Level &level);

} // namespace pwadvise::emit
