#include "analysis/Facts.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Sharing = patterns::Scoped::Sharing;

/// Whether the loop has any lasting effect where the guard fails.
bool needsFallback(const Draft &draft) {
  const Guard &guard = draft.kernel.guard;
  const Nest &nest = draft.nest();
  // Where a requirement fails, the nest may do more than its description says.
  auto isTested = [](const Requirement &each) { return !isCompileTime(each.condition); };
  if (!guard.disjoint.empty() || !guard.findings.empty() ||
      llvm::any_of(nest.requirements, isTested) ||
      llvm::any_of(draft.kernel.shape.steppings, std::mem_fn(&Stepping::isLive)) ||
      !nest.failures.empty())
    return true;
  return llvm::any_of(nest.accesses, [&](const Access &access) {
    const Variable *variable = access.base.object;
    const patterns::Scoped *scoped = variable ? draft.verdict.parallelism.find(*variable) : nullptr;
    bool isTemporary =
        access.base.depth > 0 || (variable && nest.root().stmt->contains(variable->declaration)) ||
        (scoped &&
         (scoped->sharing == Sharing::Private || scoped->sharing == Sharing::FirstPrivate));
    return access.isWrite && !isTemporary &&
           !draft.context.solver.isImpossible(access.domain && !guard.condition);
  });
}

std::optional<Obstacle> chooseLoops(Draft &draft) {
  if (draft.verdict.band()) return chooseScaffold(draft);
  std::optional<Obstacle> obstacle = chooseShape(draft);
  return obstacle ? obstacle : chooseLevels(draft);
}

/// Puts every run-time test where it is safe to evaluate, and in one place if possible.
std::optional<Obstacle> settleGuard(Draft &draft) {
  Kernel &kernel = draft.kernel;
  // On the host, these would leave the loop with addresses or stale copies from the device.
  if (kernel.needsDevice()) kernel.guard.add(std::exchange(kernel.offloadIf, {}));
  if (!kernel.survey.failed.empty())
    kernel.guard.findings.insert(kernel.guard.findings.begin(), "!" + kernel.survey.failed);

  std::vector<Formula> computed = kernel.offloadIf.formulas();
  for (const auto &[name, value] : kernel.shape.locals) computed.push_back(value);
  llvm::append_range(computed, kernel.guard.formulas());
  for (const Transfer &transfer : kernel.transfers)
    llvm::append_range(computed, std::array{transfer.section.first, transfer.section.length});
  for (const SectionReduction &reduction : kernel.sectionReductions)
    llvm::append_range(computed, std::array{reduction.section.first, reduction.section.length});
  for (const Alias &alias : kernel.aliases)
    if (alias.symbol) computed.emplace_back(*alias.symbol);
  if (llvm::any_of(computed, [](const Formula &each) { return each.mentions(isInner); }))
    return Obstacle{"loop-form", "its first or last iteration cannot be computed before it starts"};
  kernel.guard.condition =
      preconditionOf(draft.context, draft.nest(), computed) && kernel.guard.condition;
  if (draft.context.solver.isImpossible(
          today(kernel.guard.condition && kernel.offloadIf.condition)))
    return Obstacle{"too-complex", "the conditions that the directive needs cannot all hold"};

  if (kernel.guard.isTrue()) return std::nullopt;

  kernel.hasFallback = needsFallback(draft);
  if (!kernel.hasFallback) return std::nullopt;
  kernel.guard.add(std::exchange(kernel.offloadIf, {}));
  for (const Variable *variable : draft.nest().declared)
    if (!variable->isLocal() && !variable->type->isConst &&
        kernel.loop().contains(variable->declaration))
      return Obstacle{"source-form",
                      "its sequential fallback would have a second " + quote(variable->name),
                      {{variable->span, "it is declared static here"}}};
  return std::nullopt;
}

} // namespace

const Variable &Draft::declare(const std::string &stem, const Type &type) {
  Variable variable{.name = kernel.survey.nameFor(nest(), stem), .type = &type};
  return *kernel.newVariables.emplace_back(std::make_shared<Variable>(variable));
}

