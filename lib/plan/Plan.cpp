#include "plan/Plan.h"

#include "plan/Launchers.h"
#include "plan/Residence.h"
#include "plan/Unset.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Verdict;

/// Starting threads, let alone a kernel, takes longer than this many iterations of a plain body.
constexpr int64_t FewestIterations = 4096;

/// Parallel regions do not nest, so a function that a kernel calls keeps its loops sequential.
void dropCalledKernels(Plan &plan, const std::map<const Function *, const Expr *> &called) {
  std::erase_if(plan.kernels, [&](const Kernel &kernel) {
    auto call = llvm::find_if(
        called, [&](const auto &each) { return each.first->span.contains(kernel.loop().span); });
    if (call == called.end()) return false;
    plan.declined[&kernel.loop()] = {"has-directive",
                                     "its function is called from a loop that is rewritten",
                                     {{call->second->span, "here"}}};
    return true;
  });
  plan.positions.clear();
  for (auto [at, kernel] : llvm::enumerate(plan.kernels))
    plan.positions.emplace(&kernel.loop(), at);
}

bool isSettled(const Plan &plan, const Stmt &loop) {
  for (const Stmt *outer = &loop; outer; outer = outer->parent)
    if (plan.settled.contains(outer)) return true;
  return false;
}

/// Whether `strict` tests all that `lax` does.
bool testsAllOf(const Kernel &strict, const Kernel &lax) {
  auto isIn = [](const Guard &part, Guard whole) {
    // One more test keeps the parentheses that a lone test goes without.
    Guard own = part;
    own.findings.emplace_back(), whole.findings.emplace_back();
    return llvm::all_of(testsOf(own), [&, all = testsOf(whole)](const std::string &test) {
      return llvm::is_contained(all, test);
    });
  };
  Guard either = strict.guard;
  either.add(strict.offloadIf);
  return isIn(lax.guard, strict.guard) && isIn(lax.offloadIf, either) &&
         (strict.hasFallback || !lax.hasFallback);
}

/// One edit must be right for every instantiation of a template, and for every unit that includes
/// a header. If they differ only in their tests, all take the strictest.
bool reconcile(std::vector<Kernel> &kernels, SameText sameText) {
  auto areAlike = [&] {
    return llvm::all_of(kernels,
                        [&](const Kernel &each) { return sameText(each, kernels.front()); });
  };
  if (areAlike()) return true;
  // Pointers that can be compared in one instantiation may differ in type in another.
  for (Kernel &kernel : kernels) {
    for (Guard *guard : {&kernel.guard, &kernel.offloadIf})
      for (Guard::Pair &pair : guard->disjoint) pair.mayBeSame = false;
    std::erase_if(kernel.regions, [](const Region &region) { return !region.condition.empty(); });
  }
  auto strictest = llvm::find_if(kernels, [&](const Kernel &kernel) {
    return llvm::all_of(kernels, [&](const Kernel &other) { return testsAllOf(kernel, other); });
  });
  if (strictest == kernels.end()) return false;
  const bool hasFallback = llvm::any_of(kernels, [&](const Kernel &kernel) {
    return kernel.hasFallback || kernel.guard.isTrue() != strictest->guard.isTrue();
  });
  for (Kernel &kernel : kernels) {
    kernel.hasFallback = hasFallback;
    kernel.guard = strictest->guard;
    kernel.offloadIf = strictest->offloadIf;
  }
  return areAlike();
}

Obstacle disagreement(const Stmt &loop) {
  if (loop.function->isInstantiation)
    return {.id = "source-form",
            .message = "the instantiations of its template need different directives",
            .advice = "specialise the function for the instantiation that matters"};
  return {.id = "shared-header",
          .message = "it is compiled more than once, and no one edit suits every time",
          .advice = "move the function to the file in which it matters"};
}

/// Clang names a kernel after its file, function and line, and the linker keeps one of each name,
/// even if the functions are static.
std::optional<Obstacle> checkKernelNames(const Program &program,
                                         const std::vector<Kernel> &kernels) {
  std::map<std::string, const Function *> named;
  for (const Kernel &kernel : kernels) {
    const Function &function = *kernel.loop().function;
    auto [first, isNew] = named.emplace(function.symbol, &function);
    if (function.symbol.empty() || first->second == &function ||
        (first->second->form == function.form && kernel.deviceGlobals.empty()))
      continue;
    const bool areNeverLinked = llvm::any_of(program.functions, [&](const Function &each) {
      return each.isMain && each.span.file == function.span.file;
    });
    if (!areNeverLinked)
      return Obstacle{.id = "shared-header",
                      .message = "its function means something else each time that it is compiled, "
                                 "and Clang would run one of the kernels for all",
                      .advice = "give each version a name of its own, or use --emit=acc"};
  }
  return std::nullopt;
}

