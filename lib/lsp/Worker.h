#pragma once

#include "lsp/Transport.h"

#include <functional>
#include <sys/types.h>

namespace pwadvise::lsp {

using Work = std::function<llvm::Expected<Json>()>;

/// A copy of this process that works out one answer. So work that is stale can be ended at once,
/// and half-typed code that crashes Clang takes nothing else with it.
class Worker {
public:
  explicit Worker(const Work &work);
  Worker(const Worker &) = delete;
  /// Ends the work, if it is still going on.
  ~Worker();

  /// To wait on. Negative if the worker could not be started.
  int descriptor() const { return pipe; }

  /// Reads once, and gives the answer if that is all of it.
  std::optional<llvm::Expected<Json>> collect();

private:
  pid_t process = -1;
  int pipe = -1;
  std::string bytes;
};

} // namespace pwadvise::lsp
