// race-dependence: an iteration of a parallel loop touches what another writes.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkDependence(const Subject &subject, const Conflict &conflict) {
  const Directive &directive = conflict.directive();
  const std::string name = conflict.name();
  const bool areWrites = conflict.first->isWrite && conflict.second->isWrite;
  Diagnostic &defect = subject.report(
      "race-dependence", conflict.isCertain, directive.words,
      std::string("iterations that run at once ") + (conflict.isCertain ? "" : "may ") +
          (areWrites ? "write " : "read and write ") +
          (conflict.base().isScalarVariable() ? name : "the same element of " + name));
  defect.notes = conflict.notes();
  auto note = [&](std::string message) { defect.notes.push_back({{}, std::move(message)}); };
  if (conflict.crossesRows) note("a subscript runs past the end of its row, into another");
  if (conflict.when) note("they meet if " + *conflict.when);
  if (conflict.isSparse)
    note("if the subscripts all differ, say so before the loop: /* pwadvise: assume distinct(" +
         name.substr(1, name.size() - 2) + ") */");

  const Clause *limit = directive.find("safelen");
  if (conflict.team.isOfLanes() && directive.has(Leaf::Simd) && conflict.distance &&
      std::abs(*conflict.distance) > 1 && conflict.construct().loops.size() == 1) {
    const std::string clause = "safelen(" + std::to_string(std::abs(*conflict.distance)) + ")";
    Mending mending;
    if (directive.find("simdlen")) mending.fail();
    (limit ? mending.replace(limit->span, clause) : mending.add(directive, clause))
        .offer(defect, "limit the lanes with " + quote(clause));
  } else if (limit && !conflict.team.isOfLanes()) {
    note("'safelen' limits the lanes of one thread, not the threads");
  } else if (!conflict.isSparse) {
    note("no clause mends this; without --check, pwadvise says what else the loop allows");
  }
  return true;
}

} // namespace pwadvise::check
