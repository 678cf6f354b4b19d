// map-direction: an array is only copied back, and its one write leaves holes between the elements.

#include "analysis/Extremes.h"
#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Which parts `write` passes over, if it is plain that there are any.
std::optional<std::string> holesOf(const Subject &subject, const Access &write, const Stay &stay) {
  const Construct &kernel = *subject.execution.ownerOf(write)->kernel();
  const std::vector<Formula> before = conjunctsOf(kernel.reached);
  if (llvm::any_of(conjunctsOf(write.domain), [&](const Formula &test) {
        return test.mentions([](const Symbol &each) { return isVarying(each) && !each.type; }) &&
               !llvm::is_contained(before, test);
      }))
    return "the elements for which its condition fails";
  if (write.path.empty()) return std::nullopt;
  if (write.path.back().field)
    return write.path.size() > stay.box.size() && (*write.place)[0].type->members.size() > 1
               ? std::optional<std::string>("the other members")
               : std::nullopt;

  const Formula &index = write.path.back().index;
  std::vector<const Loop *> loops;
  for (const Loop *loop = write.loop; loop; loop = loop->parent)
    if (index.mentions(*loop->index)) loops.push_back(loop);
  if (loops.empty() || loops.size() > 2 || index.mentions(isVarying) ||
      llvm::any_of(loops, [&](const Loop *loop) {
        return !loop->counter || !kernel.device->contains(loop);
      }))
    return std::nullopt;
  auto strideIn = [&](const Loop &loop) {
    return index.substitute(*loop.index, *loop.index + Formula(loop.counter->step)) - index;
  };
  // What one pass of the inner loop writes, against how far the outer one then moves on.
  const Formula run = loops.size() == 1 ? 1 : loops.front()->turns() * strideIn(*loops.front());
  const Formula stride = strideIn(*loops.back());
  Sizes sizes(subject.context, subject.execution.nest);
  sizes.assumeLong(write.loop, 2);
  if ((run + stride).mentions(isInner) || !sizes.isCertain(less(0, run) && less(run, stride)))
    return std::nullopt;
  return loops.size() == 1 ? "the elements between its steps" : "a part of each row";
}

bool hasValuesOnHost(const Execution &execution, const Section &section) {
  const Base &base = section.base;
  const bool isBlank =
      base.object ? base.object->isLocal() : execution.blankBlocks.contains(base.pointer);
  return !isBlank ||
         llvm::any_of(llvm::ArrayRef(execution.nest.accesses).take_front(section.construct->first),
                      [&](const Access &access) { return access.isWrite && access.base == base; });
}

} // namespace

void checkHoles(const Subject &subject, const Traffic &traffic) {
  for (const Stay &stay : traffic.stays) {
    const Section *section = stay.opened;
    if (!section || !section->item || !stay.closed || !stay.closed->transfer.copiesOut ||
        stay.isCopiedIn || stay.isExchanged || section->transfer.isZeroed ||
        stay.writes.size() != 1 || section->base.isScalarVariable() ||
        !hasValuesOnHost(subject.execution, *section))
      continue;
    const Access &write = **stay.writes.begin();
    subject.context.solver.renewBudget();
    const std::optional<std::string> holes = holesOf(subject, write, stay);
    if (!holes) continue;
    Diagnostic &defect = subject.report(
        "map-direction", /*isCertain=*/false, placeOf(*section),
        nameOf(*section) + " is copied back with elements that the device may never set");
    addNotes(defect.notes, write, ", which leaves out " + *holes);
    Transfer transfer = section->transfer;
    transfer.copiesIn = true;
    offerTransfer(defect, *section, transfer);
  }
}

} // namespace pwadvise::check
