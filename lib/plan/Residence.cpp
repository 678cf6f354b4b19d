#include "plan/Residence.h"

#include "analysis/Tangle.h"
#include "plan/Steps.h"
#include "plan/Unset.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

/// A loop with fewer iterations leaves most of a device idle.
constexpr double NarrowWidth = 1024;

class Placer {
public:
  Placer(Context &context, Plan &plan, const VerdictIndex &verdicts, const Options &options,
         const Directives &directives)
      : context(context), plan(plan), verdicts(verdicts), options(options),
        machine(options.machine), directives(directives) {}

  std::map<const Stmt *, Obstacle> place() {
    for (Kernel &kernel : plan.kernels) {
      context.solver.renewBudget();
      const Nest &nest = verdicts.on(kernel.loop()).nest;
      occupants.add(occupantFor(context, nest, kernel, machine), kernel.loop());
    }
    completeOutline(context, occupants.outline);
    if (offloads(options.target)) {
      if (auto clashing = kernelsInFlight(context, occupants); !clashing.empty()) return clashing;
      if (allowsRegions())
        for (const Function &function : context.program.functions) visit(function);
      std::set<const RegionDraft *> subsumed;
      for (const RegionDraft &draft : drafts)
        if (isSubsumed(draft)) subsumed.insert(&draft);
      drafts.remove_if([&](const RegionDraft &draft) { return subsumed.contains(&draft); });
    }
    for (const RegionDraft &draft : drafts)
      for (const Course::Visit &visit : draft.course.visits)
        if (draft.serves(visit)) served[visit.summary].push_back({&draft, &visit});
    for (const Occupant &occupant : occupants.all)
      if (occupant.kernel) settle(occupant);
    for (RegionDraft &draft : drafts) finish(draft);
    return rejected;
  }

private:
  /// Other threads and handlers would see the host's stale copies.
  bool allowsRegions() const {
    return !context.usage.threadStarter() &&
           llvm::none_of(context.program.functions, [](const Function &each) {
             return each.has(LibraryRole::Effect::CallsBackAtExit) || each.runsAtExit;
           });
  }

  bool isAround(const Stmt *stmt) const { return occupants.outline.around.contains(stmt); }

  /// Callees come first, and inner statements before outer ones.
  void visit(const Function &function) {
    if (!isAround(function.body) || !visited.insert(&function).second) return;
    forEachExpr(*function.body, [&](const Expr &expr) {
      if (expr.callee) visit(*expr.callee);
    });
    bool hasTwins = sharesItsText(context.program, function);
    if (!hasTwins && function.span.file->isInput && !function.isLambda) visit(*function.body);
  }

  void visit(const Stmt &stmt) {
    if (!isAround(&stmt) || plan.kernelAround(stmt)) return;
    for (const Stmt *part : substatementsOf(stmt)) visit(*part);
    if (stmt.isLoop()) consider({&stmt, &stmt});
    if (!stmt.hasBraces || (stmt.parent && stmt.parent->is(Stmt::Kind::Switch))) return;
    std::vector<const Stmt *> users = stmt.children;
    std::erase_if(users, [&](const Stmt *child) {
      return !isAround(child) || child->is(Stmt::Kind::Return);
    });
    while (!users.empty() && losing.contains(users.back())) users.pop_back();
    users.erase(users.begin(),
                llvm::find_if(users, [&](const Stmt *user) { return !losing.contains(user); }));
    if (users.size() > 1) consider({users.front(), users.back()});
  }

  bool addDraft(Stretch stretch, const std::vector<const RegionDraft *> &neighbours) {
    context.solver.renewBudget();
    RegionDraft &draft = drafts.emplace_back(RegionDraft{
        context, options, occupants, describe(context, stretch, occupants.outline), {stretch}});
    for (const RegionDraft *other : neighbours)
      llvm::append_range(draft.region.survey.takenNames, other->region.survey.takenNames);
    const Expr *recursion = draft.nest().recursiveCall;
    const Obstacle *lost = draft.course.whereLost();
    bool isKept = lost ? draft.fail(lost->message, lost->notes.front().span)
                       : !(recursion && isAround(recursion->callee->body));
    if (auto edits = initialisersFor(context, stretch); isKept && !edits)
      isKept = draft.fail(edits.obstacle().message, edits.obstacle().notes.front().span);
    for (auto step : {chooseBounds, chooseBuffers, chooseUpdates, chooseResidents}) {
      context.solver.renewBudget();
      isKept = isKept && step(draft);
    }
    isKept = isKept && (weigh(draft) || draft.fail("its kernels would not repay their launches"));
    if (stretch.first == stretch.last && !draft.reasons.empty())
      plan.notResident[stretch.first] = draft.reasons;
    if (!isKept) drafts.pop_back();
    return isKept;
  }

