#include "analysis/Extremes.h"
#include "check/Ranges.h"
#include "check/Replay.h"
#include "check/Words.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

constexpr size_t MostStaleParts = 32;

bool isVague(const Box &box) {
  return llvm::any_of(box, [](const Side &side) { return !side.first; });
}

/// The tests of data that lead to an access, and that nothing else is known about.
std::vector<Formula> testsIn(const Formula &domain) {
  std::vector<Formula> tests = conjunctsOf(domain);
  std::erase_if(tests, [](const Formula &test) {
    return !test.mentions([](const Symbol &symbol) { return isVarying(symbol) && !symbol.type; });
  });
  return tests;
}

bool areOnOnePath(const Access &a, const Access &b) {
  std::vector<Formula> one = testsIn(a.domain), other = testsIn(b.domain);
  if (one.size() > other.size()) std::swap(one, other);
  return llvm::all_of(one, [&](const Formula &test) { return llvm::is_contained(other, test); });
}

bool isDevicePointer(const Construct &kernel, const Variable *pointer) {
  for (const Construct *outer = &kernel; outer && pointer; outer = outer->parent)
    if (outer->directive->listing(*pointer, {"is_device_ptr", "has_device_addr", "deviceptr"})
            .first)
      return true;
  return false;
}

/// As in `if (own_bins[b] != 0) bins[b] += own_bins[b]`, whose loop has the length of an array of
/// the kernel's own, which says nothing about the data.
bool isPickedByScratch(const Access &access, const Construct &kernel) {
  const Stmt &text = *kernel.directive->statement;
  auto isScratch = [&](const Expr &part) {
    if (!part.variable || !text.contains(part.variable->declaration)) return false;
    const Type &type = *part.variable->type;
    return (type.isPointer() ? *type.element : type).isArray();
  };
  for (const Stmt *stmt = access.statement; stmt && text.contains(stmt); stmt = stmt->parent)
    if (stmt->is(Stmt::Kind::If) && anyExpr(*stmt->expr, isScratch)) return true;
  return false;
}

} // namespace

bool Replay::isPrivateToDevice(const Access &access, const Construct &kernel) const {
  if (access.base.depth >= kernel.device->depth) return true;
  // A constant is built into the kernel, and a global that only a callee names has its own check.
  const Variable *object = access.base.object;
  return object && !object->isLocal() && !names.contains(access.base) &&
         (access.call || object->type->isConst || leadingVariableOf(*access.place) == object) &&
         !isOnDevice(context.program, *object);
}

void Replay::touch(const Access &access) {
  const Construct *owner = execution.ownerOf(access), *kernel = owner ? owner->kernel() : nullptr;
  if (skipped.contains(kernel)) return;
  if (kernel && !running.contains(kernel)) kernel = nullptr;
  if (isPointerVariable(access.base) || (kernel && isPrivateToDevice(access, *kernel))) return;
  const bool isDeclared = access.base.object && !access.base.object->isLocal() &&
                          isOnDevice(context.program, *access.base.object);
  if (!kernel && !isDeclared && !names.contains(access.base)) return;
  Array &array = arrayOf(access.base);
  if (array.isLost ||
      (!kernel && array.stays.empty() && array.staleOnHost.empty() && array.pending.empty()))
    return;

  context.solver.renewBudget();
  const Formula domain = now(access.domain);
  if (!sizes.isPossible(domain)) return;
  if (access.isEnd && !kernel) return expose(access, array);
  if (!kernel) sizes.assumeLong(access.loop, 2, [&](const Formula &each) { return now(each); });
  const Box box = sizes.boxOf(now(access.path), domain);
  if (kernel && !isPresent(access, *kernel, array, box)) return;
  checkPending(array, {kernel, box, access.isWrite, !kernel}, &access, nullptr);
  (this->*(access.isWrite ? &Replay::write : &Replay::read))(access, kernel, array, box);
}

