#include "tool/Includers.h"

#include "frontend/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <set>

namespace pwadvise::tool {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr size_t MostEntries = 100'000;

/// Or made into a source, as `lexer.l` and `main.c.in` are.
bool isCompiled(const fs::path &file) {
  return frontend::isSourceName((file.extension() == ".in" ? file.stem() : file).native()) ||
         llvm::is_contained({".cu", ".hip", ".m", ".mm", ".y", ".yy", ".l", ".ll"},
                            file.extension());
}

/// A folder with no sources of the project's, or only with copies.
bool isSkipped(const fs::path &folder) {
  std::error_code absent;
  return folder.filename().native().starts_with('.') || folder.filename() == "CMakeFiles" ||
         fs::exists(folder / "bundle.json", absent);
}

} // namespace

Includers::Includers(const std::string &root, const std::vector<std::string> &others,
                     const std::multimap<std::string, std::string> &forced) {
  list(root);
  std::vector<std::string> sources = others;
  llvm::copy_if(llvm::make_second_range(files), std::back_inserter(sources), isCompiled);
  for (const std::string &source : sources) read(source);
  for (const auto &[source, name] : forced) add(source, name);
}

bool Includers::isComplete() const { return entries < MostEntries; }

void Includers::list(const fs::path &folder) {
  if (!seen.insert(folder).second) return;
  std::error_code error, absent;
  for (fs::directory_iterator at(folder, error), end;
       !error && at != end && ++entries < MostEntries; at.increment(error)) {
    const fs::path real = at->is_symlink(absent) ? fs::weakly_canonical(*at, absent) : at->path();
    if (!at->is_directory(absent))
      files.emplace(at->path().filename(), real);
    else if (!isSkipped(*at) && !frontend::isBelow(folder.native(), real.native()))
      list(real);
  }
}

void Includers::read(const std::string &path) {
  if (!seen.insert(path).second) return;
  const std::string text = expectedToOptional(frontend::readText(path)).value_or("");
  for (StringRef line : llvm::split(text, '\n')) {
    if (line = line.ltrim(); !line.consume_front("#")) continue;
    if (line = line.ltrim(); !line.consume_front("include")) continue;
    auto isDelimiter = [](char c) { return c == '"' || c == '<' || c == '>'; };
    add(path, line.drop_until(isDelimiter).substr(1).take_until(isDelimiter).str());
  }
}

/// Whatever a header is called, it is read once something names it.
void Includers::add(const std::string &includer, const std::string &name) {
  const fs::path beside = fs::path(includer).parent_path() / name;
  std::vector<std::string> meant;
  if (std::error_code absent; fs::is_regular_file(beside, absent))
    meant = {frontend::realPathOf(beside.native())};
  else
    for (auto [at, end] = files.equal_range(beside.filename()); at != end; ++at)
      // Its folders only tell namesakes apart, since they may be links.
      if (at->second.ends_with(StringRef(name).ltrim("./")) || !fs::path(name).has_parent_path() ||
          files.count(at->first) == 1)
        meant.push_back(at->second);
  for (const std::string &header : meant) {
    includers.emplace(header, includer);
    read(header);
  }
}

std::vector<std::string> Includers::of(const std::string &header) const {
  std::set<std::string> reached;
  for (std::vector<std::string> pending = {header}; !pending.empty();) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    for (auto [at, end] = includers.equal_range(file); at != end; ++at)
      if (reached.insert(at->second).second) pending.push_back(at->second);
  }
  std::vector<std::string> sources;
  llvm::copy_if(reached, std::back_inserter(sources), isCompiled);
  return sources;
}

std::string commonFolder(const std::string &folder, const std::string &path) {
  fs::path common = folder;
  while (!frontend::isBelow(path, common.native()) && common.has_relative_path())
    common = common.parent_path();
  return common;
}

} // namespace pwadvise::tool