  void consider(Stretch stretch) {
    if (llvm::any_of(stretch.statements(),
                     [&](const Stmt *stmt) {
                       return directives.conflictWith(*stmt, options.target) ||
                              tangleIn(context, *stmt);
                     }) ||
        !stretch.first->span.exact || !stretch.last->span.exact || stretch.first->hasAttributes ||
        (stretch.first->isLoop() && !stretch.first->keyword.exact))
      return;
    std::vector<const RegionDraft *> neighbours;
    for (const RegionDraft &other : drafts)
      if (other.region.stretch.first->function == stretch.first->function)
        neighbours.push_back(&other);
    // The names of the regions inside it are free, if it turns out to replace them.
    std::vector<const RegionDraft *> outside = neighbours;
    std::erase_if(outside, [&](const RegionDraft *other) {
      return stretch.contains(other->region.stretch.first);
    });
    if (!addDraft(stretch, outside)) return;
    if (llvm::any_of(neighbours, [&](const RegionDraft *other) {
          return !llvm::is_contained(outside, other) && !other->region.survey.takenNames.empty() &&
                 !isSubsumed(*other);
        })) {
      drafts.pop_back();
      if (!addDraft(stretch, neighbours)) return;
    }
    const RegionDraft &draft = drafts.back();
    for (const Course::Visit &visit : draft.course.visits)
      for (auto [part, start] : llvm::zip(visit.summary->parts, visit.starts))
        if (draft.holds(start.first)) residentParts.insert(&part);
    occupants.add(occupantFor(draft.region), *stretch.first);
  }

  Estimate copyTimeOf(const Occupant &occupant, llvm::function_ref<bool(size_t)> isResident) const {
    Estimate time;
    for (auto [at, transfer] : llvm::enumerate(occupant.transfers)) {
      const Summary::Part &part = occupant.summary.parts[at];
      if (transfer && !isResident(at))
        time = time + plan::copyTimeOf(occupant.bytes[at], transfer->direction, machine);
      // Rows are packed on the host, and then copied.
      if (part.section.base.rows)
        time = time +
               plan::copyTimeOf(
                   occupant.cost.width * static_cast<double>(2 * part.place->type->bytes),
                   part.section.isWritten ? Transfer::Direction::InOut : Transfer::Direction::In,
                   machine);
    }
    return time;
  }

  /// The sizes that a kernel was measured with are those of what its region passes to it.
  void fitSizesOf(const RegionDraft &draft) {
    for (const Course::Visit &visit : draft.course.visits)
      for (const auto &[symbol, value] : visit.values)
        if (auto size = context.profile.sizes.find(symbol); size != context.profile.sizes.end())
          fitSizes(context, estimateOf(context, draft.nest(), value, size->second), size->second);
  }

  /// A test of sizes stays, for runs other than the one that was measured.
  Payoff payoffAt(const Stmt &at, const Estimate &gain, const Estimate &bytes) const {
    const bool isMeasured = !context.profile.counts.empty();
    return isMeasured && typical(context, gain) <= 0 ? Payoff::Never
                                                     : payoffOf(context, at, gain, bytes);
  }

  /// What one visit of a kernel saves over a whole run of the region.
  Estimate gainOf(const RegionDraft &draft, const Course::Visit &visit) const {
    const Occupant &occupant = occupants.of(visit);
    Estimate own =
        occupant.cost.sequential - occupant.cost.parallel - copyTimeOf(occupant, [&](size_t at) {
          return draft.holds(visit.starts[at].first) ||
                 residentParts.contains(&visit.summary->parts[at]);
        });
    return frequencyOf(context, draft.nest(), visit.loop, visit.reach, machine) *
           own.substitute([&](const Symbol &symbol) {
             auto value = visit.values.find(&symbol);
             return value == visit.values.end() ? Estimate(typical(context, Estimate(symbol)))
                                                : estimateOf(context, draft.nest(), value->second,
                                                             typical(context, Estimate(symbol)));
           });
  }

  bool isWanted(const Stmt *code) const {
    return code &&
           llvm::any_of(context.wanted, [&](const Stmt *loop) { return code->contains(loop); });
  }

