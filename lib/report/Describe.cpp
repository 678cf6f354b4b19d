#include "report/Describe.h"

#include "analysis/FormulaText.h"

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
  if (verdict.parallelism.has(Sharing::Reduction)) names.emplace_back("scalar-reduction");
  for (const patterns::ArrayReduction &reduction : verdict.parallelism.arrayReductions) {
    const char *name = reduction.isSparse ? "sparse-reduction" : "array-reduction";
    if (!llvm::is_contained(names, name)) names.emplace_back(name);
  }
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
  return summary;
}

Diagnostic parallelRemark(const Verdict &verdict, const LoopSummary &summary) {
  Diagnostic remark{.id = summary.patterns.front(), .span = summary.keyword};
  std::vector<std::string> reductions, privates;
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
    else if (&variable != verdict.nest.root().counter->variable)
      privates.push_back(quote(variable.name));
  }
  for (const patterns::ArrayReduction &reduction : verdict.parallelism.arrayReductions)
    addReduction("each element of ", reduction.accesses.front()->base.name(), reduction.op,
                 reduction.updates.front().type());

  remark.message = reductions.empty() ? "parallel: the iterations are independent"
                                      : "parallel: " + llvm::join(reductions, ", ");
  if (!privates.empty())
    remark.notes.push_back({{}, "each thread needs its own " + llvm::join(privates, ", ")});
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
  const Obstacle &obstacle = *verdict.obstacle;
  Diagnostic remark{obstacle.id, Severity::Remark, summary.keyword,
                    summary.verdict + ": " + obstacle.message, obstacle.notes};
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
    if (const plan::Kernel *kernel = plan->kernelAround(*verdict.loop);
        kernel && &kernel->loop() == verdict.loop)
      report.diagnostics.back().notes.push_back({{}, rewriteOf(*kernel)});
    if (auto declined = plan->declined.find(verdict.loop); declined != plan->declined.end()) {
      const Obstacle &why = declined->second;
      report.diagnostics.push_back(
          {why.id, Severity::Remark, summary.keyword, "not rewritten: " + why.message, why.notes});
    }
  }
}

} // namespace pwadvise::report
