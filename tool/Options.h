#pragma once

#include "check/Check.h"
#include "frontend/Frontend.h"
#include "plan/Plan.h"
#include "validate/Request.h"

#include "llvm/Support/Error.h"

namespace pwadvise::tool {

enum class Format { Text, Json };
enum class Colour { Auto, Always, Never };

/// The name by which `--tune` asks for plain directives.
inline constexpr const char *Untuned = "off";

struct LoopLocation {
  std::string file;
  unsigned line;

  bool operator==(const LoopLocation &) const = default;
};

/// The command line.
struct Options {
  bool wasAnswered = false; ///< It asked for help or the version, which has been printed.
  bool diagnoses = false;   ///< It asked for `--doctor`, and has no inputs.
  std::vector<frontend::Input> inputs;
  std::vector<std::string> functions;
  std::vector<LoopLocation> loops;
  std::vector<LoopLocation> exceptions;
  Format format = Format::Text;
  Colour colour = Colour::Auto;

  bool checks = false;
  check::Options check;

  bool rewrites = false;
  bool retargets = false;
  plan::Options plan;
  std::string output;
  bool isInPlace = false;
  bool showsDiff = false;

  bool validates = false;
  std::string bundle;
  std::string candidate;
  validate::Request request; ///< Without its sources and variants.

  /// Whether standard output is taken by source code, so that the report goes to standard error.
  bool printsSource() const {
    return showsDiff || (rewrites && output.empty() && !isInPlace && !validates);
  }
};

llvm::Expected<Options> parseOptions(int argc, const char *const *argv);

inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

} // namespace pwadvise::tool
