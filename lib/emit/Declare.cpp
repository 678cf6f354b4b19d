#include "emit/Declare.h"

namespace pwadvise::emit {
namespace {

std::string joined(const std::string &type, const std::string &name) {
  return type + (type.ends_with('*') ? "" : " ") + name;
}

/// Whether a name can simply follow the spelling, which is not so for `int (*)[3]`.
bool isPrefix(const Type &type) { return type.spelling.find('(') == std::string::npos; }

} // namespace

bool mayBeHidden(const Type &type, const Function &function) {
  auto hides = [&](const Variable *variable) {
    return variable && !variable->name.empty() && hasWord(type.spelling, variable->name) &&
           !hasWord(type.spelling, "struct");
  };
  bool isHidden = std::ranges::any_of(function.parameters, hides);
  forEachStmt(*function.body, [&](const Stmt &stmt) { isHidden |= hides(stmt.variable); });
  return isHidden;
}

std::string declarationLike(const Variable &model, const std::string &name,
                            const SourceFile &file) {
  const Type &type = *model.type;
  // In C++ the spelling may come from `auto`, a class's scope or a template's argument.
  bool isWritten =
      !file.isCxx ||
      (model.span.file && !(model.function && model.function->isInstantiation) &&
       model.span.file->lineAt(model.span.begin).find(type.spelling) != std::string_view::npos);
  bool isHidden = model.function && model.function->body && mayBeHidden(type, *model.function);
  if (isWritten && !isHidden && isPrefix(type) && !type.isIterator)
    return joined(type.spelling, name);
  bool isInHeader =
      model.declaration && model.declaration->parent->parent->init == model.declaration->parent;
  if (type.isPointer() && (type.isIterator || isInHeader))
    return (file.isCxx ? "auto *" : "__auto_type ") + name;
  if (isInHeader) return joined(type.identity, name);
  return (file.isCxx ? "decltype(" : "__typeof__(") + model.name + ") " + name;
}

std::string definitionOf(const Type &type, const std::string &name, const std::string &value,
                         const SourceFile &file) {
  std::string declared = file.isCxx       ? "auto " + name
                         : isPrefix(type) ? joined(type.spelling, name)
                                          : "__typeof__(" + value + ") " + name;
  return declared + " = " + value + ";";
}

} // namespace pwadvise::emit
