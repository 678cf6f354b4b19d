#include "report/Describe.h"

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

std::vector<std::string> patternsOf(const Verdict &verdict) {
  if (verdict.obstacle)
    return verdict.obstacle->id == "recurrence" ? std::vector<std::string>{"recurrence"}
                                                : std::vector<std::string>();
  std::vector<std::string> names;
  auto add = [&](const char *name) {
    if (!llvm::is_contained(names, name)) names.emplace_back(name);
  };
  const patterns::Parallelism &parallelism = verdict.parallelism;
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

LoopSummary summaryOf(const Verdict &verdict, const plan::Plan *plan) {
  const Stmt &loop = *verdict.loop;
  LoopSummary summary{
      .keyword = loop.keyword, .function = loop.function->name, .patterns = patternsOf(verdict)};
  for (const Stmt *outer = enclosingLoop(loop); outer; outer = enclosingLoop(*outer))
    ++summary.depth;
  summary.verdict = !verdict.obstacle            ? "parallel"
                    : verdict.obstacle->isProved ? "sequential"
                                                 : "unknown";
  if (!verdict.obstacle && !verdict.guard.isTrue())
    summary.guard = llvm::join(testsOf(verdict.guard), " && ");
  const plan::Kernel *kernel = plan ? plan->kernelAround(loop) : nullptr;
  summary.isRewritten = kernel && llvm::is_contained(kernel->parallelLoops, &loop);
  if (kernel && &kernel->loop() == &loop) summary.benefit = plan->benefits.at(&loop);
  return summary;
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

Diagnostic remarkAbout(const Obstacle &obstacle, Span loop, const std::string &opening) {
  Diagnostic remark{obstacle.id,    Severity::Remark, loop, opening + ": " + obstacle.message,
                    obstacle.notes, obstacle.fixes};
  if (std::string advice = adviceOn(obstacle); !advice.empty())
    remark.notes.push_back({{}, "to change that, " + advice});
  return remark;
}

Diagnostic parallelRemark(const Verdict &verdict, const LoopSummary &summary) {
  Diagnostic remark{.id = summary.patterns.front(), .span = summary.keyword};
  std::vector<std::string> reductions, privates, stepped;
  auto addReduction = [&](const std::string &what, const std::string &name, Operator op,
                          const Type &type) {
    reductions.push_back(what + quote(name) + " is " + nounOf(op));
    if (!type.isIntegral() && op != Operator::Min && op != Operator::Max)
      remark.notes.push_back({{},
                              "in another order, " + quote(name) +
                                  " may round differently; --strict-fp forbids that"});
  };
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

  remark.message = reductions.empty() ? "parallel: the iterations are independent"
                                      : "parallel: " + llvm::join(reductions, ", ");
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
  if (summary.guard) {
    remark.message += ", if a run-time test passes";
    remark.notes.push_back({{}, "the test is " + *summary.guard});
  }
  if (!verdict.asserted.isTrue())
    remark.notes.push_back({{}, "this relies on " + textOf(verdict.asserted)});
  llvm::append_range(remark.notes, verdict.reasons);
  return remark;
}

/// Points from a loop that is not parallel to the nearest one that is.
std::optional<Note> alternativeTo(const Stmt &loop, const std::vector<Verdict> &verdicts) {
  for (const Verdict &other : verdicts) {
    if (other.obstacle) continue;
    if (other.loop->contains(&loop))
      return Note{other.loop->keyword, "the enclosing loop is parallel"};
    if (loop.contains(other.loop))
      return Note{other.loop->keyword, "this loop inside it is parallel"};
  }
  return std::nullopt;
}

Diagnostic remarkOn(const Verdict &verdict, const LoopSummary &summary,
                    const std::vector<Verdict> &verdicts) {
  if (!verdict.obstacle) return parallelRemark(verdict, summary);
  Diagnostic remark = remarkAbout(*verdict.obstacle, summary.keyword, summary.verdict);
  if (std::optional<Note> alternative = alternativeTo(*verdict.loop, verdicts))
    remark.notes.push_back(*alternative);
  return remark;
}

std::string rewriteOf(const plan::Kernel &kernel) {
  std::string text = std::string("rewritten for ") + nameOf(kernel.target);
  size_t inner = kernel.parallelLoops.size() - 1;
  return inner == 0 ? text
                    : text + ", with the " +
                          (inner == 1 ? "loop" : std::to_string(inner) + " loops") + " inside it";
}

/// A loop in a template is reported once, with the worst verdict of any instantiation.
bool speaksForItsText(const Verdict &verdict, const std::vector<Verdict> &verdicts) {
  const Stmt &loop = *verdict.loop;
  if (!loop.function->isInstantiation && !loop.function->isUnusedTemplate) return true;
  auto rank = [](const Verdict &each) {
    return std::tuple(!each.loop->function->isUnusedTemplate, each.obstacle.has_value(),
                      !each.guard.isTrue());
  };
  return llvm::none_of(verdicts, [&](const Verdict &other) {
    return haveOneText(*other.loop, loop) &&
           std::pair(rank(other), &verdict) > std::pair(rank(verdict), &other);
  });
}

} // namespace

void describeLoops(Report &report, const std::vector<Verdict> &verdicts, const plan::Plan *plan) {
  for (const Verdict &verdict : verdicts) {
    if (!speaksForItsText(verdict, verdicts)) continue;
    const LoopSummary &summary = report.loops.emplace_back(summaryOf(verdict, plan));
    report.diagnostics.push_back(remarkOn(verdict, summary, verdicts));
    if (!plan) continue;
    if (auto reasons = plan->notResident.find(verdict.loop); reasons != plan->notResident.end())
      llvm::append_range(report.diagnostics.back().notes, reasons->second);
    if (const plan::Kernel *kernel = plan->kernelAround(*verdict.loop);
        kernel && &kernel->loop() == verdict.loop) {
      report.diagnostics.back().notes.push_back({{}, rewriteOf(*kernel)});
      llvm::append_range(report.diagnostics.back().notes, kernel->notes);
    }
    if (auto declined = plan->declined.find(verdict.loop); declined != plan->declined.end())
      report.diagnostics.push_back(remarkAbout(declined->second, summary.keyword, "not rewritten"));
  }
}

} // namespace pwadvise::report
