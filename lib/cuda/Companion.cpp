#include "cuda/Companion.h"

#include "cuda/Dialect.h"
#include "cuda/Helpers.h"
#include "plan/Launchers.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace pwadvise::cuda {
namespace {

using emit::Lines;
using llvm::formatv;
using llvm::StringRef;
using Kernels = std::vector<const plan::Kernel *>;

constexpr const char *Opening = R"(/* The CUDA kernels of {0}, written by pwadvise.
   Compile it with that file's -D flags: nvcc -O3 -arch=native -c {1}
   The helpers come first, and the kernels are in namespace {2}. */)";

class CompanionWriter {
public:
  CompanionWriter(const Program &program, const SourceFile &file, const Kernels &kernels,
                  bool checksLayouts)
      : kernels(kernels),
        slice(sliceOf(piecesFor(program, kernels, checksLayouts), kernels.size())),
        macro(plan::launchMacroOf(file)), space(StringRef(macro).lower()),
        made{&file, plan::companionStemOf(file) + ".cu", "", {}, slice.switches} {
    const Contents &unit =
        *std::ranges::find(program.units, kernels.back()->loop().function->unit, &Contents::file);
    made.flags = unit.flags;
    for (const Passage &passage : slice.passages) code += passage.text + "\n";
  }

  Companion write() && {
    add(formatv(Opening, llvm::sys::path::filename(made.file->name), made.name, space));
    addHelpers();
    add(formatv("\nnamespace {0} {{\n", space));
    Users all;
    for (size_t number = 0; number < kernels.size(); ++number) all.insert(number);
    const Adapters adapters = adaptersFor(slice, kernels);
    if (!adapters.lines.empty()) add(llvm::join(adapters.lines, "\n") + "\n", all);
    add(formatv("#define {0} PW_STRING({1})", macro, llvm::join(slice.switches, " ")));
    for (const Passage &passage : slice.passages)
      add(requalified(passage.text, adapters.declared, space), passage.users);
    add("\n} // namespace " + space);
    return std::move(made);
  }

private:
  /// No macro from a command line may reach into the headers or the helpers.
  void addHelpers() {
    Helpers helpers = helpersFor(code);
    llvm::append_range(helpers.includes, includesFor(slice));
    llvm::sort(helpers.includes);
    helpers.includes.erase(llvm::unique(helpers.includes), helpers.includes.end());
    const std::set<std::string> words = wordsIn(helpers.text);
    Lines hidden;
    for (const std::string &flag : slice.flags)
      if (flag.size() <= ShortName || words.contains(flag)) hidden.push_back(flag);
    add("");
    for (const std::string &flag : hidden)
      add(formatv("#pragma push_macro(\"{0}\")\n#undef {0}", flag));
    add(llvm::join(helpers.includes, "\n"));
    add(helpers.text);
    for (const std::string &flag : hidden) add(formatv("#pragma pop_macro(\"{0}\")", flag));
  }

  /// As lines of its own, with no two blank ones in a row.
  void add(const std::string &text, const Users &users = {}) {
    std::vector<const Stmt *> &loops = made.reasons[line];
    for (size_t number : users) loops.push_back(&kernels[number]->loop());
    for (StringRef each : llvm::split(text, '\n')) {
      each = each.trim().empty() ? "" : each.rtrim('\r');
      if (each.empty() && made.text.ends_with("\n\n")) continue;
      made.text.append(each).push_back('\n');
      ++line;
    }
  }

  /// Libraries name their templates' parameters `N` or `T`.
  static constexpr size_t ShortName = 1;

  const Kernels &kernels;
  const Slice slice;
  const std::string macro, space;
  Companion made;
  std::string code;
  unsigned line = 1;
};

} // namespace

std::vector<Companion> companionsOf(const Program &program, const plan::Plan &plan,
                                    bool checksLayouts) {
  llvm::MapVector<const SourceFile *, Kernels> files;
  std::set<std::string> launchers; // Twins share one.
  for (const plan::Kernel &kernel : plan.kernels)
    if (kernel.target == Target::Cuda && launchers.insert(kernel.launcher).second)
      files[kernel.loop().span.file].push_back(&kernel);
  std::vector<Companion> all;
  for (const auto &[file, kernels] : files)
    all.push_back(CompanionWriter(program, *file, kernels, checksLayouts).write());
  return all;
}

} // namespace pwadvise::cuda
