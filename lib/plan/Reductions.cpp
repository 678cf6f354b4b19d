
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::ArrayReduction;
using patterns::Scoped;
using patterns::Strategy;

/// A host thread keeps its copy of a reduced section on its stack.
constexpr int64_t LargestCopyBytes = 512 << 10;
constexpr int64_t DeviceCopyBytes = 8 << 10;
/// There are hundreds of explicit copies, which the host must combine.
constexpr int64_t LargestPartialBytes = 256 << 10;

/// Whether an infinity that the program spells out may be in `variable` on reaching `at`.
bool mayBeInfinite(const Usage &usage, const Variable &variable, const Stmt &at,
                   std::set<const Variable *> &seen) {
  if (!variable.type->isFloating() || !seen.insert(&variable).second) return false;
  auto hasInfinity = [&](const Expr *expr) {
    return expr && anyExpr(*expr, [&](const Expr &part) {
             return part.infinity != 0 ||
                    (part.variable && mayBeInfinite(usage, *part.variable, at, seen));
           });
  };
  if (const Expr *definition = seen.size() == 1 ? usage.definitionAt(variable, at) : nullptr)
    return hasInfinity(definition);
  auto isInfiniteUse = [&](const Use &use) { return hasInfinity(use.expr); };
  if (variable.storage == Variable::Storage::Parameter && variable.function &&
      (!usage.seesAllCallsOf(*variable.function) ||
       llvm::any_of(usage.callsOf(*variable.function), isInfiniteUse)))
    return seen.size() == 1 || usage.seesAllCallsOf(*variable.function);
  return hasInfinity(variable.initialiser) ||
         llvm::any_of(usage.changesOf(variable), isInfiniteUse);
}

bool isExtremumOfFloats(Operator op, const Type &type) {
  return (op == Operator::Min || op == Operator::Max) && type.isFloating();
}

/// The edit that turns `y[k] = y[k] - a + b` into `y[k] += -a + b`, which can be atomic.
std::optional<Edit> compoundingOf(const patterns::Update &update) {
  using Kind = Expr::Kind;
  const Stmt &stmt = *update.statement;
  if (!stmt.is(Stmt::Kind::Expression) || !stmt.expr->is(Kind::Assign, Operator::None) ||
      update.places.size() != 2)
    return std::nullopt;
  const Expr &place = (*stmt.expr)[0], &sum = (*stmt.expr)[1], &old = *update.places.back();
  const Expr *first = nullptr;
  for (const Expr *part = &sum;
       part->is(Kind::Binary, Operator::Add) || part->is(Kind::Binary, Operator::Subtract);)
    part = (first = part)->operands[0];
  // The rest of the sum must begin in the same type, and with no parenthesis open.
  if (!first || !(*first)[0].is(Kind::Load) || (*first)[0].operands[0] != &old ||
      (*first)[1].is(Kind::Convert) || !place.span.exact || !old.span.exact ||
      old.span.begin != sum.span.begin || first->span.begin != sum.span.begin)
    return std::nullopt;
  const std::string &text = place.span.file->text;
  unsigned sign = text.find_first_not_of(' ', old.span.end),
           rest = text.find_first_not_of(' ', sign + 1);
  if (text[sign] != *spellingOf(first->op) || text[rest] == '-' || text[place.span.end] == ')')
    return std::nullopt;
  return Edit{{place.span.file, place.span.end, rest, true},
              first->op == Operator::Add ? " += " : " += -"};
}

void makeAtomic(Draft &draft, const patterns::Update &update) {
  draft.kernel.atomicUpdates.push_back(update.statement);
  if (update.isAtomicForm) return;
  draft.kernel.replacements.push_back(compoundingOf(update).value_or(Edit()));
  draft.drop(*update.places.back());
}