  bool weigh(RegionDraft &draft) {
    fitSizesOf(draft);
    Estimate gain = draft.updating * -1, bytes, copies;
    for (const Course::Visit &visit : draft.course.visits)
      if (visit.summary->isAll && draft.serves(visit)) gain = gain + gainOf(draft, visit);
    for (const DataRegion::Resident &resident : draft.region.residents) {
      Estimate own = bytesOf(context, draft.nest(), resident.section);
      bytes = bytes + own;
      copies = copies + plan::copyTimeOf(own, resident.transfer.direction, machine);
    }
    const Stretch &stretch = draft.region.stretch;
    const bool weighsCost =
        options.weighsCost &&
        llvm::none_of(draft.course.nest.calls,
                      [&](const Expr *call) { return isWanted(call->callee->body); }) &&
        llvm::none_of(stretch.statements(), [&](const Stmt *stmt) { return isWanted(stmt); });
    if (weighsCost && stretch.first == stretch.last &&
        payoffAt(*stretch.first, gain + copies, bytes) == Payoff::Never)
      losing.insert(stretch.first);
    gain = computable(gain - copies, draft.nest(), draft.region.guard);
    Payoff payoff = weighsCost ? payoffAt(*stretch.first, gain, bytes) : Payoff::Always;
    draft.weighsSizes = payoff == Payoff::Sometimes;
    if (draft.weighsSizes) draft.region.guard.findings.push_back(gain.positivity());
    if (draft.region.guard.isTrue() && draft.region.switches.empty()) draft.region.flag.clear();
    return payoff != Payoff::Never;
  }

  /// `gain` without the sizes that may not be safe to read once `guard` has passed.
  Estimate computable(const Estimate &gain, const Nest &nest, const Guard &guard) const {
    return gain.substitute([&](const Symbol &symbol) {
      bool isSafe =
          context.solver.implies(guard.condition, preconditionOf(context, nest, {symbol}));
      return isSafe ? Estimate(symbol) : typical(context, Estimate(symbol));
    });
  }

  /// Whether `stmt` runs only inside regions.
  bool isAlwaysInside(const Stmt &stmt, unsigned depth = 0) const {
    return llvm::any_of(
               drafts,
               [&](const RegionDraft &each) { return each.region.stretch.contains(&stmt); }) ||
           isAlwaysCalledInside(*stmt.function, depth);
  }

  bool isAlwaysCalledInside(const Function &function, unsigned depth = 0) const {
    constexpr unsigned DeepestCall = 8;
    return depth < DeepestCall && context.usage.seesAllCallsOf(function) &&
           llvm::all_of(
               context.usage.callsOf(function),
               [&](const Use &call) {
                 return call.statement && isAlwaysInside(*call.statement, depth + 1);
               });
  }

  /// Whether the regions around it always hold its arrays already.
  bool isSubsumed(const RegionDraft &inner) const {
    const Function &function = *inner.region.stretch.first->function;
    std::map<const RegionDraft *, bool> holdsAll;
    for (const RegionDraft &outer : drafts)
      for (const Course::Visit &visit : outer.course.visits) {
        if (occupants.of(visit).region != &inner.region) continue;
        holdsAll.try_emplace(&outer, true).first->second &=
            llvm::all_of(visit.starts, [&](const auto &start) { return outer.holds(start.first); });
      }
    // A region further out cannot hold what a nearer one's function allocates.
    auto isOutside = [&](const RegionDraft &outer, const RegionDraft &other) {
      return llvm::any_of(outer.course.visits, [&](const Course::Visit &visit) {
        return occupants.of(visit).region == &other.region;
      });
    };
    return llvm::any_of(holdsAll,
                        [&](const auto &each) {
                          return each.second &&
                                 each.first->region.stretch.first->function == &function;
                        }) ||
           (!holdsAll.empty() && isAlwaysCalledInside(function) &&
            llvm::all_of(holdsAll, [&](const auto &each) {
              return each.second || llvm::any_of(holdsAll, [&](const auto &other) {
                       return other.second && isOutside(*each.first, *other.first);
                     });
            }));
  }

  Obstacle unprofitable(const Occupant &occupant, const Estimate &copies) const {
    const Cost &cost = occupant.cost;
    const bool isMeasured = context.profile.find(occupant.kernel->loop()) != nullptr;
    if ((isMeasured || cost.width.symbols().empty()) &&
        typical(context, cost.sequential) < machine.launchUs * 1e-6)
      return {"too-small", "it is too short to repay the start of a parallel region; "
                           "--cost-model=off rewrites it anyway"};
    auto atLarge = [&](const Estimate &time) {
      return isMeasured ? typical(context, time) : time.at([](const Symbol &) { return 1e5; });
    };
    double ratio = atLarge(copies) / atLarge(cost.sequential);
    if (ratio < 1)
      return {.id = "not-profitable",
              .message = llvm::formatv("its {0:F0} iterations would leave the device idle",
                                       typical(context, cost.width)),
              .advice = "give it more iterations that are independent, or pass --cost-model=off"};
    return {.id = "not-profitable",
            .message = llvm::formatv(
                "copying its data would take about {0:F1} times as long as running it on the host",
                ratio),
            .advice = "give pwadvise a caller that runs it repeatedly, or with other loops on the "
                      "same arrays; or pass --cost-model=off"};
  }

