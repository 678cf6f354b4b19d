#include "plan/Residence.h"
#include "plan/Steps.h"

#include "analysis/Allocation.h"
#include "analysis/Coverage.h"
#include "analysis/Facts.h"
#include "analysis/FormulaText.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Direction = Transfer::Direction;

class ResidentChooser {
public:
  explicit ResidentChooser(RegionDraft &draft)
      : draft(draft), context(draft.context), nest(draft.nest()), region(draft.region),
        first(*region.stretch.first) {
    if (!region.isStructured) sites = region.exits;
    if (!region.isStructured) sites.push_back(region.stretch.last);
    for (const auto &[key, isWritten] : draft.coarse) sites.push_back(key.first.first);
  }

  bool choose() {
    for (const Buffer &buffer : draft.buffers)
      if (buffer.isResident) add(buffer);
    for (const auto &[one, other, isNeeded] : draft.tested)
      if (isNeeded || one->isResident || other->isResident) test(*one, *other);
    for (const Base &base : region.survey.slice.reads)
      if (base.pointer && !base.rows && llvm::any_of(nest.loops, [](const Loop &loop) {
            return loop.isAround && loop.mayStopEarly;
          }))
        region.guard.condition = region.guard.condition && less(0, *base.pointer);
    if (!settleGuard()) return false;
    bool isConditional =
        !region.guard.isTrue() || !region.switches.empty() || draft.options.weighsCost;
    if (isConditional &&
        (!sites.empty() || !region.locals.empty() ||
         llvm::any_of(region.residents, std::mem_fn(&DataRegion::Resident::isAlias))))
      region.flag = region.survey.nameFor(nest, "is_resident");
    return true;
  }

private:
  /// Whether the name has the same meaning and value wherever the region uses it again.
  bool isLasting(const Variable &variable, bool mayBeExchanged) const {
    bool isChanged = llvm::any_of(nest.accesses, [&](const Access &each) {
      return each.isWrite && each.base.object == &variable;
    });
    return sites.empty() || (region.cleanUp.empty() && (!isChanged || mayBeExchanged) &&
                             llvm::none_of(nest.declared, [&](const Variable *own) {
                               return own->name == variable.name && own->function == first.function;
                             }));
  }

  Formula lasting(const Formula &value, const std::string &stem) {
    if (value.isArithmetic() && !value.mentions([&](const Symbol &symbol) {
          return symbol.variable ? !isLasting(*symbol.variable, false)
                                 : symbol.expr && !isConstant(symbol) && !sites.empty();
        }))
      return value;
    for (auto [symbol, local] : llvm::zip(saved, region.locals))
      if (local.second == value) return *symbol;
    region.locals.emplace_back(region.survey.nameFor(nest, stem), value);
    return *saved.emplace_back(&context.symbols.introduce(region.locals.back().first));
  }

  /// Whether the values that the buffer has on entry matter, which only the kernels' own accesses
  /// can tell.
  bool needsValues(const Buffer &buffer, bool isCopiedBack) {
    if (buffer.isUntouched) return false;
    if (buffer.bases.size() > 1 || !buffer.isDirty || !buffer.strays.empty() ||
        !draft.course.unseen.empty() ||
        (isCopiedBack &&
         (!region.cleanUp.empty() || !(isFirstOverwritten(buffer) || mayBePadded(buffer)))))
      return true;
    if (!exact) exact = describe(context, region.stretch, {});
    Accesses accesses;
    for (const Access &access : exact->nest.accesses) {
      if (access.base.isUnknown() && access.base.depth == 0) return true;
      if (access.base == buffer.bases.front()) accesses.push_back(&access);
    }
    if (!exact->isFollowed() || accesses.empty() ||
        llvm::any_of(accesses, std::mem_fn(&Access::isEnd)) ||
        !context.solver.implies(factsAt(context, first, exactnessOf(context, exact->nest)),
                                exactnessOf(context, exact->nest)))
      return true;
    Footprint section = buffer.sectionOf(buffer.bases.front());
    section.isWhole = false, section.isWritten = true;
    Formula &given = region.guard.condition;
    if (isCopiedBack) {
      Formula isUnpadded = lackOfPadding(accesses);
      if (!isOverwritten(context, exact->nest, section, accesses, given && isUnpadded)) return true;
      given = given && isUnpadded;
      return false;
    }
    return llvm::any_of(accesses, [&](const Access *read) {
      return !read->isWrite &&
             !context.solver.isImpossible(given &&
                                          exposureOf(context, exact->nest.root(), *read, accesses));
    });
  }

  /// Whether only the ends of its rows may keep the buffer from being overwritten, in a region so
  /// short that one copy matters.
  bool mayBePadded(const Buffer &buffer) const {
    const Variable *array = buffer.bases.front().variable();
    return array && array->type->element && array->type->element->isArray() &&
           llvm::none_of(nest.loops, std::mem_fn(&Loop::isAround));
  }

  /// `n == N + PADDING`, if it holds with today's flags. Other flags then switch the region off.
  Formula lackOfPadding(const Accesses &accesses) {
    if (!accesses.front()->isWrite) return 1;
    Formula condition = reachesEndsOfRows(context, *accesses.front());
    Formula facts = factsAt(context, first, condition);
    return context.solver.implies(today(facts), today(condition)) ? condition : 1;
  }

  bool isFirstOverwritten(const Buffer &buffer) const {
    for (const Course::Visit &visit : draft.course.visits)
      for (auto [start, transfer] : llvm::zip(visit.starts, draft.occupants.of(visit).transfers))
        if (transfer && visit.summary->isAll && buffer.has(start.first))
          return transfer->direction == Direction::Out;
    return false;
  }