bool canBeAtomic(const patterns::Update &update, const Kernel &kernel) {
  Target target = kernel.target;
  const Type &type = update.type();
  const Stmt &stmt = *update.statement;
  bool isBare =
      stmt.span.exact && stmt.span.begin == stmt.expr->span.begin && stmt.parent->init != &stmt;
  // An edit in a callee must suit all its callers, and every instantiation.
  const Function &function = *stmt.function;
  bool isEditable = kernel.loop().contains(&stmt)
                        ? update.isAtomicForm || compoundingOf(update)
                        : update.isAtomicForm && stmt.span.file->isInput &&
                              !function.isInstantiation && !function.hasTwins &&
                              !function.isConstexpr && !function.isLambda;
  // For CUDA the parts of the statement are written out again.
  if (target == Target::Cuda && stmt.expr)
    isEditable &= stmt.expr->span.exact && update.places.front()->span.exact &&
                  (stmt.expr->op != Operator::None ||
                   llvm::all_of(withoutImplicitConversions((*stmt.expr)[1]).operands,
                                [](const Expr *side) { return side->span.exact; }));
  return isEditable && isBare && !type.is(Type::Kind::Complex) &&
         (type.bytes == 4 || type.bytes == 8 || (!offloads(target) && type.bytes < 4));
}

/// Reduces into a local copy of a member or an element that is the same in every iteration.
bool reduceInAlias(Draft &draft, const ArrayReduction &reduction, const patterns::Update &update) {
  auto isFixed = [&](const Expr *place) {
    return draft.nest().fixedPlaces.contains(place) && place->span.exact;
  };
  if (!draft.kernel.loop().contains(update.statement) || !llvm::all_of(update.places, isFixed) ||
      update.type().isClass)
    return false;
  const Access &cell = **llvm::find_if(
      reduction.accesses, [&](const Access *each) { return each->place == update.places.front(); });
  Formula isTouched = 0;
  for (const Access *other : reduction.accesses) {
    auto isOwn = [&](const patterns::Update &each) {
      return each.op == update.op && llvm::is_contained(each.places, other->place) &&
             llvm::all_of(each.places, isFixed);
    };
    Formula meets = meetInOneIteration(*other, {.path = cell.path, .domain = 1});
    if (sameExpr(*other->place, *cell.place) && llvm::any_of(reduction.updates, isOwn)) {
      if (!other->domain.mentions(isVarying) && isAffineIn(other->domain, isInner))
        isTouched = isTouched || exists(isInner, other->domain);
    } else if (!draft.context.solver.isImpossible(meets &&
                                                  knownAbout(draft.context, draft.nest(), meets))) {
      return false;
    }
  }
  // The copy is made even if no iteration would have touched the cell.
  const Variable *variable = cell.base.variable();
  bool isSurelyThere =
      variable && (cell.base.object || variable->type->isReference || variable->name == "this") &&
      llvm::all_of(cell.path, [](const Step &step) { return step.index.constant().has_value(); });
  Formula isSafe = isSurelyThere ? 1 : draft.context.solver.simplify(isTouched, 1).value_or(0);
  if (isSafe.isFalse()) return false;
  draft.require(isSafe);

  for (const Expr *place : update.places) {
    Alias &alias = draft.alias(*place);
    if (std::exchange(alias.isStoredBack, true)) continue;
    draft.kernel.levels.front().scoped.push_back(
        {alias.variable, patterns::Scoped::Sharing::Reduction, update.op});
    if (isExtremumOfFloats(update.op, *place->type) && isOpenMp(draft.kernel.target))
      draft.kernel.unboundedExtrema.push_back(alias.variable);
  }
  return true;
}

/// Requires that a copy of `section` has room, unless that is hopeless.
bool requireRoom(Draft &draft, const Footprint &section, const Formula &assumed, int64_t elements) {
  Formula fits = between(1, section.length, elements);
  if (draft.context.solver.isImpossible(
          today(fits && knownAbout(draft.context, draft.nest(), fits))))
    return false;
  draft.require(assumed && section.condition && fits);
  return true;
}

/// Gives each block of iterations a copy on the heap.
bool reduceInPartials(Draft &draft, const ArrayReduction &reduction) {
  if (draft.verdict.band() || !isReplaceable(draft, reduction)) return false;
  const Access &sample = *reduction.accesses.front();
  const Variable &variable = *sample.base.variable();
  if (!canBeHidden(draft, variable)) return false;
  Formula assumed = everyLoopRuns(draft.context, draft.nest());
  OrObstacle<Footprint> section = measure(draft.context, draft.nest(), reduction.accesses, assumed,
                                          draft.kernel.survey, /*mayOverreach=*/false);
  if (!section ||
      !requireRoom(draft, *section, assumed,
                   LargestPartialBytes / static_cast<int64_t>(sample.place->type->bytes)))
    return false;
  addPartial(draft, variable, reduction.op).section = *section;
  draft.copiedBases.insert(sample.base);
  draft.kernel.levels.front().scoped.push_back({&variable, Scoped::Sharing::NoClause});
  return true;
}

