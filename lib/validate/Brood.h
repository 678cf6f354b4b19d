#pragma once

#include <vector>

#include <sys/types.h>

namespace pwadvise::validate {

/// The processes that descend from those started during its lifetime, all of which it ends.
///
/// A process group is not enough: daemons and MPI ranks leave theirs. So this process adopts the
/// orphans among its descendants, and kills its children until it has none.
class Brood {
public:
  Brood();
  ~Brood();
  Brood(const Brood &) = delete;
  Brood &operator=(const Brood &) = delete;

private:
  std::vector<pid_t> spared; ///< Such as the `tee` of `pwadvise > >(tee log)`.
};

/// Sends SIGTERM to a process group, and gives it some seconds to end by itself.
void askToEnd(pid_t group, double seconds);

} // namespace pwadvise::validate
