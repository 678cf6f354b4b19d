// A non-blocking receive goes on filling its buffer until the call that waits for it.

#include "plan/Residence.h"

#include "analysis/Arithmetic.h"
#include "analysis/Overlap.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

bool calls(const Stmt &stmt, llvm::function_ref<bool(const LibraryRole &)> matches,
           unsigned depth = 0) {
  constexpr unsigned DeepestCall = 8;
  bool found = false;
  forEachExpr(stmt, [&](const Expr &expr) {
    if (found || !expr.callee) return;
    found = expr.callee->library ? matches(*expr.callee->library)
                                 : expr.callee->body && depth < DeepestCall &&
                                       calls(*expr.callee->body, matches, depth + 1);
  });
  return found;
}

bool waits(const Stmt *stmt) {
  return calls(*stmt,
               [](const LibraryRole &role) { return role.effect == LibraryRole::Effect::Waits; });
}

bool isPending(const LibraryRole &role) {
  return role.outlivesCall ||
         llvm::any_of(role.buffers, std::mem_fn(&LibraryRole::Buffer::isPending));
}

/// Whether copying a part back could overwrite what is being received.
bool mayClobber(Context &context, const Course &course, const Base &base, const Expr *place) {
  Accesses written;
  for (const Access &access : course.nest.accesses)
    if (access.base == base && access.place == place && access.kind == Access::Kind::Summarised)
      written.push_back(&access);
  if (written.empty()) return false;
  OrObstacle<Footprint> section = footprintOf(context, course.nest, written, 1);
  return !course.isFollowed() || !course.exchanged.empty() ||
         llvm::any_of(course.nest.accesses, [&](const Access &pending) {
           if (pending.kind != Access::Kind::Pending) return false;
           if (pending.base != base)
             return separationOf(context, course.nest, written, {&pending}) != Separation::Apart;
           Formula isInside = section && !section->isWhole
                                  ? pending.domain && between(section->first, pending.path[0].index,
                                                              section->last())
                                  : 1;
           return !context.solver.isImpossible(
               expandEqualities(isInside && knownAbout(context, course.nest, isInside)));
         });
}

} // namespace

std::optional<Stretch> pendingStretchOf(const Stmt &posting, const Outline &outline) {
  for (const Stmt *first = &posting; first->parent && !outline.around.contains(first);
       first = first->parent) {
    if (!first->parent->hasBraces) continue;
    const std::vector<const Stmt *> &all = first->parent->children;
    auto later = llvm::make_range(llvm::find(all, first), all.end());
    auto earliest = llvm::find_if(later, waits);
    if (earliest == all.end()) continue;
    auto latest = llvm::find_if(llvm::reverse(later), waits).base();
    // A kernel between two waits might use what the first was for.
    if (std::any_of(earliest, latest,
                    [&](const Stmt *stmt) { return outline.around.contains(stmt); }) ||
        !first->span.exact || !latest[-1]->span.exact)
      break;
    return Stretch{first, latest[-1]};
  }
  return std::nullopt;
}

std::map<const Stmt *, Obstacle> kernelsInFlight(Context &context, const Occupants &occupants) {
  std::map<const Stmt *, Obstacle> found;
  if (llvm::none_of(context.program.functions,
                    [](const Function &each) { return each.library && isPending(*each.library); }))
    return found;
  for (const Stmt *block : occupants.outline.around) {
    auto first = llvm::find_if(
        block->children, [](const Stmt *stmt) { return calls(*stmt, isPending) && !waits(stmt); });
    if (first == block->children.end()) continue;
    auto last = llvm::find_if(llvm::reverse(llvm::make_range(first, block->children.end())), waits);
    Course course =
        describe(context, {*first, last.base() == first ? block->children.back() : *last},
                 occupants.outline);
    for (const Course::Visit &visit : course.visits) {
      const Occupant &occupant = occupants.of(visit);
      for (auto [part, start, transfer] :
           llvm::zip(visit.summary->parts, visit.starts, occupant.transfers))
        if (transfer && transfer->direction == Transfer::Direction::InOut &&
            mayClobber(context, course, start.first, part.place))
          found[&occupant.kernel->loop()] = {"in-flight",
                                             "copying " + quote(transfer->name) +
                                                 " back could overwrite a message that is arriving",
                                             {{(*first)->span, "the receive begins here"}}};
    }
  }
  return found;
}

} // namespace pwadvise::plan
