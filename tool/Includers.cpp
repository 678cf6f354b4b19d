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

bool isCompiled(const fs::path &file) {
  return frontend::isSourceName(file.native()) ||
         llvm::is_contained({".cu", ".hip"}, file.extension());
}

bool isCode(const fs::path &file) {
  return isCompiled(file) || frontend::isHeaderName(file.native()) ||
         llvm::is_contained({".inc", ".inl", ".ipp", ".tpp", ".tcc", ".cuh", ".def"},
                            file.extension());
}

/// A folder with no sources of the project's, or only with copies.
bool isSkipped(const fs::path &folder) {
  std::error_code absent;
  return folder.filename().native().starts_with('.') || folder.filename() == "CMakeFiles" ||
         fs::exists(folder / "bundle.json", absent);
}

} // namespace

Includers::Includers(const std::string &root, const std::vector<std::string> &others) {
  std::set<std::string> paths(others.begin(), others.end());
  std::error_code error, absent;
  size_t entries = 0;
  for (fs::recursive_directory_iterator
           at(root, fs::directory_options::skip_permission_denied, error),
       end;
       !error && at != end && ++entries < MostEntries; at.increment(error)) {
    if (at->is_directory(absent) && isSkipped(*at)) at.disable_recursion_pending();
    if (isCode(*at)) paths.insert(frontend::realPathOf(at->path().native()));
  }
  hasReadAll = !error && entries < MostEntries;
  for (const std::string &path : paths) read(path);
}

void Includers::read(const std::string &path) {
  const std::string text = expectedToOptional(frontend::readText(path)).value_or("");
  for (StringRef line : llvm::split(text, '\n')) {
    if (line = line.ltrim(); !line.consume_front("#")) continue;
    if (line = line.ltrim(); !line.consume_front("include")) continue;
    auto isDelimiter = [](char c) { return c == '"' || c == '<' || c == '>'; };
    const std::string name = line.drop_until(isDelimiter).substr(1).take_until(isDelimiter).str();
    // The name may be that of a link.
    const fs::path beside = frontend::realPathOf((fs::path(path).parent_path() / name).native());
    byFileName.emplace(beside.filename(), Inclusion{path, name});
  }
}

std::vector<std::string> Includers::of(const std::string &header) const {
  auto mayName = [](const Inclusion &inclusion, const std::string &file) {
    const fs::path beside = fs::path(inclusion.includer).parent_path() / inclusion.name;
    std::error_code absent;
    if (fs::exists(beside, absent)) return fs::equivalent(beside, file, absent);
    return file.ends_with(StringRef(inclusion.name).ltrim("./"));
  };
  std::set<std::string> reached;
  for (std::vector<std::string> pending = {header}; !pending.empty();) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    for (auto [at, end] = byFileName.equal_range(fs::path(file).filename()); at != end; ++at)
      if (mayName(at->second, file) && reached.insert(at->second.includer).second)
        pending.push_back(at->second.includer);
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