/// What a kernel needs beyond its own text would have to suit each file that includes it.
std::optional<Obstacle> checkInHeader(const Kernel &kernel, const Linked &linked) {
  const SourceFile &file = *kernel.loop().span.file;
  if (!file.isIncluded) return std::nullopt;
  auto refusal = [](const std::string &message) {
    return Obstacle{.id = "shared-header",
                    .message = "it is in a header, and " + message,
                    .advice = "move the function to a source file"};
  };
  if (file.hasBothLanguages) return refusal("is compiled both as C and as C++");
  if (kernel.loop().function->span.file != &file) return refusal("its function begins elsewhere");
  for (const Variant &variant : kernel.variants)
    if (variant.function->span.file != &file)
      return refusal("needs a copy of " + quote(variant.function->name) + " from another file");
  std::vector<const Variable *> globals;
  llvm::append_range(globals, llvm::make_first_range(kernel.deviceGlobals));
  for (const Transfer &transfer : kernel.transfers)
    if (linked.contains(transfer.section.base.object))
      globals.push_back(transfer.section.base.object);
  if (globals.empty()) return std::nullopt;
  return refusal(quote(globals.front()->name) + " would have to be declared for the device first");
}

Plan planWith(Context &context, const std::vector<Verdict> &verdicts, const Options &options,
              SameText sameText, const Directives &directives, const Linked &linked, Plan plan) {
  auto planOne = [&](const Verdict &verdict) -> OrObstacle<Kernel> {
    context.solver.renewBudget();
    if (verdict.obstacle) return *verdict.obstacle;
    if (auto barred = context.barred.find(verdict.loop); barred != context.barred.end())
      return barred->second;
    std::optional<Obstacle> obstacle = directives.conflictWith(*verdict.loop, options.target);
    if (!obstacle) obstacle = checkRepetition(verdict);
    if (auto edits = initialisersFor(context, {verdict.loop, verdict.loop}); !edits && !obstacle)
      obstacle = edits.obstacle();
    // On a device, a small loop may be worth a launch for the sake of the data around it.
    if (!obstacle && options.weighsCost && !offloads(options.target) &&
        !context.wanted.contains(verdict.loop))
      obstacle = checkSize(context, verdict.nest);
    if (obstacle) return *obstacle;
    OrObstacle<Kernel> kernel =
        kernelFor(context, verdict, options.target, options.patterns, linked, options.tuning);
    if (kernel) obstacle = checkInHeader(*kernel, linked);
    if (obstacle) return *obstacle;
    return kernel;
  };

  VerdictIndex index(verdicts);
  std::map<const Function *, const Expr *> called;
  for (const Verdict &verdict : verdicts) {
    if (verdict.obstacle || plan.kernelAround(*verdict.loop) ||
        plan.declined.contains(verdict.loop) || isSettled(plan, *verdict.loop))
      continue;
    std::vector<const Verdict *> instances = index.onTextOf(*verdict.loop);
    std::erase_if(instances,
                  [](const Verdict *each) { return each->loop->function->isUnusedTemplate; });
    std::vector<Kernel> kernels;
    std::optional<Obstacle> obstacle;
    for (const Verdict *instance : instances) {
      OrObstacle<Kernel> kernel = planOne(*instance);
      if (!kernel)
        obstacle = kernel.obstacle();
      else
        kernels.push_back(std::move(*kernel));
    }
    if (!obstacle && !reconcile(kernels, sameText)) obstacle = disagreement(*verdict.loop);
    if (!obstacle && options.target == Target::OmpTarget)
      obstacle = checkKernelNames(context.program, kernels);
    if (!obstacle && options.target == Target::Cuda) obstacle = checkInstances(kernels);
    for (const Verdict *instance : instances) {
      if (obstacle && !instance->obstacle) plan.declined.emplace(instance->loop, *obstacle);
      if (obstacle) continue;
      for (const Expr *call : instance->nest.calls) called.emplace(call->callee, call);
    }
    if (obstacle) continue;
    for (Kernel &kernel : kernels) {
      plan.positions.emplace(&kernel.loop(), plan.kernels.size());
      plan.kernels.push_back(std::move(kernel));
    }
  }
  dropCalledKernels(plan, called);
  return plan;
}

} // namespace

