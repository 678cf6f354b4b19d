#include "plan/Residence.h"
#include "plan/Steps.h"

#include "analysis/FormulaText.h"
#include "analysis/Overlap.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Extent = Summary::Part::Extent;

/// Where the nest touches any array.
Formula isBusy(Context &context, const Nest &nest) {
  std::set<Formula> domains;
  for (const Access &access : nest.accesses)
    if (access.base.depth == 0 && !access.path.empty() && !nest.fixedPlaces.contains(access.place))
      domains.insert(foreseeablePartOf(access.domain));
  return context.solver.simplify(exists(isInner, anyOf({domains.begin(), domains.end()})), 1)
      .value_or(1);
}

/// Whether the sections could still be named after the sequential loop has run.
bool keepsSections(const Nest &nest, const Kernel &kernel) {
  return llvm::none_of(nest.accesses, [&](const Access &write) {
    const Variable *variable = write.isWrite ? write.base.object : nullptr;
    auto isIt = [&](const Symbol &symbol) { return symbol.variable == variable; };
    return variable && write.base.isScalarVariable() &&
           (kernel.guard.condition.mentions(isIt) ||
            llvm::any_of(kernel.transfers, [&](const Transfer &each) {
              const Footprint &section = each.section;
              return (section.base.pointer && isIt(*section.base.pointer)) ||
                     (section.first - section.length).mentions(isIt);
            }));
  });
}

bool hasPointerTests(const Kernel &kernel) {
  return !kernel.guard.disjoint.empty() || !kernel.offloadIf.disjoint.empty() ||
         !kernel.guard.findings.empty();
}

/// The update that lets the host load and store the cells that the kernel reduces into, if the
/// host does no more with their array and the device only reads it.
std::optional<Update> updateOfCells(Context &context, const Occupant &occupant, Accesses accesses) {
  const Kernel &kernel = *occupant.kernel;
  const Base &base = accesses.front()->base;
  auto isCell = [&](const Access *access) {
    return llvm::any_of(kernel.aliases, [&](const Alias &alias) {
      return alias.isStoredBack && !access->call && sameExpr(*alias.value, *access->place);
    });
  };
  auto isOtherUse = [&](const Access *access) {
    return !isCell(access) &&
           (access->isWrite || occupant.nest->fixedPlaces.contains(access->place));
  };
  if (!base.variable() || base.rows || llvm::any_of(accesses, isOtherUse) ||
      kernel.survey.slice.reads.contains(base))
    return std::nullopt;
  std::erase_if(accesses, std::not_fn(isCell));
  Formula runs = 0;
  for (const Access *access : accesses) runs = runs || foreseeablePartOf(access->domain);
  runs = exists(isInner, runs);
  if (std::optional<Formula> simple = context.solver.simplify(runs, 1))
    runs = *simple;
  else
    return std::nullopt;
  OrObstacle<Footprint> section = footprintOf(context, *occupant.nest, accesses, runs);
  if (!section || section->isLoose || section->overreach || section->isWhole ||
      !section->condition.isTrue())
    return std::nullopt;
  std::vector<Formula> formulas = {section->first, section->length, runs};
  auto isChanged = [&](const Symbol &symbol) {
    return symbol.expr ? !isConstant(symbol)
                       : symbol.variable && sets(kernel.loop(), *symbol.variable);
  };
  if (llvm::any_of(formulas, [&](const Formula &each) { return each.mentions(isChanged); }) ||
      sets(kernel.loop(), *base.variable()) ||
      !preconditionOf(context, *occupant.nest, formulas).isTrue())
    return std::nullopt;
  return Update{*section, true, true, base.name(), runs.isTrue() ? "" : textOf(runs)};
}

size_t partFor(const Occupant &occupant, const Base &base) {
  return llvm::find_if(occupant.summary.parts,
                       [&](const Summary::Part &part) { return part.section.base == base; }) -
         occupant.summary.parts.begin();
}

