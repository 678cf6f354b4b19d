#include "emit/Variants.h"

#include "emit/Edit.h"
#include "emit/KernelWriter.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

/// In C++ the added values have deduced types, which suit every instantiation and every scope.
std::string headOf(const plan::Variant &variant, const Layout &layout) {
  std::vector<std::string> parameters, types;
  parameters.reserve(variant.parameters.size());
  for (const Span &parameter : variant.parameters) parameters.emplace_back(parameter.text());
  for (const Variable *global : variant.globals)
    parameters.push_back("__typeof__(" + global->name + ") " + global->name);
  for (const auto &[name, value] : variant.values) {
    types.push_back("class " + name + "_t");
    bool isReadOnly = value->type->isPointer() && value->type->element->isConst;
    parameters.push_back(
        llvm::join_items("", isReadOnly ? "const " : "", name, isReadOnly ? "_t *" : "_t ", name));
  }
  const std::string &result = variant.function->signature.result;
  std::string head = layout.list("static inline " + result + (result.ends_with('*') ? "" : " ") +
                                     variant.name + "(",
                                 parameters, ")");
  return types.empty() ? head : layout.list("template <", types, ">") + layout.nextLine() + head;
}

/// The body with the indentation of `place`.
std::string movedTo(const Layout &place, const plan::Variant &variant, const plan::Plan &plan) {
  std::set<const Stmt *> updates;
  std::vector<Edit> atomics;
  for (const plan::Kernel &kernel : plan.kernels)
    for (const Stmt *update : kernel.atomicUpdates)
      if (update->function == variant.function && updates.insert(update).second)
        atomics.push_back(Layout(*update).insert(KernelWriter(kernel).model().atomicUpdate));
  Span original = variant.function->span;
  std::string indent = Layout(original, original).indent, text = bodyOf(variant, atomics);
  if (text.find("R\"") != std::string::npos || text.find("\\\n") != std::string::npos) return text;
  return llvm::join(llvm::split(text, "\n" + indent), "\n" + place.indent);
}

} // namespace

std::string bodyOf(const plan::Variant &variant, std::vector<Edit> more) {
  llvm::append_range(more, variant.edits);
  return applied(variant.function->body->children.back()->span, more);
}

std::vector<Edit> defineVariants(const plan::Plan &plan, const SourceFile &file) {
  std::multimap<unsigned, const plan::Kernel *> kernels;
  for (const plan::Kernel &kernel : plan.kernels)
    if (kernel.loop().span.file == &file) kernels.emplace(kernel.loop().span.begin, &kernel);
  std::vector<Edit> edits;
  std::set<std::pair<const Scope *, std::string>> defined;
  std::map<unsigned, const Scope *> scopes; // The instantiations of a class have one text.
  for (auto [offset, kernel] : kernels) {
    const Function &user = *kernel->loop().function;
    const Scope *scope = scopes.try_emplace(offset, user.signature.written).first->second;
    Span before = user.withTemplateHead();
    Layout layout(before, before);
    for (const plan::Variant &variant : kernel->variants) {
      if (!defined.emplace(scope, variant.name).second) continue;
      std::string opening =
          std::string(plan::VariantMarker) + variant.function->name + " */" + layout.nextLine();
      if (isOpenAcc(kernel->target) && !file.isCxx)
        opening += layout.pragma({"acc routine seq"}) + layout.nextLine();
      std::string head = headOf(variant, layout),
                  definition = head + " " + movedTo(layout, variant, plan),
                  gap = layout.newline + layout.nextLine();
      const Span &original = variant.function->span;
      bool isLater =
          original.file == &file && original.begin > before.begin && !(scope && scope->isClass);
      edits.push_back({pointAt(file, layout.startOfComments()),
                       llvm::join_items("", layout.beginsLine ? "" : layout.nextLine(), opening,
                                        isLater ? head + ";" : definition, gap)});
      if (isLater) edits.push_back({pointAt(file, original.end), gap + definition});
    }
  }
  return edits;
}

} // namespace pwadvise::emit
