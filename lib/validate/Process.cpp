#include "validate/Process.h"

#include "validate/Brood.h"
#include "validate/Stop.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pwadvise::validate {
namespace {

constexpr std::uintmax_t mostOutputMiB = 256;

std::vector<std::string> environmentOf(const Command &command, const Path &temporary) {
  Environment variables = command.environment;
  variables.emplace("TMPDIR", temporary);
  for (char **entry = environ; *entry; entry++) {
    const auto [name, value] = llvm::StringRef(*entry).split('=');
    variables.emplace(name, value);
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto &[name, value] : variables) entries.push_back((name + '=').append(value));
  return entries;
}

bool redirect(int descriptor, const char *file, int mode) {
  const int opened = open(file, mode);
  return opened == descriptor ||
         (opened >= 0 && dup2(opened, descriptor) >= 0 && close(opened) == 0);
}

pid_t start(const Command &command, const Path &temporary, const Path &output, const Path &errors) {
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin(),
                   command.name.empty() ? command.program.string() : command.name);
  std::vector<std::string> environment = environmentOf(command, temporary);
  const std::vector<char *> argv = pointersTo(arguments);
  const std::vector<char *> envp = pointersTo(environment);

  // A successful exec closes the pipe; a failure sends errno down it.
  int failure[2];
  if (pipe2(failure, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const pid_t child = fork();
  if (child == 0) {
    const rlimit noCoreFile = {0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    prctl(PR_SET_PDEATHSIG, command.graceSeconds > 0 ? SIGTERM : SIGKILL);
    if (setpgid(0, 0) == 0 &&
        (command.input.empty() || redirect(STDIN_FILENO, command.input.c_str(), O_RDONLY)) &&
        redirect(STDOUT_FILENO, output.c_str(), O_WRONLY | O_APPEND) &&
        redirect(STDERR_FILENO, errors.c_str(), O_WRONLY | O_APPEND) &&
        (command.directory.empty() || chdir(command.directory.c_str()) == 0))
      execve(command.program.c_str(), argv.data(), envp.data());
    const int error = errno;
    _exit(write(failure[1], &error, sizeof error) > 0 ? 126 : 127);
  }

  int error = errno;
  close(failure[1]);
  const bool started = child > 0 && read(failure[0], &error, sizeof error) == 0;
  close(failure[0]);
  if (started) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  throw Stop{Verdict::NotRun,
             "cannot start " + command.program.string() + ": " + std::strerror(error)};
}

Finished supervise(const Command &command, const Path &temporary, const Path &output,
                   const Path &errors) {
  const Brood brood;
  // A short program may be over before `start` returns.
  const auto begin = std::chrono::steady_clock::now();
  const pid_t leader = start(command, temporary, output, errors);
  const auto cutShort = [&](Finished process) {
    askToEnd(leader, command.graceSeconds);
    return process;
  };
  while (!interrupted()) {
    siginfo_t state = {};
    if (waitid(P_PID, leader, &state, WEXITED | WNOHANG | WNOWAIT) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot wait for a program");
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - begin;
    if (file_size(output) + file_size(errors) > mostOutputMiB << 20)
      return cutShort({Ending::TooMuchOutput, 0, elapsed.count()});
    if (state.si_pid == leader)
      return {state.si_code == CLD_EXITED ? Ending::Exited : Ending::Signalled, state.si_status,
              elapsed.count()};
    if (elapsed.count() > command.timeLimitSeconds)
      return cutShort({Ending::TimedOut, 0, command.timeLimitSeconds});
    // Look often enough to time the program to 0.2%, and seldom enough not to slow its threads.
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::clamp(elapsed.count() / 500, 0.0002, 0.02)));
  }
  return cutShort({Ending::Signalled, SIGTERM});
}

} // namespace

Finished execute(const Command &command) {
  Finished process = executeUntilInterrupted(command);
  throwIfInterrupted();
  return process;
}

Finished executeUntilInterrupted(const Command &command) {
  const ScratchFolder scratch;
  const Path output = scratch.path() / "output";
  const Path errors = scratch.path() / "errors";
  const Path temporary = scratch.path() / "tmp";
  writeFile(output, "");
  writeFile(errors, "");
  create_directory(temporary);

  Finished process = supervise(command, temporary, output, errors);
  if (process.ending != Ending::TooMuchOutput) {
    process.output = readFile(output);
    process.errors = readFile(errors);
  }
  return process;
}

std::vector<char *> pointersTo(std::vector<std::string> &strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string &string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string valueOf(const char *variable) {
  const char *value = std::getenv(variable);
  return value ? value : "";
}

std::optional<Path> findProgram(const std::string &name) {
  if (name.empty()) return std::nullopt;
  const auto found = llvm::sys::findProgramByName(name);
  if (!found || !llvm::sys::fs::can_execute(*found)) return std::nullopt;
  return absolute(Path(*found));
}

std::string describeEnding(const Finished &process) {
  switch (process.ending) {
  case Ending::Exited: return llvm::formatv("exited with status {0}", process.code);
  case Ending::Signalled:
    return llvm::formatv("was killed by signal {0} ({1})", process.code, strsignal(process.code));
  case Ending::TimedOut:
    return llvm::formatv("did not finish within {0:F1} s (see --timeout)", process.seconds);
  case Ending::TooMuchOutput: return llvm::formatv("printed more than {0} MiB", mostOutputMiB);
  }
  return {};
}

// llvm::cl::TokenizeGNUCommandLine drops empty words and accepts an unclosed quote.
std::optional<std::vector<std::string>> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); i++) {
    const char next = text[i];
    if (!quote && llvm::isSpace(next)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool escapes = next == '\\' && quote != '\'' && i + 1 < text.size() &&
                         (!quote || llvm::StringRef("\"\\$`").contains(text[i + 1]));
    if (escapes)
      words.back() += text[++i];
    else if (quote && next == quote)
      quote = 0;
    else if (!quote && (next == '"' || next == '\''))
      quote = next;
    else
      words.back() += next;
  }
  if (quote) return std::nullopt;
  return words;
}

std::string quoteForShell(std::string_view text) {
  return "'" + replaced(text, "'", R"('\'')") + "'";
}

} // namespace pwadvise::validate