/// Whether the region's own guard makes sure that the kernel's test of `pair` passes.
bool isSettled(const Occupant &occupant, const RegionDraft &region, const Course::Visit &visit,
               const Guard::Pair &pair, bool mayBeSame) {
  size_t one = partFor(occupant, pair.one.base), other = partFor(occupant, pair.other.base);
  if (one == visit.starts.size() || other == visit.starts.size()) return false;
  const Base &a = visit.starts[one].first, &b = visit.starts[other].first;
  if (a == b) return mayBeSame && pair.mayBeSame && visit.starts[one] == visit.starts[other];
  if ((a.depth > 0) != (b.depth > 0)) return !(a.depth > 0 ? b : a).isUnknown();
  // Of two pointers that are picked from the same two, either may be the other.
  return (region.holds(a) || region.holds(b)) && !a.isUnknown() && !b.isUnknown() &&
         (region.bufferOf(a) != region.bufferOf(b) || !region.course.picksPointers);
}

} // namespace

const Occupant &Occupants::of(const Course::Visit &visit) const {
  return *bySummary.at(visit.summary);
}

void Occupants::add(Occupant occupant, const Stmt &at) {
  const Occupant &added = all.emplace_back(std::move(occupant));
  bySummary[&added.summary] = &added;
  // A region comes before the kernel that it begins with.
  outline.summaries.emplace_hint(outline.summaries.lower_bound(&at), &at, &added.summary);
}

Occupant occupantFor(Context &context, const Nest &nest, Kernel &kernel, const Machine &machine) {
  Occupant occupant{
      .kernel = &kernel, .nest = &nest, .cost = costOf(context, nest, kernel, machine)};
  Summary &summary = occupant.summary;
  if (!offloads(kernel.target)) return occupant;
  summary.runs = everyLoopRuns(context, nest);
  auto add = [&](const Summary::Part &part, const Transfer *transfer) {
    summary.parts.push_back(part);
    occupant.transfers.push_back(transfer);
    occupant.bytes.push_back(bytesOf(context, nest, part.section));
  };
  for (const auto &[base, accesses] : sharedAccessesIn(nest, nest.root())) {
    if (base.isScalarVariable()) {
      if (writes(accesses) && !kernel.loop().contains(base.object->declaration))
        summary.changed.push_back(base.object);
      continue;
    }
    auto transfer = llvm::find_if(kernel.transfers,
                                  [&](const Transfer &each) { return each.section.base == base; });
    const Expr *place = accesses.front()->place;
    // Clang rejects an update of a static variable that is linked.
    bool isLinkedStatic =
        transfer != kernel.transfers.end() && transfer->isLinked && !base.object->isExternal;
    if (isLinkedStatic) transfer = kernel.transfers.end();
    if (transfer != kernel.transfers.end()) {
      add({transfer->section, place,
           kernel.survey.measures(base)   ? Extent::Measured
           : transfer->section.assumption ? Extent::Unknown
                                          : Extent::Section},
          &*transfer);
      Summary::Part read = summary.parts.back();
      read.isOnDevice = read.section.isWritten = false;
      if (kernel.survey.slice.reads.contains(base)) add(read, nullptr);
      if (!kernel.hostReads.contains(base) && !kernel.hostWrites.contains(base)) continue;
    }
    OrObstacle<Footprint> section = footprintOf(context, nest, accesses, summary.runs);
    bool isKnown =
        section && !section->overreach && !section->assumption && section->condition.isTrue();
    Summary::Part part{isKnown ? *section : Footprint{.base = base}, place,
                       isKnown ? Extent::Section : Extent::Unknown, false};
    part.section.isWritten =
        transfer == kernel.transfers.end() ? writes(accesses) : kernel.hostWrites.contains(base);
    part.section.isWritten |= isLinkedStatic;
    if (isKnown && !isLinkedStatic && kernel.hostWrites.contains(base))
      if (std::optional<Update> update = updateOfCells(context, occupant, accesses))
        occupant.cells[summary.parts.size()] = *update;
    add(part, nullptr);
  }
  for (const Failure &failure : nest.failures)
    for (const Access &read : failure.reads)
      if (!read.base.isScalarVariable() && read.base.depth == 0 &&
          llvm::none_of(nest.accesses, [&](const Access &other) {
            return other.base == read.base && other.path == read.path &&
                   other.domain == other.loop->domain();
          }))
        add({{.base = read.base}, read.place, Extent::Unknown, false}, nullptr);

  Formula offloaded = kernel.hasFallback ? kernel.guard.condition
                                         : !kernel.guard.condition || kernel.offloadIf.condition;
  if (!offloaded.isTrue())
    summary.expected = offloaded || (exactnessOf(context, nest) && !isBusy(context, nest));
  bool hasTwins = sharesItsText(context.program, *kernel.loop().function);
  if (hasTwins || (hasPointerTests(kernel) && !keepsSections(nest, kernel))) summary.expected = 0;
  Estimate all = occupant.cost.sequential + occupant.cost.parallel;
  for (const Estimate &bytes : occupant.bytes) all = all + bytes;
  summary.wanted = all.symbols();
  return occupant;
}

