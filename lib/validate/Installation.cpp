#include "validate/Installation.h"

#include "validate/Cuda.h"
#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/ADT/StringExtras.h>

#include <functional>

namespace pwadvise::validate {

Path findCompiler(const std::vector<std::string> &names) {
  for (const std::string &name : names)
    if (auto found = findProgram(name)) return *found;
  const bool isPath = Path(names.front()).has_parent_path();
  throw Stop{Verdict::NotRun,
             "the compiler " + names.front() + (isPath ? " is not there" : " is not on PATH")};
}

std::string architecturesFor(const std::vector<Gpu> &gpus) {
  if (std::string chosen = valueOf("PWADVISE_GPU_ARCH"); !chosen.empty()) return chosen;
  return gpus.empty() ? "sm_70,sm_80,sm_90" : "sm_" + std::to_string(gpus.front().capability);
}

std::string Installation::ask(const std::string &option) const {
  return llvm::StringRef(execute({driver, {option}}).output).trim().str();
}

std::string Installation::version() const {
  return llvm::StringRef(ask("--version")).split('\n').first.str();
}

std::string Installation::expand(const std::string &text) const {
  const std::map<std::string, std::function<std::string()>> placeholders = {
      {"{support}", [] { return supportFile("").parent_path(); }},
      {"{prefix}", [&] { return canonical(driver).parent_path().parent_path(); }},
      {"{triple}", [&] { return ask("-dumpmachine"); }},
      {"{arch}", [&] { return llvm::StringRef(ask("-dumpmachine")).split('-').first.str(); }},
      {"{cuda12}", findCuda12},
      {"{cudart}", findCudaRuntime},
      {"{sm}", [&] { return architecturesFor(gpus); }},
      {"{cc}", [&] { return replaced(architecturesFor(gpus), "sm_", "cc"); }}};
  std::string result = text;
  for (const auto &[name, value] : placeholders)
    if (llvm::StringRef(text).contains(name)) result = replaced(result, name, value());
  return result;
}

Flags Installation::expand(const Flags &flags) const {
  Flags expanded;
  for (const std::string &flag : flags) expanded.push_back(expand(flag));
  return expanded;
}

std::optional<Path> Installation::locate(const std::string &file) const {
  Path found = expand(file);
  if (found.is_relative()) found = ask("-print-file-name=" + found.string());
  if (found.is_relative() || !exists(found)) return std::nullopt;
  return canonical(found.parent_path()) / found.filename();
}

} // namespace pwadvise::validate
