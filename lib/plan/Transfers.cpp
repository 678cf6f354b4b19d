#include "analysis/Arithmetic.h"
#include "analysis/Overlap.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Direction = Transfer::Direction;

std::optional<Obstacle> checkNameable(const Draft &draft, const Accesses &accesses) {
  const Access &sample = *accesses.front();
  const Variable *variable = sample.base.isUnknown() ? nullptr : sample.base.variable();
  std::string name = quote(spellingOf(*sample.place));
  std::vector<Note> where = {{sample.place->span, "here"}};
  if (!variable || variable->type->isReference ||
      !draft.context.usage.isNameable(*variable, *draft.verdict.loop))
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
  return std::nullopt;
}

class TransferPlanner {
public:
  explicit TransferPlanner(Draft &draft)
      : draft(draft), context(draft.context), nest(draft.nest()), kernel(draft.kernel),
        assumed(everyLoopRuns(context, nest)) {}

  std::optional<Obstacle> plan() {
    auto groups = sharedAccessesIn(nest, nest.root());
    for (const auto &[base, accesses] : groups) {
      if (base.object && (draft.verdict.parallelism.find(*base.object) || base.isScalarVariable()))
        continue;
      if (auto obstacle = add(accesses)) return obstacle;
    }
    for (const auto &[base, accesses] : groups)
      if (base.object && base.object->type->isPointer() &&
          !draft.verdict.parallelism.find(*base.object))
        keepNullness(*base.object);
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
    if (auto obstacle = checkNameable(draft, accesses)) return obstacle;
    OrObstacle<Footprint> section = footprintOf(context, nest, accesses, assumed);
    if (!section) return section.obstacle();
    if (const Access *access = section->overreach)
      return Obstacle{
          "unknown-range",
          "copying all of " + quote(access->base.name()) +
              " that it might touch could go outside the array",
          {{access->place->span,
            "whether this happens depends on the data, and the array's size is not known"}}};
    if (section->length.isFalse()) return std::nullopt;

    Direction direction = !section->isWritten ? Direction::In
                          : isOverwritten(context, nest, *section, accesses, assumed)
                              ? Direction::Out
                              : Direction::InOut;
    for (const Formula &part : conjunctsOf(section->condition))
      if (!today(part).isTrue()) kernel.offloadIf.condition = kernel.offloadIf.condition && part;
    kernel.transfers.push_back({*section, direction});
    accessesOf.push_back(accesses);
    return std::nullopt;
  }

  /// On the device, a pointer to nothing that was copied may turn null.
  void keepNullness(const Variable &pointer) {
    const Symbol &symbol = context.symbols.entry(pointer);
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
        bool isWritten = a.isWritten || b.isWritten;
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
      if (transfer.section.isWhole || isZero(transfer.section.length, without, accesses))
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
