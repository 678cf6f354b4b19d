#include "analysis/Arithmetic.h"
#include "analysis/Coverage.h"
#include "analysis/Overlap.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Direction = Transfer::Direction;

/// The variable, if `pointer` is `s.p` or `s->p`, which a clause can attach to a copy of `s`.
const Variable *holderOf(const Base &base) {
  const Expr *pointer = base.pointer ? base.pointer->expr : nullptr;
  if (!pointer || !pointer->is(Expr::Kind::Load) || pointer->type->isReference) return nullptr;
  const Expr *place = pointer->operands[0];
  if (!place->field) return nullptr;
  for (; place->field; place = place->operands[0])
    if (place->field->isSealed || place->field->sharesStorage ||
        (!place->field->getters.empty() && !place->span.exact && !isOwnObject((*place)[0])))
      return nullptr;
  return place->is(Expr::Kind::Element) && place->operands.size() == 1 ? loadedVariable((*place)[0])
                                                                       : place->variable;
}

/// Whether the base has an array whose real length its type does not give.
bool isOpenEnded(const Access *access) {
  for (size_t at = 1; at < access->path.size(); ++at)
    if (access->path[at - 1].field && !access->path[at].field &&
        (!access->path[at].extent || today(*access->path[at].extent).constant() <= Integer(1)))
      return true;
  return false;
}

Obstacle unmappable(const Access &access, const std::string &why, std::string advice = "") {
  return {"unmappable",
          quote(spellingOf(*access.place)) + why,
          {{access.place->span, "here"}},
          false,
          std::move(advice)};
}

/// The name by which a clause can speak of the base.
OrObstacle<std::string> nameInClauses(const Draft &draft, const Accesses &accesses) {
  const Access &sample = *accesses.front();
  const Variable *variable = sample.base.isUnknown() ? nullptr : sample.base.variable();
  if (variable && !draft.context.usage.isNameable(*variable, *draft.verdict.loop))
    variable = nullptr;
  for (const Alias &alias : draft.kernel.aliases)
    if (alias.symbol && alias.symbol == sample.base.pointer) variable = alias.variable;
  if (!variable && !holderOf(sample.base))
    return unmappable(sample, " is not reached through an array or pointer that a clause can name");
  const Type &element = sample.base.object ? *variable->type : *sample.base.pointer->type->element;
  if (!element.isPlainData || llvm::any_of(accesses, isOpenEnded))
    return unmappable(sample, " lies in an object that cannot be copied byte by byte",
                      llvm::any_of(accesses, std::mem_fn(&Access::call))
                          ? "pass the function that reads it a pointer to the data"
                          : "");
  return variable ? variable->name : spellingOf(*sample.base.pointer->expr);
}

class TransferPlanner {
public:
  explicit TransferPlanner(Draft &draft)
      : draft(draft), context(draft.context), nest(draft.nest()), kernel(draft.kernel),
        assumed(everyLoopRuns(context, nest)) {}

  std::optional<Obstacle> plan() {
    auto groups = draft.remainingAccesses();
    for (const auto &[base, accesses] : groups) {
      if (draft.linked.contains(base.object)) {
        if (draft.verdict.parallelism.find(*base.object) || base.object->type->isPointer())
          return Obstacle{"device-support", "it writes " + quote(base.name()) +
                                                ", which functions on the device share"};
        Footprint whole{.base = base, .isWhole = true};
        whole.isWritten = writes(accesses);
        kernel.transfers.push_back({whole, whole.isWritten ? Direction::InOut : Direction::In,
                                    base.name(), /*isLinked=*/true});
        accessesOf.push_back(accesses);
        continue;
      }
      if (base.object && (draft.verdict.parallelism.find(*base.object) || base.isScalarVariable()))
        continue;
      if (auto obstacle = add(accesses)) return obstacle;
    }
    for (const auto &[base, accesses] : groups)
      if (base.object && base.object->type->isPointer() && !base.object->type->isReference &&
          !base.object->isThis() && !draft.verdict.parallelism.find(*base.object) &&
          !kernel.loop().contains(base.object->declaration) &&
          !draft.copiedBases.contains({.pointer = &context.symbols.entry(*base.object)}))
        keepNullness(*base.object, context.symbols.entry(*base.object));
    for (const Alias &alias : kernel.aliases)
      if (alias.variable->type->isPointer()) keepNullness(*alias.variable, *alias.symbol);
    separateSections();
    if (auto obstacle = checkOwnership()) return obstacle;

    std::vector<Formula> needed = conjunctsOf(assumed);
    for (size_t at = needed.size(); at-- > 0;) {
      Formula part = std::exchange(needed[at], 1);
      if (!isHarmlessWithout(part, allOf(needed))) needed[at] = part;
    }
    Formula later = std::exchange(kernel.offloadIf.condition, 1);
    for (const Formula &part : conjunctsOf(allOf(needed) && later))
      if (!draft.isKnown(!kernel.offloadIf.condition || part))
        kernel.offloadIf.condition = kernel.offloadIf.condition && part;
    allowInPlace();
    if (auto obstacle = attachMembers()) return obstacle;
    llvm::append_range(kernel.transfers, draft.extraTransfers);
    return std::nullopt;
  }

private:
  const Transfer *transferOf(const Base &base) const {
    auto found = llvm::find_if(kernel.transfers,
                               [&](const Transfer &each) { return each.section.base == base; });
    return found == kernel.transfers.end() ? nullptr : &*found;
  }

