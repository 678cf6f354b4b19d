#pragma once

#include "analysis/Slice.h"

namespace pwadvise::analysis {

/// A statement of a dry run that is made from formulas, for where the nest's own text will not do.
/// Every symbol in it has a name.
struct Trace {
  /// `if (test) for (long index = first; index <= bound; index += step)`
  struct Level {
    Formula test;
    const Symbol *index;
    Formula first;
    Formula bound;
    Integer step = Integer(1);

    bool operator==(const Level &) const = default;
  };

  std::vector<Level> levels;
  Formula test = 1;
  std::string statement;

  bool operator==(const Trace &) const = default;
};

/// The symbols that the traces of one nest have introduced, by name.
using TraceNames = std::map<std::string, const Symbol *>;

const Symbol &indexCalled(Context &context, const Nest &nest, TraceNames &names,
                          const std::string &stem, const Trace &inside);

/// What must be tested before the formulas of `nest` can be trusted, and `formulas` computed.
Formula exactnessOf(Context &context, const Nest &nest, const std::vector<Formula> &formulas = {});

/// Passes the outermost subscript of `access` to `opening` whenever the nest would make the access,
/// in whichever function. Fails unless all that decides it is integers that can be read beforehand.
std::optional<Trace> traceOf(Context &context, const Nest &nest, Slicer &slicer, TraceNames &names,
                             const Access &access, const std::string &opening);

} // namespace pwadvise::analysis
