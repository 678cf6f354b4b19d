#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

std::optional<Obstacle> checkCopies(const Draft &draft) {
  bool isDevice = offloads(draft.kernel.target);
  std::vector<const Variable *> copies;
  for (const patterns::Scoped &scoped : draft.verdict.parallelism.scoped) {
    copies.push_back(scoped.variable);
    // Clang 19 crashes on some of these.
    if (scoped.variable->isExternal && scoped.variable->type->isArray() &&
        scoped.sharing == patterns::Scoped::Sharing::LastPrivate)
      return Obstacle{"last-value", "each thread would need its own " +
                                        quote(scoped.variable->name) +
                                        ", which other files can see"};
    if (isDevice && scoped.variable->isRegister &&
        scoped.sharing == patterns::Scoped::Sharing::Reduction)
      return unsupported(quote(scoped.variable->name) +
                             " is declared 'register', so it cannot be copied",
                         scoped.variable->span);
    if (isDevice && scoped.variable->type->isPointer() &&
        (scoped.sharing == patterns::Scoped::Sharing::LastPrivate ||
         scoped.sharing == patterns::Scoped::Sharing::Selected))
      return unsupported("it would leave a device address in " + quote(scoped.variable->name),
                         scoped.variable->span);
  }
  size_t declaredOutside = copies.size();
  llvm::append_range(copies, draft.nest().declared);

  uint64_t bytes = 0;
  for (auto [at, variable] : llvm::enumerate(copies)) {
    bool isOwn = at >= declaredOutside;
    if (isOwn && !variable->isLocal()) {
      if (isDevice)
        return unsupported("it declares " + quote(variable->name) + " static", variable->span);
      continue;
    }
    bytes += variable->type->bytes;
    bool isVariable = variable->type->isArray() && variable->type->bytes == 0;
    if ((isVariable && (isDevice || !isOwn)) ||
        bytes > (isDevice ? DeviceStackBytes : HostStackBytes))
      return Obstacle{"large-private",
                      "each thread's copy of " + quote(variable->name) +
                          " may not fit on its stack",
                      {{variable->span, "it is declared here"}}};
  }
  return std::nullopt;
}

/// C++ promotes an enumeration to `int` if that holds its values.
bool dependsOnUnsignedEnum(const Expr &expr) {
  using enum Operator;
  const bool mayBeNegative =
      llvm::is_contained({Subtract, Negate, Complement}, expr.op) ||
      (!llvm::is_contained({None, Equal, NotEqual, And, Or, Not, Comma, BitAnd}, expr.op) &&
       llvm::any_of(expr.operands, [](const Expr *each) {
         const Expr &bare = withoutImplicitConversions(*each);
         return bare.type->isSigned && bare.value.value_or(-1) < 0;
       }));
  return mayBeNegative && expr.span.file && !expr.span.file->isCxx &&
         llvm::any_of(expr.operands, [](const Expr *each) {
           return withoutImplicitConversions(*each).type->isEnum && each->type->isUnsigned() &&
                  each->type->bytes == 4;
         });
}

/// In C, a character and a comparison are `int`s.
bool mayMeasureOtherwise(const Expr &expr) {
  static const llvm::Regex narrowInCxx("['<=!|]|&&|[^-]>");
  return expr.isSizeOf && expr.span.exact && !expr.span.file->isCxx &&
         narrowInCxx.match(expr.span.text());
}

std::optional<Obstacle> checkOperations(const Draft &draft, const Stmt &code) {
  std::optional<Obstacle> found;
  forEachExpr(code, [&](const Expr &expr) {
    if (draft.replaced.contains(&expr)) return;
    if (expr.type->needsLongDouble)
      found = unsupported("GPUs have no " + quote(expr.type->spelling), expr.span);
    else if (draft.kernel.target == Target::Cuda && expr.type->is(Type::Kind::Complex) &&
             !expr.type->isClass)
      found = unsupported("CUDA has no " + quote(expr.type->spelling), expr.span);
    else if (draft.kernel.target == Target::Cuda && dependsOnUnsignedEnum(expr))
      found = unsupported("C takes this enumeration for unsigned, and CUDA would not", expr.span);
    else if (draft.kernel.target == Target::Cuda && mayMeasureOtherwise(expr))
      found = unsupported("this may have another size in CUDA than in C", expr.span);
    else if (expr.callee && !expr.callee->body &&
             !(expr.callee->library && expr.callee->library->runsOnDevices))
      found = unsupported("the device libraries have no " + quote(expr.callee->name), expr.span);
  });
  return found;
}

} // namespace

std::optional<Obstacle> checkBody(Draft &draft) {
  const Nest &nest = draft.nest();
  if (auto obstacle = checkCopies(draft)) return obstacle;
  for (const Failure &failure : nest.failures)
    if (draft.kernel.loop().contains(failure.branch))
      forEachExpr(*failure.branch, [&](const Expr &expr) { draft.replaced.insert(&expr); });
  if (!offloads(draft.kernel.target)) return std::nullopt;
  if (!nest.addressUses.empty())
    return unsupported("it stores or compares addresses, which differ on the device",
                       nest.addressUses.front()->span);
  for (const Function *callee : nest.callees)
    if (auto obstacle = checkOperations(draft, *callee->body)) return obstacle;
  return checkOperations(draft, *draft.verdict.loop);
}

} // namespace pwadvise::plan