  /// If two pointers are equal, an outer region copies their array both ways, and the kernel's own
  /// clauses find it present.
  void allowInPlace() {
    for (Guard::Pair &pair : kernel.guard.disjoint) {
      const Transfer *one = transferOf(pair.one.base), *other = transferOf(pair.other.base);
      pair.mayBeSame = pair.mayBeSame && one && other && areAlike(one->section, other->section) &&
                       one->section.first.isArithmetic() && one->section.length.isArithmetic() &&
                       kernel.survey.isEmpty() && !isAttached(*one) && !isAttached(*other);
      if (!pair.mayBeSame) continue;
      Transfer both = one->section.isWritten ? *one : *other;
      both.direction = Direction::InOut;
      auto same = llvm::find_if(
          kernel.regions, [&](const Region &known) { return known.transfer.name == both.name; });
      if (same == kernel.regions.end())
        kernel.regions.push_back({both, samenessOf(pair)});
      else
        same->condition += " || " + samenessOf(pair);
    }
  }

  bool isAttached(const Transfer &transfer) const {
    return holderOf(transfer.section.base) &&
           llvm::none_of(kernel.aliases, [&](const Alias &alias) {
             return alias.symbol == transfer.section.base.pointer;
           });
  }

  /// A struct whose pointers the kernel follows goes to the device first. Copying what they point
  /// to then redirects them.
  std::optional<Obstacle> attachMembers() {
    std::vector<Transfer> inner;
    for (auto [transfer, accesses] : llvm::zip(kernel.transfers, accessesOf)) {
      bool isHolder = false;
      for (const Access *access : accesses) {
        auto followed = nest.followed.find(access - nest.accesses.data());
        if (followed == nest.followed.end()) continue;
        const Transfer *target = transferOf({.pointer = followed->second});
        if ((target && !isAttached(*target)) || transfer.section.isWritten || transfer.isLinked ||
            isAttached(transfer) ||
            (!target && llvm::any_of(nest.accesses, [&](const Access &user) {
              return user.base.pointer == followed->second && !user.domain.isFalse();
            })))
          return unmappable(*access, " is read where it cannot be replaced by a local pointer");
        isHolder |= target != nullptr;
      }
      if (isHolder)
        kernel.regions.insert(kernel.regions.begin(), {transfer});
      else
        inner.push_back(transfer);
    }
    kernel.transfers = std::move(inner);
    return std::nullopt;
  }

  /// Copying a section back writes all of it, and two threads cannot map sections that overlap.
  std::optional<Obstacle> checkOwnership() {
    const Function *starter = context.usage.threadStarter();
    for (auto [transfer, accesses] : llvm::zip(kernel.transfers, accessesOf)) {
      const Variable *object = transfer.section.base.object;
      if (!starter || (object && object->isLocal() && !context.usage.isRetained(*object))) continue;
      Accesses written = accesses;
      std::erase_if(written, [](const Access *access) { return !access->isWrite; });
      if (written.empty() || transfer.section.isWhole ||
          !fills(context, written, transfer.section.first, transfer.section.last(),
                 assumed && transfer.section.condition))
        return Obstacle{"in-threads",
                        "the program starts threads with " + quote(starter->name) +
                            ", and another may be using part of " + quote(transfer.name),
                        {{accesses.front()->place->span, "here"}}};
    }
    return std::nullopt;
  }
  std::optional<Obstacle> add(const Accesses &accesses) {
    OrObstacle<std::string> name = nameInClauses(draft, accesses);
    if (!name) return name.obstacle();
    OrObstacle<Footprint> section =
        measure(context, nest, accesses, assumed, kernel.survey, /*mayOverreach=*/false);
    if (!section) return section.obstacle();
    if (section->length.isFalse()) return std::nullopt;
    // Compilers reject such a section even in code that never runs.
    auto isNegative = [](const Formula &bound) { return today(less(bound, 0)).isTrue(); };
    if (isNegative(section->length) || (section->base.object && isNegative(section->first)))
      return Obstacle{"out-of-bounds",
                      "if it ran, it would go outside " + quote(*name),
                      {{accesses.front()->place->span, "here"}}};

    Direction direction = !section->isWritten ? Direction::In
                          : !draft.verdict.replay.reads.contains(section->base) &&
                                  isOverwritten(context, nest, *section, accesses, assumed)
                              ? Direction::Out
                              : Direction::InOut;
    for (const Formula &part : conjunctsOf(section->condition))
      if (!today(part).isTrue()) kernel.offloadIf.condition = kernel.offloadIf.condition && part;
    kernel.transfers.push_back({*section, direction, *name});
    accessesOf.push_back(accesses);
    return std::nullopt;
  }

