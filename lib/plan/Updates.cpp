#include "plan/Residence.h"
#include "plan/Steps.h"

#include "analysis/Coverage.h"
#include "analysis/Facts.h"
#include "analysis/Overlap.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Stmt::Kind;

class Updater {
public:
  explicit Updater(RegionDraft &draft)
      : draft(draft), context(draft.context), outline(draft.occupants.outline) {}

  void update(Buffer &buffer) {
    std::map<Stretch, Accesses> own, strays;
    for (const Access *access : buffer.accesses.front())
      if (access->kind != Access::Kind::Summarised) note(buffer, *access, own);
    for (const Access *access : buffer.strays) note(buffer, *access, strays);
    for (const Course::Visit &visit : draft.course.visits) {
      const Occupant &occupant = draft.occupants.of(visit);
      for (const auto &[part, update] : occupant.cells) {
        if (!buffer.has(visit.starts[part].first)) continue;
        const Stmt *loop = &occupant.kernel->loop();
        draft.region.updates[{loop, loop}].push_back(update);
        charge({}, true, *visit.loop, visit.reach);
      }
    }
    bool isExposed =
        !draft.course.unseen.empty() && llvm::any_of(buffer.bases, [&](const Base &each) {
          return !isHidden(context.usage, *placeOf(context, each),
                           *draft.region.stretch.first->function);
        });
    for (const Stmt *stmt : isExposed ? draft.course.unseen : std::vector<const Stmt *>()) {
      const Stmt *unit = unitOf(*stmt);
      if (!unit || !updateWhole(buffer, {unit, unit}, true, draft.nest().root()))
        giveUp(buffer, *stmt);
    }
    for (const auto &[unit, accesses] : strays)
      if (!updateWhole(buffer, unit, writes(accesses), *accesses.front()->loop))
        giveUp(buffer, *unit.first);
    for (const auto &[unit, accesses] : own)
      if (buffer.isResident && !updateExactly(buffer, unit, accesses) &&
          (unit.first != unit.last ||
           !updateWhole(buffer, unit, writes(accesses), *accesses.front()->loop)))
        giveUp(buffer, *unit.first);
  }

private:
  void giveUp(Buffer &buffer, const Stmt &at) const {
    draft.exclude(buffer, "no update can be put around this, which may use it on the host",
                  at.keyword);
  }

  /// The statement that updates go around: the outermost host loop, but inside every other test.
  const Stmt *unitOf(const Stmt &stmt) const {
    const Stmt *unit = stmt.is(Kind::Declaration) ? stmt.parent : &stmt;
    for (const Stmt *outer = unit->parent; outer && !outline.around.contains(outer);
         outer = outer->parent) {
      bool isHidden =
          unit->parent == outer &&
          (!unit->span.exact || outer->init == unit || outer->isAssertion() ||
           (outer->is(Kind::Block) && !outer->hasBraces) || outer->span.begin == unit->span.begin);
      if (outer->isLoop() || isHidden) unit = outer;
    }
    bool hasTwins = sharesItsText(context.program, *unit->function);
    bool isPlaced = unit->span.exact && unit->span.file->isInput && unit->parent &&
                    unit->parent->init != unit && !unit->hasAttributes;
    return isPlaced && !hasTwins && (!outline.around.contains(unit) || unit->is(Kind::If))
               ? unit
               : nullptr;
  }

  void note(Buffer &buffer, const Access &access, std::map<Stretch, Accesses> &units) const {
    if (!access.isWrite && !buffer.isDirty) return;
    const Stmt *unit = unitOf(*access.statement);
    std::optional<Stretch> stretch;
    if (unit)
      stretch = access.kind == Access::Kind::Pending ? pendingStretchOf(*unit, outline)
                                                     : Stretch{unit, unit};
    // With another wait in the region, the one that was found may be for something else.
    if (stretch && access.kind == Access::Kind::Pending)
      for (const Stmt *wait : draft.course.waits)
        if (llvm::none_of(draft.nest().accesses, [&](const Access &other) {
              const Stmt *posting =
                  other.kind == Access::Kind::Pending ? unitOf(*other.statement) : nullptr;
              std::optional<Stretch> pending =
                  posting ? pendingStretchOf(*posting, outline) : std::nullopt;
              return pending && pending->contains(wait);
            }))
          giveUp(buffer, *wait);
    if (stretch && (!access.isWrite || canFollow(*stretch, access.statement)))
      units[*stretch].push_back(&access);
    else
      giveUp(buffer, *access.statement);
  }

  /// Whether an update after `unit` comes after what `writer` writes, and before any other use.
  bool canFollow(Stretch unit, const Stmt *writer) const {
    bool isTest = unit.first == unit.last && unit.first->is(Kind::If) &&
                  (writer == unit.first || outline.around.contains(unit.first));
    return !isTest && !unit.hasJumpOut();
  }

  bool updateWhole(const Buffer &buffer, Stretch unit, bool isWritten, const Loop &loop) {
    // An update after a call that throws would be skipped.
    if (!draft.region.stretch.contains(unit.first) ||
        (isWritten && (!canFollow(unit, unit.first) || !draft.region.cleanUp.empty())))
      return false;
    draft.coarse[{unit, &buffer}] |= isWritten;
    charge(buffer.sectionOf(buffer.bases.front()), isWritten, loop, 1);
    return true;
  }

