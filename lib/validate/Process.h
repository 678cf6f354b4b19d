#pragma once

#include "validate/Files.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

struct Command {
  Path program;
  std::vector<std::string> arguments;
  std::string name;                               ///< Its argv[0], if that is not to be `program`.
  Path directory;                                 ///< Where it runs, if not here.
  std::map<std::string, std::string> environment; ///< On top of this process's own.
  double timeLimitSeconds = 600;
};

enum class Ending { Exited, Signalled, TimedOut, TooMuchOutput };

/// A process that has ended.
struct Finished {
  Ending ending = Ending::Exited;
  int code = 0; ///< The exit status or the signal.
  double seconds = 0;
  std::string output;
  std::string errors;

  bool succeeded() const { return ending == Ending::Exited && code == 0; }
};

/// Runs `command` with no shell, no input, and a TMPDIR that is removed afterwards. It gets a
/// process group of its own, which is killed however it ends: `llvm::sys::ExecuteAndWait` would
/// leave its children running. Throws `Stop` if it cannot be started, or on an interrupt.
Finished execute(const Command &command);

/// "exited with status 2", "was killed by signal 11 (Segmentation fault)" and so on.
std::string describeEnding(const Finished &process);

/// Splits `text` into words as a shell would, with no expansion. Fails on an unclosed quote.
std::optional<std::vector<std::string>> splitWords(std::string_view text);

} // namespace pwadvise::validate
