#pragma once

#include "emit/Printer.h"
#include "plan/Plan.h"

#include <functional>

namespace pwadvise::restructure {

/// A loop that might be restructured.
struct Subject {
  analysis::Context &context;
  const patterns::Verdict &verdict;
  const plan::Options &options;

  const analysis::Nest &nest() const { return verdict.nest; }
  const Stmt &loop() const { return *verdict.loop; }
  const SourceFile &file() const { return *loop().span.file; }
  /// Whether the header of `loop` can be copied or moved, and would count the same anywhere in the
  /// nest.
  bool isMovable(const analysis::Loop &loop) const;
  /// Whether `expr` has one value throughout the nest, but for the counters of `loop` and those
  /// around it.
  bool isSteady(const Expr &expr, const analysis::Loop &loop) const;
  /// The root, and each movable loop that is the whole body of the one before.
  patterns::Chain perfectChain() const;
  bool isLong(const analysis::Loop &loop) const;
  /// What `loop` needs if its iterations are independent, but for accesses that are not included.
  std::optional<patterns::Parallelism> asForall(const analysis::Loop &loop,
                                                patterns::AccessTest isIncluded = {}) const;
};

/// Sequential code that does what a loop nest does, in a shape that suits directives better.
struct Change {
  /// An array that is allocated before the new loops, and freed after them.
  struct Buffer {
    std::string element;
    std::string name;
    analysis::Formula length;
  };

  std::vector<std::string> transforms;
  std::vector<const Stmt *> loops; ///< Those that are transformed.
  std::string purpose;
  std::vector<analysis::Requirement> requirements;
  std::vector<Buffer> buffers;
  std::function<void(emit::Printer &)> print;
};

/// Splits the loop into several, each with some of its statements.
std::optional<Change> fissionOf(const Subject &subject);

/// Moves the loops along which nothing depends outwards, the one that follows memory last of them.
std::optional<Change> interchangeOf(const Subject &subject);

/// Gives each iteration a row of its own in place of a scratch array behind a pointer.
std::optional<Change> expansionOf(const Subject &subject);

/// Makes one loop of inner loops whose ranges follow each other, as those of an LU factorisation do
/// on either side of the diagonal. The order stays, but the nest may now be a wavefront.
std::optional<Change> joiningOf(const Subject &subject);

/// A change as text, under its guard.
struct Replacement {
  Change change;
  const Stmt *loop;
  std::string text;
  std::vector<emit::Printer::Copy> copies; ///< Not those in the fallback.
  std::optional<Edit> support;
};

/// The first change that applies to the subject and can be guarded.
std::optional<Replacement> replacementFor(const Subject &subject);

/// The name of `type` that is good anywhere in a function.
std::string nameOf(const Type &type, const SourceFile &file);

} // namespace pwadvise::restructure
