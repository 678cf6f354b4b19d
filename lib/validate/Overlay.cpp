#include "validate/Overlay.h"

#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {

Overlay::Overlay(const std::vector<Source> &sources, const Texts &texts) {
  for (auto [source, text] : llvm::zip(sources, texts)) {
    if (!text) continue;
    writeFile(standInFor(source.path), *text);
    edited.emplace_back(source.path);
    hasHeaders |= source.isIncluded;
  }
}

Path Overlay::standInFor(const Path &file) const {
  if (fs::is_directory(file)) return mirror(file, root());
  return mirror(file.parent_path(), root()) / file.filename();
}

std::vector<std::string> Overlay::argumentsFor(const Source &source,
                                               std::vector<std::string> flags) const {
  if (!hasHeaders && !llvm::is_contained(edited, source.path)) {
    flags.push_back(source.path);
    return flags;
  }
  for (size_t at = 0; hasHeaders && at < flags.size(); at++)
    for (llvm::StringRef option : {"-I", "-iquote", "-include"}) {
      if (!flags[at].starts_with(option)) continue;
      const bool isApart = flags[at] == option && at + 1 < flags.size();
      std::string &word = flags[at += isApart];
      const size_t start = isApart ? 0 : option.size();
      if (const Path place = Path(source.directory) / word.substr(start); fs::exists(place))
        word = word.substr(0, start) + standInFor(fs::canonical(place)).string();
      break;
    }
  if (hasHeaders) flags.insert(flags.end(), {"-MD", "-MF", dependencies()});
  flags.insert(flags.end(),
               {"-ffile-prefix-map=" + (root() / "").string() + "=/", standInFor(source.path)});
  return flags;
}

void Overlay::requireUsed(const Source &source) const {
  if (!hasHeaders || !fs::exists(dependencies())) return;
  const std::string rule = replaced(readFile(dependencies()), "\\\n", " ");
  for (const std::string &word : splitWords(rule).value_or(std::vector<std::string>()))
    if (const Path read = fs::weakly_canonical(Path(source.directory) / word);
        llvm::is_contained(edited, read))
      throw Stop{Verdict::NotRun, source.path + " reaches " + read.string() +
                                      " through a link or an absolute path, and would be built "
                                      "without its changes; use --build-cmd"};
}

std::string Overlay::withUsersPaths(const std::string &messages) const {
  return replaced(messages, (root() / "").string(), "/");
}

} // namespace pwadvise::validate
