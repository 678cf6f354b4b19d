#include "frontend/Database.h"

#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace pwadvise::frontend {
namespace {

namespace fs = llvm::sys::fs;
namespace tooling = clang::tooling;
using llvm::StringRef;

constexpr std::array<StringRef, 8> PathOptions = {
    "-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "--sysroot="};

bool isCompilable(StringRef file) {
  return llvm::is_contained({".c", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++"},
                            llvm::sys::path::extension(file));
}

/// A path that leads nowhere stays as it is, since `-include` also searches for it.
std::string resolved(StringRef path, StringRef directory) {
  llvm::SmallString<128> absolute(path), real;
  fs::make_absolute(directory, absolute);
  return fs::real_path(absolute, real) ? path.str() : real.str().str();
}

std::string absoluteOf(StringRef path) {
  llvm::SmallString<128> real;
  return fs::real_path(path, real) ? path.str() : real.str().str();
}

/// Reports and diffs name a file as the user would.
std::string fromHere(StringRef path) {
  path.consume_front(absoluteOf(".") + "/");
  return path.str();
}

Input inputOf(const tooling::CompileCommand &command, std::string name) {
  const std::string &directory = command.Directory;
  const std::vector<std::string> words = tooling::combineAdjusters(
      tooling::getClangStripOutputAdjuster(),
      tooling::getClangStripDependencyFileAdjuster())(command.CommandLine, command.Filename);
  Input input{.name = std::move(name), .directory = directory};
  if (words.empty()) return input;
  if (llvm::sys::path::filename(words.front()).contains("++") && input.name.ends_with(".c"))
    input.flags = {"-x", "c++"};

  for (size_t at = 1; at < words.size(); at++) {
    const StringRef word = words[at];
    const auto *option =
        llvm::find_if(PathOptions, [&](StringRef each) { return word.starts_with(each); });
    if (option == PathOptions.end()) {
      if (word != "-c" && word != "--" && !fs::equivalent(resolved(word, directory), input.name))
        input.flags.push_back(word.str());
    } else if (word != *option) {
      input.flags.push_back(option->str() + resolved(word.drop_front(option->size()), directory));
    } else if (at + 1 < words.size() && !words[at + 1].starts_with('-')) {
      input.flags.insert(input.flags.end(), {word.str(), resolved(words[++at], directory)});
    } else {
      input.flags.push_back(word.str());
    }
  }
  return input;
}

llvm::Expected<std::vector<tooling::CompileCommand>> load(const std::string &path) {
  auto unreadable = [&](const std::string &cause) {
    return llvm::createStringError("cannot read " + quote(path) + ": " + cause);
  };
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return unreadable(buffer.getError().message());
  StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  // Clang's reader is one for YAML, which takes a file that was cut short for a shorter list.
  if (llvm::Error error = llvm::json::parse(text).takeError())
    return unreadable(toString(std::move(error)));
  std::string problem;
  std::unique_ptr<tooling::CompilationDatabase> database =
      tooling::JSONCompilationDatabase::loadFromBuffer(text, problem,
                                                       tooling::JSONCommandLineSyntax::Gnu);
  if (!database) return unreadable(problem);
  return tooling::expandResponseFiles(std::move(database), llvm::vfs::getRealFileSystem())
      ->getAllCompileCommands();
}

} // namespace

llvm::Expected<std::vector<Input>> readDatabase(const std::string &location,
                                                llvm::ArrayRef<std::string> files) {
  llvm::SmallString<128> path(location);
  if (!fs::is_regular_file(path)) llvm::sys::path::append(path, "compile_commands.json");
  std::vector<tooling::CompileCommand> commands;
  if (llvm::Error error = load(path.str().str()).moveInto(commands)) return error;

  const std::string folder = llvm::sys::path::parent_path(absoluteOf(path)).str();
  std::vector<std::string> names = files;
  std::map<std::string, const tooling::CompileCommand *> byFile;
  for (tooling::CompileCommand &command : commands) {
    command.Directory = resolved(command.Directory, folder);
    const std::string file = resolved(command.Filename, command.Directory);
    if (byFile.emplace(file, &command).second && files.empty() && isCompilable(file))
      names.push_back(fromHere(file));
  }
  if (names.empty())
    return llvm::createStringError(quote(path.str()) + " lists no C or C++ source");

  std::vector<Input> inputs;
  for (const std::string &name : names) {
    const auto found = byFile.find(absoluteOf(name));
    if (found == byFile.end() && fs::exists(name))
      return llvm::createStringError(quote(name) + " is not in " + quote(path.str()));
    inputs.push_back(found == byFile.end() ? Input{name} : inputOf(*found->second, name));
  }
  return inputs;
}

} // namespace pwadvise::frontend