  /// Fits a kernel to its regions, and decides where it runs if there are none.
  void settle(const Occupant &occupant) {
    Kernel &kernel = *occupant.kernel;
    const std::vector<RegionVisit> &visits = served[&occupant.summary];
    llvm::MapVector<const RegionDraft *, double> gains;
    std::map<const RegionDraft *, double> launches;
    std::set<std::string> residence;
    for (auto [draft, visit] : visits) {
      gains[draft] += typical(context, gainOf(*draft, *visit));
      launches[draft] +=
          typical(context, frequencyOf(context, draft->nest(), visit->loop, visit->reach, machine));
      for (auto [start, transfer] : llvm::zip(visit->starts, occupant.transfers))
        if (transfer && draft->holds(start.first)) {
          residence.insert("PW_IS_RESIDENT(" + firstAddressOf(transfer->section) + ")");
          break;
        }
    }
    double &benefit = plan.benefits[&kernel.loop()];
    const Profile::Counts *counts = context.profile.find(kernel.loop());
    for (auto [draft, own] : gains)
      if (own != 0) benefit = counts ? own / launches[draft] * counts->entries : own;
    auto regions = llvm::make_first_range(gains);
    if (!regions.empty()) fitKernel(occupant, visits);
    Estimate copies = copyTimeOf(occupant, [](size_t) { return false; }), bytes;
    for (const Estimate &own : occupant.bytes) bytes = bytes + own;
    Estimate gain = computable(occupant.cost.sequential - occupant.cost.parallel - copies,
                               *occupant.nest, kernel.guard);
    if (regions.empty()) benefit = typical(context, gain) * (counts ? counts->entries : 1);
    Payoff payoff = options.weighsCost && !isWanted(&kernel.loop())
                        ? payoffAt(kernel.loop(), gain, bytes)
                        : Payoff::Always;
    bool hasTwins =
        llvm::count_if(verdicts.onTextOf(kernel.loop()), [&](const patterns::Verdict *each) {
          return plan.positions.contains(each->loop);
        }) > 1;
    if (payoff == Payoff::Always ||
        (!regions.empty() && isAlwaysInside(kernel.loop()) &&
         llvm::none_of(regions, std::mem_fn(&RegionDraft::weighsSizes))))
      return;
    if (payoff == Payoff::Never && regions.empty()) {
      rejected[&kernel.loop()] = unprofitable(occupant, copies);
      if (!occupant.cost.width.symbols().empty() ||
          typical(context, occupant.cost.width) >= NarrowWidth)
        plan.settled.insert(&kernel.loop());
      return;
    }
    if (hasTwins) return;
    std::vector<std::string> tests(residence.begin(), residence.end());
    if (payoff == Payoff::Sometimes) tests.push_back(gain.positivity());
    kernel.testsResidence |= !residence.empty();
    // On the host, a kernel under a region of its own would have that region's copies put over it.
    if (kernel.needsDevice()) kernel.hasFallback = true;
    (kernel.hasFallback ? kernel.guard : kernel.offloadIf)
        .findings.push_back(llvm::join(tests, " || "));
  }

  void finish(RegionDraft &draft) {
    DataRegion &region = draft.region;
    for (const DataRegion::Resident &resident : region.residents)
      for (const auto &[key, isWritten] : draft.coarse)
        if (key.second->has(resident.section.base))
          region.updates[key.first].push_back(
              {resident.transfer.section, true, isWritten, resident.transfer.name, region.flag});
    plan.regions.push_back(region);
  }

  Context &context;
  Plan &plan;
  const VerdictIndex &verdicts;
  const Options &options;
  const Machine &machine;
  const Directives &directives;
  Occupants occupants;
  std::list<RegionDraft> drafts;
  std::map<const Summary *, std::vector<RegionVisit>> served;
  std::set<const Function *> visited;
  std::set<const Summary::Part *> residentParts;
  /// Host loops whose launches lose more than copying their data would. No region grows to hold
  /// one.
  std::set<const Stmt *> losing;
  std::map<const Stmt *, Obstacle> rejected;
};

} // namespace

std::map<const Stmt *, Obstacle> placeData(Context &context, Plan &plan,
                                           const VerdictIndex &verdicts, const Options &options,
                                           const Directives &directives) {
  return Placer(context, plan, verdicts, options, directives).place();
}

} // namespace pwadvise::plan
