#include "check/Origin.h"
#include "check/Replay.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether it is a library's class, such as a container, that a pointer may have been taken from.
bool mayHoldArray(const Type &type) {
  return type.isLibrary && !llvm::StringRef(type.identity).contains("stream") &&
         !llvm::StringRef(type.identity).contains("chrono");
}

} // namespace

/// `if (first) { first = 0; #pragma omp target enter data ... }` is taken to act once.
bool Replay::entersAgain(const Construct &construct) {
  auto hasEntered = [&](const Section &section) {
    return llvm::any_of(arrayOf(section.base).stays, [&](const Stay *stay) {
      return stay->opened && stay->opened->construct->directive == construct.directive &&
             sizes.areSame(stay->box, now(section.box));
    });
  };
  if (!construct.has(Leaf::EnterData) || llvm::none_of(construct.sections, hasEntered))
    return false;
  std::vector<Formula> tests = conjunctsOf(now(construct.reached && construct.condition));
  std::erase_if(tests, [&](const Formula &test) { return sizes.isCertain(test); });
  return sizes.assume(!allOf(tests));
}

void Replay::begin(const Construct &construct) {
  const Directive &directive = *construct.directive;
  if (!directive.movesData() && !directive.has(Leaf::HostData)) return;
  context.solver.renewBudget();
  running.erase(&construct);
  skipped.erase(&construct);
  if (entersAgain(construct) || !sizes.assume(now(construct.reached && construct.condition))) {
    for (Array &array : arrays)
      for (Stay *stay : array.stays) stay->isObscure |= construct.device != nullptr;
    if (construct.condition.isTrue() || !sizes.isPossible(now(construct.reached)))
      skipped.insert(&construct);
    return;
  }
  running.insert(&construct);
  for (const Loop &loop : execution.nest.loops)
    if (construct.device && construct.device->contains(&loop))
      sizes.assumeLong(&loop, 2, [&](const Formula &each) { return now(each); });

  auto dealsInAddresses = [](const Clause &clause) {
    return !clause.isKnown || clause.name.starts_with("use_device") || clause.name == "attach";
  };
  if (isSupportCode(construct) || llvm::any_of(directive.clauses, dealsInAddresses)) {
    // What is given those addresses may do anything to the data.
    for (Array &array : arrays) array.isLost |= !isSupportCode(construct) && !array.stays.empty();
    if (!std::exchange(hasLostTrack, true) && !isSupportCode(construct))
      traffic.gaps.push_back({directive.words, "it deals in addresses on the device"});
  }

  for (auto [base, array] : names)
    if (!array->staleOnHost.empty()) traffic.newerOnDevice.emplace(&directive, base);
  // Of two clauses on one array, the runtime heeds both.
  std::multimap<int, const Section *> sections;
  for (const Section &section : construct.sections)
    if (!section.clause || section.clause->transfer)
      sections.emplace(!section.item                   ? 2
                       : directive.has(Leaf::ExitData) ? section.transfer.copiesOut
                                                       : !section.transfer.copiesIn,
                       &section);
  for (const Section *section : llvm::make_second_range(sections)) {
    auto isEmpty = [&](const Side &side) {
      return side.first && side.last && !sizes.isPossible(lessEqual(*side.first, *side.last));
    };
    if (llvm::any_of(now(section->box), isEmpty)) continue;
    checkAgainstObject(*section, now(section->box));
    if (!isFollowed(*section)) continue;
    if (directive.has(Leaf::Update))
      update(*section);
    else if (directive.has(Leaf::ExitData))
      leave(*section, arrayOf(section->base), now(section->box));
    else
      enter(*section);
  }
}

void Replay::end(const Construct &construct) {
  if (!running.erase(&construct)) return;
  for (auto [base, array] : names)
    if (!array->staleOnDevice.empty()) traffic.newerOnHost.emplace(construct.directive, base);
  for (bool copiesOut : {false, true})
    for (const Section &section : construct.sections)
      if (section.transfer.copiesOut == copiesOut)
        if (auto entry = held.extract(&section); entry && !construct.has(Leaf::EnterData))
          leave(section, *entry.mapped().first, entry.mapped().second);
}

