#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

bool beginsLine(Span span) {
  return span.file->text.find_first_not_of(" \t", span.file->startOfLine(span.begin)) == span.begin;
}

/// Whether other threads of the kernel may write the base's elements too.
bool isContended(const Draft &draft, const Base &base) {
  const patterns::Parallelism &root = draft.verdict.parallelism;
  auto isOnBase = [&](const auto &each) { return each.accesses.front()->base == base; };
  return llvm::any_of(root.arrayReductions, isOnBase) || llvm::any_of(root.scatters, isOnBase) ||
         llvm::any_of(root.sameStores, [&](const auto &each) { return each.base == base; });
}

/// Whether the text of `access` names one element all through `loop`, and the same just outside it.
bool isFixedIn(const Draft &draft, const Access &access, const Loop &loop) {
  auto changes = [&](const Symbol &symbol) {
    return isInner(symbol) && symbol.depth >= loop.depth;
  };
  auto isOwn = [&](const Variable *variable) {
    return variable && (sets(*loop.stmt, *variable) ||
                        llvm::any_of(draft.nest().declared, [&](const Variable *own) {
                          return own->name == variable->name &&
                                 loop.stmt->contains(own->declaration);
                        }));
  };
  const Expr &place = *access.place;
  const Type &type = *place.type;
  return !access.call && place.span.exact && loop.stmt->body->span.contains(place.span) &&
         !access.path.empty() && (type.isIntegral() || type.isFloating()) && !type.isEnum &&
         llvm::none_of(access.path,
                       [&](const Step &step) {
                         return step.index.mentions(changes) ||
                                (step.field && step.field->sharesStorage);
                       }) &&
         !anyExpr(place, [&](const Expr &part) {
           const Variable *loaded = loadedVariable(part);
           return part.is(Expr::Kind::Assign) || part.is(Expr::Kind::Call) ||
                  isOwn(part.variable) ||
                  (loaded && draft.context.usage.escapes(*loaded) &&
                   !draft.context.usage.isNeverChanged(*loaded) && !draft.isSteady(*loaded)) ||
                  (part.localName && loop.stmt->span.contains(*part.localName));
         });
}

/// Whether `cell` is at a fixed place in the element of an array in which `other` is.
bool isBeside(const Access &cell, const Access &other) {
  return !other.path.empty() && other.path.front() == cell.path.front() &&
         llvm::all_of(llvm::drop_begin(cell.path),
                      [](const Step &step) { return step.field || step.index.constant(); });
}

/// A compiler leaves a load in its loop if some turns skip it.
bool isWorthKeeping(const Draft &draft, const Access &cell, const Loop &loop) {
  return cell.isWrite || (draft.kernel.target == Target::Cuda && cell.loop == &loop &&
                          cell.domain != loop.domain() && !cell.base.rows);
}

/// When the element may be loaded before `loop` and stored after it, if that can be said there.
std::optional<Formula> existenceOf(const Draft &draft, const Access &cell, const Loop &loop) {
  // The iteration writes it anyway, or touches the struct of which it is a part.
  for (const Access &other : draft.nest().accesses)
    if (other.base == cell.base && other.loop == loop.parent && other.domain == loop.reached &&
        (cell.isWrite ? other.isWrite && other.path == cell.path : isBeside(cell, other)))
      return 1;
  if (!loop.counter || cell.loop != &loop || cell.domain != loop.domain()) return std::nullopt;
  Formula runs = loop.runs();
  if (draft.isKnown(!loop.reached || runs)) return 1;
  bool isNameable = !runs.mentions([&](const Symbol &symbol) {
    if (isConstant(symbol)) return false;
    const Variable *variable = symbol.variable;
    return !variable || !variable->isLocal() || !mentions(*loop.stmt, *variable) ||
           (symbol.kind != Symbol::Kind::Index &&
            (symbol.kind != Symbol::Kind::Entry || !draft.isSteady(*variable)));
  });
  return isNameable ? std::optional(runs) : std::nullopt;
}

std::optional<Accumulator> accumulatorFor(const Draft &draft, const Access &cell, const Loop &loop,
                                          const Accesses &accesses) {
  if (!isWorthKeeping(draft, cell, loop) || !isFixedIn(draft, cell, loop)) return std::nullopt;
  Accumulator accumulator{.loop = loop.stmt, .isWritten = cell.isWrite};
  bool isRead = false;
  for (const Access *other : accesses) {
    if (other->path == cell.path && isFixedIn(draft, *other, loop)) {
      if (!llvm::is_contained(accumulator.places, other->place))
        accumulator.places.push_back(other->place);
      isRead |= !other->isWrite;
      if (other->isWrite && !cell.isWrite) return std::nullopt;
      continue;
    }
    if (!other->isWrite && !cell.isWrite) continue;
    Formula meets = meetInOneIteration(*other, {.path = cell.path, .domain = 1});
    if (!draft.context.solver.isImpossible(meets && knownAbout(draft.context, draft.nest(), meets)))
      return std::nullopt;
  }
  // A macro may use its argument for more than the access.
  bool isOnlyAccessed = true;
  forEachExpr(*loop.stmt, [&](const Expr &expr) {
    for (const Expr *place : accumulator.places)
      isOnlyAccessed &= !expr.is(Expr::Kind::Address) || !expr[0].span.overlaps(place->span);
  });
  std::optional<Formula> existence = existenceOf(draft, cell, loop);
  if (!isRead || !isOnlyAccessed || !existence) return std::nullopt;
  accumulator.existsIf = *existence;
  return accumulator;
}

} // namespace

void addAccumulators(Draft &draft) {
  Kernel &kernel = draft.kernel;
  const Nest &nest = draft.nest();
  std::set<const Expr *> taken;
  for (const Loop &loop : nest.loops) {
    const Stmt &stmt = *loop.stmt;
    auto isInside = [&](const Stmt *spread) { return stmt.contains(spread); };
    if (!kernel.loop().contains(&stmt) || stmt.function != kernel.loop().function ||
        llvm::any_of(kernel.parallelLoops, isInside) || loop.mayStopEarly || checkPlace(stmt) ||
        !beginsLine(stmt.span) || !isLong(draft, loop))
      continue;
    for (const auto &[base, accesses] : sharedAccessesIn(nest, loop)) {
      if (base.depth > 0 || base.isUnknown() || isContended(draft, base) ||
          mayHaveTwin(draft, base) || (base.object && draft.verdict.parallelism.find(*base.object)))
        continue;
      for (const Access *cell : accesses) {
        std::optional<Accumulator> made = taken.contains(cell->place)
                                              ? std::nullopt
                                              : accumulatorFor(draft, *cell, loop, accesses);
        if (!made) continue;
        made->variable = &draft.declare(
            cell->isWrite ? base.name() + "_value" : wordsFor(*cell->place), *cell->place->type);
        taken.insert(made->places.begin(), made->places.end());
        kernel.accumulators.push_back(*made);
      }
    }
  }
}

} // namespace pwadvise::plan
