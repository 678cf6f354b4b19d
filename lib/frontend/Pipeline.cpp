#include "frontend/Pipeline.h"

#include "llvm/Support/thread.h"

#include <condition_variable>
#include <mutex>
#include <vector>

namespace pwadvise::frontend {

void runPipeline(size_t count, unsigned threads, llvm::function_ref<void(size_t)> make,
                 llvm::function_ref<void(size_t)> use) {
  if (threads <= 1 || count <= 1) {
    for (size_t at = 0; at < count; ++at) make(at), use(at);
    return;
  }
  std::mutex mutex;
  std::condition_variable change;
  std::vector<bool> isMade(count);
  size_t begun = 0, used = 0;
  auto work = [&] {
    std::unique_lock lock(mutex);
    for (;;) {
      change.wait(lock, [&] { return begun == count || begun < used + 2 * size_t(threads); });
      if (begun == count) return;
      const size_t own = begun++;
      lock.unlock();
      make(own);
      lock.lock();
      isMade[own] = true;
      change.notify_all();
    }
  };
  std::vector<llvm::thread> workers;
  while (workers.size() < std::min<size_t>(threads, count))
    workers.emplace_back(std::optional(StackBytes), work);
  for (std::unique_lock lock(mutex); used < count; change.notify_all()) {
    change.wait(lock, [&] { return bool(isMade[used]); });
    lock.unlock();
    use(used);
    lock.lock();
    ++used;
  }
  for (llvm::thread &worker : workers) worker.join();
}

} // namespace pwadvise::frontend
