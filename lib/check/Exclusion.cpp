#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

const Copy *copyBehind(const Execution &execution, const Access &access) {
  if (access.kind != Access::Kind::Combined) return nullptr;
  const std::vector<Copy> &copies = execution.ownerOf(access)->copies;
  return &*std::ranges::find(copies, access.place, &Copy::name);
}

Exclusion::Exclusion(const Execution &execution, const Team &team)
    : execution(execution), team(team), locks{{0, {}}} {
  std::vector<Base> held;
  for (const Event &event : execution.eventsOf(*team.construct)) {
    // Each member has its own lock if it declares one.
    if (event.kind == Event::Kind::Lock && event.base.depth < team.members->depth)
      held.push_back(event.base);
    else if (event.kind != Event::Kind::Unlock || held.empty())
      continue;
    else if (auto lock = llvm::find(held, event.base); lock != held.end())
      held.erase(lock);
    else if (event.base.isUnknown())
      held.pop_back();
    locks[event.position] = held;
  }
}

const std::vector<Base> &Exclusion::locksAt(const Access &access) const {
  return std::prev(locks.upper_bound(execution.positionOf(access)))->second;
}

bool Exclusion::isAtomic(const Access &access) const {
  const Construct *atomic = execution.ownerOf(access)->nearest(Leaf::Atomic);
  if (!atomic) return false;
  if (atomic->directive->find("read")) return !access.isWrite;
  auto isAlso = [&](bool isWrite) {
    return llvm::any_of(execution.accessesOf(*atomic), [&](const Access &other) {
      return other.base == access.base && other.isWrite == isWrite;
    });
  };
  return isAlso(true) && (!atomic->directive->find("capture") || isAlso(false));
}

bool Exclusion::isCombinedInTurn(const Access &access) const {
  const Copy *copy = copyBehind(execution, access);
  const Construct *owner = execution.ownerOf(access);
  if (!copy) return false;
  if (copy->clause && copy->clause->name == "in_reduction") return true;
  // `distribute` has no reduction: that of `distribute parallel for` is within each team.
  const bool isWithinTeam =
      team.isOfTeams() && owner->has(Leaf::Distribute) && copy->kind == Copy::Kind::Reduction;
  return team.shareAround(owner) == owner && !isWithinTeam;
}

bool Exclusion::isOrdered(const Access &access) const {
  const Construct *owner = execution.ownerOf(access), *share = team.shareAround(owner);
  if (!share) return false;
  if (const Construct *block = owner->nearest(Leaf::Ordered)) return share->contains(block);
  // Between the waits and the post of a doacross loop.
  bool isAfterWait = false, isBeforePost = false;
  for (const Event &event : execution.eventsOf(*share))
    if (event.kind == Event::Kind::Begin && event.construct->has(Leaf::Ordered) &&
        llvm::any_of(event.construct->directive->clauses, [](const Clause &clause) {
          return clause.name == "depend" || clause.name == "doacross";
        }))
      (event.position <= execution.positionOf(access) ? isAfterWait : isBeforePost) = true;
  return isAfterWait && isBeforePost;
}

std::vector<std::string> Exclusion::criticalsAround(const Access &access) const {
  std::vector<std::string> names;
  for (const Construct *outer = execution.ownerOf(access); outer != team.construct;
       outer = outer->parent)
    if (outer->has(Leaf::Critical)) {
      const Clause *name = outer->directive->find("");
      names.push_back(name && !name->modifiers.empty() ? name->modifiers.front() : "");
    }
  return names;
}

bool Exclusion::keepsApart(const Access &a, const Access &b) const {
  if ((isAtomic(a) && isAtomic(b)) || (isCombinedInTurn(a) && isCombinedInTurn(b))) return true;
  // The rest work only within a team.
  if (team.isOfTeams()) return false;
  auto isAlsoHeld = [&](const Base &lock) {
    return llvm::any_of(locksAt(b), [&](const Base &other) {
      return other == lock || !execution.isIdentified(other) || !execution.isIdentified(lock);
    });
  };
  auto isAlsoEntered = [&](const std::string &name) {
    return llvm::is_contained(criticalsAround(b), name);
  };
  return llvm::any_of(locksAt(a), isAlsoHeld) || llvm::any_of(criticalsAround(a), isAlsoEntered) ||
         (isOrdered(a) && isOrdered(b));
}

bool Exclusion::isGuarded(const Access &access) const {
  return isAtomic(access) || !locksAt(access).empty() || !criticalsAround(access).empty();
}

bool Exclusion::hasOwnOrder() const {
  // One thread takes a lock for another to wait on.
  if (llvm::any_of(execution.eventsOf(*team.construct), [&](const Event &event) {
        return event.kind == Event::Kind::Lock && event.reached.mentions(*team.members->index);
      }))
    return true;
  return llvm::any_of(execution.accessesOf(*team.construct), [&](const Access &access) {
    const Loop *loop = access.loop;
    while (loop->isScope) loop = loop->parent;
    if (access.isWrite || loop->counter || !team.members->contains(loop) ||
        access.base.depth >= team.members->depth)
      return false;
    // It waits if only another thread can end the loop.
    const bool isChecked = isGuarded(access) || access.place->type->isVolatile;
    return llvm::none_of(execution.accessesOf(*team.construct), [&](const Access &other) {
      return other.isWrite &&
             (isChecked ? other.base == access.base && other.domain == access.domain
                        : loop->contains(other.loop));
    });
  });
}

} // namespace pwadvise::check
