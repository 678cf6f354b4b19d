#include "tool/Inputs.h"

#include "frontend/Database.h"
#include "frontend/Files.h"
#include "tool/Includers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

using frontend::Database;
using frontend::Input;
using frontend::isBelow;
using frontend::realPathOf;
using Names = std::vector<std::string>;

std::string folderOf(llvm::StringRef path) { return llvm::sys::path::parent_path(path).str(); }

/// An editor is seldom told, so the usual places are tried.
std::string databaseFor(const Sources &sources, const Configuration &configuration) {
  if (!sources.database.empty()) return sources.database;
  if (!configuration.database.empty() || sources.document.empty()) return configuration.database;
  std::string nearest;
  size_t depth = 0;
  for (const std::string name : {"compile_commands.json", "build/compile_commands.json"})
    if (auto folder = folderWith(name, sources.document); folder && folder->size() > depth)
      nearest = *folder + "/" + name, depth = folder->size();
  return nearest;
}

class Gatherer {
public:
  Gatherer(const Sources &sources, const Configuration &configuration)
      : sources(sources), configuration(configuration) {}

  llvm::Error gather(Options &options) {
    if (const std::string location = databaseFor(sources, configuration); !location.empty())
      if (llvm::Error error = Database::read(location).moveInto(database)) return error;
    if (llvm::Error error = checkFlags()) return error;
    Names names;
    if (llvm::Error error = namesOfInputs().moveInto(names)) return error;
    frontend::Project &project = options.project;
    for (const std::string &name : names) {
      if (!paths.insert(realPathOf(name)).second) continue;
      llvm::Expected<Input> input = inputFor(name);
      if (!input) return input.takeError();
      project.inputs.push_back(*input);
    }
    if (llvm::none_of(project.inputs, [](const Input &each) { return each.problem.empty(); }))
      return failure(project.inputs.front().problem);
    if (database) {
      llvm::copy_if(database->paths(), std::back_inserter(project.others),
                    [&](const std::string &path) { return !paths.contains(path); });
      options.forcedIncludes = database->forcedIncludes();
    }
    options.root = findRoot();
    project.ownsHeader = headerTest(options.root);
    return llvm::Error::success();
  }

private:
  llvm::Error checkFlags() const {
    for (auto [at, flag] : llvm::enumerate(sources.flags))
      if ((frontend::isSourceName(flag) || frontend::isHeaderName(flag)) &&
          !flag.starts_with('-') &&
          (at == 0 ||
           !llvm::is_contained({"-include", "-imacros", "-Xclang"}, sources.flags[at - 1])))
        return failure(quote(flag) + " is a source file, so it belongs before '--'");
    return llvm::Error::success();
  }

  llvm::Expected<Names> namesOfInputs() {
    if (!sources.document.empty()) return namesForDocument();
    if (!sources.files.empty()) return sources.files;
    if (!database) return failure("no input files; see --help");
    Names names;
    for (const std::string &path : database->paths())
      if (frontend::isSourceName(path) && !configuration.excludes(path))
        names.push_back(frontend::nameFromHere(path));
    if (names.empty())
      return failure(quote(database->name()) + " lists no C or C++ source" +
                     (configuration.excluded.empty() ? "" : " that is not excluded"));
    return names;
  }

  /// A header means what the files that include it make of it.
  Names namesForDocument() {
    Names names;
    if (!frontend::isSourceName(sources.document)) {
      paths = {sources.document};
      names =
          Includers(findRoot(), database ? database->paths() : Names(), {}).of(sources.document);
      std::erase_if(names, std::not_fn(frontend::isSourceName));
      paths.clear();
    }
    return names.empty() ? Names{sources.document} : names;
  }

  llvm::Expected<Input> inputFor(const std::string &name) {
    std::optional<Input> input = database ? database->inputFor(name) : Input{name};
    if (!input && !sources.database.empty() && sources.document.empty() &&
        llvm::sys::fs::exists(name))
      return failure(quote(name) + " is not in " + quote(database->name()));
    if (!input) input = database->guessFor(name);
    // The configuration comes with the project, so it is trusted no more than the database.
    llvm::Expected<frontend::Flags> more =
        reader.flagsOf(configuration.flags, configuration.folder, name);
    if (!more) return failure(configuration.file + ": " + toString(more.takeError()));
    llvm::append_range(*more, sources.flags);
    llvm::append_range(input->flags, *more);
    for (frontend::Flags &flags : input->otherFlags) llvm::append_range(flags, *more);
    const bool hasLanguage =
        llvm::any_of(input->flags, [](llvm::StringRef flag) { return flag.starts_with("-x"); });
    if (input->problem.empty() && name != sources.document)
      input->problem = frontend::problemWithSource(name, hasLanguage);
    return *input;
  }

  /// The folder of the database, unless the sources are in it.
  std::optional<std::string> buildFolder() const {
    if (!database) return std::nullopt;
    const std::string folder = folderOf(realPathOf(database->name()));
    auto isInside = [&](const std::string &path) { return isBelow(path, folder); };
    return llvm::all_of(paths, isInside) ? std::nullopt : std::optional(folder);
  }

  /// The highest of the folders that are known to belong to the project, and hold its sources.
  std::string findRoot() const {
    const std::optional<std::string> build = buildFolder();
    std::string root;
    for (const std::string &path : paths)
      if (!build || !isBelow(path, *build))
        root = root.empty() ? folderOf(path) : commonFolder(root, path);
    Names known = {configuration.folder};
    if (sources.document.empty()) known.push_back(realPathOf("."));
    if (database) known.push_back(folderOf(build.value_or(realPathOf(database->name()))));
    for (const std::string &folder : known)
      if (folder.size() > 1 && isBelow(root, folder)) root = folder;
    return root;
  }

  std::function<bool(const std::string &)> headerTest(const std::string &root) const {
    return [root, checkout = folderWith(".git", root).value_or(root), build = buildFolder(),
            configuration = configuration](const std::string &path) {
      return isBelow(path, checkout) && !(build && isBelow(path, *build)) &&
             !configuration.excludes(path) && (isBelow(root, "/usr") || !isBelow(path, "/usr"));
    };
  }

  const Sources &sources;
  const Configuration &configuration;
  std::optional<Database> database;
  frontend::CommandReader reader;
  std::set<std::string> paths; ///< Of the inputs.
};

} // namespace

std::vector<std::string> Sources::landmarks() const {
  if (!document.empty()) return {document};
  if (!files.empty()) return {files.front(), realPathOf(files.front())};
  return database.empty() ? Names{"."} : Names{database, "."};
}

llvm::Error addProject(Options &options, const Sources &sources,
                       const Configuration &configuration) {
  return Gatherer(sources, configuration).gather(options);
}

} // namespace pwadvise::tool