  void add(const Buffer &buffer) {
    bool isOut = buffer.isDirty &&
                 !(region.cleanUp.empty() && areDeadAfter(context, buffer.bases, region.stretch));
    bool isIn = needsValues(buffer, isOut);
    for (const Base &base : buffer.bases) {
      Footprint section = buffer.sectionOf(base), named = section;
      bool isAlias = !base.variable() || !isLasting(*base.variable(), true);
      std::string stem = base.variable() ? base.name() : wordsFor(*base.pointer->expr);
      std::string name = isAlias ? region.survey.nameFor(nest, stem + "_resident") : stem;
      named.isWhole &= !isAlias;
      if (!named.isWhole) {
        named.first = lasting(section.first, stem + "_from");
        named.length = lasting(section.length, stem + "_length");
      }
      region.residents.push_back({{named,
                                   isIn    ? (isOut ? Direction::InOut : Direction::In)
                                   : isOut ? Direction::Out
                                           : Direction::Neither,
                                   name},
                                  section,
                                  buffer.copies.front().place,
                                  isAlias});
      require(section);
      if (base.pointer && !isSurelyThere(buffer, base))
        region.guard.condition = region.guard.condition && less(0, *base.pointer);
    }
  }

  /// Whether the pointer cannot be null. A section of a time loop is copied even if that loop ends
  /// before using it, and an allocation may have failed or never be used.
  bool isSurelyThere(const Buffer &buffer, const Base &base) const {
    if (!base.variable() && base.pointer->expr->is(Expr::Kind::Load) &&
        (*base.pointer->expr)[0].field && (*base.pointer->expr)[0].field->isSealed)
      return true;
    return llvm::any_of(buffer.copies, [&](const Access &access) {
      bool mayEnd = false;
      for (const Loop *loop = access.loop; loop; loop = loop->parent) mayEnd |= loop->mayStopEarly;
      return (buffer.isAllocation || !mayEnd) && !access.domain.mentions(*base.pointer);
    });
  }

  void require(const Footprint &section) {
    region.guard.condition = region.guard.condition && section.condition;
    // An allocation of a negative size fails, and the loops may then do nothing.
    // GCC 12 aborts on an empty section in `enter data`.
    bool mayBeEmpty = region.isStructured || !isOpenAcc(draft.options.target);
    Formula isProper = lessEqual(mayBeEmpty ? 0 : 1, section.length);
    if (!mayBeEmpty && region.survey.measures(section.base))
      region.guard.findings.push_back(textOf(isProper));
    else if (!section.isWhole && !region.survey.measures(section.base) &&
             !today(isProper).isTrue() && !(mayBeEmpty && isSquare(section.length)))
      region.guard.condition = region.guard.condition && isProper;
  }

  static bool isSquare(const Formula &length) {
    const std::vector<Formula::Term> &terms = length.terms();
    return terms.size() == 1 && terms[0].coefficient > 0 && terms[0].factors.size() == 2 &&
           Formula(*terms[0].factors[0]) == Formula(*terms[0].factors[1]);
  }

  void test(const Buffer &one, const Buffer &other) {
    for (const Base &a : one.bases)
      for (const Base &b : other.bases) {
        if (&one == &other && &a >= &b) continue;
        region.guard.disjoint.push_back({one.sectionOf(a), other.sectionOf(b)});
        region.guard.condition =
            region.guard.condition && one.sectionOf(a).condition && other.sectionOf(b).condition;
      }
  }

  bool settleGuard() {
    std::vector<Formula> computed = region.guard.formulas();
    for (const DataRegion::Resident &resident : region.residents) {
      const Footprint &section = resident.section;
      llvm::append_range(computed,
                         std::array{section.first, section.length,
                                    section.base.pointer ? Formula(*section.base.pointer) : 0});
    }
    Formula all = exactnessOf(context, nest, computed) && region.guard.condition, kept = 1;
    for (const Requirement &requirement : nest.requirements) all = all && requirement.condition;
    for (const Formula &part : conjunctsOf(all))
      if (!context.solver.implies(kept && factsAt(context, first, part), part)) kept = kept && part;
    // A later test may make an earlier one needless, unless it relies on that one to be safe.
    std::vector<Formula> parts = conjunctsOf(kept);
    if (preconditionOf(context, nest, computed).isTrue())
      for (Formula &part : parts)
        if (Formula own = std::exchange(part, 1); !context.solver.implies(allOf(parts), own))
          part = own;
    region.guard.condition = allOf(parts);
    // A guard that keeps every kernel from running leaves the sections without a meaning.
    auto mayRun = [&](const Course::Visit &visit) {
      return visit.summary->isAll && draft.serves(visit) &&
             !context.solver.isImpossible(today(all && visit.reach && visit.runs));
    };
    auto isAmiss = [](const DataRegion::Resident &each) {
      return today(less(each.section.first, 0)).isTrue();
    };
    return llvm::any_of(draft.course.visits, mayRun) && llvm::none_of(region.residents, isAmiss);
  }

  RegionDraft &draft;
  Context &context;
  const Nest &nest;
  DataRegion &region;
  const Stmt &first;
  std::vector<const Stmt *> sites; ///< Where the sections are named again.
  std::vector<const Symbol *> saved;
  std::optional<Course> exact;
};

} // namespace

bool chooseResidents(RegionDraft &draft) { return ResidentChooser(draft).choose(); }

} // namespace pwadvise::plan
