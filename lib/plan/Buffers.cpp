#include "plan/Residence.h"

#include "analysis/Allocation.h"
#include "analysis/Facts.h"
#include "analysis/Overlap.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

constexpr size_t MostOverlapTests = 100;

bool isPlain(const Access *access) {
  return llvm::is_contained({Access::Kind::Plain, Access::Kind::Text, Access::Kind::Filled},
                            access->kind);
}

/// Whether the one is only passed to the library as a string, and the other holds no characters.
bool isTextBeside(const Buffer &text, const Buffer &other) {
  return llvm::all_of(text.copies,
                      [](const Access &each) { return each.kind == Access::Kind::Text; }) &&
         llvm::none_of(other.copies,
                       [](const Access &each) { return each.place->type->bytes == 1; });
}

class BufferChooser {
public:
  explicit BufferChooser(RegionDraft &draft)
      : draft(draft), context(draft.context), course(draft.course), nest(draft.nest()),
        first(*draft.region.stretch.first) {}

  bool choose() {
    gather();
    bool isSettling =
        llvm::any_of(draft.buffers, [&](Buffer &each) { return isWanted(each, false); });
    if (isSettling) draft.reasons.clear();
    for (Buffer &buffer : draft.buffers) {
      if (!isSettling || !isWanted(buffer, true)) continue;
      if (!canStay(buffer))
        draft.exclude(buffer, "it is moved or freed here, or has no name before the loop");
      else if (!findSection(buffer, true))
        draft.exclude(buffer, "its range cannot be computed before the loop");
    }
    if (llvm::none_of(draft.buffers, std::mem_fn(&Buffer::isResident))) return false;
    for (auto one = draft.buffers.begin(); one != draft.buffers.end(); ++one)
      for (auto other = one; other != draft.buffers.end(); ++other)
        if (!separate(*one, *other))
          return draft.fail(quote(one->bases.front().name()) + " and " +
                                quote(other->bases.front().name()) + " may overlap",
                            other->copies.front().place->span);
    if (isAssumed) draft.region.guard.condition = assumed() && draft.region.guard.condition;
    if (draft.tested.size() > MostOverlapTests)
      return draft.fail("too many of its pointers may overlap");
    return llvm::all_of(nest.requirements,
                        [&](const Requirement &each) { return isSteady(each.condition); }) ||
           draft.fail("code that is out of view may change its sizes",
                      draft.course.unseen.front()->span);
  }

private:
  void gather() {
    std::map<Base, std::list<Buffer>::iterator> owners;
    auto bufferFor = [&](const Base &base) {
      auto [owner, isNew] = owners.try_emplace(base);
      if (isNew) owner->second = draft.buffers.insert(draft.buffers.end(), {{base}});
      return owner->second;
    };
    auto groups = sharedAccessesIn(nest, nest.root());
    for (const auto &[base, accesses] : groups) bufferFor(base);
    for (const auto &[one, other] : course.exchanged)
      if (auto kept = bufferFor(one), merged = bufferFor(other); kept != merged) {
        llvm::append_range(kept->bases, merged->bases);
        for (const Base &base : merged->bases) owners[base] = kept;
        draft.buffers.erase(merged);
      }
    std::map<const Buffer *, Accesses> originals;
    for (const auto &[base, accesses] : groups)
      llvm::append_range(originals[&*bufferFor(base)], accesses);
    for (Buffer &buffer : draft.buffers)
      for (const Base &base : buffer.bases) {
        Accesses &own = buffer.accesses.emplace_back();
        for (const Access *access : originals[&buffer]) {
          own.push_back(&buffer.copies.emplace_back(*access));
          buffer.copies.back().base = base;
        }
      }
    // The library's own variables, such as its streams, hold none of the program's data.
    draft.buffers.remove_if([](const Buffer &buffer) {
      const Variable *object = buffer.bases.front().object;
      return buffer.copies.empty() || (object && object->span.file && object->span.file->isSystem);
    });
    for (const Buffer &buffer : draft.buffers)
      for (const Base &base : buffer.bases) draft.byBase[base] = &buffer;
    for (const Course::Visit &visit : course.visits)
      for (const auto &start : visit.starts)
        if (auto &own = visitsTo[draft.bufferOf(start.first)]; own.empty() || own.back() != &visit)
          own.push_back(&visit);
  }

