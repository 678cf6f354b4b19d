// Outside its shared loops, every thread of a region runs the same code. One thread can stand for
// them all only if what that code writes for others to see is a reduction, written out by hand:
//
//   double own = 0;            starts as the identity
//   #pragma omp for
//   for (...) own += a[i];     is only updated
//   #pragma omp atomic
//   total += h * own;          and is only folded in, with the same operator

#include "analysis/Liveness.h"
#include "check/Copies.h"
#include "restructure/Elision.h"
#include "restructure/Folding.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using check::nameOf;
using Kind = Expr::Kind;

bool makesCopy(const Construct &construct, const Base &base, Copy::Kind kind) {
  return llvm::any_of(construct.copies,
                      [&](const Copy &copy) { return copy.kind == kind && copy.own == base; });
}

bool isBelow(Operator comparison) {
  return comparison == Operator::Less || comparison == Operator::LessEqual;
}

class Gathering {
public:
  Gathering(Context &context, const Execution &region, const check::Team &team,
            const Partials &partials)
      : context(context), region(region), team(team), partials(partials),
        updates(check::updatesIn(region)) {
    for (const Access &access : region.nest.accesses)
      if (team.members->contains(access.loop) && isOwn(access.base))
        own[access.base].push_back(&access);
    own.remove_if([&](const auto &each) {
      return llvm::none_of(each.second,
                           [&](const Access *one) { return one->isWrite && loopAround(*one); });
    });
    for (const auto &[base, accesses] : own)
      for (const Access *access : accesses) bases[access->place] = base;
  }

  std::optional<Obstacle> check() {
    for (const Access &access : region.nest.accesses)
      if (isRepeatedWrite(access) && !handsOver(access))
        return refusal("each of the " + team.name() + " writes " + nameOf(access) +
                           ", outside any shared loop, in a way that is no reduction",
                       access.place->span);
    for (const auto &[base, accesses] : own)
      if (const Access *stray = strayAmong(accesses))
        return refusal("the result depends on how " + nameOf(*stray) + " is divided among the " +
                           team.name(),
                       stray->place->span);
    for (const auto &[base, accesses] : own)
      for (const Access *access : accesses)
        if (auto fold = folded.find(access->place); fold != folded.end())
          if (auto obstacle = checkWidth(region, gatheringAmong(accesses), fold->second.op,
                                         *fold->second.total))
            return obstacle;
    return std::nullopt;
  }

private:
  struct Fold {
    Operator op;
    const Type *total;
  };

  Accesses gatheringAmong(Accesses accesses) const {
    std::erase_if(accesses,
                  [&](const Access *each) { return !each->isWrite || !loopAround(*each); });
    return accesses;
  }

  bool isCopied(const Base &base, Copy::Kind kind) const {
    return llvm::any_of(region.constructs,
                        [&](const Construct &each) { return makesCopy(each, base, kind); });
  }

  bool isOwn(const Base &base) const {
    return base.depth >= team.members->depth &&
           !makesCopy(*team.construct, base, Copy::Kind::Reduction);
  }

  const Construct *loopAround(const Access &access) const {
    const Construct *share = team.shareAround(region.ownerOf(access));
    return share && !share->loops.empty() ? share : nullptr;
  }

  bool isRepeatedWrite(const Access &access) const {
    if (!access.isWrite || !team.members->contains(access.loop) || isOwn(access.base)) return false;
    // OpenACC gives each gang its own scalars.
    const Construct &construct = *team.construct, *owner = region.ownerOf(access);
    if (construct.directive->isOpenAcc() && access.base.depth == construct.device->depth)
      return false;
    return !team.shareAround(owner) && !owner->nearest(Leaf::Masked);
  }

  /// Whether `write` only passes on a thread's part of a result, or prepares a place for that.
  bool handsOver(const Access &write) {
    auto isPart = [&](const Expr &place) { return bases.contains(&place); };
    const auto partial = partials.find(write.base.variable());
    const Construct *owner = region.ownerOf(write);
    if (partial == partials.end() && write.base.depth < team.members->depth &&
        !owner->nearest(Leaf::Critical) && !owner->has(Leaf::Atomic))
      return false;

    std::optional<std::vector<const Expr *>> parts;
    Operator op = Operator::None;
    const Expr *store = storeIn(write);
    if (auto update = updates.find(write.place); update != updates.end()) {
      op = update->second.op;
      parts = partsIn(update->second, isPart);
    } else if (store && partial != partials.end()) {
      op = partial->second;
      if (!anyExpr(*store, isPart)) return isIdempotent(op) || isIdentity((*store)[1], op);
      parts = partsIn(*store, op, isPart);
    } else {
      return store && passesOnBest(*write.statement);
    }
    for (const Expr *part : parts.value_or(std::vector<const Expr *>()))
      folded[part] = {op, write.place->type};
    return parts.has_value();
  }

