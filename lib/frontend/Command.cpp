#include "frontend/Command.h"

#include "frontend/Files.h"
#include "frontend/Invocation.h"
#include "model/Diagnostic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <filesystem>

namespace pwadvise::frontend {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Words = std::vector<std::string>;

/// These have a value, which may be the next word.
constexpr std::array<StringRef, 9> PathOptions = {"-I",         "-L",         "-isystem",
                                                  "-iquote",    "-idirafter", "-isysroot",
                                                  "--sysroot=", "-include",   "-imacros"};
constexpr std::array<StringRef, 5> TextOptions = {"-D", "-U", "-l", "-x", "--target="};

/// Other compilers' names, and other forms, of flags that are kept.
std::string usualSpellingOf(StringRef word) {
  static const llvm::Regex openMp("^-(mp|[qx]openmp|fi?openmp)(=.*)?$"),
      openAcc("^-(acc|ta)(=.*)?$"), standard("^--?(c(\\+\\+)?[0-9][0-9x])$");
  static const std::map<StringRef, const char *> names = {
      {"--sysroot", "--sysroot="},   {"-target", "--target="},     {"--include", "-include"},
      {"--pre-include", "-include"}, {"--preinclude", "-include"}, {"--define-macro", "-D"},
      {"--include-path", "-I"},      {"-Mnostdinc", "-nostdinc"},  {"-Muchar", "-funsigned-char"}};
  if (openMp.match(word)) return "-fopenmp";
  if (openAcc.match(word)) return "-fopenacc";
  if (standard.match(word)) return standard.sub("-std=\\1", word);
  if (word.consume_front("--std=")) return "-std=" + word.str();
  if (word.consume_front("-isystem=")) return "-isystem" + word.str();
  auto name = names.find(word);
  return name == names.end() ? word.str() : name->second;
}

/// Whether a flag without a separate value may change what the source means.
bool matters(StringRef flag) {
  static const llvm::Regex wanted(
      "^-(std=|stdlib=|ansi$|pthread$|trigraphs$|nostdinc|w$|Wno-|O|m|f)"),
      unwanted("^-(mllvm|module|f(no-)?(.*plugin|.*module|.*profile|.*coverage|.*pch|.*lto|.*-file|"
               ".*-path|.*-dir|.*list=|.*record|.*report|time-|sanitize|openmp-|offload|cuda|hip|"
               "sycl|gpu|crash|stack-usage|syntax-only|diagnostics|color|dump|use-ld|xray|embed|"
               "max-errors|error-limit|driver|analyzer|.*-depth|constexpr-steps))");
  // A program that needs deeper templates does not compile without them.
  return (wanted.match(flag) && !unwanted.match(flag)) || flag.starts_with("-ftemplate-depth") ||
         flag.starts_with("-fconstexpr-");
}

llvm::Expected<Words> withResponseFiles(const Words &words, const std::string &directory) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> all;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool namesFile = llvm::is_contained({"--options-file", "-optf"}, words[at]);
    all.push_back(namesFile && at + 1 < words.size() ? saver.save("@" + words[++at]).data()
                                                     : words[at].c_str());
  }
  const auto files = ordinaryFiles();
  llvm::cl::ExpansionContext expansion(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error =
          expansion.setVFS(files.get()).setCurrentDir(directory).expandResponseFiles(all))
    return error;
  // CMake writes its lists of C++ modules only when it builds.
  for (StringRef word : all)
    if (word.consume_front("@") && !word.ends_with(".modmap"))
      return llvm::createStringError("cannot read the response file " + quote(word));
  return Words(all.begin(), all.end());
}

/// With what is handed on to the preprocessor or the host's compiler as words of their own.
Words unwrapped(const Words &words) {
  Words out;
  for (size_t at = 0; at < words.size(); ++at) {
    StringRef word = words[at];
    if (word == "-Xclang" || word == "-Xpreprocessor") continue;
    if ((word == "-Xcompiler" || word == "--compiler-options") && at + 1 < words.size())
      word = words[++at];
    else if (!word.consume_front("-Wp,") && !word.consume_front("-Xcompiler=")) {
      out.push_back(word.str());
      continue;
    }
    for (StringRef part : llvm::split(word, ',')) out.push_back(part.str());
  }
  return out;
}

/// What `ccache`, `env X=1` and their like go on to run.
StringRef compilerOf(const Words &words) {
  StringRef compiler;
  for (StringRef word : words) {
    if (word.starts_with('-') || isSourceName(word)) break;
    if (!word.contains('=')) compiler = word;
  }
  return compiler;
}

