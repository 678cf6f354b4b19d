#include "tool/Progress.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <sys/ioctl.h>
#include <unistd.h>

namespace pwadvise::tool {

void drawProgress(const char *activity, size_t done, size_t total, const std::string &name) {
  constexpr size_t Length = 24;
  if (!isatty(STDERR_FILENO)) return;
  winsize window = {};
  const size_t width =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
  const size_t filled = Length * done / std::max<size_t>(total, 1);
  std::string line = llvm::formatv("[{0}{1}] {2} {3}/{4} {5}", std::string(filled, '#'),
                                   std::string(Length - filled, '-'), activity, done, total,
                                   llvm::sys::path::filename(name));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
  line.resize(width - 1, ' ');
  if (done == total) line += "\r" + std::string(width - 1, ' ');
  llvm::errs() << line + "\r";
}

} // namespace pwadvise::tool