  /// `if (own_least < least) { least = own_least; where = own_where; }`
  bool passesOnBest(const Stmt &store) {
    const Stmt *choice = store.parent;
    while (choice && choice->is(Stmt::Kind::Block)) choice = choice->parent;
    const Expr &value = withoutConversions((*store.expr)[1]);
    const Variable *variable = loadedVariable(value);
    if (!choice || !choice->is(Stmt::Kind::If) || choice->otherwise || !variable ||
        !bases.contains(value.operands[0]))
      return false;
    // The rest of the test can only settle ties.
    const Expr *test = &withoutConversions(*choice->expr);
    if (test->is(Kind::Binary, Operator::Or)) test = &withoutConversions((*test)[0]);
    // Which thread wins is no result.
    auto notesWinner = [&](const Access &access) {
      return access.isWrite && isOwn(access.base) && choice->contains(access.statement);
    };
    if (!isComparison(test->op) || llvm::any_of(region.nest.accesses, notesWinner)) return false;
    choices.insert(choice);

    const Accesses &accesses = own.find(bases.at(value.operands[0]))->second;
    return llvm::all_of(accesses, [&](const Access *write) {
      if (!write->isWrite || !loopAround(*write)) return true;
      const Construct *share = loopAround(*write);
      const Stmt &loop = *share->loops.front()->stmt;
      const auto needed =
          check::Advice(context, loop).onAll(loop).value_or(patterns::Parallelism());
      return llvm::any_of(needed.selections, [&](const patterns::Selection &selection) {
        auto isKey = [&](size_t side) {
          return selection.key &&
                 loadedVariable(withoutConversions((*test)[side])) == selection.key;
        };
        if (!llvm::is_contained(selection.variables, variable) || isKey(0) == isKey(1) ||
            isBelow(isKey(0) ? test->op : mirrored(test->op)) != isBelow(selection.beats))
          return false;
        for (const Variable *each : selection.variables) selected[each].insert(share);
        return true;
      });
    });
  }

  /// The operator of a result that is gathered over iterations. A temporary has none.
  std::optional<Operator> operatorOf(const Accesses &accesses) const {
    llvm::MapVector<const Construct *, Accesses> byLoop;
    for (const Access *access : accesses) {
      if (auto fold = folded.find(access->place); fold != folded.end()) return fold->second.op;
      if (const Construct *loop = loopAround(*access)) byLoop[loop].push_back(access);
    }
    for (const auto &[loop, inside] : byLoop)
      if (std::optional<Operator> op = check::soleUpdateAmong(region, inside)) return op;
    return std::nullopt;
  }

  bool startsAfresh(const Access &write, Operator op) const {
    const Stmt *stmt = write.call ? nullptr : write.statement;
    if (const Expr *store = stmt ? storeIn(write) : nullptr) return isIdentity((*store)[1], op);
    if (stmt && stmt->variable) return startsAsIdentity(*stmt->variable, op);
    const Expr *call = write.statement ? write.statement->expr : nullptr;
    return call && call->callee && call->callee->library && call->callee->name == "memset" &&
           isIdentity((*call)[1], Operator::Add) && isIdentity((*call)[1], op);
  }

  /// An access to a best value, or to what goes with it, that neither finds it nor passes it on.
  const Access *strayAmongBest(const Accesses &accesses,
                               const std::set<const Construct *> &searches) const {
    for (const Access *access : accesses) {
      auto passesItOn = [&](const Stmt *choice) { return choice->contains(access->statement); };
      const Construct *share = loopAround(*access);
      if (share ? !searches.contains(share)
                : !access->isWrite && llvm::none_of(choices, passesItOn))
        return access;
    }
    return nullptr;
  }

  /// A read outside the loop of `share` that may see what a thread's iterations of that wrote.
  const Access *readAfter(const Construct &share, const Accesses &accesses) const {
    const auto read = llvm::find_if(accesses, [&](const Access *each) {
      return !each->isWrite && each->kind != Access::Kind::Release && loopAround(*each) != &share;
    });
    if (read == accesses.end()) return nullptr;
    const Stmt &loop = *share.loops.front()->stmt;
    const Variable *variable = (*read)->base.object;
    const bool isFollowed =
        variable && (!variable->function || variable->function == loop.function);
    return isFollowed && !isLiveAfter(context, *variable, loop) ? nullptr : *read;
  }

  /// An access to a thread's own variable that sees what its earlier iterations left there.
  const Access *carriedAmong(const Accesses &accesses) const {
    std::set<const Construct *> seen;
    for (const Access *first : accesses) {
      const Construct *share = loopAround(*first);
      if (!share || !seen.insert(share).second) continue;
      auto isCounted = [&](const Loop *loop) {
        return steppedBy(*loop->stmt) == first->base.object;
      };
      auto writesHere = [&](const Access *each) {
        return each->isWrite && loopAround(*each) == share;
      };
      if (first->base.depth >= share->loops.front()->depth ||
          isCopied(first->base, Copy::Kind::Linear) || llvm::any_of(share->loops, isCounted) ||
          llvm::none_of(accesses, writesHere))
        continue;
      const auto needed = check::Advice(context, *share->loops.front()->stmt).on(*first->place);
      if (!first->isWrite || (needed && !needed->scans.empty())) return first;
      if (const Access *read = readAfter(*share, accesses)) return read;
    }
    return nullptr;
  }