  /// Whether kernels would copy it more than once, and none needs it on the host. `isSettling` is
  /// for one that a kernel tests for overlap: if the region does that, the kernel needs no
  /// fallback.
  bool isWanted(Buffer &buffer, bool isSettling) {
    unsigned uses = 0;
    bool isReadOnHost = false, isBarred = false;
    for (const Course::Visit &visit : llvm::make_pointee_range(visitsTo[&buffer])) {
      const Occupant &occupant = draft.occupants.of(visit);
      for (auto [at, part, start, transfer] :
           llvm::enumerate(visit.summary->parts, visit.starts, occupant.transfers)) {
        if (!buffer.has(start.first) || (visit.isExpected && occupant.cells.contains(at))) continue;
        isBarred |= !visit.isExpected || (!transfer && part.section.isWritten);
        isReadOnHost |= !transfer;
        buffer.isDirty |= part.section.isWritten;
        if (transfer && occupant.kernel) uses += visit.loop->isStretch ? 1 : 2;
        if (transfer && occupant.kernel && isSettling)
          uses += llvm::count_if(occupant.kernel->offloadIf.disjoint, [&](const Guard::Pair &pair) {
            return pair.one.base == part.section.base;
          });
      }
    }
    buffer.isResident = uses > 1;
    if (isBarred) return draft.exclude(buffer, "a kernel that uses it may have to run on the host");
    return isReadOnHost && buffer.isDirty
               ? draft.exclude(buffer, "the host reads it in order to launch a kernel")
               : buffer.isResident;
  }

  /// Whether code that is out of view leaves the value alone, if the stretch runs any.
  bool isSteady(const Formula &formula) const {
    return course.unseen.empty() || !formula.mentions([&](const Symbol &symbol) {
      const Variable *variable = symbol.variable;
      bool isOutOfReach = variable && (context.usage.isNeverChanged(*variable) ||
                                       (variable->isLocal() && !context.usage.escapes(*variable)));
      return symbol.kind == Symbol::Kind::Entry && !isOutOfReach;
    });
  }

  bool canName(const Base &base) const {
    return !base.isUnknown() && !base.rows &&
           (!base.variable() || context.usage.isNameable(*base.variable(), first)) &&
           (base.object || isSteady(*base.pointer));
  }

  bool canStay(const Buffer &buffer) const {
    auto isMoved = [&](const Base &base) {
      return base.pointer && base.variable() &&
             llvm::any_of(nest.accesses, [&](const Access &access) {
               return access.isWrite && access.base.object == base.variable();
             });
    };
    auto isArray = [](const Base &base) {
      const Type &type = base.object ? *base.object->type : *base.pointer->type;
      return (base.object ? type.isArray() : !type.isReference) && type.element->isPlainData;
    };
    return llvm::all_of(buffer.bases,
                        [&](const Base &base) {
                          return canName(base) && isArray(base) && !isMoved(base);
                        }) &&
           llvm::none_of(buffer.copies, [](const Access &access) {
             return access.kind == Access::Kind::Release || access.place->type->isPointer();
           });
  }

  /// That the time loops and the kernels in them run at all.
  const Formula &assumed() {
    if (running) return *running;
    Formula all = 1;
    for (const Course::Visit &visit : course.visits) {
      Formula runs = visit.runs;
      for (const Loop *loop = visit.loop; loop; loop = loop->parent) runs = loop->range && runs;
      if (!visit.summary->isAll || !context.solver.implies(runs, visit.reach)) continue;
      Formula ever =
          all && context.solver.simplify(exists(isInner, foreseeablePartOf(runs)), all).value_or(1);
      if (!context.solver.isImpossible(today(ever && knownAbout(context, nest, ever)))) all = ever;
    }
    return running.emplace(context.solver.simplify(all, 1).value_or(all));
  }

