#include "tool/Selection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

namespace pwadvise::tool {
namespace {

bool isAt(const Stmt &loop, const LoopLocation &location) {
  const SourceFile &file = *loop.keyword.file;
  bool isInFile = llvm::sys::fs::exists(location.file)
                      ? llvm::sys::fs::equivalent(location.file, file.path)
                      : ("/" + file.name).ends_with("/" + location.file);
  return isInFile && file.positionOf(loop.keyword.begin).line == location.line;
}

} // namespace

llvm::Expected<std::vector<const Stmt *>> selectLoops(const Program &program,
                                                      const Options &options) {
  std::vector<const Stmt *> loops = loopsOf(program);
  for (const std::string &name : options.functions)
    if (llvm::none_of(program.functions, [&](const Function &function) {
          return function.body && function.name == name;
        }))
      return failure("no function " + quote(name) + " is defined in the files given");
  for (const LoopLocation &location :
       llvm::concat<const LoopLocation>(options.loops, options.exceptions))
    if (llvm::none_of(loops, [&](const Stmt *loop) { return isAt(*loop, location); }))
      return failure("no loop begins at " + location.file + ":" + llvm::Twine(location.line));

  // A loop around one that is left out would take it along.
  std::vector<const Stmt *> excepted;
  for (const LoopLocation &location : options.exceptions)
    llvm::copy_if(loops, std::back_inserter(excepted),
                  [&](const Stmt *loop) { return isAt(*loop, location); });
  std::erase_if(loops, [&](const Stmt *loop) {
    return llvm::any_of(excepted, [&](const Stmt *other) {
      return other->contains(loop) || loop->contains(other);
    });
  });

  if (options.functions.empty() && options.loops.empty()) return loops;
  std::erase_if(loops, [&](const Stmt *loop) {
    return !llvm::is_contained(options.functions, loop->function->name) &&
           llvm::none_of(options.loops,
                         [&](const LoopLocation &location) { return isAt(*loop, location); });
  });
  return loops;
}

} // namespace pwadvise::tool
