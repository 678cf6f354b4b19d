#pragma once

#include "cuda/Companion.h"
#include "frontend/Frontend.h"
#include "restructure/History.h"

namespace pwadvise::restructure {

/// A program, and what has been found about the loops that were asked for.
class Version {
public:
  Version(std::unique_ptr<Program> parsed, const patterns::Options &options)
      : program(std::move(parsed)), context(*program), options(options) {}
  /// One that restructuring has made from `original`.
  Version(std::unique_ptr<Program> parsed, const Version &original)
      : program(std::move(parsed)), context(*program, original.context), options(original.options) {
  }

  /// Judges the loop if that has not been done.
  const patterns::Verdict &verdictOn(const Stmt &loop);
  /// Takes over the obstacle of a loop whose text is as it was.
  void inherit(const Stmt &loop, const Obstacle &obstacle);
  /// Completes `verdicts`, in the order of `loops`.
  void judgeAll();

  std::unique_ptr<Program> program;
  analysis::Context context;
  std::vector<const Stmt *> loops;
  std::vector<patterns::Verdict> verdicts;

private:
  patterns::Options options;
  std::map<const Stmt *, patterns::Verdict> early;
  std::map<const Stmt *, size_t> positions; ///< In `verdicts`.
};

/// All that is to be done to a program. Where loops are restructured, the new text is parsed and
/// judged as if the user had written it, and the plan is about that.
struct Rewriting {
  std::shared_ptr<Version> version;
  History history;
  plan::Plan plan;
  std::vector<cuda::Companion> companions;
  /// The verdicts of `version`, by where their loops' keywords are in the user's text.
  std::multimap<std::pair<const SourceFile *, unsigned>, const patterns::Verdict *> byOrigin;

  /// The loops of `version` that are the user's `loop`, or copies of its header.
  std::vector<const patterns::Verdict *> descendantsOf(const Stmt &loop) const;
  /// Null if the file has none.
  const cuda::Companion *companionOf(const SourceFile &original) const;
  std::vector<Edit> editsFor(const SourceFile &original) const;
};

/// Restructures only where that gives a kernel. `parser` is the one that gave `original`.
Rewriting rewrite(const std::shared_ptr<Version> &original, frontend::Parser &parser,
                  const plan::Options &options);

} // namespace pwadvise::restructure
