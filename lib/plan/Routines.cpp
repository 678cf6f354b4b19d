#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

/// Whether a directive before `user` can make `global` visible on the device.
bool canDeclare(const Draft &draft, const Variable &global, const Function &user) {
  if (draft.kernel.target == Target::Cuda) return global.isPlainConstant;
  const SourceFile *file = draft.verdict.loop->span.file;
  if (!global.span.file || file->isIncluded) return false;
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
      (global.name != global.identifier() || !here.memberOf.empty() || !user.memberOf.empty() ||
       user.isLambda || llvm::any_of(draft.context.program.variables, isNamesake)))
    return false;
  bool isOwn = global.span.file == file ? global.span.begin < user.span.begin
                                        : !global.isExternal && !global.span.file->isInput;
  bool hasLineBefore =
      user.span.file == file &&
      file->text.find_first_not_of(" \t", file->startOfLine(user.span.begin)) == user.span.begin;
  return hasLineBefore && !global.function && global.isDefined && isOwn && user.span.exact &&
         !user.isInstantiation && !global.type->isPointer() && global.type->isPlainData &&
         global.type->bytes > 0 && (!isWritten || global.type->isArray()) &&
         draft.context.usage.isNameable(global, *draft.verdict.loop);
}

/// Whether directives can give the device all that `function` and its callees need.
bool canRunAsItIs(const Draft &draft, const Function &function) {
  if (!function.body) return true;
  bool can =
      !readsHostObject(function) && llvm::all_of(globalsOf(function), [&](const Variable *global) {
        return canDeclare(draft, *global, function);
      });
  forEachExpr(*function.body, [&](const Expr &expr) {
    can = can && (!expr.callee || canRunAsItIs(draft, *expr.callee));
  });
  return can;
}

/// The first function in `file` that calls `callee`.
const Function *firstUserOf(const Usage &usage, const Function &callee, const SourceFile *file) {
  const Function *first = nullptr;
  for (const Use &call : usage.callsOf(callee))
    if (const Function *user = call.statement ? call.statement->function : nullptr;
        user && user->span.file == file && (!first || user->span.begin < first->span.begin))
      first = user;
  return first;
}

/// OpenACC must be told of a routine before its definition, and before its first use in each file.
bool markForOpenAcc(Draft &draft, const Expr &call) {
  const Function &callee = *call.callee;
  const SourceFile *file = call.span.file;
  if (!callee.span.exact || !callee.span.file->isInput || callee.isLambda ||
      callee.isInstantiation || (callee.signature.written && callee.signature.written->isClass))
    return false;
  const Function *user = firstUserOf(draft.context.usage, callee, file);
  bool isUsedFirst = file != callee.span.file ||
                     (user && user->span.begin < callee.span.begin && callee.memberOf.empty());
  if (!isUsedFirst || file != callee.span.file)
    draft.kernel.routines.push_back({&callee, callee.span});
  if (!isUsedFirst) return true;
  auto isNamesake = [&](const Function &other) {
    return &other != &callee && other.name == callee.name;
  };
  auto isEarlier = [&](Span each) {
    return !each.file->isInput || (each.file == file && each.end <= user->span.begin);
  };
  if (!user || !file->isInput || !user->span.exact || !user->memberOf.empty() ||
      user->isInstantiation || user->isLambda || !callee.memberOf.empty() ||
      llvm::none_of(callee.declarations, isEarlier) ||
      (file->isCxx && llvm::any_of(draft.context.program.functions, isNamesake)))
    return false;
  draft.kernel.routines.push_back({&callee, user->span, /*isByName=*/true});
  return true;
}

/// The calls that a kernel makes of functions as they are, from its own text or a variant's.
void findPlainCalls(const Draft &draft, const Stmt &code, std::vector<const Expr *> &calls) {
  forEachExpr(code, [&](const Expr &expr) {
    if (!expr.callee || !expr.callee->body || draft.replaced.contains(&expr) ||
        llvm::is_contained(calls, &expr))
      return;
    if (!draft.redirected.contains(&expr)) calls.push_back(&expr);
    findPlainCalls(draft, *expr.callee->body, calls);
  });
}

bool isInOtherUnit(const Function &callee, const Stmt &loop) {
  return callee.span.file != loop.span.file && callee.span.file->isInput;
}

