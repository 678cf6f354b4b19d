#include "validate/Wrapper.h"

#include "validate/Parcel.h"
#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <fstream>
#include <set>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace pwadvise::validate {
namespace {

using Words = std::vector<std::string>;

constexpr std::array cNames = {"cc", "gcc", "clang", "nvc", "pgcc", "icc", "icx"};
constexpr std::array cxxNames = {"c++", "g++", "clang++", "nvc++", "pgc++", "icpc", "icpx", "CC"};

/// The journal's entry for a link. Each of the others is a source file, and all end with a NUL.
constexpr StringRef linkEntry = "link";

/// The name without a version: "g++" for "g++-12".
StringRef plainName(StringRef name) {
  const auto [stem, version] = name.rsplit('-');
  return version.ltrim("0123456789.").empty() ? stem : name;
}

std::set<std::string> compilerNames(StringRef searchPath) {
  std::set<std::string> names(cNames.begin(), cNames.end());
  names.insert(cxxNames.begin(), cxxNames.end());
  for (StringRef folder : llvm::split(searchPath, ':')) {
    std::error_code absent;
    for (const auto &entry : fs::directory_iterator(folder.str(), absent))
      if (const std::string name = entry.path().filename(); names.contains(plainName(name).str()))
        names.insert(name);
  }
  return names;
}

/// Flags that would choose another device or OpenMP runtime than the toolchain's.
bool isRival(StringRef flag) {
  static const llvm::Regex rivals("^(-foffload|--offload|-fopenmp-targets=|-gpu=|-ta=|-acc(=|$))");
  return rivals.match(flag) || llvm::is_contained({"-lgomp", "-lomp", "-liomp5"}, flag);
}

bool isOpenMpSwitch(StringRef flag) {
  return flag.split('=').first == "-fopenmp" ||
         llvm::is_contained({"-qopenmp", "-fiopenmp", "-mp"}, flag);
}

bool links(const Words &arguments) {
  return llvm::none_of(arguments, [](StringRef word) {
    return llvm::is_contained({"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only"}, word) ||
           word.ends_with(".gch") || word.ends_with(".pch");
  });
}

void record(const Path &journal, const Words &arguments) {
  std::string entries = links(arguments) ? linkEntry.str() + '\0' : "";
  for (const std::string &word : arguments)
    if (std::error_code absent; isSourceName(word) && fs::exists(word, absent))
      entries += fs::canonical(word).string() + '\0';
  // In one write, since a parallel build has other wrappers appending too.
  std::ofstream(journal, std::ios::app | std::ios::binary) << entries;
}

} // namespace

Journal readJournal(const Path &file) {
  Journal journal;
  const std::string entries = readFile(file);
  for (StringRef entry : llvm::split(entries, '\0')) {
    journal.hasLinked |= entry == linkEntry;
    if (entry.starts_with('/')) journal.compiled.emplace_back(entry.str());
  }
  return journal;
}

Environment installWrappers(const Path &wrapper, const Path &folder, const Wrapping &wrapping) {
  fs::create_directory(folder);
  for (const std::string &name : compilerNames(wrapping.searchPath))
    fs::create_symlink(wrapper, folder / name);
  writeParcel(folder / "wrapping", wrapping);
  writeFile(wrapping.journal, "");

  // A cache would take each program's objects for the last one's, since it cannot see the flags.
  Environment environment = {{"PATH", folder.string() + ":" + wrapping.searchPath},
                             {wrappingVariable, folder / "wrapping"},
                             {"CCACHE_DISABLE", "1"}};
  for (const std::string prefix : {"", "OMPI_", "MPICH_", "I_MPI_"}) {
    environment[prefix + "CC"] = "cc";
    environment[prefix + "CXX"] = "c++";
  }
  for (const char *variable : {"CC", "CXX"})
    if (Path(valueOf(variable)).filename().native().starts_with("mpi")) environment.erase(variable);
  return environment;
}

Words wrapCall(const Wrapping &wrapping, const std::string &name, const Words &arguments) {
  Words call = {llvm::is_contained(cxxNames, plainName(name)) ? wrapping.cxxCompiler
                                                              : wrapping.cCompiler};
  // A call with no file only asks something, such as `--version`.
  if (llvm::all_of(arguments,
                   [](StringRef word) { return word.starts_with('-') && word != "-"; })) {
    llvm::append_range(call, arguments);
    return call;
  }

  record(wrapping.journal, arguments);
  for (const std::string &word : arguments) {
    if (isOpenMpSwitch(word) && wrapping.keepsOpenMp) call.emplace_back("-fopenmp");
    if (!isOpenMpSwitch(word) && !isRival(word)) call.push_back(word);
  }
  llvm::append_range(call, wrapping.flags);
  if (!links(arguments)) return call;
  if (llvm::any_of(arguments, [](StringRef word) { return word.starts_with("-x"); }))
    call.insert(call.end(), {"-x", "none"});
  for (const std::string &flag : wrapping.linkFlags)
    if (flag != "-no-pie" || !llvm::is_contained(arguments, "-shared")) call.push_back(flag);
  return call;
}

} // namespace pwadvise::validate
