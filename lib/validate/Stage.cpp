#include "validate/Stage.h"

#include "validate/Stop.h"
#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <chrono>
#include <set>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

/// Marks an output file that was there before the run, so that it is not taken for a result.
fs::file_time_type longAgo() {
  return std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::years(20)));
}

/// Puts a script in the place of `executable`, so that the loader's variables and the tool reach
/// it, and not the shell and whatever else the user's command starts.
void interpose(const Path &executable, const Environment &loaderPrefixes,
               const std::vector<std::string> &tool) {
  const std::string real = executable.string() + ".real";
  std::string script = "#!/bin/sh\n";
  for (const auto &[name, prefix] : loaderPrefixes)
    script += llvm::formatv("export {0}={1}\"${{{0}:+:${0}}\"\n", name, quoteForShell(prefix));
  script += "exec";
  for (const std::string &word : tool) script += " " + quoteForShell(word);
  script += " " + quoteForShell(real) + " \"$@\"\n";
  fs::rename(executable, real);
  writeFile(executable, script);
  fs::permissions(executable, fs::perms::owner_exec, fs::perm_options::add);
}

} // namespace

void Stage::set(Job &job, const Path &program, const std::vector<std::string> &tool) {
  removeTree(root);
  job.command.arguments = splitWords(manifest.settings.runArguments).value();
  if (manifest.settings.runCommand.empty())
    setProgram(job, bundle / program, tool);
  else
    setProject(job, bundle / program, tool);
  job.command.directory = directory;
  job.command.environment["PWD"] = directory;
  for (const std::string &name : manifest.settings.comparedFiles) prepareOutput(name);
}

void Stage::setProgram(Job &job, const Path &program, const std::vector<std::string> &tool) {
  directory = mirror(fs::current_path(), root);
  detachFiles(directory);
  Command &command = job.command;
  command.program = program;
  command.name = manifest.programName;
  if (tool.empty()) return;
  command.arguments.insert(command.arguments.begin(), program);
  command.arguments.insert(command.arguments.begin(), tool.begin() + 1, tool.end());
  command.program = command.name = tool.front();
}

void Stage::setProject(Job &job, const Path &products, const std::vector<std::string> &tool) {
  const Path files = bundle / entry::projectFiles;
  if (!fs::is_directory(files) || !fs::is_directory(products))
    throw Stop{Verdict::NotRun, "--run-cmd needs a bundle that was made with --build-cmd"};
  const std::vector<Path> given = listTree(files), built = listTree(products);
  copyEntries(files, given, root);
  copyEntries(products, built, root);
  fs::create_directories(root / manifest.startFolder);
  directory = fs::canonical(root / manifest.startFolder);

  std::set<Path> libraryFolders;
  std::vector<Path> executables;
  for (const Path &name : llvm::concat<const Path>(given, built))
    if (isLibraryName(name)) libraryFolders.insert((root / name).parent_path());
  for (const Path &name : built)
    if (kindOf(root / name) == FileKind::Executable && !fs::is_symlink(root / name))
      executables.push_back(root / name);
  // The search paths that the build recorded lead to where it took place.
  for (const Path &folder : libraryFolders)
    job.loaderPrefixes["LD_LIBRARY_PATH"] += ":" + folder.string();
  for (const Path &executable : executables) interpose(executable, job.loaderPrefixes, tool);
  // If only libraries were built, it is some other program that loads them.
  if (!executables.empty()) job.loaderPrefixes.clear();

  Command &command = job.command;
  const char *arguments = command.arguments.empty() ? "" : " \"$@\"";
  const std::string text = llvm::StringRef(manifest.settings.runCommand).rtrim().str() + arguments;
  command.program = shell;
  command.arguments.insert(command.arguments.begin(), {"-c", text, "sh"});
  command.graceSeconds = secondsToCancel;
}

void Stage::prepareOutput(const std::string &name) const {
  const Path file = (directory / name).lexically_normal();
  if (!isWithin(file, root))
    throw Stop{Verdict::NotRun, "--compare=" + name + " is outside the folder that was copied"};
  detachPath(root, file.lexically_relative(root));
  if (fs::is_directory(file))
    throw Stop{Verdict::NotRun, "--compare=" + name + " is a folder; name each file in it"};
  if (fs::exists(file)) fs::last_write_time(file, longAgo());
}

std::map<std::string, std::string> Stage::writtenFiles() const {
  std::map<std::string, std::string> files;
  for (const std::string &name : manifest.settings.comparedFiles)
    if (const Path file = directory / name;
        fs::is_regular_file(file) && fs::last_write_time(file) != longAgo())
      files[name] = readFile(file);
  return files;
}

} // namespace pwadvise::validate
