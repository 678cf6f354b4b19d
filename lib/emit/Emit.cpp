#include "emit/Emit.h"

#include "emit/CudaCalls.h"
#include "emit/DataRegions.h"
#include "emit/KernelWriter.h"
#include "emit/Support.h"
#include "emit/Variants.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace pwadvise::emit {

namespace {

/// A kernel that comes before the directive that links a global would map it as an ordinary one.
Span firstUseOf(const Variable &global, Span user, const plan::Plan &plan) {
  for (const plan::Kernel &kernel : plan.kernels) {
    Span function = kernel.loop().function->withTemplateHead();
    auto isIt = [&](const plan::Transfer &each) { return each.section.base.object == &global; };
    if (function.file == user.file && function.begin < user.begin &&
        llvm::any_of(kernel.transfers, isIt))
      user = function;
  }
  return user;
}

} // namespace

bool areWrittenAlike(const plan::Kernel &a, const plan::Kernel &b) {
  auto textOf = [](const plan::Kernel &kernel) {
    std::string text = applied(kernel.loop().function->span, KernelWriter(kernel).edits());
    for (const plan::Variant &variant : kernel.variants) text += bodyOf(variant, {});
    return text;
  };
  return &a == &b || textOf(a) == textOf(b);
}

std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file,
                           const std::vector<std::string> &switches) {
  const bool isCuda = !plan.kernels.empty() && plan.kernels.front().target == Target::Cuda;
  std::vector<Edit> edits = regionEditsFor(plan, file);
  // A directive that names a routine must not come between another and its function.
  std::map<std::tuple<unsigned, bool, std::string>, Edit> routines;
  std::map<std::pair<unsigned, std::string>, Edit> links;
  std::set<unsigned> written; // A template has a kernel for each instantiation.

  std::set<unsigned> flattened;
  for (const plan::Kernel &kernel : plan.kernels) {
    KernelWriter writer(kernel);
    const Directives &model = writer.model();
    for (const plan::Routine &routine : kernel.routines) {
      if (routine.place.file != &file) continue;
      Layout layout(routine.place, routine.place);
      bool isNew =
          routines
              .emplace(std::tuple(routine.place.begin, !routine.isByName, routine.function->name),
                       layout.insert(model.routine(routine)))
              .second;
      bool endsLine = file.text.find_first_not_of(" \t\r", routine.place.end) ==
                      file.text.find('\n', routine.place.end);
      if (isNew && !model.afterRoutine.empty())
        edits.push_back({pointAt(file, routine.place.end),
                         layout.nextLine() + layout.pragma(model.afterRoutine) +
                             (endsLine ? "" : layout.nextLine())});
    }
    for (const Stmt *update : kernel.atomicUpdates) {
      bool isInVariant = llvm::any_of(kernel.variants, [&](const plan::Variant &each) {
        return each.function == update->function;
      });
      if (update->span.file == &file && !kernel.loop().contains(update) && !isInVariant &&
          !isCuda && written.insert(update->span.begin).second)
        edits.push_back(Layout(*update).insert(model.atomicUpdate));
    }
    if (kernel.loop().span.file != &file) continue;
    if (written.insert(kernel.loop().span.begin).second) llvm::append_range(edits, writer.edits());
    if (kernel.inlinesCallees) flattened.insert(kernel.loop().function->signature.start.begin);
    for (const auto &[global, user] : kernel.deviceGlobals) {
      Span place = firstUseOf(*global, user->span, plan);
      links.emplace(std::pair(place.begin, global->name),
                    Layout(place, place).insert(model.link(*global)));
    }
  }
  // At one offset, support comes first, then variants, links and the rest. A global is linked only
  // once.
  std::vector<Edit> all;
  if (auto support = defineSupport(plan, file, isCuda ? prototypesFor(plan, file, switches) : ""))
    all.push_back(*support);
  if (!isCuda) llvm::append_range(all, defineVariants(plan, file));
  std::set<std::string> linked;
  for (const auto &[key, edit] : links)
    if (linked.insert(key.second).second) all.push_back(edit);
  llvm::append_range(all, edits);
  llvm::append_range(all, llvm::make_second_range(routines));
  std::set<unsigned> initialised;
  for (const Edit &edit : plan.initialisers)
    if (edit.span.file == &file && initialised.insert(edit.span.begin).second) all.push_back(edit);
  for (unsigned start : flattened)
    all.push_back({pointAt(file, start), "__attribute__((flatten)) "});
  return all;
}

} // namespace pwadvise::emit
