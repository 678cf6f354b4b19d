#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

/// What a thread's copies may take of its stack.
constexpr uint64_t HostStackBytes = 1 << 20;
constexpr uint64_t DeviceStackBytes = 8 << 10;

Obstacle unsupported(const std::string &message, Span span) {
  return {"device-support", message, {{span, "here"}}};
}

std::optional<Obstacle> checkCopies(const Draft &draft) {
  bool isDevice = offloads(draft.kernel.target);
  std::vector<const Variable *> copies;
  for (const patterns::Scoped &scoped : draft.verdict.parallelism.scoped) {
    copies.push_back(scoped.variable);
    if (isDevice && scoped.variable->isRegister &&
        scoped.sharing == patterns::Scoped::Sharing::Reduction)
      return unsupported(quote(scoped.variable->name) +
                             " is declared 'register', so it cannot be copied",
                         scoped.variable->span);
    if (isDevice && scoped.variable->type->isPointer() &&
        scoped.sharing == patterns::Scoped::Sharing::LastPrivate)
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

std::optional<Obstacle> checkOperations(const Stmt &code) {
  std::optional<Obstacle> found;
  forEachExpr(code, [&](const Expr &expr) {
    if (expr.type->needsLongDouble)
      found = unsupported("GPUs have no " + quote(expr.type->spelling), expr.span);

    else if (expr.callee && expr.callee->library && !expr.callee->library->runsOnDevices)
      found = unsupported("the device libraries have no " + quote(expr.callee->name), expr.span);
  });
  return found;
}

/// Whether a directive before `user` can make `global` visible on the device.
bool canDeclare(const Draft &draft, const Variable &global, const Function &user) {
  const SourceFile *file = draft.verdict.loop->span.file;
  bool isWritten = llvm::any_of(draft.nest().accesses, [&](const Access &access) {
    return access.base.object == &global && access.isWrite;
  });
  // GCC 12 builds the first value of a global into the routines that read it, whatever is updated.
  auto isComputed = [](const Expr &part) {
    return part.is(Expr::Kind::Opaque) || part.callee || (part.is(Expr::Kind::Load) && !part.value);
  };
  if (isOpenAcc(draft.kernel.target) &&
      (!draft.context.usage.isNeverChanged(global) || !global.initialiser ||
       anyExpr(*global.initialiser, isComputed)))
    return false;
  // In a class or a namespace its name may be hidden or private.
  const Function &here = *draft.verdict.loop->function;
  auto isNamesake = [&](const Variable &other) {
    return &other != &global && !other.function && other.identifier() == global.name;
  };
  if (file->isCxx &&
      (global.name != global.identifier() || (here.hasIndirectCallers && !here.isMain) ||
       llvm::any_of(draft.context.program.variables, isNamesake)))
    return false;
  bool hasLineBefore =
      user.span.file == file && global.span.begin < user.span.begin &&
      file->text.find_first_not_of(" \t", file->startOfLine(user.span.begin)) == user.span.begin;
  return hasLineBefore && !global.function && global.isDefined && global.span.file == file &&
         user.span.exact && !user.isInstantiation && !global.type->isPointer() &&
         global.type->isPlainData && global.type->bytes > 0 &&
         (!isWritten || global.type->isArray()) &&
         draft.context.usage.isNameable(global, *draft.verdict.loop);
}

std::optional<Obstacle> checkRoutine(Draft &draft, const Expr &call) {
  const Function &callee = *call.callee;
  const Span &definition = callee.span;
  std::string name = quote(callee.name);
  std::optional<Obstacle> found;
  forEachExpr(*callee.body, [&](const Expr &expr) {
    const Variable *global = expr.variable && !expr.variable->isLocal() ? expr.variable : nullptr;
    if (!global) return;
    if (!canDeclare(draft, *global, callee))
      found = unsupported("it calls " + name + ", which uses the global " + quote(global->name),
                          expr.span);
    else if (llvm::none_of(draft.kernel.deviceGlobals,
                           [&](const auto &known) { return known == std::pair(global, &callee); }))
      draft.kernel.deviceGlobals.emplace_back(global, &callee);
  });
  if (found) return found;

  // OpenMP finds the functions that a region calls. OpenACC must be told before their first use.
  bool isInFile = definition.file == draft.verdict.loop->span.file;
  if (!isInFile && (definition.file->isInput || isOpenAcc(draft.kernel.target)))
    return unsupported("it calls " + name + ", which is defined in another file", call.span);
  auto isEarly = [&](const Use &use) {
    return use.expr->span.file == definition.file && use.expr->span.begin < definition.begin;
  };
  if (isOpenAcc(draft.kernel.target) &&
      (!definition.exact || callee.isInstantiation || callee.hasIndirectCallers ||
       llvm::any_of(draft.context.usage.callsOf(callee), isEarly)))
    return unsupported("it calls " + name +
                           ", which cannot be marked as a routine before its first use",
                       call.span);
  return checkOperations(*callee.body);
}

} // namespace

std::optional<Obstacle> checkBody(Draft &draft) {
  const Nest &nest = draft.nest();
  if (auto obstacle = checkCopies(draft)) return obstacle;
  if (!offloads(draft.kernel.target)) return std::nullopt;
  if (!nest.addressUses.empty())
    return unsupported("it stores or compares addresses, which differ on the device",
                       nest.addressUses.front()->span);
  for (const Expr *call : nest.calls) {
    if (!call->callee->body || llvm::is_contained(draft.kernel.routines, call->callee)) continue;
    if (auto obstacle = checkRoutine(draft, *call)) return obstacle;
    draft.kernel.routines.push_back(call->callee);
  }
  return checkOperations(*draft.verdict.loop);
}

} // namespace pwadvise::plan