  bool findAllocation(Buffer &buffer) const {
    std::optional<Allocation> common;
    for (const Base &base : buffer.bases) {
      std::optional<Allocation> own = allocationOf(context, base, first);
      if (!own || (common &&
                   !context.solver.implies(knownAbout(context, nest, common->length - own->length),
                                           equal(common->length, own->length))))
        return false;
      own->isUntouched &= !common || common->isUntouched;
      common = own;
    }
    buffer.section = {.base = buffer.bases.front(),
                      .isWhole = buffer.bases.front().object != nullptr,
                      .length = common->length};
    buffer.isUntouched = common->isUntouched;
    return buffer.isAllocation = true;
  }

  /// Extends the region's dry run to the subscripts that data decides, and starts it from the rest.
  bool measureOnce(Buffer &buffer) {
    auto holdsIndices = [](const Buffer &each) {
      return each.bases.size() > 1 && !each.copies.front().place->type->isFloating();
    };
    auto mayNotHappen = [](const Access &access) {
      for (const Loop *loop = access.loop; loop; loop = loop->parent)
        if (loop->isAround && loop->mayStopEarly && !access.path.empty() &&
            access.path[0].index.mentions(*loop->index))
          return true;
      return false;
    };
    if (buffer.bases.size() > 1 || llvm::any_of(buffer.copies, mayNotHappen) ||
        !course.unseen.empty() || llvm::any_of(draft.buffers, holdsIndices))
      return false;
    Accesses certain, measured;
    for (const Access *access : buffer.accesses.front()) {
      bool isMeasured = access->isUnforeseeable(1) || access->domain.mentions(isVarying);
      (isMeasured ? measured : certain).push_back(access);
    }
    std::list<Access> ends;
    if (!certain.empty()) {
      OrObstacle<Footprint> rest = footprintOf(context, nest, certain, assumed());
      if (!rest || rest->overreach) return false;
      for (const Formula &end : {rest->first, rest->last()})
        measured.push_back(
            &ends.emplace_back(Access{buffer.bases.front(),
                                      {{end}},
                                      false,
                                      assumed() && rest->condition && less(0, rest->length),
                                      &nest.root(),
                                      certain.front()->place,
                                      &first}));
      draft.region.guard.add({rest->condition});
    }
    OrObstacle<Footprint> section =
        measure(context, nest, measured, assumed(), draft.region.survey, /*mayOverreach=*/false);
    if (section && draft.region.survey.measures(section->base)) buffer.section = *section;
    return buffer.section.has_value();
  }

  /// Whether `section` would be needed even if each time loop that may stop early did so at once.
  bool isReachedAtOnce(const Buffer &buffer, const Footprint &section) {
    std::list<Access> early;
    Accesses accesses;
    bool isMoving = false;
    for (const Access *access : buffer.accesses.front()) {
      accesses.push_back(&early.emplace_back(*access));
      for (const Loop *loop = access->loop; loop; loop = loop->parent) {
        if (!loop->isAround || !loop->mayStopEarly) continue;
        early.back().domain =
            early.back().domain && equal(*loop->index, loop->counter ? loop->counter->first : 0);
        isMoving = true;
      }
    }
    OrObstacle<Footprint> first =
        isMoving ? footprintOf(context, nest, accesses, assumed()) : section;
    if (!first) return false;
    Formula isSame = equal(first->first, section.first) && equal(first->length, section.length);
    return context.solver.implies(assumed() && knownAbout(context, nest, isSame), isSame);
  }

  /// A section that is only compared with others may be too large.
  bool findSection(Buffer &buffer, bool isCopied) {
    if (buffer.section) return true;
    if (!llvm::all_of(buffer.bases, [&](const Base &base) { return canName(base); })) return false;
    if (findAllocation(buffer)) return true;
    bool isFollowed = llvm::all_of(buffer.copies, [&](const Access &access) {
      return isSteady(access.domain) && (access.path.empty() || isSteady(access.path[0].index));
    });
    if (!isFollowed) return false;
    OrObstacle<Footprint> section = footprintOf(context, nest, buffer.accesses.front(), assumed());
    if (section && isCopied && !isReachedAtOnce(buffer, *section)) return false;
    if (section && !(isCopied && section->overreach))
      buffer.section = *section;
    else if (!measureOnce(buffer))
      return false;
    isAssumed |= !buffer.section->isWhole;
    return true;
  }

