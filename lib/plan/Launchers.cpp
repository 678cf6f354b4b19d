#include "plan/Launchers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace pwadvise::plan {
namespace {

std::string asIdentifier(llvm::StringRef text) {
  std::string name;
  for (char c : text)
    if (llvm::isAlnum(c) || (!name.empty() && name.back() != '_'))
      name += llvm::isAlnum(c) ? c : '_';
  name = llvm::StringRef(name).rtrim('_').str();
  return name.empty() || llvm::isDigit(name.front()) ? "file_" + name : name;
}

std::string macroFor(const std::string &stem) {
  return llvm::StringRef(asIdentifier(stem)).upper() + "_CU";
}

std::vector<std::string> argumentsOf(const Function &function) {
  std::vector<std::string> texts;
  texts.reserve(function.signature.arguments.size());
  for (const TemplateArgument &argument : function.signature.arguments)
    texts.push_back(argument.text);
  return texts;
}

} // namespace

std::string companionStemOf(const SourceFile &file) {
  namespace path = llvm::sys::path;
  std::string stem = path::stem(file.name).str();
  if (!file.isInput) stem += "_" + path::extension(file.name).drop_front().str();
  std::string name = stem;
  for (int count = 2; file.uses(macroFor(name)); ++count) name = stem + "_" + std::to_string(count);
  return name;
}

std::string launchMacroOf(const SourceFile &file) { return macroFor(companionStemOf(file)); }

std::optional<Obstacle> checkInstances(const std::vector<Kernel> &kernels) {
  std::map<std::vector<std::string>, const Function *> known;
  for (const Kernel &kernel : kernels) {
    const Function &function = *kernel.loop().function;
    if (llvm::any_of(function.signature.arguments, [](const TemplateArgument &each) {
          return each.text.empty() || each.parameter.empty() ||
                 each.text.find("(lambda") != std::string::npos;
        }))
      return Obstacle{.id = "device-support",
                      .message = "an argument of its template has no name in another file",
                      .advice = "use --emit=omp-target"};
    if (known.emplace(argumentsOf(function), &function).first->second->form != function.form)
      return Obstacle{.id = "shared-header",
                      .message = "its function means something else each time that it is compiled, "
                                 "and one kernel would serve for all",
                      .advice = "give each version a name of its own"};
  }
  return std::nullopt;
}

void nameLaunchers(Plan &plan) {
  using Place = std::pair<const SourceFile *, unsigned>;
  std::map<Place, std::vector<std::pair<const Function *, std::string>>> instances;
  std::set<std::string> taken;
  for (Kernel &kernel : plan.kernels) {
    const Function &function = *kernel.loop().function;
    const SourceFile &file = *kernel.loop().span.file;
    auto &own = instances[{&file, kernel.loop().span.begin}];
    auto twin = llvm::find_if(
        own, [&](const auto &each) { return argumentsOf(*each.first) == argumentsOf(function); });
    if (twin != own.end()) {
      kernel.launcher = twin->second;
      continue;
    }
    const std::string stem = asIdentifier(companionStemOf(file) + "_" + function.name) + "_cuda";
    kernel.launcher = stem;
    for (int count = 2; file.uses(kernel.launcher) || !taken.insert(kernel.launcher).second;
         ++count)
      kernel.launcher = stem + "_" + std::to_string(count);
    own.emplace_back(&function, kernel.launcher);
  }
  for (Kernel &kernel : plan.kernels)
    kernel.instances = instances[{kernel.loop().span.file, kernel.loop().span.begin}];
}

} // namespace pwadvise::plan