/// By default, only where a clause beats atomic updates: on the host, or for one element.
bool reduceInClause(Draft &draft, const ArrayReduction &reduction) {
  const Access &sample = *reduction.accesses.front();
  const Variable *variable = sample.base.variable();
  Target target = draft.kernel.target;
  if (!isOpenMp(target) || !isReplaceable(draft, reduction) || sample.place->type->isClass ||
      isExtremumOfFloats(reduction.op, *sample.place->type))
    return false;
  int64_t room = offloads(target) ? DeviceCopyBytes : LargestCopyBytes;

  // Clang 19 accepts a section of a variable at file scope, but lets the threads share it.
  if (!variable->function) {
    int64_t bytes = static_cast<int64_t>(variable->type->bytes);
    if (offloads(target) || !sample.base.object || bytes == 0 || bytes > LargestCopyBytes)
      return false;
    draft.kernel.sectionReductions.push_back(
        {{.base = sample.base, .isWhole = true}, reduction.op});
    return true;
  }

  Formula assumed = everyLoopRuns(draft.context, draft.nest());
  OrObstacle<Footprint> section =
      footprintOf(draft.context, draft.nest(), reduction.accesses, assumed);
  // The device computes the section again, and has only what the loop's own text uses.
  auto isInMemory = [](const Symbol &symbol) {
    return !isConstant(symbol) && (!symbol.variable || !symbol.variable->isLocal());
  };
  if (section && offloads(target) && section->first.mentions(isInMemory)) return false;
  if (!section || section->overreach ||
      (offloads(target) && !section->length.isTrue() &&
       (draft.options.strategy != Strategy::Builtin || !isCompileTime(section->length))) ||
      !requireRoom(draft, *section, assumed,
                   room / static_cast<int64_t>(sample.place->type->bytes)))
    return false;
  draft.kernel.sectionReductions.push_back({*section, reduction.op});
  return true;
}

void noteOtherStrategy(Draft &draft, const std::string &name, Strategy used, Span span) {
  if (draft.options.strategy == Strategy::Auto || draft.options.strategy == used) return;
  const char *how = used == Strategy::Builtin  ? "a clause"
                    : used == Strategy::Atomic ? "atomic updates"
                                               : "private copies";
  draft.kernel.notes.push_back({span, "the strategy that was asked for does not fit " +
                                          quote(name) + ", which is reduced with " + how});
}

/// Makes a scalar that every thread uses at once come back from the device.
std::optional<Obstacle> share(Draft &draft, const Variable &variable) {
  if (variable.isRegister)
    return unsupported(quote(variable.name) + " is declared 'register'", variable.span);
  if (!draft.linked.contains(&variable))
    draft.extraTransfers.push_back({{.isWhole = true}, Transfer::Direction::InOut, variable.name});
  return std::nullopt;
}

void reduceScalar(Draft &draft, Scoped &scoped) {
  const Variable &variable = *scoped.variable;
  Kernel &kernel = draft.kernel;
  Strategy strategy = draft.options.strategy;
  auto isAtomic = [&](const patterns::Update &update) { return canBeAtomic(update, kernel); };
  if (strategy == Strategy::Atomic && llvm::all_of(scoped.updates, isAtomic) &&
      !share(draft, variable)) {
    for (const patterns::Update &update : scoped.updates) makeAtomic(draft, update);
    scoped.sharing = Scoped::Sharing::NoClause;
  } else if ((strategy == Strategy::Private || variable.type->isClass) &&
             variable.name == variable.identifier() && !draft.verdict.band()) {
    addPartial(draft, variable, scoped.op);
    scoped.sharing = Scoped::Sharing::NoClause;
    noteOtherStrategy(draft, variable.name, Strategy::Private, variable.span);
  } else {
    std::set<const Variable *> seen;
    if (isExtremumOfFloats(scoped.op, *variable.type) && isOpenMp(kernel.target) &&
        mayBeInfinite(draft.context.usage, variable, kernel.loop(), seen))
      kernel.unboundedExtrema.push_back(&variable);
    noteOtherStrategy(draft, variable.name, Strategy::Builtin, variable.span);
  }
}

