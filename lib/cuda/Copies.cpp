#include "cuda/Copies.h"

#include "cuda/Statements.h"
#include "emit/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::cuda {
namespace {

using emit::pointAt;
using llvm::StringRef;
using Kind = Declaration::Kind;

bool declares(const Declaration &declaration, const Function &function) {
  return declaration.kind == Kind::Function && (declaration.span.contains(function.span) ||
                                                llvm::any_of(function.declarations, [&](Span each) {
                                                  return each.overlaps(declaration.span);
                                                }));
}

/// With the attributes that follow a class's brace, which may decide its layout.
Span withAttributes(Span span) {
  static const llvm::Regex attributes("^[[:space:]]*((__attribute__|alignas)[[:space:]]*\\([^;]*\\)"
                                      "|[A-Z_][A-Z0-9_]*)[[:space:]]*$");
  const StringRef rest = StringRef(span.file->text).substr(span.end).split(';').first;
  if (attributes.match(rest)) span.end += rest.size();
  return span;
}

/// With its semicolon, and the blanks before it.
Span withSurroundings(Span span) {
  const StringRef text = span.file->text;
  if (text.substr(span.end).ltrim().starts_with(';')) span.end = text.find(';', span.end) + 1;
  span.begin = text.take_front(emit::Layout(span, span).startOfComments()).rtrim().size();
  return span;
}

/// The text of `span` after `edits`, from the left margin.
std::string textOf(Span span, const std::vector<Edit> &edits) {
  emit::Layout margin(span, span);
  margin.newline = "\n";
  margin.indent.clear();
  emit::Printer out(margin);
  out.copy(span, edits);
  return out.text;
}

Span partOf(Span span, size_t from, size_t length = 0) {
  return {span.file, unsigned(span.begin + from), unsigned(span.begin + from + length), true};
}

void makePublic(Span type, const std::vector<Span> &dropped, std::vector<Edit> &edits) {
  const StringRef text = type.text();
  if (const size_t brace = text.find('{');
      brace != StringRef::npos && hasWord(text.take_front(brace), "class"))
    edits.insert(edits.begin(), {partOf(type, brace + 1), "\npublic:"});
  for (StringRef label : {"private:", "protected:"})
    for (size_t at = text.find(label); at != StringRef::npos; at = text.find(label, at + 1))
      if (const Span span = partOf(type, at, label.size());
          llvm::none_of(dropped, [&](Span each) { return each.overlaps(span); }))
        edits.push_back({span, "public:"});
}

bool needsHost(const Expr &expr) {
  return expr.is(Expr::Kind::Opaque) || expr.accessor ||
         (expr.callee && !(expr.callee->library && expr.callee->library->runsOnDevices)) ||
         (expr.variable && !expr.variable->isLocal() && !expr.variable->isPlainConstant);
}

} // namespace

Copier::Copier(const Program &program, const std::vector<const plan::Kernel *> &kernels)
    : program(program), kernels(kernels) {
  for (size_t number = 0; number < kernels.size(); ++number)
    for (const Function *callee : kernels[number]->callees) {
      callers[callee].insert(number);
      // In the loop and in variants, the bodies of accessors have been written out.
      forEachExpr(*callee->body, [&](const Expr &expr) {
        if (expr.accessor) callers[expr.accessor].insert(number);
      });
    }
}

Users Copier::usersOf(const Declaration &function) const {
  Users users;
  for (const auto &[callee, numbers] : callers)
    if (!callee->isLambda && declares(function, *callee))
      users.insert(numbers.begin(), numbers.end());
  return users;
}

void Copier::addAtomics(Span span, std::vector<Edit> &edits) const {
  std::set<unsigned> done;
  for (const plan::Kernel *kernel : kernels)
    for (const Stmt *update : kernel->atomicUpdates)
      if (span.contains(update->span) && done.insert(update->span.begin).second)
        makeAtomic(*update, edits);
}

void Copier::mark(const Declaration &function, std::vector<Edit> &edits) const {
  const bool isForBoth = function.isConstexpr || function.isEssential;
  if (!function.isEssential || function.hasBody || !usersOf(function).empty())
    edits.push_back({pointAt(*function.span.file, function.start),
                     isForBoth ? "__host__ __device__ " : "__device__ "});
}