bool Replay::isFollowed(const Section &section) {
  if (isPointerVariable(section.base)) return false;
  Array &array = arrayOf(section.base);
  const Directive &directive = *section.construct->directive;
  auto moves = [](const Side &side) { return side.first && side.first->mentions(isInner); };
  const bool isStructured = directive.offloads() || directive.has(Leaf::Data);
  const bool isPiecewise =
      !isStructured && !directive.has(Leaf::Update) && llvm::any_of(section.box, moves);
  if (section.beyond && !section.item->ranges.empty()) arrayOf(*section.beyond).isLost = true;
  if (section.base.rows || isPiecewise ||
      (section.item && !section.item->start && !section.item->ranges.empty()))
    array.isLost = true;

  if (!array.isLost && crossesRows(section)) {
    array.isLost = true;
    traffic.gaps.push_back({section.item->span, "this takes the rows of an array for one row"});
  }

  // A pointer that is not followed may be another name for anything.
  if (!execution.isIdentified(section.base) && array.stays.empty() && !array.isLost) {
    for (Array &other : arrays) other.isLost |= !other.stays.empty();
    if (!isStructured) array.isLost = hasLostTrack = true;
    if (!isStructured && !isSupportCode(*section.construct))
      traffic.gaps.push_back({section.item->span, "what this points to is not known"});
  }
  return !array.isLost;
}

bool Replay::crossesRows(const Section &section) {
  if (!section.item || section.item->ranges.empty() || !section.item->place->type->isPointer() ||
      section.ranged == 0 || section.box[section.ranged - 1].field)
    return false;
  const Side side = now(section.box)[section.ranged];
  return side.extent && side.last && !sizes.isCertain(less(*side.last, *side.extent));
}

void Replay::checkAgainstObject(const Section &section, const Box &box) {
  if (!section.item || section.item->ranges.empty() || !section.item->start || crossesRows(section))
    return;
  Box object = box;
  for (Side &side : object) {
    side.first = side.extent ? std::optional<Formula>(0) : std::nullopt;
    side.last = side.extent ? std::optional(*side.extent - 1) : std::nullopt;
  }
  auto block = execution.blocks.find(section.base.pointer);
  const auto size = static_cast<int64_t>(section.item->start->type->element->bytes);
  if (block != execution.blocks.end() && block->second && size > 0 && section.ranged == 0 &&
      !object.empty())
    object[0] = {nullptr, 0, quotient(now(*block->second), size) - 1};
  if (std::optional<size_t> side = sizes.excessOf(box, object))
    traffic.excesses.push_back({&section, nullptr, box[*side], object[*side]});
}

Stay *Replay::stayFor(Array &array, const Box &box) {
  auto found =
      llvm::find_if(array.stays, [&](const Stay *stay) { return !sizes.areApart(stay->box, box); });
  return found == array.stays.end() ? nullptr : *found;
}

Stay &Replay::assumeResident(Array &array, const Base &base, int count) {
  Stay &stay = traffic.stays.emplace_back(Stay{.base = base, .count = count, .isObscure = true});
  array.stays.push_back(&stay);
  return stay;
}

void Replay::enter(const Section &section) {
  Array &array = arrayOf(section.base);
  const Box box = now(section.box);
  const Transfer &transfer = section.transfer;
  Stay *stay = stayFor(array, box);
  if (!stay && transfer.mustBePresent) {
    if (traffic.isWholeProgram && !hasLostTrack && section.clause &&
        section.clause->name != "no_create")
      traffic.unpaired.push_back({Unpaired::Kind::NeverCame, &section, nullptr, !hasMetUnseenCode});
    stay = &assumeResident(array, section.base, INT32_MAX / 2);
  }
  held[&section] = {&array, box};
  if (stay) {
    ++stay->count;
    if (std::optional<size_t> side = section.item ? sizes.excessOf(box, stay->box) : std::nullopt) {
      traffic.excesses.push_back({&section, stay, box[*side], stay->box[*side]});
      array.isLost = true;
    }
    if (transfer.copiesIn && transfer.isAlways) return copy(section, array, box, /*isIn=*/true);
    for (Staleness &stale : array.staleOnDevice)
      if (transfer.copiesIn && !sizes.areApart(stale.box, box)) stale.skipped = &section;
    return;
  }

  stay = array.stays.emplace_back(&traffic.stays.emplace_back(Stay{section.base, box, &section}));
  if (!transfer.isZeroed && !hasLostTrack) array.staleOnDevice.push_back({box, stay});
  if (transfer.copiesIn) copy(section, array, box, /*isIn=*/true);
  if (transfer.copiesIn || transfer.copiesOut) noteRepeat(section, *stay);
}