std::optional<Obstacle> reduceArray(Draft &draft, const ArrayReduction &reduction) {
  Strategy strategy = draft.options.strategy;
  auto used = [&](Strategy how) -> std::optional<Obstacle> {
    noteOtherStrategy(draft, reduction.accesses.front()->base.name(), how,
                      reduction.updates.front().statement->span);
    return std::nullopt;
  };
  auto isAtomic = [&](const patterns::Update &update) { return canBeAtomic(update, draft.kernel); };
  bool prefersAtomic = strategy == Strategy::Atomic && llvm::all_of(reduction.updates, isAtomic);
  if (strategy == Strategy::Private && reduceInPartials(draft, reduction)) return std::nullopt;
  if (!prefersAtomic && reduceInClause(draft, reduction)) return used(Strategy::Builtin);

  std::vector<const patterns::Update *> rest;
  for (const patterns::Update &update : reduction.updates)
    if (prefersAtomic || !reduceInAlias(draft, reduction, update)) rest.push_back(&update);
  auto stubborn =
      llvm::find_if(rest, [&](const patterns::Update *update) { return !isAtomic(*update); });
  if (stubborn == rest.end()) {
    for (const patterns::Update *update : rest) makeAtomic(draft, *update);
    return used(rest.empty() ? Strategy::Builtin : Strategy::Atomic);
  }
  if (rest.size() == reduction.updates.size() && reduceInPartials(draft, reduction))
    return used(Strategy::Private);
  return Obstacle{.id = "reduction-form",
                  .message =
                      "several iterations update one element, in a way that cannot be made atomic",
                  .notes = {{(*stubborn)->statement->span,
                             "only 'x += y' and the like, on numbers of 4 or 8 bytes, can be"}}};
}

} // namespace

bool isReplaceable(const Draft &draft, const ArrayReduction &reduction) {
  const Variable *variable = reduction.accesses.front()->base.variable();
  return variable && !reduction.hasOtherAccesses && !variable->type->isReference &&
         !variable->isThis() && draft.context.usage.isNameable(*variable, draft.kernel.loop()) &&
         !draft.verdict.parallelism.find(*variable) &&
         llvm::all_of(reduction.accesses, [&](const Access *access) {
           return access->path.size() == 1 && !access->path[0].field &&
                  anyExpr(*access->place,
                          [&](const Expr &part) { return part.variable == variable; });
         });
}

bool canBeHidden(const Draft &draft, const Variable &variable) {
  // The pointer has another size than an array.
  bool isMeasured = false;
  forEachExpr(*draft.kernel.loop().body, [&](const Expr &part) {
    isMeasured |= variable.type->isArray() && llvm::is_contained(part.measured, &variable);
  });
  return !isMeasured && variable.name == variable.identifier() &&
         !draft.nest().isUsedByCallee(variable);
}

std::optional<Obstacle> chooseReductions(Draft &draft) {
  const patterns::Parallelism &parallelism = draft.verdict.parallelism;
  for (Scoped &scoped : draft.kernel.levels.front().scoped) {
    if (scoped.sharing != Scoped::Sharing::Reduction) continue;
    reduceScalar(draft, scoped);
    if (scoped.variable->type->isClass && scoped.sharing == Scoped::Sharing::Reduction)
      return Obstacle{"reduction-form", "no clause can reduce " + quote(scoped.variable->name)};
  }
  for (const ArrayReduction &reduction : parallelism.arrayReductions)
    if (auto obstacle = reduceArray(draft, reduction)) return obstacle;
  for (const patterns::SameStores &stores : parallelism.sameStores) {
    llvm::append_range(draft.kernel.atomicWrites, stores.statements);
    if (auto obstacle =
            stores.base.isScalarVariable() ? share(draft, *stores.base.object) : std::nullopt)
      return obstacle;
  }
  return std::nullopt;
}

} // namespace pwadvise::plan
