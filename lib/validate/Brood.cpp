#include "validate/Brood.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pwadvise::validate {
namespace {

/// Reads "PID (NAME) STATE PARENT ...", in which the name may hold anything.
pid_t parentIn(const std::filesystem::path &stat) {
  std::string line;
  std::getline(std::ifstream(stat), line, '\0');
  llvm::StringRef field = llvm::StringRef(line).rsplit(") ").second.split(' ').second;
  pid_t parent = 0;
  return field.consumeInteger(10, parent) ? 0 : parent;
}

std::vector<pid_t> children() {
  std::vector<pid_t> found;
  if (siginfo_t any = {}; waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return found;
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc", error), end; at != end; at.increment(error))
    if (pid_t id = 0; !llvm::StringRef(at->path().filename()).getAsInteger(10, id) &&
                      parentIn(at->path() / "stat") == getpid())
      found.push_back(id);
  return found;
}

/// Waits as `waitpid` does, and says whether a process had ended.
bool reap(pid_t which, int options) {
  const pid_t ended = waitpid(which, nullptr, options);
  if (ended <= 0) return false;
  // LLVM's OpenMP runtime removes this only if the program exits in good order.
  shm_unlink(llvm::formatv("/__KMP_REGISTERED_LIB_{0}_{1}", ended, getuid()).str().c_str());
  return true;
}

} // namespace

Brood::Brood() : spared(children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

Brood::~Brood() {
  for (bool killedAny = true; std::exchange(killedAny, false);)
    for (pid_t child : children())
      if (!llvm::is_contained(spared, child) && kill(child, SIGKILL) == 0)
        killedAny |= reap(child, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void askToEnd(pid_t group, double seconds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  kill(-group, SIGTERM);
  while (kill(-group, 0) == 0 && std::chrono::steady_clock::now() < deadline)
    if (!reap(-group, WNOHANG)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

} // namespace pwadvise::validate
