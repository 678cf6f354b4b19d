#include "cuda/Pieces.h"

#include "cuda/Kernels.h"
#include "cuda/Statements.h"
#include "emit/Printer.h"
#include "emit/Variants.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::cuda {
namespace {

using emit::pointAt;
using llvm::formatv;
using llvm::StringRef;
using Kind = Declaration::Kind;

bool declares(const Declaration &declaration, const Function &function) {
  return declaration.kind == Kind::Function &&
         (declaration.span.contains(function.span) ||
          llvm::any_of(function.declarations, [&](Span each) { return each.overlaps(declaration.span); }));
}

/// With the attributes that follow a class's brace, which may decide its layout.
Span withAttributes(Span span) {
  static const llvm::Regex attributes(
      "^[[:space:]]*((__attribute__|alignas)[[:space:]]*\\([^;]*\\)|[A-Z_][A-Z0-9_]*)[[:space:]]*$");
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
std::string copyOf(Span span, const std::vector<Edit> &edits) {
  emit::Layout margin(span, span);
  margin.newline = "\n";
  margin.indent.clear();
  emit::Printer out(margin);
  out.copy(span, edits);
  return out.text;
}

class Collector {
public:
  Collector(const Program &program, const std::vector<const plan::Kernel *> &kernels)
      : program(program), kernels(kernels) {
    for (auto [number, kernel] : llvm::enumerate(kernels))
      for (const Function *function : functionsRunBy(*kernel)) callers[function].insert(number);
  }

  std::vector<UnitPieces> collect() && {
    for (const plan::Kernel *kernel : kernels)
      if (!llvm::is_contained(own, &unitOf(*kernel))) own.push_back(&unitOf(*kernel));
    for (const Function *callee : llvm::make_first_range(callers))
      if (llvm::none_of(own, [&](const Contents *unit) { return defines(*unit, *callee); }))
        units[&unitOf(callee->unit)];
    for (const Contents *unit : own) units[unit];
    for (size_t number = 0; number < kernels.size(); ++number) addKernel(number);
    for (auto &[unit, pieces] : units)
      for (const Declaration &declaration : unit->declarations)
        if (!declaration.scope || isPrototypeInBlock(declaration))
          pieces.push_back(pieceOf(declaration, *unit));

    std::vector<UnitPieces> all;
    for (auto &[unit, pieces] : units) all.push_back({unit, std::move(pieces)});
    return all;
  }

private:
  const Contents &unitOf(const SourceFile *file) const {
    return *std::ranges::find(program.units, file, &Contents::file);
  }
  const Contents &unitOf(const plan::Kernel &kernel) const {
    return unitOf(kernel.loop().function->unit);
  }

  static bool defines(const Contents &unit, const Function &function) {
    return function.isLambda || llvm::any_of(unit.declarations, [&](const Declaration &each) {
             return each.span.contains(function.span);
           });
  }

  static bool isPrototypeInBlock(const Declaration &declaration) {
    return declaration.kind == Kind::Function && declaration.memberOf.empty() && !declaration.hasBody &&
           !declaration.span.file->isCxx;
  }

  Users usersOf(const Declaration &declaration) const {
    Users users;
    for (const auto &[function, numbers] : callers)
      if (!function->isLambda && declares(declaration, *function))
        users.insert(numbers.begin(), numbers.end());
    return users;
  }

  void addAtomics(Span span, std::vector<Edit> &edits) const {
    std::set<unsigned> done;
    for (const plan::Kernel *kernel : kernels)
      for (const Stmt *update : kernel->atomicUpdates)
        if (span.contains(update->span) && done.insert(update->span.begin).second)
          makeAtomic(*update, edits);
  }

  void mark(const Declaration &function, std::vector<Edit> &edits) const {
    const bool isForBoth = function.isConstexpr || function.isEssential;
    if (!function.isEssential || function.hasBody || !usersOf(function).empty())
      edits.push_back({pointAt(*function.span.file, function.start),
                       isForBoth ? "__host__ __device__ " : "__device__ "});
  }

  /// A class keeps only the functions that kernels call, or that make it what it is.
  void trim(const Declaration &type, const Contents &unit, std::vector<Edit> &edits) const {
    std::vector<Span> dropped;
    for (const Declaration &member : unit.declarations) {
      if (member.kind != Kind::Function || !member.scope || !type.span.contains(member.span) ||
          !member.span.exact ||
          llvm::any_of(dropped, [&](Span each) { return each.contains(member.span); }))
        continue;
      const bool isVirtualOrSpecial = member.isEssential && !member.hasBody;
      if (isVirtualOrSpecial || member.isConstexpr || !usersOf(member).empty()) {
        mark(member, edits);
      } else if (member.isEssential && isSelfContained(member)) {
        mark(member, edits);
      } else {
        dropped.push_back(member.span);
        edits.push_back({withSurroundings(member.span), ""});
      }
    }
    if (llvm::any_of(kernels, [&](const plan::Kernel *kernel) {
          return llvm::any_of(kernel->loop().function->signature.classes,
                              [&](const auto &name) { return llvm::is_contained(type.names, name); });
        }))
      open(type.span, dropped, edits);
  }

  /// Whether a constructor only sets members. The model does not say where each is used.
  bool isSelfContained(const Declaration &special) const {
    return llvm::none_of(program.functions, [&](const Function &function) {
      bool calls = false;
      if (function.body && special.span.contains(function.span))
        forEachExpr(*function.body, [&](const Expr &expr) {
          calls |= expr.is(Expr::Kind::Opaque) || expr.accessor ||
                   (expr.callee && !(expr.callee->library && expr.callee->library->runsOnDevices)) ||
                   (expr.variable && !expr.variable->isLocal() && !expr.variable->isPlainConstant);
        });
      return calls;
    });
  }

  /// The kernel of a member function stands outside the class.
  static void open(Span type, const std::vector<Span> &dropped, std::vector<Edit> &edits) {
    const StringRef text = type.text();
    if (const size_t brace = text.find('{'); hasWord(text.take_front(brace), "class") && brace != StringRef::npos)
      edits.insert(edits.begin(), {pointAt(*type.file, type.begin + brace + 1), "\npublic:"});
    for (StringRef label : {"private:", "protected:"})
      for (size_t at = text.find(label); at != StringRef::npos; at = text.find(label, at + 1))
        if (const Span span = {type.file, unsigned(type.begin + at), unsigned(type.begin + at + label.size()), true};
            llvm::none_of(dropped, [&](Span each) { return withSurroundings(each).overlaps(span); }))
          edits.push_back({span, "public:"});
  }

  Piece pieceOf(const Declaration &declaration, const Contents &unit) const {
    Piece piece{declaration.span, "", declaration.namespaces, declaration.names};
    std::vector<Edit> edits;
    if (declaration.kind == Kind::Function) {
      piece.users = usersOf(declaration);
      if (!declaration.isConstexpr) piece.names.clear();
      if (piece.users.empty() && piece.names.empty()) return piece;
      mark(declaration, edits);
    } else if (declaration.kind == Kind::Type) {
      piece.origin = withAttributes(declaration.span);
      const Span &span = declaration.span;
      if (const std::string name = unnamedTypeAt(span.file->positionOf(span.begin)); mentioned.contains(name)) {
        piece.names.push_back(name);
        edits.push_back({pointAt(*span.file, span.begin + StringRef(span.text()).take_while(llvm::isAlpha).size()), " " + name});
      }
      trim(declaration, unit, edits);
    } else if (declaration.kind == Kind::Using && declaration.names.empty()) {
      const StringRef text = declaration.span.text();
      piece.names = {text.substr(text.find_last_of(": \t\n") + 1).str()};
    }
    addAtomics(piece.origin, edits);
    piece.text = copyOf(piece.origin, edits) + (declaration.hasBody ? "" : ";");
    if (declaration.kind == Kind::Type && hasWord(piece.text, "complex") && StringRef(piece.text).contains('{'))
      piece.text += "\n#error CUDA aligns a complex member otherwise";
    return piece;
  }

  /// What the loop's function, or its class, declares goes in a namespace with its kernel.
  void addKernel(size_t number) {
    const plan::Kernel &kernel = *kernels[number];
    const Stmt &loop = kernel.loop();
    const Function &function = *loop.function;
    const Contents &unit = unitOf(kernel);
    std::vector<Piece> &pieces = units[&unit];
    std::vector<std::string> namespaces = function.signature.namespaces;
    namespaces.push_back(ownNamespaceOf(kernel));
    const Span start = pointAt(*function.span.file, function.withTemplateHead().begin);
    auto add = [&](Piece piece) {
      piece.namespaces = namespaces;
      piece.owner = number;
      pieces.push_back(std::move(piece));
    };

    const Types types(unit, function);
    const std::string code = kernelsOf(kernel, types);
    mentioned.merge(wordsIn(code));
    for (const auto &[parameter, text, type] : function.signature.arguments)
      add({.origin = start,
           .text = formatv(type.empty() ? "using {0} = {1};" : "constexpr auto {0} = ({2}){1};",
                           parameter, text, type),
           .names = {parameter}});
    for (const Declaration &each : unit.declarations) {
      const bool isLocal = each.memberOf.empty() && each.scope && each.scope->contains(loop.span) &&
                           each.span.end <= loop.span.begin && each.kind != Kind::Function,
                 isMember = llvm::is_contained(function.signature.classes, each.memberOf) &&
                            (each.kind != Kind::Function || each.isStatic);
      if (!isLocal && !isMember) continue;
      Piece piece = pieceOf(each, unit);
      // A class's members are all visible in its functions, and need no others to be called.
      if (isMember && (piece.origin.file != start.file || piece.origin.begin > start.begin ||
                       function.isInstantiation))
        piece.origin = start;
      if (isMember && !piece.text.empty()) piece.names = each.names;
      piece.users.clear();
      add(piece);
    }
    for (const plan::Variant &variant : kernel.variants) {
      const Span &own = variant.function->span;
      const std::string head = headOf(variant, types);
      mentioned.merge(wordsIn(head));
      std::vector<Edit> edits = variant.edits;
      addAtomics(own, edits);
      const bool isLater = own.file == start.file && own.begin > start.begin && variant.function->memberOf.empty();
      const bool isShared = variant.function->memberOf.empty() && !function.isInstantiation;
      const Piece definition{isLater ? own : start,
                             head + " " + copyOf(variant.function->body->children.back()->span, edits),
                             function.signature.namespaces, {variant.name}},
          prototype{start, head + ";", function.signature.namespaces, {variant.name}};
      if (isShared && !sharedVariants.emplace(function.signature.namespaces, variant.name).second) continue;
      if (isLater) isShared ? pieces.push_back(prototype) : add(prototype);
      isShared ? pieces.push_back(definition) : add(definition);
    }
    add({.origin = loop.span, .text = code, .users = {number}});
  }

  static std::string headOf(const plan::Variant &variant, const Types &types) {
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

  const Program &program;
  const std::vector<const plan::Kernel *> &kernels;
  llvm::MapVector<const Function *, Users> callers;
  std::vector<const Contents *> own;
  llvm::MapVector<const Contents *, std::vector<Piece>> units;
  std::set<std::pair<std::vector<std::string>, std::string>> sharedVariants;
  std::set<std::string> mentioned; ///< By new code.
};

} // namespace

std::vector<const Function *> functionsRunBy(const plan::Kernel &kernel) {
  std::vector<const Function *> all = kernel.callees;
  // In the loop and in variants, the bodies of accessors have been written out.
  for (const Function *callee : kernel.callees)
    forEachExpr(*callee->body, [&](const Expr &expr) {
      if (expr.accessor && !llvm::is_contained(all, expr.accessor)) all.push_back(expr.accessor);
    });
  return all;
}

std::vector<UnitPieces> piecesFor(const Program &program,
                                  const std::vector<const plan::Kernel *> &kernels) {
  return Collector(program, kernels).collect();
}

} // namespace pwadvise::cuda
