#pragma once

#include "check/Check.h"
#include "frontend/Frontend.h"
#include "plan/Plan.h"
#include "report/Filter.h"
#include "validate/Counting.h"

#include "llvm/Support/Error.h"

namespace pwadvise::tool {

enum class Format { Text, Json, Sarif, Html };
enum class Colour { Auto, Always, Never };

/// The name by which `--tune` asks for plain directives.
inline constexpr const char *Untuned = "off";

struct LoopLocation {
  std::string file;
  unsigned line;

  bool operator==(const LoopLocation &) const = default;
};

/// The command line, and what the configuration file adds to it.
struct Options {
  bool wasAnswered = false; ///< It asked for help or the version, which has been printed.
  bool diagnoses = false;   ///< It asked for `--doctor`, and has no inputs.
  bool serves = false;      ///< It asked for `--lsp`.
  frontend::Project project;
  std::string root; ///< The real path of the folder that holds the project.
  std::multimap<std::string, std::string> forcedIncludes; ///< As the database has them.
  std::vector<std::string> functions;
  std::vector<LoopLocation> loops;
  std::vector<LoopLocation> exceptions;
  bool profiles = false;
  std::map<std::string, validate::Counts> counts; ///< What `--profile` has found, once it has run.

  Format format = Format::Text;
  Colour colour = Colour::Auto;
  bool summarises = false;
  report::Checks shown;
  std::string fixesFile;

  bool checks = false;
  check::Options check;

  bool rewrites = false;
  bool retargets = false;
  plan::Options plan;
  std::vector<std::string> costs; ///< What `--cost` sets.
  bool isUntuned = false;         ///< It asked for `--tune=off`.
  std::string output;
  bool isInPlace = false;
  bool showsDiff = false;

  bool validates = false;
  std::string bundle;
  std::string candidate;
  validate::Request request; ///< Without its sources and variants.

  /// Whether standard output is taken by source code, so that the report goes to standard error.
  bool printsSource() const {
    return showsDiff ||
           (rewrites && output.empty() && !isInPlace && !validates && fixesFile.empty());
  }
  /// `plan` for another model, with that model's own defaults.
  plan::Options planFor(Target target) const;
  bool ranksLoops() const { return summarises || profiles || format == Format::Html; }
};

/// `words` begin with the program's name. Under `--lsp` they describe a project only together with
/// the path of a `document`.
llvm::Expected<Options> parseOptions(const std::vector<std::string> &words,
                                     const std::string &document = "");

inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

} // namespace pwadvise::tool
