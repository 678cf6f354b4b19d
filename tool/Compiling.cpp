#include "tool/Compiling.h"

#include "cuda/Helpers.h"
#include "frontend/Invocation.h"

namespace pwadvise::tool {
namespace {

/// A passage of the user's text, and the error that rewriting it leads to.
using Faults = std::vector<std::pair<Span, std::string>>;

frontend::Flags flagsFor(const cuda::Companion &companion) {
  // What nvcc lets pass, and what it does not.
  frontend::Flags flags = {"-std=gnu++17",
                           "-Wno-everything",
                           "-Werror=vla",
                           "-Werror=undefined-internal",
                           "-Werror=c11-extensions",
                           "-Werror=c99-designator",
                           "-Wno-c++20-designator",
                           "-Werror=reorder-init-list"};
  llvm::append_range(flags, companion.flags);
  return flags;
}

/// An error in the helpers alone says only that this machine has no headers for C++.
void addFaults(const cuda::Companion &companion, const restructure::History &history,
               Faults &faults) {
  for (const auto &[message, lines] : frontend::errorsInCxx(
           cuda::emulated(companion.text, companion.name), companion.name, flagsFor(companion))) {
    if (message.ends_with("file not found")) return;
    for (unsigned line : lines) {
      const std::vector<const Stmt *> &loops =
          std::prev(companion.reasons.upper_bound(line))->second;
      for (const Stmt *loop : loops) faults.emplace_back(history.originOf(loop->keyword), message);
      if (!loops.empty()) break;
    }
  }
}

/// The edit whose text has that place in the new file, or else the nearest before it.
Span originOf(const Rewrite &rewrite, unsigned offset) {
  Span found = {rewrite.file};
  long growth = 0;
  for (const Edit &edit : emit::inOrder(rewrite.edits)) {
    if (edit.span.begin + growth > offset) break;
    found = edit.span;
    growth += std::ssize(edit.text) - (edit.span.end - edit.span.begin);
  }
  return found;
}

void addFaults(const Attempt &made, const frontend::Project &project, Faults &faults) {
  const frontend::Parsed parsed =
      frontend::Parser(edited(project, made.rewrites), std::nullopt).parse();
  for (const Diagnostic &each : parsed.diagnostics)
    for (const Rewrite &rewrite : made.rewrites)
      if (each.severity == Severity::Error && each.span.file &&
          each.span.file->path == rewrite.file->path)
        faults.emplace_back(originOf(rewrite, each.span.begin), each.message);
}

} // namespace

bool barUncompilable(const Attempt &made, const frontend::Project &project) {
  const restructure::Rewriting &rewriting = made.rewriting.value();
  Faults faults;
  for (const cuda::Companion &companion :
       cuda::companionsOf(*rewriting.version->program, rewriting.plan, true))
    addFaults(companion, rewriting.history, faults);
  if (faults.empty() && !rewriting.companions.empty() && made.isWhole())
    addFaults(made, project, faults);

  restructure::Version &version = *made.version;
  const size_t known = version.context.barred.size();
  for (const auto &[place, message] : faults) {
    // Where no loop is known to be the cause, each of the file's may be.
    auto isCause = [&](const Stmt *loop) {
      return place.contains(loop->keyword) && !version.context.barred.contains(loop);
    };
    const bool isKnown = llvm::any_of(version.loops, isCause);
    const Obstacle obstacle = {.id = "device-support",
                               .message = "as CUDA it would not compile: " + message,
                               .advice = "use --emit=omp-target"};
    if (!isKnown && version.context.barred.size() > known) continue;
    std::vector<const Stmt *> causes;
    llvm::copy_if(version.loops, std::back_inserter(causes), [&](const Stmt *loop) {
      return isKnown ? isCause(loop) : loop->span.file == place.file;
    });
    for (const Stmt *loop : causes) version.context.barred.emplace(loop, obstacle);
  }
  return version.context.barred.size() > known;
}

} // namespace pwadvise::tool