void Replay::leave(const Section &section, Array &array, const Box &box) {
  if (array.isLost) return;
  const Transfer &transfer = section.transfer;
  Stay *stay = stayFor(array, box);
  if (!stay) {
    if (traffic.isWholeProgram && !hasLostTrack && section.construct->has(Leaf::ExitData) &&
        std::ranges::count(section.construct->sections, section.base, &Section::base) == 1)
      traffic.unpaired.push_back({Unpaired::Kind::NeverCame, &section});
    return;
  }
  stay->count = transfer.isFinal && stay->opened ? 0 : stay->count - 1;
  if (transfer.copiesOut && (stay->count == 0 || transfer.isAlways))
    copy(section, array, box, /*isIn=*/false);
  else if (transfer.copiesOut)
    for (Staleness &stale : array.staleOnHost)
      if (stale.stay == stay && !sizes.areApart(stale.box, box)) stale.skipped = &section;
  if (stay->count > 0) return;

  checkPending(array, {section.construct, stay->box, /*writes=*/true, false}, nullptr, &section);
  stay->closed = &section;
  std::erase(array.stays, stay);
  std::erase_if(array.staleOnDevice, [&](const Staleness &stale) { return stale.stay == stay; });
}

void Replay::update(const Section &section) {
  Array &array = arrayOf(section.base);
  const Box box = now(section.box);
  Stay *stay = stayFor(array, box);
  if (!stay && traffic.isWholeProgram && !hasLostTrack && section.transfer.mustBePresent)
    traffic.unpaired.push_back({Unpaired::Kind::NeverCame, &section, nullptr, !hasMetUnseenCode});
  if (!stay) return;
  if (std::optional<size_t> side = sizes.excessOf(box, stay->box))
    traffic.excesses.push_back({&section, stay, box[*side], stay->box[*side]});
  copy(section, array, box, section.transfer.copiesIn);
}

/// All that a section names in any iteration of the loops around it.
Box Replay::sweptBy(const Section &section) {
  Box box = section.box;
  for (Side &side : box) {
    if (!side.first || !side.last) continue;
    if (!side.first->mentions(isInner) && !side.last->mentions(isInner)) continue;
    Formula domain = section.construct->reached;
    side.first = sizes.boxOf(Step{*side.first}, domain).front().first;
    side.last = sizes.boxOf(Step{*side.last}, domain).front().last;
  }
  return now(box);
}

void Replay::copy(const Section &section, Array &array, const Box &box, bool isIn) {
  const Construct *construct = section.construct;
  checkPending(array, {construct, box, /*writes=*/isIn, /*isOnHost=*/false}, nullptr, &section);
  checkPending(array, {construct, box, /*writes=*/!isIn, /*isOnHost=*/true}, nullptr, &section);

  // The iterations that are not gone through copy their parts as well.
  const Box swept = construct->has(Leaf::Update) || construct->device || construct->has(Leaf::Data)
                        ? sweptBy(section)
                        : box;
  std::vector<Staleness> &target = isIn ? array.staleOnDevice : array.staleOnHost;
  refresh(target, swept);
  if (isIn) {
    for (Stay *stay : array.stays) stay->isCopiedIn = true;
    for (Staleness &stale : array.staleOnHost)
      if (stale.write && !stale.stay->closed && sizes.meet(stale.box, box)) stale.undone = &section;
    return;
  }
  for (Staleness stale : array.staleOnDevice) {
    if (stale.isReported || sizes.areApart(stale.box, box) || !sizes.meet(stale.box, box)) continue;
    // The host may have worked out all of it again, to compare that with what comes back.
    stale.isCertain &=
        !stale.write || stale.stay->writes.empty() || !sizes.areSame(stale.box, stale.stay->box);
    stale.box = sizes.within(stale.box, box);
    stale.wasCopiedBack = true;
    stale.skipped = &section;
    array.staleOnHost.push_back(stale);
  }
}

void Replay::noteRepeat(const Section &section, const Stay &stay) {
  if (active.empty() || section.base.isScalarVariable() || section.construct->has(Leaf::EnterData))
    return;
  auto [last, isFirst] = lastCopied.try_emplace(&section, stay.box);
  if (isFirst || !sizes.areSame(last->second, stay.box)) return;
  const Loop &loop = *active.back();
  if (section.base.depth >= loop.depth ||
      (section.base.pointer && section.base.pointer->depth >= loop.depth))
    return;
  auto isByHost = [&](const Access &access) {
    const Construct *owner = execution.ownerOf(access);
    return loop.contains(access.loop) && !(owner && owner->kernel()) &&
           (access.base == section.base || !execution.isIdentified(access.base) ||
            mayHoldArray(*access.place->type));
  };
  auto isObscure = [&](const Event &event) {
    return loop.contains(event.loop) &&
           (event.kind == Event::Kind::Unseen || event.kind == Event::Kind::Lost);
  };
  if (llvm::none_of(execution.nest.accesses, isByHost) &&
      llvm::none_of(execution.events, isObscure))
    traffic.repeats.push_back({&section, &loop, &stay});
}

} // namespace pwadvise::check
