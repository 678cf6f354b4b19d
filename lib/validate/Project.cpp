#include "validate/Project.h"

#include "validate/Manifest.h"
#include "validate/Needs.h"
#include "validate/Stop.h"
#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

constexpr double buildSeconds = 4 * 3600;
constexpr std::uintmax_t mostUnaskedMiB = 1024;
constexpr std::size_t mostOutputLines = 20;

/// The folder that was named, or else the deepest that holds the current one and all the sources.
Path findRoot(const Request &request) {
  const Path here = fs::current_path();
  Path root = request.project.root.empty() ? here : fs::canonical(request.project.root);
  const auto requireWithin = [&](const Path &path) {
    if (!request.project.root.empty() && !isWithin(path, root))
      throw Stop{Verdict::NotRun, path.string() + " is outside --root=" + request.project.root};
    while (!isWithin(path, root)) root = root.parent_path();
  };
  requireWithin(here);
  for (const Source &source : request.sources) requireWithin(source.path);
  if (!root.has_filename())
    throw Stop{Verdict::NotRun, "the project's root would be /; run pwadvise inside the project"};
  return root;
}

/// A command that leads back to the tree would build and run the user's own files.
void requireRelative(const char *option, const std::string &command, const Path &root) {
  if (llvm::Regex(llvm::Regex::escape(root.string()) + "($|[/'\";&| ])").match(command))
    throw Stop{Verdict::NotRun, llvm::formatv("{0} names {1}, but it is to run in a copy of that "
                                              "folder; use relative paths",
                                              option, root.string())};
}

/// What CMake or Meson has configured holds the tree's own path, and would build there.
bool isConfigured(const Path &path) {
  std::error_code unreadable;
  if (fs::exists(path / "meson-private", unreadable)) return true;
  if (fs::exists(path / "CMakeCache.txt", unreadable))
    return !fs::exists(path / "CMakeLists.txt", unreadable);
  return llvm::is_contained({"CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"},
                            path.filename()) &&
         (fs::exists(path.parent_path() / "CMakeCache.txt", unreadable) ||
          fs::exists(path.parent_path() / "CMakeFiles", unreadable));
}

bool isLeftOut(const Path &path) {
  return llvm::is_contained({".git", ".hg", ".svn"}, path.filename()) ||
         ScratchFolder::isOne(path) || isConfigured(path) || isBundle(path);
}

std::vector<Path> listProject(const Path &root, bool wasNamed) {
  std::uintmax_t bytes = 0;
  return listTree(root, [&](const Path &path) {
    if (isLeftOut(path)) return true;
    if (fs::is_regular_file(fs::symlink_status(path))) bytes += fs::file_size(path);
    if (!wasNamed && bytes > mostUnaskedMiB << 20)
      throw Stop{Verdict::NotRun,
                 llvm::formatv("{0} holds more than {1} MiB, and would be copied for each program; "
                               "if it is the project, say so with --root",
                               root.string(), mostUnaskedMiB)};
    return false;
  });
}

std::map<Path, fs::file_time_type> timesIn(const Path &folder) {
  std::map<Path, fs::file_time_type> times;
  std::error_code dangles;
  for (const Path &entry : listTree(folder))
    times[entry] = fs::last_write_time(folder / entry, dangles);
  return times;
}

/// Make has its errors on one stream, and Ninja at the end of the other.
std::string messagesOf(const Finished &build) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(build.output).split(lines, '\n', -1, /*KeepEmpty=*/false);
  std::string messages = "--build-cmd " + describeEnding(build) + "\n" + build.errors;
  for (llvm::StringRef line : llvm::ArrayRef(lines).take_back(mostOutputLines))
    messages.append(line).append("\n");
  return messages;
}

} // namespace

Project::Project(const Request &request, Destination destination)
    : request(request), destination(destination), root(findRoot(request)),
      start(fs::current_path().lexically_relative(root)),
      entries(listProject(root, !request.project.root.empty())) {
  requireRelative("--build-cmd", request.project.buildCommand, root);
  requireRelative("--run-cmd", request.settings.runCommand, root);
  for (const Source &source : request.sources)
    if (!llvm::is_contained(entries, Path(source.path).lexically_relative(root)))
      throw Stop{Verdict::NotRun,
                 source.path + " is in a folder that is not copied, such as a configured build's"};
}