/// The model does not say where each constructor is used, so those stay that only set members.
bool Copier::isKept(const Declaration &method) const {
  if (method.isConstexpr || !usersOf(method).empty()) return true;
  bool isFit = method.isEssential;
  for (const Function &function : program.functions)
    if (isFit && function.body && method.hasBody && method.span.contains(function.span))
      forEachExpr(*function.body, [&](const Expr &expr) { isFit &= !needsHost(expr); });
  return isFit;
}

bool Copier::hasKernelInside(const Declaration &type) const {
  return llvm::any_of(kernels, [&](const plan::Kernel *kernel) {
    return llvm::any_of(kernel->loop().function->signature.classes,
                        [&](const auto &name) { return llvm::is_contained(type.names, name); });
  });
}

void Copier::trim(const Declaration &type, const Contents &unit, std::vector<Edit> &edits) const {
  std::vector<Span> dropped;
  for (const Declaration &member : unit.declarations) {
    if (member.kind != Kind::Function || !member.scope || !type.span.contains(member.span) ||
        !member.span.exact ||
        llvm::any_of(dropped, [&](Span each) { return each.contains(member.span); }))
      continue;
    if (isKept(member))
      mark(member, edits);
    else
      edits.push_back({dropped.emplace_back(withSurroundings(member.span)), ""});
  }
  if (hasKernelInside(type)) makePublic(type.span, dropped, edits);
}

Piece Copier::copyOf(const Declaration &declaration, const Contents &unit) const {
  const Span &span = declaration.span;
  const StringRef text = span.text();
  Piece piece{span, "", declaration.namespaces, declaration.names};
  std::vector<Edit> edits;
  if (declaration.kind == Kind::Function) {
    piece.users = usersOf(declaration);
    piece.isSoughtByName = declaration.isConstexpr;
    if (piece.users.empty() && !piece.isSoughtByName) return piece;
    mark(declaration, edits);
  } else if (declaration.kind == Kind::Type) {
    piece.origin = withAttributes(span);
    if (std::string name = unnamedTypeAt(span.file->positionOf(span.begin));
        mentioned.contains(name))
      edits.push_back({partOf(span, text.take_while(llvm::isAlpha).size()),
                       " " + piece.names.emplace_back(name)});
    trim(declaration, unit, edits);
  } else if (declaration.kind == Kind::Using && declaration.names.empty()) {
    piece.names = {text.substr(text.find_last_of(": \t\n") + 1).str()};
  }
  for (const Function *callee : llvm::make_first_range(callers))
    if (span.contains(callee->span)) addCasts(*callee->body, Types(unit, *callee), edits);
  addAtomics(piece.origin, edits);
  piece.text = textOf(piece.origin, edits) + (declaration.hasBody ? "" : ";");
  if (declaration.kind == Kind::Type && hasWord(piece.text, "complex") && text.contains('{'))
    piece.text += "\n#error CUDA aligns a complex member otherwise";
  return piece;
}

std::string Copier::headOf(const plan::Variant &variant, const Types &types) const {
  emit::Lines parameters(variant.parameters.size());
  llvm::transform(variant.parameters, parameters.begin(), std::mem_fn(&Span::text));
  for (const Variable *global : variant.globals)
    parameters.push_back(global->type->isArray()
                             ? types.declaration(*global->type->element, "*" + global->name)
                             : types.declaration(*global->type, global->name));
  for (const auto &[name, value] : variant.values)
    parameters.push_back(types.unqualified(*value->type, name));
  const Span start = pointAt(*variant.function->span.file, 0);
  const std::string &result = variant.function->signature.result;
  return emit::Layout(start, start)
      .list(llvm::join_items("", "static __device__ ", result == "_Bool" ? "bool" : result,
                             result.ends_with('*') ? "" : " ", variant.name, "("),
            parameters, ")");
}

std::string Copier::bodyOf(const plan::Variant &variant, const Types &types) const {
  std::vector<Edit> edits = variant.edits;
  addCasts(*variant.function->body, types, edits);
  addAtomics(variant.function->span, edits);
  return textOf(variant.function->body->children.back()->span, edits);
}

} // namespace pwadvise::cuda