  Separation separationOf(const Buffer &one, const Buffer &other) const {
    Separation least = Separation::Apart;
    for (const Accesses &a : one.accesses)
      for (const Accesses &b : other.accesses) {
        if (&a == &b) continue;
        Separation own = analysis::separationOf(context, nest, a, b);
        auto isApart = [&](const Access *x) {
          return llvm::all_of(b, [&](const Access *y) {
            return areAlwaysApart(context.usage, *x->place, *y->place);
          });
        };
        if (own == Separation::Unknown &&
            (a.front()->base.isUnknown() || b.front()->base.isUnknown()) &&
            llvm::all_of(a, isApart))
          continue;
        least = std::min(least, own);
      }
    return least;
  }

  /// Whether the description of the stretch rests on the buffer's values.
  bool steers(const Buffer &buffer) const {
    return llvm::any_of(buffer.copies, [&](const Access &read) {
      const Type &type = *read.place->type;
      return !read.isWrite && (type.isIntegral() || type.isPointer()) && !read.isEnd &&
             llvm::none_of(read.path,
                           [](const Step &step) { return step.index.mentions(isInner); });
    });
  }

  /// Returns false if the stretch cannot be relied on at all.
  bool separate(Buffer &one, Buffer &other) {
    bool isSteered = (writes(one.accesses.front()) && steers(other)) ||
                     (writes(other.accesses.front()) && steers(one));
    if ((!isSteered && !one.isResident && !other.isResident) || isTextBeside(one, other) ||
        isTextBeside(other, one))
      return true;
    Separation separation = separationOf(one, other);
    auto isNamed = [](const Buffer &buffer) {
      return buffer.isAllocation && buffer.bases.front().variable();
    };
    if (isNamed(one) && isNamed(other)) separation = Separation::Apart;
    auto isLone = [](const Buffer &buffer) {
      return llvm::all_of(buffer.copies, [](const Access &access) {
        return access.path.empty() || access.place->type->isLibrary ||
               (access.path[0].index.isFalse() && access.path.size() > 1 && access.path[1].field);
      });
    };
    isSteered &= separation == Separation::Unknown;
    if (separation == Separation::Apart ||
        (separation == Separation::Restricted &&
         (isLone(one) || isLone(other) || !(one.isResident || other.isResident))))
      return true;
    if (findSection(one, false) && findSection(other, false)) {
      draft.tested.emplace_back(&one, &other, isSteered);
      return true;
    }
    for (auto [resident, stray] : {std::pair(&one, &other), std::pair(&other, &one)}) {
      if (!llvm::all_of(stray->accesses.front(), isPlain))
        draft.exclude(*resident,
                      "it may overlap " + quote(spellingOf(*stray->copies.front().place)),
                      stray->copies.front().place->span);
      llvm::append_range(resident->strays, stray->accesses.front());
    }
    return !isSteered;
  }

  RegionDraft &draft;
  Context &context;
  const Course &course;
  const Nest &nest;
  const Stmt &first;
  std::map<const Buffer *, std::vector<const Course::Visit *>> visitsTo;
  std::optional<Formula> running;
  bool isAssumed = false;
};

} // namespace

Footprint Buffer::sectionOf(const Base &base) const {
  Footprint own = section.value_or(Footprint());
  own.base = base;
  own.isWhole = own.isWhole && (base.object || !isAllocation);
  return own;
}

bool RegionDraft::fail(const std::string &why, Span where) {
  reasons.push_back({where, "no data stays on the device across it: " + why});
  return false;
}

bool RegionDraft::exclude(Buffer &buffer, const std::string &why, Span where) {
  if (buffer.isResident && !buffer.bases.front().isUnknown() &&
      !buffer.copies.front().place->type->isPointer())
    reasons.push_back(
        {where, quote(buffer.bases.front().name()) + " is copied for each kernel: " + why});
  return buffer.isResident = false;
}

const Buffer *RegionDraft::bufferOf(const Base &base) const {
  auto found = byBase.find(base);
  return found == byBase.end() ? nullptr : found->second;
}

bool chooseBuffers(RegionDraft &draft) { return BufferChooser(draft).choose(); }

} // namespace pwadvise::plan
