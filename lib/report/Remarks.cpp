#include "report/Remarks.h"

#include "analysis/FormulaText.h"
#include "report/Advice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::report {
namespace {

using patterns::Scoped;
using patterns::Verdict;
using Sharing = Scoped::Sharing;

std::string nounOf(Operator op) {
  switch (op) {
  case Operator::Add: return "a sum";
  case Operator::Multiply: return "a product";
  case Operator::Min: return "a minimum";
  case Operator::Max: return "a maximum";
  default: return "a reduction with " + quote(spellingOf(op));
  }
}

std::string phraseFor(const patterns::Selection &selection) {
  if (!selection.key)
    return quote(selection.variables.front()->name) + " keeps the last value that it is given";
  bool isGreatest =
      selection.beats == Operator::Greater || selection.beats == Operator::GreaterEqual;
  bool isFirst = selection.beats == Operator::Greater || selection.beats == Operator::Less;
  std::vector<std::string> names;
  names.reserve(selection.variables.size());
  for (const Variable *variable : selection.variables) names.push_back(quote(variable->name));
  return llvm::join_items("", llvm::join(names, ", "), names.size() == 1 ? " comes" : " come",
                          " from the ", isFirst ? "first " : "last ",
                          isGreatest ? "maximum" : "minimum");
}

std::string claimOf(const Assumption &assumption) {
  switch (assumption.kind) {
  case Assumption::Kind::Distinct:
    return "no two iterations meet through " + quote(assumption.name);
  case Assumption::Kind::Extent:
    return quote(assumption.name) + " has " + assumption.value + " elements";
  case Assumption::Kind::Pure: break;
  }
  return "the function is pure";
}

std::vector<const Assumption *> assumptionsBehind(const Verdict &verdict) {
  std::vector<const Assumption *> all;
  auto add = [&](const Assumption *assumption) {
    if (assumption && !llvm::is_contained(all, assumption)) all.push_back(assumption);
  };
  for (const patterns::Scatter &scatter : verdict.parallelism.scatters) add(scatter.assumption);
  for (const auto &[base, accesses] : sharedAccessesIn(verdict.nest, verdict.nest.root()))
    add(assumptionOn(*verdict.loop, Assumption::Kind::Extent, base.name()));
  for (const Expr *call : verdict.nest.calls)
    add(call->callee->body ? nullptr : call->callee->purity());
  return all;
}

std::string openingOf(const Verdict &verdict, const std::vector<std::string> &reductions) {
  std::string list = llvm::join(reductions, ", ");
  if (!verdict.band())
    return (verdict.parallelism.scans.empty() ? "parallel: " : "scan: ") +
           (list.empty() ? "the iterations are independent" : list);
  return (verdict.wavefront ? "wavefront: the iterations with one value of " +
                                  quote(frontTextOf(*verdict.wavefront)) + " are independent"
                            : "one iteration is at an end of every dependence, and those on each "
                              "side of it are independent") +
         (list.empty() ? "" : "; " + list);
}

} // namespace

std::optional<std::string> guardOf(const Verdict &verdict) {
  if (verdict.obstacle || verdict.guard.isTrue()) return std::nullopt;
  return llvm::join(testsOf(verdict.guard), " && ");
}

std::vector<std::string> patternsOf(const Verdict &verdict) {
  if (verdict.split || (verdict.obstacle && verdict.obstacle->id == "recurrence"))
    return {"recurrence"};
  if (verdict.obstacle) return {};
  std::vector<std::string> names;
  auto add = [&](const char *name) {
    if (!llvm::is_contained(names, name)) names.emplace_back(name);
  };
  const patterns::Parallelism &parallelism = verdict.parallelism;
  if (verdict.wavefront) add("wavefront");
  if (!parallelism.scans.empty()) add("scan");
  if (parallelism.has(Sharing::Reduction) ||
      llvm::any_of(parallelism.selections, std::mem_fn(&patterns::Selection::key)))
    add("scalar-reduction");
  for (const patterns::ArrayReduction &reduction : parallelism.arrayReductions)
    add(reduction.isSparse ? "sparse-reduction" : "array-reduction");
  if (!parallelism.scatters.empty() ||
      llvm::any_of(parallelism.sameStores, std::mem_fn(&patterns::SameStores::isSparse)))
    add("sparse-forall");
  return names.empty() ? std::vector<std::string>{"forall"} : names;
}