bool Replay::isPresent(const Access &access, const Construct &kernel, Array &array,
                       const Box &box) {
  const bool isForeseen = !now(access.domain).mentions(isVarying);
  if (Stay *stay = stayFor(array, box)) {
    stay->used.push_back(box);
    stay->isObscure |= isVague(box);
    std::optional<size_t> side = sizes.excessOf(box, stay->box);
    if (side && array.stays.size() == 1 && stay->opened && stay->opened->item &&
        (isForeseen || !isPickedByScratch(access, kernel)))
      traffic.misses.push_back({&access, &kernel, stay, box, *side, isForeseen});
    return true;
  }
  const Variable *pointer = leadingVariableOf(*access.place);
  const Clause *rule = kernel.directive->find("default");
  if (!array.stays.empty() && array.stays.front()->opened && array.stays.front()->opened->item) {
    const Stay *stay = array.stays.front();
    traffic.misses.push_back(
        {&access, &kernel, stay, box, sizes.excessOf(box, stay->box).value_or(0), isForeseen});
  } else if (!execution.isIdentified(access.base) || isDevicePointer(kernel, pointer) ||
             (access.base.rows &&
              llvm::any_of(llvm::make_first_range(names),
                           [&](const Base &base) { return execution.scattered.contains(base); }))) {
    // It may be another name for anything that is there.
    for (Array &other : arrays) {
      for (Stay *stay : other.stays) stay->isObscure = true;
      if (access.isWrite) other.staleOnDevice.clear();
    }
  } else if (!hasLostTrack && (execution.deviceAddresses.empty() || !isIndirect(access)) &&
             (!rule || !rule->has("present") || traffic.isWholeProgram)) {
    traffic.misses.push_back(
        {&access, &kernel, nullptr, box, 0, traffic.isWholeProgram && !hasMetUnseenCode});
  }
  return false;
}

/// Whether an earlier iteration of a loop around the read may have written what it reads.
bool Replay::mayBeWrittenEarlier(const Access &read, const Construct *kernel) {
  const Loop *outermost = nullptr;
  for (const Loop *loop = read.loop; loop && !unrolled.contains(loop); loop = loop->parent)
    if (!loop->isScope && !loop->isStretch) outermost = loop;
  for (const Access &later :
       llvm::drop_begin(execution.nest.accesses, execution.positionOf(read))) {
    if (!outermost || !outermost->contains(later.loop)) break;
    if (later.isWrite && later.base == read.base &&
        (later.path != read.path || later.domain != read.domain))
      return true;
  }
  return kernel && read.base.isScalarVariable() && read.domain.mentions(isVarying);
}

void Replay::read(const Access &access, const Construct *kernel, Array &array, const Box &whole) {
  std::vector<Staleness> &stale = kernel ? array.staleOnDevice : array.staleOnHost;
  if (stale.empty()) return;
  Formula domain = now(access.domain);
  const std::vector<Step> path = now(access.path);
  Box box = whole;
  if (mayBeWrittenEarlier(access, kernel)) {
    for (const Loop *loop = access.loop; loop && !unrolled.contains(loop); loop = loop->parent)
      if (!loop->isScope && !loop->isStretch) domain = domain && equal(now(loop->turn()), 0);
    if (domain.mentions(isVarying) || !sizes.isPossible(domain)) return;
    box = sizes.boxOf(path, domain);
  }

  auto isRead = [&](const Staleness &part) {
    if (part.isReported) return false;
    // A read that may be anywhere is sure to meet only what is stale all over.
    if (isVague(box) || isVague(part.box))
      return !sizes.areApart(box, part.box) &&
             sizes.without(part.stay->box, isVague(box) ? part.box : box).empty();
    if (!sizes.meet(box, part.box)) return false;
    Formula meets = domain && context.symbols.twin(part.domain, 0);
    for (auto [own, written] : llvm::zip(path, part.path))
      meets = meets && isZeroByRows(own.index - context.symbols.twin(written.index, 0));
    for (auto [own, side] : llvm::zip(path, part.box))
      if (!part.write && stridesOf(own.index).empty())
        meets = meets && between(*side.first, own.index, *side.last);
    return sizes.isPossible(meets);
  };
  auto part = llvm::find_if(stale, isRead);
  if (part == stale.end() || context.solver.hasRunOut()) return;
  const bool isCertain = part->isCertain && !part->stay->isExchanged &&
                         !domain.mentions(isVarying) &&
                         (!part->write || areOnOnePath(access, *part->write));
  traffic.staleReads.push_back({&access, kernel, *part, isCertain, part->stay->closed != nullptr});
  // One finding is enough for one fault.
  part->isReported = isCertain;
}

