#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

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
      (global.name != global.identifier() || !here.memberOf.empty() || !user.memberOf.empty() ||
       user.isLambda || llvm::any_of(draft.context.program.variables, isNamesake)))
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

std::optional<Obstacle> declareGlobals(Draft &draft, const Function &callee) {
  std::optional<Obstacle> found;
  forEachExpr(*callee.body, [&](const Expr &expr) {
    const Variable *global = expr.variable && !expr.variable->isLocal() ? expr.variable : nullptr;
    if (!global) return;
    if (!canDeclare(draft, *global, callee))
      found = unsupported("it calls " + quote(callee.name) + ", which uses the global " +
                              quote(global->name),
                          expr.span);
    else if (!llvm::is_contained(draft.kernel.deviceGlobals, std::pair(global, &callee)))
      draft.kernel.deviceGlobals.emplace_back(global, &callee);
  });
  return found;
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
  if (!callee.span.exact || !callee.span.file->isInput || callee.isLambda) return false;
  const Function *user = firstUserOf(draft.context.usage, callee, file);
  bool isUsedFirst = file != callee.span.file ||
                     (user && user->span.begin < callee.span.begin && callee.memberOf.empty());
  if (!isUsedFirst || file != callee.span.file) {
    auto whole =
        llvm::find_if(callee.declarations, [&](Span each) { return each.contains(callee.span); });
    draft.kernel.routines.push_back(
        {&callee, whole == callee.declarations.end() ? callee.span : *whole});
  }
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

std::optional<Obstacle> markRoutine(Draft &draft, const Expr &call) {
  const Function &callee = *call.callee;
  const Stmt &loop = draft.kernel.loop();
  std::string calls = "it calls " + quote(callee.name);
  if (callee.isLambda && loop.span.contains(callee.span) && !isOpenAcc(draft.kernel.target))
    return std::nullopt;
  if (!callee.captures.empty()) {
    Obstacle obstacle = unsupported("it calls a lambda, whose captures are on the host", call.span);
    obstacle.advice = "pass them as arguments, or make the lambda a single 'return'";
    return obstacle;
  }
  if (auto obstacle = declareGlobals(draft, callee)) return obstacle;
  if (isOpenAcc(draft.kernel.target)) {
    if (markForOpenAcc(draft, call)) return std::nullopt;
    return unsupported(calls + ", which cannot be marked as a routine before its first use",
                       call.span);
  }
  // OpenMP finds the functions that a region calls, if they are compiled with it.
  if (callee.span.file == loop.span.file || !callee.span.file->isInput) return std::nullopt;
  if (!callee.span.exact || callee.isInstantiation)
    return unsupported(calls + ", which cannot be marked for the device", call.span);
  draft.kernel.routines.push_back({&callee, callee.span});
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> chooseRoutines(Draft &draft) {
  if (!offloads(draft.kernel.target)) return std::nullopt;
  if (const Expr *call = draft.nest().recursiveCall)
    return unsupported(quote(call->callee->name) +
                           " is recursive, and a GPU thread has very little stack",
                       call->span);
  for (const Expr *call : draft.nest().calls)
    if (std::optional<Obstacle> obstacle =
            call->callee->body ? markRoutine(draft, *call) : std::nullopt)
      return obstacle;
  return std::nullopt;
}

} // namespace pwadvise::plan
