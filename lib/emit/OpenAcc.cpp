#include "emit/Backend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

using Direction = plan::Transfer::Direction;
using Sharing = patterns::Scoped::Sharing;

Directive link(const Variable &global) { return {"acc declare copyin(" + global.name + ")"}; }

Directive routine(const plan::Routine &routine) {
  return {"acc routine" + (routine.isByName ? "(" + routine.function->name + ")" : "") + " seq"};
}

std::vector<std::pair<std::string, std::string>> reductionsOf(const plan::Level &level) {
  std::vector<std::pair<std::string, std::string>> reductions;
  for (const patterns::Scoped &scoped : level.scoped)
    if (scoped.sharing == Sharing::Reduction)
      reductions.emplace_back(spellingOf(scoped.op), scoped.variable->name);
  return reductions;
}

void addSharing(Directive &directive, const plan::Level &level) {
  addCollapse(directive, level);
  addClause(directive, "private(", namesOf(level, Sharing::Private));
  addReductions(directive, reductionsOf(level));
}

std::vector<std::string> storesOf(const plan::Mapping &mapping) {
  std::vector<std::string> sections;
  for (const plan::Bins::Array *array : storedBinsOf(mapping)) {
    const auto &bins = std::get<plan::Bins>(mapping.form);
    sections.push_back(sectionText(array->store, {.length = bins.teams * bins.copies}));
  }
  return sections;
}

void addTransfers(Directive &directive, const plan::Kernel &kernel, const Carriers &carriers) {
  std::vector<std::string> out = sectionsOf(kernel, Direction::Out), pointers;
  llvm::append_range(out, carriers);
  for (const Variable *pointer : kernel.pointersByValue) pointers.push_back(pointer->name);
  addClause(directive, kernel.target == Target::Acc ? "firstprivate(" : "deviceptr(", pointers);
  addClause(directive, "copyin(", sectionsOf(kernel, Direction::In));
  addClause(directive, "copyout(", out);
  addClause(directive, "copy(", sectionsOf(kernel, Direction::InOut));
  if (kernel.mapping) addClause(directive, "create(", storesOf(*kernel.mapping));
  addCondition(directive, "if(", testsOf(kernel.offloadIf));
}

void addLaunch(Directive &directive, const plan::Kernel &kernel) {
  // With more threads, a kernel that needs many registers would fail to start.
  constexpr int64_t LongestVector = 128;
  const auto &[teams, threads] = kernel.launch;
  if (threads > 0 && kernel.levels.size() == 1) {
    directive.emplace_back("gang worker vector");
    addSize(directive, "num_workers(", threads / plan::WarpThreads);
  } else {
    addSize(directive, "vector_length(", std::min(threads, LongestVector));
  }
  addSize(directive, "num_gangs(", teams);
}

} // namespace

Directives openAccFor(const plan::Kernel &kernel, const Carriers &carriers) {
  Directives out{.threads = {"acc loop vector"},
                 .atomicUpdate = {"acc atomic update"},
                 .atomicWrite = {"acc atomic write"},
                 .link = link,
                 .routine = routine};
  for (const auto &[transfer, condition] : kernel.regions) {
    Directive &region = out.regions.emplace_back(Directive{"acc data"});
    addClause(region, transfer.direction == Direction::In ? "copyin(" : "copy(",
              {sectionText(transfer.name, transfer.section)});
    if (!condition.empty()) addClause(region, "if(", {condition});
  }
  out.steps = {"acc loop seq"};
  addReductions(out.steps, reductionsOf(kernel.levels.back()));
  bool isKernels = kernel.target == Target::AccKernels;
  for (const plan::Level &level : kernel.levels) {
    bool isOuter = out.levels.empty();
    Directive &directive = out.levels.emplace_back();
    directive = {!isOuter ? "acc loop" : isKernels ? "acc kernels loop" : "acc parallel loop"};
    if (isKernels)
      directive.emplace_back("independent");
    else if (kernel.levels.size() > 1)
      directive.emplace_back(isOuter ? "gang" : "vector");
    if (isOuter && !isKernels && kernel.scaffold && kernel.scaffold->threads > 0)
      addClause(directive, "vector_length(", {std::to_string(kernel.scaffold->threads)});
    addSharing(directive, level);
    if (isOuter) addTransfers(directive, kernel, carriers);
    if (isOuter && !isKernels) addLaunch(directive, kernel);
  }
  return out;
}

} // namespace pwadvise::emit
