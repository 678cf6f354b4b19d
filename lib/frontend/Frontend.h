#pragma once

#include "frontend/Project.h"
#include "model/Diagnostic.h"
#include "model/Program.h"
#include "model/Target.h"

#include <memory>

namespace pwadvise::frontend {

struct Parsed {
  std::unique_ptr<Program> program;    ///< Of those inputs that compile.
  std::vector<Diagnostic> diagnostics; ///< The compiler's errors, and our own warnings.
  size_t brokenInputs = 0;

  bool failed() const { return brokenInputs > 0; }
  /// Whether no input compiles.
  bool isEmpty() const;
};

class Unit;

/// Parses some files as one program, with the macros that a compiler for `target` defines.
class Parser {
public:
  Parser(Project project, std::optional<Target> target);
  /// Reads the directives of `dialect` into the program too, with that dialect's macro defined.
  Parser(Project project, Dialect dialect);
  ~Parser();

  /// Gives a new program each time, but compiles again only what has changed, memory permitting.
  /// With `edited` texts, it leaves out the inputs that have failed to compile without them.
  Parsed parse(const Texts &edited = {});

private:
  struct Job {
    const Input *input;
    const Flags *flags;
    std::unique_ptr<Unit> unit; ///< Null if none is kept.
    bool isBroken = false;
  };

  Project project;
  std::optional<Target> target;
  std::optional<Dialect> dialect;
  std::vector<Job> jobs;
};

/// The version of Clang that is built in.
std::string clangVersion();

} // namespace pwadvise::frontend
