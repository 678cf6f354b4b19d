#include "emit/Backend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

using Direction = plan::Transfer::Direction;
using Sharing = patterns::Scoped::Sharing;

std::string operatorOf(const plan::Kernel &kernel, const patterns::Scoped &scoped) {
  std::string op = spellingOf(scoped.op);
  return llvm::is_contained(kernel.unboundedExtrema, scoped.variable)
             ? op + "_" + scoped.variable->name
             : op;
}

/// A `min` or `max` whose threads start from an infinity, not from the largest finite number.
Directive declareExtremum(const plan::Kernel &kernel, const patterns::Scoped &scoped) {
  bool isMax = scoped.op == Operator::Max;
  return {"omp declare reduction(" + operatorOf(kernel, scoped) + " : " +
              scoped.variable->type->spelling + " :",
          std::string("omp_out = omp_in ") + (isMax ? ">" : "<") + " omp_out ? omp_in : omp_out)",
          std::string("initializer(omp_priv = ") + (isMax ? "-" : "") + "1.0 / 0.0)"};
}

Directive link(const Variable &global) { return {"omp declare target link(" + global.name + ")"}; }

Directive routine(const plan::Routine &) { return {"omp declare target"}; }

void addSharing(Directive &directive, const plan::Kernel &kernel, const plan::Level &level) {
  addClause(directive, "private(", namesOf(level, Sharing::Private));
  std::vector<std::string> copied = namesOf(level, Sharing::FirstPrivate);
  if (&level == &kernel.levels.front())
    for (const Variable *pointer : kernel.pointersByValue) copied.push_back(pointer->name);
  addClause(directive, "firstprivate(", copied);
  addClause(directive, "lastprivate(", namesOf(level, Sharing::LastPrivate));

  // `distribute` leaves its reductions to `teams`, which is on the same line.
  std::vector<std::pair<std::string, std::string>> reductions;
  for (const patterns::Scoped &scoped : level.scoped)
    if (scoped.sharing == Sharing::Reduction)
      reductions.emplace_back(operatorOf(kernel, scoped), scoped.variable->name);
  for (const auto &[section, op] : kernel.sectionReductions)
    reductions.emplace_back(spellingOf(op), sectionText(section.base.name(), section));
  addReductions(directive, reductions);
}

void addTransfers(Directive &directive, const plan::Kernel &kernel, const Carriers &carriers) {
  const plan::Level &level = kernel.levels.front();
  std::vector<std::string> both = sectionsOf(kernel, Direction::InOut);
  llvm::append_range(both, namesOf(level, Sharing::Reduction));
  std::vector<std::string> out = sectionsOf(kernel, Direction::Out);
  llvm::append_range(out, carriers);
  addClause(directive, "map(to: ", sectionsOf(kernel, Direction::In));
  addClause(directive, "map(from: ", out);
  addClause(directive, "map(tofrom: ", both);
  addCondition(directive, "if(target: ", testsOf(kernel.offloadIf));
}

} // namespace

Directives openMpFor(const plan::Kernel &kernel, const Carriers &carriers) {
  Directives out{.threads = {"omp parallel for"},
                 .atomicUpdate = {"omp atomic update"},
                 .atomicWrite = {"omp atomic write"},
                 .link = link,
                 .routine = routine,
                 .afterRoutine = {"omp end declare target"}};
  for (const auto &[transfer, condition] : kernel.regions) {
    Directive &region = out.regions.emplace_back(Directive{"omp target data"});
    addClause(region, transfer.direction == Direction::In ? "map(to: " : "map(tofrom: ",
              {regionSectionText(transfer, kernel, out)});
    if (!condition.empty()) addClause(region, "if(", {condition});
  }
  for (const plan::Level &level : kernel.levels) {
    bool isTarget = offloads(kernel.target) && out.levels.empty();
    Directive &directive = out.levels.emplace_back();
    directive = {!isTarget                  ? "omp parallel for"
                 : kernel.levels.size() > 1 ? "omp target teams distribute"
                                            : "omp target teams distribute parallel for"};
    // One parallel region serves all the fronts inside a tile.
    bool isInner = &level != &kernel.levels.front(),
         isInSteps = kernel.scaffold && isInner && level.isScaffolded;
    if (level.isVector) directive = {isInner ? "omp simd" : "omp parallel for simd"};
    if (isInSteps) directive = {"omp for"}, out.steps = {"omp parallel"};
    addCollapse(directive, level);
    addSharing(isInSteps ? out.steps : directive, kernel, level);
    if (level.chunk == 1) directive.emplace_back("schedule(dynamic)");
    if (level.chunk > 1) addSize(directive, "schedule(dynamic, ", level.chunk);
    if (isTarget) {
      addSize(directive, "num_teams(", kernel.launch.teams);
      addSize(directive, "thread_limit(", kernel.launch.threads);
      addTransfers(directive, kernel, carriers);
    }
    if (!offloads(kernel.target) && !isInner)
      addCondition(directive, "if(", testsOf(kernel.offloadIf));
  }
  for (const patterns::Scoped &scoped : kernel.levels.front().scoped)
    if (llvm::is_contained(kernel.unboundedExtrema, scoped.variable))
      out.declarations.push_back(declareExtremum(kernel, scoped));
  return out;
}

} // namespace pwadvise::emit