  /// An access that keeps a gathered result from being a plain part of a reduction.
  const Access *strayAmong(const Accesses &accesses) const {
    if (auto best = selected.find(accesses.front()->base.object); best != selected.end())
      return strayAmongBest(accesses, best->second);
    const std::optional<Operator> op = operatorOf(accesses);
    if (!op) return carriedAmong(accesses);
    if (isCopied(accesses.front()->base, Copy::Kind::LastPrivate)) return accesses.front();
    const Access *fold = nullptr;
    bool isStarted = isIdempotent(*op);
    for (const Access *access : accesses) {
      if (access->kind == Access::Kind::Release) continue;
      if (loopAround(*access)) {
        if (check::soleUpdateAmong(region, {access}) != op && !onlyDecides(*op, {access}))
          return access;
      } else if (access->isWrite) {
        if (!isIdempotent(*op) && !startsAfresh(*access, *op)) return access;
        isStarted = true;
      } else if (auto found = folded.find(access->place); found != folded.end()) {
        if (found->second.op != op) return access;
        fold = access;
      } else {
        return access;
      }
    }
    if (!fold || isStarted) return nullptr;
    const Variable *variable = check::leadingVariableOf(*fold->place);
    const Moment start = context.usage.startOf(*region.nest.root().stmt);
    const bool isIntact = variable && variable->isLocal() &&
                          (region.nest.root().stmt->contains(variable->declaration) ||
                           (context.usage.changesOf(*variable, 0, start).empty() &&
                            !context.usage.escapes(*variable)));
    return isIntact && startsAsIdentity(*variable, *op) ? nullptr : fold;
  }

  Context &context;
  const Execution &region;
  const check::Team &team;
  const Partials &partials;
  const std::map<const Expr *, patterns::Update> updates;
  /// The accesses to what each member has for itself, and writes in a shared loop.
  llvm::MapVector<Base, Accesses, std::map<Base, unsigned>> own;
  std::map<const Expr *, Base> bases;  ///< Of their places.
  std::map<const Expr *, Fold> folded; ///< Those places that are folded into a result.
  /// A best value, and what goes with it, with the loops that search for them.
  std::map<const Variable *, std::set<const Construct *>> selected;
  std::set<const Stmt *> choices; ///< The `if` statements that pass them on.
};

} // namespace

const Expr *storeIn(const Access &write) {
  const Expr *store = write.statement ? write.statement->expr : nullptr;
  return store && store->is(Kind::Assign, Operator::None) && store->operands[0] == write.place
             ? store
             : nullptr;
}

bool onlyDecides(Operator op, const Accesses &accesses) {
  return (op == Operator::Or || op == Operator::And) &&
         llvm::all_of(accesses, [&](const Access *access) {
           const Expr *store = storeIn(*access);
           return store && (*store)[1].value == (op == Operator::Or ? 1 : 0);
         });
}

std::optional<Obstacle> checkWidth(const Execution &region, const Accesses &updates, Operator op,
                                   const Type &total) {
  if (updates.empty() || isIdempotent(op) || op == Operator::BitXor) return std::nullopt;
  const Access &update = *updates.front();
  const Type &part = *update.place->type;
  if (!part.isIntegral() || part.bytes >= 8 || (total.isIntegral() && total.bytes <= part.bytes))
    return std::nullopt;
  // A count of one loop's iterations fits wherever their counter does.
  const Construct *share = region.ownerOf(update)->nearest(Leaf::For);
  const Stmt *loop = share && share->loops.size() == 1 ? share->loops.front()->stmt : nullptr;
  const Expr *step = update.statement ? update.statement->expr : nullptr;
  if (updates.size() == 1 && loop && !update.call && step &&
      enclosingLoop(*update.statement) == loop && step->is(Kind::Assign, Operator::Add) &&
      withoutConversions((*step)[1]).value == 1 && steppedBy(*loop) &&
      part.holds(*steppedBy(*loop)->type))
    return std::nullopt;
  return refusal("with all the work, " + nameOf(update) +
                     " could overflow; give it the type of its total",
                 update.place->span);
}

std::optional<Obstacle> checkGathering(Context &context, const Execution &region,
                                       const Construct &construct, const Partials &partials) {
  for (const check::Team &team : check::teamsOf(region, construct))
    if (!team.isOfLanes())
      if (std::optional<Obstacle> obstacle = Gathering(context, region, team, partials).check())
        return obstacle;
  return std::nullopt;
}

} // namespace pwadvise::restructure