Occupant occupantFor(const DataRegion &region) {
  Occupant occupant{.summary = {.runs = region.guard.condition, .isAll = false}, .region = &region};
  for (const DataRegion::Resident &resident : region.residents) {
    occupant.summary.parts.push_back(
        {resident.section, resident.place,
         region.survey.measures(resident.section.base) ? Extent::Measured : Extent::Section});
    occupant.summary.parts.back().section.isWritten = false;
    occupant.transfers.push_back(&resident.transfer);
  }
  return occupant;
}

void completeOutline(const Context &context, Outline &outline) {
  std::vector<const Stmt *> pending;
  for (const auto &[stmt, summary] : outline.summaries) pending.push_back(stmt);
  while (!pending.empty()) {
    const Stmt *stmt = pending.back();
    pending.pop_back();
    if (!stmt || !outline.around.insert(stmt).second) continue;
    pending.push_back(stmt->parent);
    if (!stmt->parent)
      for (const Use &call : context.usage.callsOf(*stmt->function))
        pending.push_back(call.statement);
  }
}

void fitKernel(const Occupant &occupant, const std::vector<RegionVisit> &visits) {
  Kernel &kernel = *occupant.kernel;
  std::vector<Guard::Pair> pairs = kernel.guard.disjoint;
  llvm::append_range(pairs, kernel.offloadIf.disjoint);
  bool mayFallBack = !kernel.guard.findings.empty(),
       maySkip = !kernel.survey.ranges.empty() && !mayFallBack && kernel.shape.partials.empty();
  std::set<size_t> resident;
  for (const RegionVisit &each : visits) {
    const RegionDraft *region = each.region;
    const Course::Visit &visit = *each.visit;
    for (auto [at, start] : llvm::enumerate(visit.starts))
      if (occupant.transfers[at] && region->holds(start.first)) resident.insert(at);
    for (const Guard::Pair &pair : pairs) {
      mayFallBack |= !isSettled(occupant, *region, visit, pair, true);
      maySkip &= isSettled(occupant, *region, visit, pair,
                           !kernel.survey.measures(pair.one.base) &&
                               !kernel.survey.measures(pair.other.base));
    }
    // What is present at a pointer must be all that the kernel reaches from it.
    for (const Survey::Range &range : kernel.survey.ranges) {
      size_t at = partFor(occupant, range.base);
      maySkip &= at < visit.starts.size() &&
                 (region->holds(visit.starts[at].first) || visit.starts[at].first.depth > 0) &&
                 !range.base.object;
    }
  }
  if (maySkip)
    for (const Survey::Range &range : kernel.survey.ranges)
      kernel.measured.push_back(startOf({.base = range.base}));
  kernel.testsResidence |= maySkip;
  if (mayFallBack) {
    kernel.guard.add(std::exchange(kernel.offloadIf, {}));
    kernel.hasFallback = true;
  }
  if (!mayFallBack && !kernel.failures.first && !kernel.shape.readsDataAfter()) return;
  Formula isValid = kernel.guard.condition && kernel.offloadIf.condition;
  for (size_t at : resident) {
    const Footprint &section = occupant.transfers[at]->section;
    kernel.updates.push_back({section, true, section.isWritten,
                              section.base.variable() ? section.base.name() : "",
                              isValid.isTrue() ? "" : textOf(isValid)});
  }
  kernel.updatesFallback = mayFallBack;
}

} // namespace pwadvise::plan
