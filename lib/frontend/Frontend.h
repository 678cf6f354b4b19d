#pragma once

#include "model/Diagnostic.h"
#include "model/Program.h"
#include "model/Target.h"

#include <memory>

namespace pwadvise::frontend {

/// A source file and how it is compiled.
struct Input {
  std::string name;                ///< As the user wrote it.
  std::vector<std::string> flags;  ///< With no compiler name, input or output.
  std::optional<std::string> text; ///< To be read in place of what the file holds.
  std::string directory;           ///< Where its build compiles it, if that is known.
};

struct Parsed {
  std::unique_ptr<Program> program;
  std::vector<Diagnostic> diagnostics; ///< The compiler's errors, and our own warnings.

  bool failed() const;
};

class Unit;

/// Parses some files as one program, with the macros that a compiler for `target` defines.
class Parser {
public:
  Parser(std::vector<Input> inputs, std::optional<Target> target);
  /// Reads the directives of `dialect` into the program too, with that dialect's macro defined.
  Parser(std::vector<Input> inputs, Dialect dialect);
  ~Parser();

  /// Has later parses read `text` in place of what the input of that name holds.
  void replace(const std::string &name, const std::string &text);

  /// Gives a new program each time, but compiles again only what has changed, memory permitting.
  Parsed parse();

private:
  std::vector<Input> inputs;
  std::optional<Target> target;
  std::optional<Dialect> dialect;
  std::vector<std::unique_ptr<Unit>> units; ///< For each input; null if none is kept.
};

} // namespace pwadvise::frontend
