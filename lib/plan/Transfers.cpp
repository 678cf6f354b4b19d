#include "analysis/Arithmetic.h"
#include "analysis/Overlap.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Direction = Transfer::Direction;

/// The name by which a clause can speak of the base.
OrObstacle<std::string> nameInClauses(const Draft &draft, const Accesses &accesses) {
  const Access &sample = *accesses.front();
  const Variable *variable = sample.base.isUnknown() ? nullptr : sample.base.variable();
  if (variable && (variable->type->isReference ||
                   !draft.context.usage.isNameable(*variable, *draft.verdict.loop)))
    variable = nullptr;
  for (const Alias &alias : draft.kernel.aliases)
    if (alias.symbol && alias.symbol == sample.base.pointer) variable = alias.variable.get();
  std::string name = quote(spellingOf(*sample.place));
  std::vector<Note> where = {{sample.place->span, "here"}};
  if (!variable)
    return Obstacle{"unmappable",
                    name + " is not reached through an array or pointer that a clause can name",
                    where};
  const Type &element = sample.base.object ? *variable->type : *variable->type->element;
  auto isOpenEnded = [](const Access *access) {
    for (size_t at = 1; at < access->path.size(); ++at)
      if (access->path[at - 1].field && !access->path[at].field &&
          (!access->path[at].extent || today(*access->path[at].extent).constant() <= Integer(1)))
        return true;
    return false;
  };
  if (!element.isPlainData || llvm::any_of(accesses, isOpenEnded))
    return Obstacle{"unmappable", name + " lies in an object that cannot be copied byte by byte",
                    where};
  // Such a pointer was not taken out of the loop, and would lead back to the host.
  for (const Access &user : draft.nest().accesses)
    for (const Access *access : accesses)
      if (const Expr *followed = user.base.pointer ? user.base.pointer->expr : nullptr;
          followed && followed->is(Expr::Kind::Load) && sameExpr((*followed)[0], *access->place))
        return Obstacle{"unmappable",
                        quote(spellingOf(*followed)) +
                            " is read where it cannot be replaced by a local pointer",
                        {{access->place->span, "here"}}};
  return variable->name;
}

class TransferPlanner {
public:
  explicit TransferPlanner(Draft &draft)
      : draft(draft), context(draft.context), nest(draft.nest()), kernel(draft.kernel),
        assumed(everyLoopRuns(context, nest)) {}

  std::optional<Obstacle> plan() {
    auto groups = sharedAccessesIn(nest, nest.root());
    for (auto &[base, accesses] : groups)
      std::erase_if(accesses,
                    [&](const Access *access) { return draft.replaced.contains(access->place); });
    std::erase_if(groups, [](const auto &group) { return group.second.empty(); });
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
      if (base.object && base.object->type->isPointer() &&
          !draft.verdict.parallelism.find(*base.object))
        keepNullness(*base.object, context.symbols.entry(*base.object));
    for (const Alias &alias : kernel.aliases)
      if (alias.variable->type->isPointer()) keepNullness(*alias.variable, *alias.symbol);
    separateSections();

    std::vector<Formula> needed = conjunctsOf(assumed);
    for (size_t at = needed.size(); at-- > 0;) {
      Formula part = std::exchange(needed[at], 1);
      if (!isHarmlessWithout(part, allOf(needed))) needed[at] = part;
    }
    Formula later = std::exchange(kernel.offloadIf.condition, 1);
    for (const Formula &part : conjunctsOf(allOf(needed) && later))
      if (!draft.isKnown(!kernel.offloadIf.condition || part))
        kernel.offloadIf.condition = kernel.offloadIf.condition && part;
    return std::nullopt;
  }

private:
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
                          : isOverwritten(context, nest, *section, accesses, assumed)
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
        kernel.offloadIf.disjoint.emplace_back(a, b);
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