  void charge(const Footprint &section, bool isWritten, const Loop &loop, const Formula &domain) {
    const Machine &machine = draft.options.machine;
    draft.updating =
        draft.updating +
        frequencyOf(context, draft.nest(), &loop, domain, machine) *
            copyTimeOf(bytesOf(context, draft.nest(), section),
                       isWritten ? Transfer::Direction::InOut : Transfer::Direction::Out, machine);
  }

  const Course &courseOf(Stretch unit) {
    auto known = courses.find(unit);
    return (known != courses.end() ? known
                                   : courses.emplace(unit, describe(context, unit, outline)).first)
        ->second;
  }

  /// The range that `accesses` touch, if it can be named before the unit and after it.
  std::optional<Footprint> exactSectionOf(const Course &course, const Accesses &accesses) const {
    const Nest &nest = course.nest;
    const Base &base = accesses.front()->base;
    const Stmt &at = *nest.root().stmt;
    OrObstacle<Footprint> section = footprintOf(context, nest, accesses, 1);
    if (!section || (section->isLoose && !base.object) ||
        (base.variable() && !context.usage.isNameable(*base.variable(), at)))
      return std::nullopt;
    std::vector<Formula> formulas = {section->first, section->length,
                                     base.pointer ? Formula(*base.pointer) : 0};
    Formula needed = section->condition && exactnessOf(context, nest, formulas);
    auto isChanged = [&](const Symbol &symbol) {
      return symbol.variable && llvm::any_of(nest.accesses, [&](const Access &each) {
               return each.isWrite && each.base.object == symbol.variable;
             });
    };
    if (!context.solver.implies(factsAt(context, at, needed), needed) ||
        (section->isWritten &&
         (!course.exchanged.empty() ||
          llvm::any_of(formulas, [&](const Formula &each) { return each.mentions(isChanged); }))))
      return std::nullopt;
    return *section;
  }

  bool updateExactly(const Buffer &buffer, Stretch unit, const Accesses &conflicts) {
    const Course &course = courseOf(unit);
    bool isTest =
        unit.first == unit.last && unit.first->is(Kind::If) && !unit.first->isAssertion() &&
        llvm::all_of(conflicts, [&](const Access *each) { return each->statement == unit.first; });
    if (!course.isFollowed() || !course.unseen.empty() ||
        (course.mayThrow && writes(conflicts) && !draft.region.cleanUp.empty()))
      return false;
    std::vector<Update> updates;
    for (auto [base, accesses] : sharedAccessesIn(course.nest, course.nest.root())) {
      std::erase_if(accesses, [&](const Access *access) {
        return access->kind == Access::Kind::Summarised ||
               (isTest && access->statement != unit.first) ||
               llvm::none_of(conflicts,
                             [&](const Access *each) { return each->place == access->place; });
      });
      if (accesses.empty() || base.isScalarVariable()) continue;
      // One range for all would copy what lies between the two ends of a halo.
      bool areFew =
          llvm::all_of(accesses, [](const Access *each) { return each->loop->isStretch; });
      std::vector<Accesses> groups;
      for (const Access *access : accesses) {
        bool isNew = groups.empty() || (areFew && groups.back().back()->place != access->place) ||
                     (areFew && access->isEnd && groups.back().size() == 2);
        (isNew ? groups.emplace_back() : groups.back()).push_back(access);
      }
      constexpr size_t MostRanges = 4;
      if (groups.size() > MostRanges) groups.assign(1, accesses);
      for (const Accesses &group : groups) {
        std::optional<Footprint> section =
            course.exchanged.empty() ? exactSectionOf(course, group) : std::nullopt;
        if (!section) return false;
        bool isReplaced = llvm::none_of(group, std::mem_fn(&Access::isEnd))
                              ? isOverwritten(context, course.nest, *section, group, 1)
                              : areFew && groups.size() == 1 && group.size() == 2 &&
                                    group[0]->kind == Access::Kind::Filled &&
                                    group[0]->place == group[1]->place && !section->isLoose;
        updates.push_back({*section, buffer.isDirty && !isReplaced, section->isWritten,
                           base.variable() ? base.name() : ""});
      }
    }
    llvm::append_range(draft.region.updates[unit], updates);
    if (OrObstacle<Footprint> section = footprintOf(context, draft.nest(), conflicts, 1);
        section && !conflicts.front()->loop->isAround)
      charge(*section, writes(conflicts), *conflicts.front()->loop, conflicts.front()->domain);
    else
      charge({}, writes(conflicts), *conflicts.front()->loop, conflicts.front()->domain);
    return true;
  }

  RegionDraft &draft;
  Context &context;
  const Outline &outline;
  std::map<Stretch, Course> courses;
};

} // namespace

bool chooseUpdates(RegionDraft &draft) {
  Updater updater(draft);
  for (Buffer &buffer : draft.buffers) {
    if (!buffer.isResident) continue;
    auto before = std::tuple(draft.region.updates, draft.coarse, draft.updating);
    updater.update(buffer);
    if (!buffer.isResident) std::tie(draft.region.updates, draft.coarse, draft.updating) = before;
  }
  return llvm::any_of(draft.buffers, std::mem_fn(&Buffer::isResident));
}

} // namespace pwadvise::plan