Path Project::inCopy(const Source &source) const {
  return copy() / Path(source.path).lexically_relative(root);
}

void Project::layOut(const Texts &texts) const {
  removeTree(copy().parent_path());
  copyEntries(root, entries, copy());
  fs::create_directories(copy() / start);
  // So that objects which came along with the tree are out of date.
  for (const Path &entry : entries)
    if (isSourceName(entry) && fs::is_regular_file(fs::symlink_status(copy() / entry)))
      fs::last_write_time(copy() / entry, fs::file_time_type::clock::now());
  for (auto [source, text] : llvm::zip(request.sources, texts))
    if (text) writeFile(inCopy(source), *text);
}

std::optional<std::string> Project::build(Wrapping wrapping, const Texts &texts,
                                          const Environment &more, const Path &program) const {
  layOut(texts);
  const auto before = timesIn(copy());
  const ScratchFolder tools(scratch.path());
  wrapping.flags.push_back("-ffile-prefix-map=" + copy().string() + "=" + root.string());
  wrapping.searchPath = valueOf("PATH");
  wrapping.journal = tools.path() / "journal";
  Command command = {
      .program = shell,
      .arguments = {"-c", request.project.buildCommand, "sh"},
      .directory = (copy() / start).lexically_normal(),
      .environment = installWrappers(supportFile("pwadvise-cc"), tools.path() / "bin", wrapping),
      .timeLimitSeconds = buildSeconds,
      .graceSeconds = secondsToCancel};
  command.environment.insert(more.begin(), more.end());
  command.environment["PWD"] = fs::canonical(command.directory);
  const Finished process = execute(command);
  if (!process.succeeded()) return replaced(messagesOf(process), copy().string(), root.string());
  requireWrapped(readJournal(wrapping.journal), texts);

  std::vector<Path> products;
  for (const auto &[entry, time] : timesIn(copy()))
    if (!before.contains(entry) || before.at(entry) != time) products.push_back(entry);
  collect(copy(), products, program);
  return std::nullopt;
}

void Project::requireWrapped(const Journal &journal, const Texts &texts) const {
  const auto fail = [](const std::string &deed) {
    throw Stop{Verdict::NotRun, "--build-cmd did not " + deed +
                                    " with a compiler from PATH, CC or CXX; if it names one by its "
                                    "full path, override that, as in 'make CC=cc CXX=c++'"};
  };
  for (auto [source, text] : llvm::zip(request.sources, texts))
    if (text && !source.isHeader && isSourceName(source.path) &&
        !llvm::is_contained(journal.compiled, inCopy(source)))
      fail("compile " + Path(source.path).lexically_relative(root).string());
  if (!journal.hasLinked) fail("link anything");
}

void Project::collect(const Path &from, const std::vector<Path> &chosen, const Path &to) const {
  if (destination == Destination::Here) return copyEntries(from, chosen, to);
  Needs needs(request, start);
  needs.readScripts(root, entries);
  needs.readScripts(from, chosen);
  needs.copy(from, chosen, to, /*areBuilt=*/from != root);
}

void Project::gatherFiles(const Path &original, const Path &folder) const {
  std::vector<Path> chosen = entries;
  std::erase_if(chosen, [&](const Path &entry) { return fs::is_regular_file(original / entry); });
  collect(root, chosen, folder);
  for (const std::string &name : request.project.bundledFiles)
    if (const Path file = (start / name).lexically_normal();
        !isWithin(root / file, root) || !(fs::exists(folder / file) || fs::exists(original / file)))
      throw Stop{Verdict::NotRun, "--bundle-file=" + name + " is neither in " + root.string() +
                                      " nor made by the build"};
}

std::vector<Path> Project::codeFiles() const {
  std::vector<Path> files;
  for (const Path &entry : entries)
    if ((isSourceName(entry) || isHeaderName(entry)) && fs::is_regular_file(root / entry))
      files.push_back(root / entry);
  return files;
}

} // namespace pwadvise::validate
