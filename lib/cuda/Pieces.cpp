#include "cuda/Pieces.h"

#include "cuda/Copies.h"
#include "cuda/Kernels.h"
#include "emit/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using Kind = Declaration::Kind;

bool defines(const Contents &unit, const Function &function) {
  return function.isLambda || llvm::any_of(unit.declarations, [&](const Declaration &each) {
           return each.span.contains(function.span);
         });
}

/// In C, a prototype in a block means the same outside it.
bool isGlobal(const Declaration &declaration) {
  return !declaration.scope ||
         (declaration.kind == Kind::Function && !declaration.span.file->isCxx);
}

/// What only one kernel's function can name goes in a namespace with that kernel.
struct OwnScope {
  const plan::Kernel &kernel;
  size_t number;
  std::vector<Piece> &pieces;
  const Function &function = *kernel.loop().function;
  const Span start = emit::pointAt(*function.span.file, function.withTemplateHead().begin);

  void add(Piece piece) const {
    piece.namespaces = function.signature.namespaces;
    piece.namespaces.push_back(kernel.launcher + "_scope");
    piece.owner = number;
    pieces.push_back(std::move(piece));
  }
};

class Collector {
public:
  Collector(const Program &program, const std::vector<const plan::Kernel *> &kernels,
            bool checksLayouts)
      : program(program), kernels(kernels), checksLayouts(checksLayouts), copier(program, kernels) {
  }

  std::vector<UnitPieces> collect() && {
    std::vector<const Contents *> own;
    own.reserve(kernels.size());
    for (const plan::Kernel *kernel : kernels) own.push_back(&unitOf(*kernel->loop().function));
    for (const Function *callee : llvm::make_first_range(copier.callees()))
      if (llvm::none_of(own, [&](const Contents *unit) { return defines(*unit, *callee); }))
        units[&unitOf(*callee)];
    for (const Contents *unit : own) units[unit];
    for (auto [number, kernel] : llvm::enumerate(kernels))
      addKernel({*kernel, number, units[own[number]]}, *own[number]);

    std::vector<UnitPieces> all;
    for (auto &[unit, pieces] : units) {
      for (const Declaration &declaration : unit->declarations)
        if (isGlobal(declaration)) pieces.push_back(copier.copyOf(declaration, *unit));
      all.push_back({unit, std::move(pieces)});
    }
    return all;
  }

private:
  const Contents &unitOf(const Function &function) const {
    return *std::ranges::find(program.units, function.unit, &Contents::file);
  }

  void addKernel(const OwnScope &scope, const Contents &unit) {
    const Types types(unit, scope.function);
    const std::string code = kernelsOf(scope.kernel, types) +
                             (checksLayouts ? layoutChecksFor(scope.kernel, types) : "");
    copier.noteMentions(code);
    for (const auto &[parameter, text, type] : scope.function.signature.arguments)
      scope.add({.origin = scope.start,
                 .text = llvm::formatv(type.empty() ? "using {0} = {1};"
                                                    : "constexpr auto {0} = ({2}){1};",
                                       parameter, text, type),
                 .names = {parameter}});
    for (const Declaration &declaration : unit.declarations) addIfVisible(scope, declaration, unit);
    for (const plan::Variant &variant : scope.kernel.variants) addVariant(scope, variant, types);
    scope.add({.origin = scope.kernel.loop().span, .text = code, .users = {scope.number}});
  }

  void addIfVisible(const OwnScope &scope, const Declaration &declaration, const Contents &unit) {
    const Span &loop = scope.kernel.loop().span;
    const bool isFunction = declaration.kind == Kind::Function,
               isLocal = declaration.memberOf.empty() && declaration.scope && !isFunction &&
                         declaration.scope->contains(loop) && declaration.span.end <= loop.begin,
               isMember =
                   llvm::is_contained(scope.function.signature.classes, declaration.memberOf) &&
                   (!isFunction || declaration.isStatic);
    if (!isLocal && !isMember) return;
    Piece piece = copier.copyOf(declaration, unit);
    if (piece.text.empty()) return;
    // A function sees the members that follow it too, and they may need its template's arguments.
    if (isMember && (piece.origin.file != loop.file || piece.origin.begin > scope.start.begin ||
                     scope.function.isInstantiation))
      piece.origin = scope.start;
    if (isFunction) piece.isSoughtByName = true, piece.users.clear();
    scope.add(piece);
  }

  void addVariant(const OwnScope &scope, const plan::Variant &variant, const Types &types) {
    const Function &original = *variant.function;
    const std::vector<std::string> &namespaces = scope.function.signature.namespaces;
    const bool isShared = original.memberOf.empty() && !scope.function.isInstantiation,
               isLater = original.memberOf.empty() && original.span.file == scope.start.file &&
                         original.span.begin > scope.start.begin;
    if (isShared && !sharedVariants.emplace(namespaces, variant.name).second) return;
    auto add = [&](Span origin, const std::string &text) {
      const Piece piece{origin, text, namespaces, {variant.name}};
      isShared ? scope.pieces.push_back(piece) : scope.add(piece);
    };
    const std::string head = copier.headOf(variant, types);
    copier.noteMentions(head);
    if (isLater) add(scope.start, head + ";");
    add(isLater ? original.span : scope.start, head + " " + copier.bodyOf(variant, types));
  }

  const Program &program;
  const std::vector<const plan::Kernel *> &kernels;
  const bool checksLayouts;
  Copier copier;
  llvm::MapVector<const Contents *, std::vector<Piece>> units;
  std::set<std::pair<std::vector<std::string>, std::string>> sharedVariants;
};

} // namespace

std::vector<UnitPieces> piecesFor(const Program &program,
                                  const std::vector<const plan::Kernel *> &kernels,
                                  bool checksLayouts) {
  return Collector(program, kernels, checksLayouts).collect();
}

} // namespace pwadvise::cuda
