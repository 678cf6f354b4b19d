// race-overlap: only with --doubt-pointers, two pointers of a parallel loop are not proved apart.

#include "analysis/Overlap.h"
#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkOverlap(const Subject &subject, const Construct &construct) {
  if (!subject.options.doubtsPointers || !isAssertedParallel(construct)) return;
  const Advice advice(subject.context, *construct.loops.front()->stmt);
  auto groups = sharedAccessesIn(advice.nest, advice.nest.root());
  std::erase_if(groups, [](const auto &group) { return group.first.isScalarVariable(); });
  for (auto [at, one] : llvm::enumerate(groups))
    for (const auto &other : llvm::drop_begin(groups, at + 1)) {
      const Access &a = *one.second.front(), &b = *other.second.front();
      if ((!writes(one.second) && !writes(other.second)) ||
          a.place->type->identity != b.place->type->identity ||
          separationOf(subject.context, advice.nest, one.second, other.second) !=
              Separation::Unknown)
        continue;
      Diagnostic &defect = subject.report(
          "race-overlap", /*isCertain=*/false, construct.directive->words,
          nameOf(a) + " and " + nameOf(b) + " may overlap, and then the iterations race");
      addNotes(defect.notes, a);
      addNotes(defect.notes, b);
    }
}

} // namespace pwadvise::check
