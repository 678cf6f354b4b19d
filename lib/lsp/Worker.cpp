#include "lsp/Worker.h"

#include "model/Limits.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pwadvise::lsp {
namespace {

[[noreturn]] void perform(const Work &work, int answers) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  alarm(limits::EditorSeconds);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  llvm::Expected<Json> result = work();
  const Json answer =
      result ? Json{{"result", *result}} : Json{{"error", toString(result.takeError())}};
  _exit(writeAll(answers, textOf(answer)) ? 0 : 1);
}

} // namespace

Worker::Worker(const Work &work) {
  std::array<int, 2> ends = {};
  if (::pipe(ends.data()) != 0) return;
  process = fork();
  if (process == 0) perform(work, ends[1]);
  close(ends[1]);
  if (process < 0)
    close(ends[0]);
  else
    pipe = ends[0];
}

Worker::~Worker() {
  if (pipe >= 0) close(pipe);
  if (process <= 0) return;
  kill(process, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, process, nullptr, 0);
}

std::optional<llvm::Expected<Json>> Worker::collect() {
  if (pipe < 0) return llvm::createStringError("the analysis could not be started");
  if (readSome(pipe, bytes)) return std::nullopt;
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, std::exchange(process, -1), &status, 0);
  const Json answer = Json::parse(bytes, nullptr, /*allow_exceptions=*/false);
  if (answer.contains("result")) return llvm::Expected<Json>(answer["result"]);
  if (answer.contains("error")) return llvm::createStringError(answer["error"].get<std::string>());
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return llvm::createStringError(llvm::formatv(
        "the analysis took longer than the limit of {0} seconds", limits::EditorSeconds));
  return llvm::createStringError("the analysis of this text crashed");
}

} // namespace pwadvise::lsp