std::optional<Obstacle> checkRepetition(const Verdict &verdict) {
  const Loop &root = verdict.nest.root();
  bool isRepeated = llvm::any_of(verdict.nest.accesses, [&](const Access &write) {
    if (!write.isWrite || write.base.depth > 0 || write.loop == &root || write.path.empty())
      return false;
    const patterns::Scoped *scoped =
        write.base.object ? verdict.parallelism.find(*write.base.object) : nullptr;
    return !scoped || scoped->sharing == patterns::Scoped::Sharing::LastPrivate;
  });
  auto followsRoot = [&](const Access &access) { return access.follows(root); };
  if (!isRepeated || verdict.band() || llvm::any_of(verdict.nest.accesses, followsRoot) ||
      (root.counter->variable && mentions(*root.stmt->body, *root.counter->variable)))
    return std::nullopt;
  return Obstacle{"repetition", "it only repeats the loops inside it, on the same elements"};
}

std::optional<Obstacle> checkSize(Context &context, const Nest &nest) {
  Obstacle tooSmall{"too-small", "it is too short to repay the start of a parallel region; "
                                 "--cost-model=off rewrites it anyway"};
  if (context.profile.find(*nest.root().stmt)) {
    std::map<const Loop *, double> turns = {{nullptr, 1}};
    for (const Loop &loop : nest.loops) {
      turns[&loop] =
          turns[loop.parent] * typical(context, turnsOf(context, nest, loop, InnerTurns));
      if (turns[&loop] >= FewestIterations) return std::nullopt;
    }
    return tooSmall;
  }
  std::map<const Loop *, Integer> iterations = {{nullptr, Integer(1)}};
  for (const Loop &loop : nest.loops) {
    if (!loop.counter) return std::nullopt;
    Formula span = loop.counter->bound - loop.counter->first;
    std::optional<Integer> fixed =
        context.solver.fixedValue(today(span), today(knownAbout(context, nest, span)));
    if (!fixed) return std::nullopt;
    iterations[&loop] =
        iterations[loop.parent] * std::max(*fixed / loop.counter->step + 1, Integer(0));
    if (iterations[&loop] >= FewestIterations) return std::nullopt;
  }
  return tooSmall;
}

const Kernel *Plan::kernelAround(const Stmt &loop) const {
  size_t first = kernels.size();
  for (const Stmt *outer = &loop; outer; outer = outer->parent)
    if (auto found = positions.find(outer); found != positions.end())
      first = std::min(first, found->second);
  return first < kernels.size() ? &kernels[first] : nullptr;
}

VerdictIndex::VerdictIndex(const std::vector<Verdict> &verdicts) {
  for (const Verdict &verdict : verdicts)
    byPlace.emplace(std::pair(verdict.loop->span.file, verdict.loop->span.begin), &verdict);
}

const Verdict &VerdictIndex::on(const Stmt &loop) const {
  std::vector<const Verdict *> all = onTextOf(loop);
  return **std::ranges::find(all, &loop, &Verdict::loop);
}

std::vector<const Verdict *> VerdictIndex::onTextOf(const Stmt &loop) const {
  std::vector<const Verdict *> found;
  for (auto [at, end] = byPlace.equal_range({loop.span.file, loop.span.begin}); at != end; ++at)
    if (haveOneText(*at->second->loop, loop)) found.push_back(at->second);
  return found;
}

Plan planFor(Context &context, const std::vector<Verdict> &verdicts, const Options &options,
             SameText sameText) {
  Directives directives(context.program);
  VerdictIndex index(verdicts);
  Plan plan, given;
  // A loop that does not pay leaves the way open for those that it holds or calls.
  for (bool isFinal = false; !isFinal;) {
    Linked linked = directives.linked();
    // What one kernel links changes how the others map it.
    for (size_t known = SIZE_MAX; known != linked.size();) {
      known = linked.size();
      plan = planWith(context, verdicts, options, sameText, directives, linked, given);
      for (const Kernel &kernel : plan.kernels)
        for (const auto &[global, user] : kernel.deviceGlobals) linked.insert(global);
    }
    std::map<const Stmt *, Obstacle> rejected =
        placeData(context, plan, index, options, directives);
    isFinal = rejected.empty();
    for (const auto &[loop, obstacle] : rejected)
      for (const Verdict *instance : index.onTextOf(*loop))
        given.declined.emplace(instance->loop, obstacle);
    given.settled = plan.settled;
    given.notResident = plan.notResident;
  }
  for (Kernel &kernel : plan.kernels) {
    std::erase_if(kernel.routines,
                  [&](const Routine &routine) { return directives.isRoutine(*routine.function); });
    std::erase_if(kernel.deviceGlobals,
                  [&](const auto &each) { return directives.linked().contains(each.first); });
    llvm::append_range(plan.initialisers,
                       *initialisersFor(context, {&kernel.loop(), &kernel.loop()}));
  }
  for (const DataRegion &region : plan.regions)
    llvm::append_range(plan.initialisers, *initialisersFor(context, region.stretch));
  if (options.target == Target::Cuda) nameLaunchers(plan);
  return plan;
}

} // namespace pwadvise::plan
