#include "cuda/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::cuda {
namespace {

std::string without(llvm::StringRef text, const char *part) {
  return llvm::join(llvm::split(text, part), "");
}

std::string extentOf(const Type &array) {
  if (!array.extent && array.bytes == 0) return "";
  const bool needsVariables = !array.extent || anyExpr(*array.extent, [](const Expr &part) {
    return !part.measured.empty() || (part.variable && !part.variable->isPlainConstant);
  });
  return needsVariables && array.bytes > 0 ? std::to_string(array.bytes / array.element->bytes)
                                           : spellingOf(*array.extent);
}

} // namespace

std::string Types::declaration(const Type &type, const std::string &declarator) const {
  return compose(type, declarator, true);
}

std::string Types::unqualified(const Type &type, const std::string &declarator) const {
  return compose(type, declarator, false);
}

bool Types::isEnumerator(const Expr &expr) const {
  return expr.is(Expr::Kind::Constant) &&
         llvm::any_of(unit.declarations, [&](const Declaration &each) {
           return each.kind == Declaration::Kind::Type && llvm::is_contained(each.names, expr.text);
         });
}

std::string Types::compose(const Type &type, std::string declarator, bool keepsConst) const {
  if (type.isPointer())
    return compose(*type.element, (type.isReference ? "&" : "*") + declarator, true);
  if (type.isArray()) {
    if (declarator.starts_with('*') || declarator.starts_with('&'))
      declarator = "(" + declarator + ")";
    return compose(*type.element, declarator + "[" + extentOf(type) + "]", keepsConst);
  }
  return llvm::join_items("", keepsConst && type.isConst ? "const " : "", nameOf(type),
                          declarator.empty() ? "" : " ", declarator);
}

std::string Types::nameOf(const Type &type) const {
  if (!type.macro.empty()) return type.macro;
  if (type.is(Type::Kind::Bool)) return "bool";
  static const llvm::Regex unnamed("\\(unnamed .*:([0-9]+):([0-9]+)\\)$");
  if (llvm::SmallVector<llvm::StringRef> parts; unnamed.match(type.spelling, &parts))
    return unnamedTypeAt(
        {unsigned(std::stoul(parts[1].str())), unsigned(std::stoul(parts[2].str()))});
  const bool isCxx = function.span.file->isCxx;
  if ((!isCxx && type.is(Type::Kind::Record)) ||
      llvm::all_of(wordsIn(type.spelling), [&](const auto &word) { return meansTheSame(word); }))
    return type.spelling;
  llvm::StringRef identity = type.identity;
  if (isCxx) identity.consume_front("struct ") || identity.consume_front("class ");
  return without(identity, "(anonymous namespace)::");
}

/// The name may have been written in a class, in a template or in a library.
bool Types::meansTheSame(const std::string &word) const {
  static const llvm::Regex standard("^(std|s?size_t|ptrdiff_t|u?int(8|16|32|64|ptr)_t|struct|enum|"
                                    "union|(un)?signed|char|short|int|long|float|double|void)$");
  static const llvm::Regex ofLibrary("^(_.*|(.*_)?(type|reference|pointer|iterator))$");
  if (standard.match(word)) return true;
  if (function.span.file->isCxx && ofLibrary.match(word)) return false;
  const std::vector<std::string> &own = function.signature.namespaces;
  std::set<unsigned> scopes;
  for (const Declaration &each : unit.declarations) {
    if (!llvm::is_contained(each.names, word)) continue;
    const bool isAround = each.namespaces.size() <= own.size() &&
                          std::equal(each.namespaces.begin(), each.namespaces.end(), own.begin());
    if (each.kind != Declaration::Kind::Type || !isAround ||
        (each.scope && !each.scope->overlaps(function.span)))
      return false;
    scopes.insert(each.scope ? each.scope->begin + own.size() + 1 : each.namespaces.size());
  }
  return scopes.size() == 1;
}

std::string unnamedTypeAt(Position position) {
  return "pw_type_" + std::to_string(position.line) + "_" + std::to_string(position.column);
}

const Type &declaredTypeOf(const Expr &place) {
  const Expr *root = &place;
  while (!root->variable && !root->operands.empty()) root = root->operands.front();
  const Type *type = root->variable ? root->variable->type : place.type;
  while (type->element) type = type->element;
  return type->identity == place.type->identity ? *type : *place.type;
}

} // namespace pwadvise::cuda