void Replay::write(const Access &access, const Construct *kernel, Array &array, const Box &box) {
  std::vector<Staleness> &own = kernel ? array.staleOnDevice : array.staleOnHost;
  refresh(own, box);
  // The iterations that are not gone through write their parts as well.
  if (!own.empty() && !active.empty()) refresh(own, now(sizes.boxOf(access.path, access.domain)));
  Stay *stay = stayFor(array, box);
  if (!stay) return;
  if (kernel) stay->writes.insert(&access);
  stay->isWrittenOnHost |= !kernel;
  std::vector<Staleness> &other = kernel ? array.staleOnHost : array.staleOnDevice;
  Staleness stale{box, stay, &access};
  stale.path = now(access.path);
  stale.domain = now(access.domain);
  // What lies outside the stay is another check's business, or the host's own.
  stale.box = sizes.within(box, stay->box);
  std::erase_if(other, [&](const Staleness &known) { return known.write == &access; });
  if (other.size() < MostStaleParts) other.insert(other.begin(), stale);
}

/// Code that is not in view is given a pointer into the array.
void Replay::expose(const Access &access, Array &array) {
  if (access.kind == Access::Kind::Release) {
    for (const Stay *stay : array.stays)
      if (stay->opened && !hasLostTrack)
        traffic.unpaired.push_back({Unpaired::Kind::Freed, stay->opened, &access});
    array = {.isLost = !array.stays.empty()};
    return;
  }
  if (access.place->type->isLibrary) return;
  bool isReported = false;
  for (const Staleness &stale : array.staleOnHost) {
    const Stay &stay = *stale.stay;
    if (stale.write && !stale.isReported &&
        (stay.closed
             ? !stay.closed->transfer.copiesOut && stay.opened && stay.opened->transfer.copiesIn
             : !access.isWrite && !hasLostTrack && !hasMetUnseenCode)) {
      traffic.staleReads.push_back({&access, nullptr, stale, false, stay.closed != nullptr});
      isReported = true;
    }
  }
  if (!isReported && !array.stays.empty() && !array.stays.front()->isObscure &&
      access.kind == Access::Kind::Plain && (access.isWrite || !array.staleOnHost.empty()))
    traffic.gaps.push_back(
        {access.place->span, nameOf(access) + " is handed to code that is not in view"});
  array.staleOnHost.clear();
  array.staleOnDevice.clear();
  for (Stay *stay : array.stays) stay->isObscure = stay->isWrittenOnHost = true;
}

void Replay::refresh(std::vector<Staleness> &stale, const Box &box) {
  std::vector<Staleness> rest;
  for (const Staleness &part : stale)
    for (Box &left : sizes.without(part.box, box))
      if (rest.size() < MostStaleParts) rest.emplace_back(part).box = std::move(left);
  stale = std::move(rest);
}

void Replay::checkPending(Array &array, Pending work, const Access *access,
                          const Section *section) {
  const Construct *own = work.construct;
  if (own && own->value) work.queue = now(*own->value);
  auto hasDependences = [](const Construct *each) { return each->directive->find("depend"); };
  auto follows = [&](const Pending &earlier) {
    if (!own || own == earlier.construct) return own != nullptr;
    if (!own->directive->isOpenAcc())
      return hasDependences(own) && hasDependences(earlier.construct);
    return own->directive->isDeferred() &&
           (work.queue && earlier.queue ? sizes.isPossible(equal(*work.queue, *earlier.queue))
                                        : !work.queue && !earlier.queue);
  };
  auto earlier = llvm::find_if(array.pending, [&](const Pending &each) {
    return each.isOnHost == work.isOnHost && (each.writes || work.writes) && !follows(each) &&
           sizes.meet(each.box, work.box);
  });
  if (earlier != array.pending.end()) {
    const Construct *deferred = earlier->construct;
    traffic.hazards.push_back(
        {deferred, access, section,
         !hasMetUnseenCode && !(access && now(access->domain).mentions(isVarying))});
    std::erase_if(array.pending, [&](const Pending &each) { return each.construct == deferred; });
  }
  if (own && own->directive->isDeferred() && array.pending.size() < MostStaleParts)
    array.pending.push_back(work);
}

} // namespace pwadvise::check