std::vector<Scoping> scopingOf(const Verdict &verdict) {
  static const std::map<Sharing, const char *> names = {
      {Sharing::Private, "private"},         {Sharing::FirstPrivate, "firstprivate"},
      {Sharing::LastPrivate, "lastprivate"}, {Sharing::Reduction, "reduction"},
      {Sharing::Stepped, "induction"},       {Sharing::Selected, "selection"}};
  auto nameOf = [](Operator op) -> std::string {
    return op == Operator::Min ? "min" : op == Operator::Max ? "max" : spellingOf(op);
  };
  std::vector<Scoping> all;
  if (verdict.obstacle) return all;
  for (const Scoped &each : verdict.parallelism.scoped)
    if (names.contains(each.sharing) && !each.variable->name.empty())
      all.push_back({each.variable->name, names.at(each.sharing),
                     each.sharing == Sharing::Reduction ? nameOf(each.op) : ""});
  for (const patterns::ArrayReduction &each : verdict.parallelism.arrayReductions)
    all.push_back({each.accesses.front()->base.name(), "reduction", nameOf(each.op)});
  for (const patterns::Scan &each : verdict.parallelism.scans)
    all.push_back({each.base.name(), "scan", nameOf(each.op())});
  return all;
}

Diagnostic remarkAbout(const Obstacle &obstacle, Span loop, const std::string &opening) {
  Diagnostic remark{obstacle.id,    Severity::Remark, loop, opening + ": " + obstacle.message,
                    obstacle.notes, obstacle.fixes};
  if (std::string advice = adviceOn(obstacle); !advice.empty())
    remark.notes.push_back({{}, "to change that, " + advice});
  return remark;
}

Diagnostic parallelRemark(const Verdict &verdict) {
  Diagnostic remark{.id = patternsOf(verdict).front(), .span = verdict.loop->keyword};
  std::vector<std::string> reductions, privates, stepped;
  auto addReduction = [&](const std::string &what, const std::string &name, Operator op,
                          const Type &type, const char *extent = "") {
    reductions.push_back(what + quote(name) + " is " + nounOf(op) + extent);
    if (!type.isIntegral() && op != Operator::Min && op != Operator::Max)
      remark.notes.push_back({{},
                              "in another order, " + quote(name) +
                                  " may round differently; --strict-fp forbids that"});
    if (type.bytes > 8 || type.is(Type::Kind::Complex))
      remark.notes.push_back({{}, "with Clang's OpenMP, " + quote(name) + " may need -latomic"});
  };
  for (const patterns::Scan &scan : verdict.parallelism.scans)
    addReduction(scan.isInPlace() ? "each element of " : "each value of ", scan.base.name(),
                 scan.op(), scan.updates.front().type(), " of the terms so far");
  for (const Scoped &scoped : verdict.parallelism.scoped) {
    const Variable &variable = *scoped.variable;
    if (scoped.sharing == Sharing::Reduction)
      addReduction("", variable.name, scoped.op, *variable.type);
    else if (scoped.sharing == Sharing::LastPrivate)
      privates.push_back(quote(variable.name) + " (whose last value is kept)");
    else if (scoped.sharing == Sharing::Stepped && !variable.name.empty())
      stepped.push_back(
          quote(variable.name) +
          (scoped.step ? " (which may then round differently; --strict-fp forbids that)" : ""));
    else if (scoped.sharing < Sharing::Reduction &&
             &variable != verdict.nest.root().counter->variable)
      privates.push_back(quote(variable.name));
  }
  for (const patterns::Selection &selection : verdict.parallelism.selections)
    reductions.push_back(phraseFor(selection));
  for (const patterns::SameStores &stores : verdict.parallelism.sameStores)
    reductions.push_back("iterations meet in " + quote(stores.base.name()) +
                         " only to store the same value");
  for (const patterns::ArrayReduction &reduction : verdict.parallelism.arrayReductions)
    addReduction("each element of ", reduction.accesses.front()->base.name(), reduction.op,
                 reduction.updates.front().type());

  remark.message = openingOf(verdict, reductions);
  if (!privates.empty())
    remark.notes.push_back({{}, "each thread needs its own " + llvm::join(privates, ", ")});
  if (!stepped.empty())
    remark.notes.push_back({{}, "each iteration can compute its own " + llvm::join(stepped, ", ")});
  for (const analysis::Failure &failure : verdict.nest.failures)
    if (verdict.replay.failures.contains(failure.branch))
      remark.notes.push_back(
          {failure.branch->span,
           "the first iteration that gets here is run again after the loop, to end the program"});
  for (const Assumption *assumption : assumptionsBehind(verdict))
    remark.notes.push_back({assumption->span, "this assumes that " + claimOf(*assumption)});
  if (std::optional<std::string> guard = guardOf(verdict)) {
    remark.message += ", if a run-time test passes";
    remark.notes.push_back({{}, "the test is " + *guard});
  }
  if (!verdict.asserted.isTrue())
    remark.notes.push_back({{}, "this relies on " + textOf(verdict.asserted)});
  llvm::append_range(remark.notes, verdict.reasons);
  return remark;
}

} // namespace pwadvise::report