std::vector<std::pair<Base, Accesses>> Draft::remainingAccesses() const {
  auto groups = sharedAccessesIn(nest(), nest().root());
  for (auto &[base, accesses] : groups)
    std::erase_if(accesses, [&](const Access *access) {
      return replaced.contains(access->call) || replaced.contains(access->place) ||
             copiedBases.contains(access->base);
    });
  std::erase_if(groups, [](const auto &group) { return group.second.empty(); });
  return groups;
}

void Draft::drop(const Expr &expr) {
  forEachExpr(expr, [&](const Expr &part) { replaced.insert(&part); });
}

void Draft::dropHeader(const Stmt &loop) {
  if (loop.init) forEachExpr(*loop.init, [&](const Expr &expr) { replaced.insert(&expr); });
  for (const Expr *part : {loop.expr, loop.step})
    if (part) drop(*part);
}

bool Draft::isSteady(const Variable &variable) const {
  return !verdict.parallelism.find(variable) && !sets(*verdict.loop, variable) &&
         llvm::none_of(kernel.shape.partials,
                       [&](const Partial &each) { return each.variable == &variable; }) &&
         llvm::none_of(nest().declared, [&](const Variable *own) {
           return own->name == variable.name && verdict.loop->contains(own->declaration);
         });
}

Formula Draft::hoisted(const Formula &value, const std::string &stem) {
  constexpr size_t LargestInPlace = 3;
  auto isAtHand = [&](const Symbol &symbol) {
    return isConstant(symbol) || !symbol.name.empty() ||
           (symbol.variable && symbol.variable->isLocal() && symbol.type->isSigned &&
            isSteady(*symbol.variable));
  };
  if (value.size() <= LargestInPlace && !value.mentions(std::not_fn(isAtHand))) return value;
  const Symbol *&symbol = hoistedValues[value];
  if (!symbol) {
    symbol = &context.symbols.introduce(declare(stem).name);
    kernel.shape.locals.emplace_back(symbol->name, value);
  }
  return *symbol;
}

bool Draft::isKnown(const Formula &condition) const {
  Formula given = kernel.asserted && kernel.guard.condition;
  return context.solver.implies(given && factsAt(context, *verdict.loop, condition && given),
                                condition);
}

void Draft::require(const Formula &condition) {
  for (const Formula &part : conjunctsOf(condition)) {
    if (isKnown(part)) continue;
    Formula &list =
        isCompileTime(part) && today(part).isTrue() ? kernel.asserted : kernel.guard.condition;
    list = list && part;
  }
}

OrObstacle<Kernel> kernelFor(Context &context, const patterns::Verdict &verdict, Target target,
                             const patterns::Options &options, const Linked &linked,
                             const Tuning *tuning) {
  Draft draft{context,
              verdict,
              options,
              linked,
              tuning,
              {.target = target,
               .levels = {{verdict.loop, 1, verdict.parallelism.scoped}},
               .asserted = verdict.asserted,
               .survey = verdict.survey,
               .guard = verdict.guard}};
  std::optional<Obstacle> obstacle = checkPlace(*verdict.loop);
  if (!obstacle) obstacle = checkText(verdict.nest, target);
  for (auto step : {checkBody, chooseRoutines, chooseReductions, chooseLoops, chooseLastValues,
                    chooseRowCopies, chooseTuning, chooseLaunch, chooseAliases, chooseTransfers,
                    chooseFailures, chooseCaptures, chooseReplacements, checkTuning, settleGuard})
    if (!obstacle) obstacle = step(draft);
  if (obstacle && draft.kernel.isTuned)
    return kernelFor(context, verdict, target, options, linked, nullptr);
  if (obstacle) return *obstacle;
  for (const Access &access : draft.nest().accesses)
    if (draft.replaced.contains(access.call) || draft.replaced.contains(access.place) ||
        draft.copiedBases.contains(access.base))
      (access.isWrite ? draft.kernel.hostWrites : draft.kernel.hostReads).insert(access.base);
  return std::move(draft.kernel);
}

} // namespace pwadvise::plan