  /// On the device, a pointer to nothing that was copied may turn null.
  void keepNullness(const Variable &pointer, const Symbol &symbol) {
    auto transfer = llvm::find_if(kernel.transfers,
                                  [&](auto &each) { return each.section.base.pointer == &symbol; });
    if (transfer == kernel.transfers.end()) return kernel.pointersByValue.push_back(&pointer);
    if (llvm::none_of(nest.accesses,
                      [&](const Access &access) { return access.domain.mentions(symbol); }))
      return;
    Formula isKept = equal(symbol, 0) || less(0, transfer->section.length);
    kernel.offloadIf.condition =
        kernel.offloadIf.condition && context.solver.simplify(isKept, assumed).value_or(isKept);
  }

  /// Sections that partly overlap cannot both be mapped, even if nothing writes to them.
  void separateSections() {
    if (draft.options.assumesNoAlias) return;
    for (auto [at, one] : llvm::enumerate(kernel.transfers))
      for (size_t next = at + 1; next < kernel.transfers.size(); ++next) {
        const Footprint &a = one.section, &b = kernel.transfers[next].section;
        Separation separation = separationOf(context, nest, accessesOf[at], accessesOf[next]);
        // A linked global is mapped whole, which is more than the guard has tested.
        bool isWritten =
            (a.isWritten || b.isWritten) && !one.isLinked && !kernel.transfers[next].isLinked;
        bool isGuarded = isWritten && separation == Separation::Unknown;
        if (separation == Separation::Apart || isGuarded) continue;
        if (isWritten && isDense(context, a, accessesOf[at], assumed) &&
            isDense(context, b, accessesOf[next], assumed))
          continue;
        kernel.offloadIf.disjoint.push_back({a, b, !a.isWritten && !b.isWritten && areAlike(a, b)});
      }
  }

  /// Whether the sections are right even where `part` of what was assumed for them is false.
  bool isHarmlessWithout(const Formula &part, const Formula &rest) {
    if (draft.isKnown(part)) return true;
    const Atom *atom = part.atom();
    // A size that is a macro can be made zero. Any less, and the compiler rejects the section.
    bool isMacro = atom && atom->kind == Atom::Kind::NonNegative &&
                   (today(part).isTrue() ||
                    ((atom->operands[0] + 1).symbol() &&
                     context.solver.implies(today(knownAbout(context, nest, part)), today(part))));
    Formula without = rest && (isMacro ? equal(atom->operands[0], -1) : !part);
    return llvm::all_of(llvm::zip(kernel.transfers, accessesOf), [&](const auto &each) {
      const auto &[transfer, accesses] = each;
      if (transfer.section.isWhole || kernel.survey.measures(transfer.section.base) ||
          isZero(transfer.section.length, without, accesses))
        return true;
      return isMacro && (transfer.direction != Direction::Out ||
                         isOverwritten(context, nest, transfer.section, accesses, without));
    });
  }

  bool isZero(const Formula &length, const Formula &where, const Accesses &accesses) {
    auto isNever = [&](const Formula &condition) {
      return context.solver.isImpossible(
          expandEqualities(where && condition && knownAbout(context, nest, where && condition)));
    };
    return isNever(!equal(length, 0)) &&
           llvm::all_of(accesses, [&](const Access *access) { return isNever(access->domain); });
  }

  Draft &draft;
  Context &context;
  const Nest &nest;
  Kernel &kernel;
  Formula assumed;
  std::vector<Accesses> accessesOf; ///< For each transfer.
};

} // namespace

std::optional<Obstacle> chooseTransfers(Draft &draft) {
  return offloads(draft.kernel.target) ? TransferPlanner(draft).plan() : std::nullopt;
}

} // namespace pwadvise::plan