/// Where an MPI wrapper would have the compiler look. Debian keeps each MPI in a folder of its own.
std::optional<std::string> mpiHeadersFor(StringRef wrapper) {
  const auto program = llvm::sys::findProgramByName(wrapper);
  const fs::path real = realPathOf(program ? *program : "/usr/bin/mpicc");
  const char *name = StringRef(real.native()).contains("mpich") ? "mpich" : "openmpi";
  std::vector<fs::path> folders = {real.parent_path().parent_path() / "include"};
  std::error_code absent;
  for (const auto &machine : fs::directory_iterator("/usr/include", absent))
    folders.insert(folders.end(), {machine.path() / name, machine.path() / "mpi"});
  for (const fs::path &folder : folders)
    if (fs::exists(folder / "mpi.h", absent)) return folder;
  return std::nullopt;
}

bool isLinkedName(StringRef word) {
  return !word.starts_with('-') &&
         llvm::is_contained({".a", ".o", ".so"}, llvm::sys::path::extension(word));
}

/// The name of a header that is not there stays as it is, since it is also searched for.
std::string absoluteIn(const std::string &directory, StringRef value, bool isHeader) {
  const fs::path whole = fs::path(directory) / value.str();
  std::error_code absent;
  return isHeader && !fs::exists(whole, absent) ? value.str() : realPathOf(whole.native());
}

/// CMake's list of headers to precompile would make system headers of them all.
Flags flagsForListIn(const std::string &path) {
  const std::string text = expectedToOptional(readText(path)).value_or("");
  Flags flags;
  for (StringRef line : llvm::split(text, '\n'))
    if (line.consume_front("#include "))
      flags.insert(flags.end(), {"-include", line.trim("\"<>\r").str()});
  return flags;
}

} // namespace

bool CommandReader::isAccepted(const std::string &flag, bool isCxx) {
  if (flag.starts_with("-Wno-")) return true;
  auto [known, isNew] = accepted.try_emplace({flag, isCxx});
  if (isNew) known->second = areAccepted({flag}, isCxx);
  return known->second;
}

llvm::Expected<Flags> CommandReader::flagsOf(const Words &command, const std::string &directory,
                                             const std::string &source) {
  Words words;
  if (llvm::Error error = withResponseFiles(command, directory).moveInto(words)) return error;
  words = unwrapped(words);
  const StringRef compiler = llvm::sys::path::filename(compilerOf(words));
  const bool drivesCxx = compiler.contains("++") || compiler.contains("cxx") ||
                         compiler.ends_with("CC") || compiler.contains("icp");
  const bool isNamedC = source.ends_with(".c") || source.ends_with(".h");
  bool isCxx = drivesCxx || !isNamedC;
  Flags flags;
  if (drivesCxx && isNamedC) flags = {"-x", "c++"};

  for (size_t at = 0; at < words.size(); ++at) {
    const std::string word = usualSpellingOf(words[at]);
    auto next = [&] { return at + 1 < words.size() ? words[++at] : ""; };
    if (word.starts_with("-X") ||
        llvm::is_contained({"-mllvm", "-load", "-include-pch", "-o", "-MF", "-MT", "-MQ"}, word)) {
      next();
      continue;
    }
    // A command that also links has what a validation needs to do so.
    if (word.starts_with("-Wl,")) flags.push_back(word);
    if (isLinkedName(word) && llvm::sys::fs::exists(absoluteIn(directory, word, false)))
      flags.push_back(absoluteIn(directory, word, false));
    auto starts = [&](StringRef option) { return word.starts_with(option); };
    const auto *pathOption = llvm::find_if(PathOptions, starts);
    const auto *textOption = llvm::find_if(TextOptions, starts);
    if (pathOption == PathOptions.end() && textOption == TextOptions.end()) {
      if (matters(word) && isAccepted(word, isCxx)) flags.push_back(word);
      continue;
    }
    const std::string option = (pathOption == PathOptions.end() ? *textOption : *pathOption).str();
    std::string value = word == option ? next() : word.substr(option.size());
    const bool isHeader = option == "-include" || option == "-imacros";
    if (pathOption != PathOptions.end()) value = absoluteIn(directory, value, isHeader);
    // Intel's -xHost is no language, and nvcc's -lineinfo no library.
    if (value.empty() || (option == "-x" && value != "c" && value != "c++") || word == "-lineinfo")
      continue;
    if (option == "-x") isCxx = value == "c++";
    if (isHeader && llvm::sys::path::filename(value).starts_with("cmake_pch."))
      llvm::append_range(flags, flagsForListIn(value));
    else if (isHeader || option == "-x")
      flags.insert(flags.end(), {option, value});
    else if (option != "--target=" || isAccepted(option + value, isCxx))
      flags.push_back(option + value);
  }
  if (compiler.starts_with("mpi"))
    if (std::optional<std::string> folder = mpiHeadersFor(compilerOf(words)))
      flags.push_back("-isystem" + *folder);
  return flags;
}

} // namespace pwadvise::frontend