/// GCC takes no `routine` on a template, a lambda or a member in its class, so those are inlined.
std::optional<Obstacle> markAllForOpenAcc(Draft &draft, const std::vector<const Expr *> &calls) {
  Kernel &kernel = draft.kernel;
  const Function &user = *kernel.loop().function;
  auto isMarked = [&](const Expr *call) { return markForOpenAcc(draft, *call); };
  auto hasAccessor = [](const Expr *call) {
    bool has = false;
    forEachExpr(*call->callee->body, [&](const Expr &expr) { has |= expr.accessor != nullptr; });
    return has;
  };
  bool hasCxxVariants = !kernel.variants.empty() && user.span.file->isCxx;
  if (!hasCxxVariants && llvm::none_of(calls, hasAccessor) && llvm::all_of(calls, isMarked))
    return std::nullopt;
  kernel.routines.clear();
  kernel.inlinesCallees = true;
  for (const Expr *call : calls)
    if (isInOtherUnit(*call->callee, kernel.loop())
            ? !isMarked(call)
            : user.isLambda || !user.signature.start.exact ||
                  (call->span.file != user.span.file && call->span.file->isInput))
      return unsupported("it calls " + quote(call->callee->name) +
                             ", which cannot be marked as a routine before its first use",
                         call->span);
  return std::nullopt;
}

/// OpenMP finds the functions that a region calls, if they are compiled with it.
std::optional<Obstacle> markAllForOpenMp(Draft &draft, const std::vector<const Expr *> &calls) {
  for (const Expr *call : calls) {
    const Function &callee = *call->callee;
    if (!isInOtherUnit(callee, draft.kernel.loop())) continue;
    if (!callee.span.exact || callee.isInstantiation)
      return unsupported(
          "it calls " + quote(callee.name) + ", which cannot be marked for the device", call->span);
    draft.kernel.routines.push_back({&callee, callee.span});
  }
  return std::nullopt;
}

/// CUDA gets a copy of each, with `__device__` before it.
std::optional<Obstacle> listForCuda(Draft &draft, const std::vector<const Expr *> &calls) {
  for (const Expr *call : calls) {
    const Function &callee = *call->callee;
    if (!callee.span.exact || callee.isAmbiguous)
      return unsupported("it calls " + quote(callee.name) + ", which a macro defines", call->span);
    if (!draft.redirected.contains(call) && !llvm::is_contained(draft.kernel.callees, &callee))
      draft.kernel.callees.push_back(&callee);
  }
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> chooseRoutines(Draft &draft) {
  Kernel &kernel = draft.kernel;
  const Stmt &loop = kernel.loop();
  if (!offloads(kernel.target)) return std::nullopt;
  if (const Expr *call = draft.nest().recursiveCall)
    return unsupported(quote(call->callee->name) +
                           " is recursive, and a GPU thread has very little stack",
                       call->span);
  auto isInLoop = [&](const Function &callee) {
    return callee.isLambda && loop.span.contains(callee.span);
  };
  for (const Expr *call : draft.nest().calls) {
    if (call->callee->captures.empty() ||
        (isInLoop(*call->callee) && canRunAsItIs(draft, *call->callee)))
      continue;
    Obstacle obstacle =
        unsupported("it calls a lambda, whose captures are on the host", call->span);
    obstacle.advice = "pass them as arguments, or make the lambda a single 'return'";
    return obstacle;
  }
  std::optional<Obstacle> found;
  forEachExpr(loop, [&](const Expr &expr) {
    if (!found && expr.callee && !draft.replaced.contains(&expr) &&
        !canRunAsItIs(draft, *expr.callee))
      found = callVariant(draft, expr);
  });
  if (found) return found;

  std::vector<const Expr *> calls;
  findPlainCalls(draft, loop, calls);
  if (kernel.target == Target::Cuda) return listForCuda(draft, calls);
  for (const Expr *call : calls)
    for (const Variable *global : globalsOf(*call->callee))
      kernel.deviceGlobals.emplace_back(global, call->callee);
  return isOpenAcc(kernel.target) ? markAllForOpenAcc(draft, calls)
                                  : markAllForOpenMp(draft, calls);
}

} // namespace pwadvise::plan
