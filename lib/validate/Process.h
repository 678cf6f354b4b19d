#pragma once

#include "validate/Files.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

using Environment = std::map<std::string, std::string>;

/// What runs `--build-cmd` and `--run-cmd`.
constexpr const char *shell = "/bin/sh";

/// How long a launcher gets to cancel its job.
constexpr double secondsToCancel = 15;

struct Command {
  Path program;
  std::vector<std::string> arguments;
  std::string name;        ///< Its argv[0], if that is not to be `program`.
  Path directory;          ///< Where it runs, if not here.
  Environment environment; ///< On top of this process's own.
  double timeLimitSeconds = 600;
  Path input = "/dev/null"; ///< If empty, it reads this process's own.
  double graceSeconds = 0;  ///< Between SIGTERM and SIGKILL, if it is cut short.

  void fields(auto &visit) {
    visit(program, arguments, name, directory, environment, timeLimitSeconds, input, graceSeconds);
  }
};

enum class Ending { Exited, Signalled, TimedOut, TooMuchOutput };

/// A process that has ended.
struct Finished {
  Ending ending = Ending::Exited;
  int code = 0; ///< The exit status or the signal.
  double seconds = 0;
  std::string output;
  std::string errors;
  std::map<std::string, std::string> files; ///< What it wrote to those that are compared.

  bool succeeded() const { return ending == Ending::Exited && code == 0; }
  void fields(auto &visit) { visit(ending, code, seconds, output, errors, files); }
};

/// Runs `command` with no shell, and a TMPDIR that is removed afterwards. However it ends, so do
/// all its descendants, which `llvm::sys::ExecuteAndWait` would leave running. Throws `Stop` if it
/// cannot be started, or on an interrupt.
Finished execute(const Command &command);

/// The same, but on an interrupt it returns as if SIGTERM had ended the process.
Finished executeUntilInterrupted(const Command &command);

/// The array that `execve` takes.
std::vector<char *> pointersTo(std::vector<std::string> &strings);

/// An environment variable of this process; empty if it is not set.
std::string valueOf(const char *variable);

/// The absolute path of what a shell would run for `name`.
std::optional<Path> findProgram(const std::string &name);

/// "exited with status 2", "was killed by signal 11 (Segmentation fault)" and so on.
std::string describeEnding(const Finished &process);

/// Splits `text` into words as a shell would, with no expansion. Fails on an unclosed quote.
std::optional<std::vector<std::string>> splitWords(std::string_view text);

/// What a shell reads as the one word `text`.
std::string quoteForShell(std::string_view text);

} // namespace pwadvise::validate
