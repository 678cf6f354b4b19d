#include "report/Describe.h"

#include "plan/Directives.h"
#include "plan/Workload.h"
#include "report/Fronts.h"
#include "report/Remarks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::report {
namespace {

using patterns::Verdict;
using restructure::History;

/// The verdicts of a program, and how their loops lie in each other.
class Verdicts : public plan::VerdictIndex {
public:
  explicit Verdicts(const std::vector<Verdict> &all) : VerdictIndex(all) {
    for (const Verdict &verdict : all) {
      if (verdict.wavefront)
        for (const analysis::Axis &axis : verdict.wavefront->band.axes)
          wavefronts.try_emplace(axis.loop->stmt, &verdict);
      if (!verdict.isPlain()) continue;
      plain.try_emplace(verdict.loop, &verdict);
      for (const Stmt *outer = verdict.loop; outer; outer = enclosingLoop(*outer))
        firstPlainIn.try_emplace(outer, &verdict);
    }
  }

  /// Points from a loop that is not parallel to the first one around or inside it that is.
  std::optional<Note> alternativeTo(const Stmt &loop) const {
    const Verdict *first = firstPlainIn.lookup(&loop);
    for (const Stmt *outer = &loop; outer; outer = enclosingLoop(*outer))
      if (const Verdict *around = plain.lookup(outer); around && (!first || around < first))
        first = around;
    if (!first) return std::nullopt;
    return Note{first->loop->keyword, first->loop->contains(&loop)
                                          ? "the enclosing loop is parallel"
                                          : "this loop inside it is parallel"};
  }

  /// The outermost wavefront that `verdict`'s loop is an axis of, or else that verdict itself.
  const Verdict &governing(const Verdict &verdict) const {
    const Verdict *wavefront = wavefronts.lookup(verdict.loop);
    return wavefront && !verdict.isPlain() ? *wavefront : verdict;
  }

private:
  llvm::DenseMap<const Stmt *, const Verdict *> plain, firstPlainIn, wavefronts;
};

/// A loop in a template or a header is reported once, with the worst verdict that it gets.
bool speaksForItsText(const Verdict &verdict, const Verdicts &verdicts) {
  const Stmt &loop = *verdict.loop;
  const Function &function = *loop.function;
  if (!function.isInstantiation && !function.isUnusedTemplate && !function.hasTwins &&
      !loop.span.file->isIncluded)
    return true;
  auto rank = [](const Verdict &each) {
    return std::tuple(!each.loop->function->isUnusedTemplate, each.obstacle.has_value(),
                      !each.guard.isTrue());
  };
  return llvm::none_of(verdicts.onTextOf(loop), [&](const Verdict *other) {
    return std::pair(rank(*other), &verdict) > std::pair(rank(verdict), other);
  });
}

std::string rewriteOf(const plan::Kernel &kernel) {
  std::string text = std::string("rewritten for ") + nameOf(kernel.target);
  size_t inner = kernel.parallelLoops.size() - 1;
  return inner == 0 ? text
                    : text + ", with the " +
                          (inner == 1 ? "loop" : std::to_string(inner) + " loops") + " inside it";
}

const char *wordFor(const Verdict &verdict) {
  if (verdict.obstacle) return verdict.obstacle->isProved ? "sequential" : "unknown";
  if (verdict.band()) return verdict.wavefront ? "wavefront" : "sequential";
  return verdict.parallelism.scans.empty() ? "parallel" : "scan";
}

unsigned depthOf(const Stmt &loop) {
  const Stmt *outer = enclosingLoop(loop);
  return outer ? depthOf(*outer) + 1 : 1;
}

LoopSummary summaryOf(const Stmt &loop, const Verdict &verdict) {
  return {.keyword = loop.keyword,
          .span = loop.span,
          .function = loop.function->name,
          .depth = depthOf(loop),
          .verdict = wordFor(verdict),
          .patterns = patternsOf(verdict),
          .guard = verdict.split ? std::nullopt : guardOf(verdict),
          .scoping = scopingOf(verdict)};
}

std::vector<Note> notesOn(const Fronts &fronts) {
  std::vector<std::string> vectors;
  vectors.reserve(fronts.distances.size());
  for (const std::vector<std::string> &vector : fronts.distances)
    vectors.push_back("(" + llvm::join(vector, ", ") + ")");
  return {{{},
           "along (" + llvm::join(fronts.counters, ", ") +
               "), the distances of its dependences are " + llvm::join(vectors, ", ")},
          {{}, "the fronts run in this order", fronts.picture}};
}

Diagnostic remarkOn(const Stmt &loop, const Verdict &verdict, const LoopSummary &summary,
                    const Verdicts &verdicts) {
  if (verdict.loop != &loop)
    return {"wavefront", Severity::Remark, loop.keyword,
            "wavefront: it belongs to the wavefront of the loop on line " +
                std::to_string(loop.keyword.file->positionOf(verdict.loop->keyword.begin).line)};
  if (verdict.obstacle) {
    Diagnostic remark = remarkAbout(*verdict.obstacle, summary.keyword, summary.verdict);
    if (std::optional<Note> alternative = verdicts.alternativeTo(loop))
      remark.notes.push_back(*alternative);
    return remark;
  }
  Diagnostic remark = parallelRemark(verdict);
  std::vector<Note> first = summary.fronts ? notesOn(*summary.fronts) : std::vector<Note>();
  if (verdict.split) {
    first = verdict.asWritten->notes;
    first.push_back({{}, "but " + remark.message});
    remark.message = "sequential: " + verdict.asWritten->message;
  }
  remark.notes.insert(remark.notes.begin(), first.begin(), first.end());
  return remark;
}

/// Adds what became of `loop` to its summary and its remark, which end the report.
class Outcome {
public:
  Outcome(Report &report, const Stmt &loop, const restructure::Rewriting &rewriting)
      : report(report), summary(report.loops.back()), remark(report.diagnostics.size() - 1),
        loop(loop), rewriting(rewriting) {}

  void describe() {
    for (const History::Step &step : rewriting.history.steps) addStep(step);
    bool isRestructured = !summary.transforms.empty();
    for (const Verdict *descendant : rewriting.descendantsOf(loop))
      addDescendant(*descendant, isRestructured);
    for (Diagnostic &diagnostic : llvm::drop_begin(report.diagnostics, remark))
      for (Note &note : diagnostic.notes) note.span = rewriting.history.originOf(note.span);
  }

private:
  std::vector<Note> &notes() { return report.diagnostics[remark].notes; }

  void addTransform(const std::string &name) {
    if (!llvm::is_contained(summary.transforms, name)) summary.transforms.push_back(name);
  }

  void addStep(const History::Step &step) {
    auto isOwn = [&](Span keyword) { return keyword.contains(loop.keyword); };
    if (llvm::none_of(step.keywords, isOwn)) return;
    for (const std::string &name : step.transforms) addTransform(name);
    if (isOwn(step.keywords.front())) notes().push_back({{}, "restructured: " + step.purpose});
  }

  void addDescendant(const Verdict &verdict, bool isRestructured) {
    const plan::Plan &plan = rewriting.plan;
    if (auto reasons = plan.notResident.find(verdict.loop); reasons != plan.notResident.end())
      llvm::append_range(notes(), reasons->second);
    if (auto declined = plan.declined.find(verdict.loop); declined != plan.declined.end())
      report.diagnostics.push_back(
          remarkAbout(declined->second, summary.keyword,
                      isRestructured ? "a part is not rewritten" : "not rewritten"));
    const plan::Kernel *kernel = plan.kernelAround(*verdict.loop);
    if (!kernel) return;
    bool isSpread = llvm::is_contained(kernel->parallelLoops, verdict.loop);
    summary.isRewritten |= isSpread || isRestructured;
    if (isSpread && kernel->scaffold)
      for (const std::string &name : kernel->scaffold->transforms) addTransform(name);
    if (isSpread && kernel->mapping) addTransform(nameOf(*kernel->mapping));
    if (std::ranges::count(kernel->accumulators, verdict.loop, &plan::Accumulator::loop) > 0)
      addTransform("accumulator");
    if (&kernel->loop() != verdict.loop) return;
    summary.benefit = summary.benefit.value_or(0) + plan.benefits.at(verdict.loop);
    for (const plan::Transfer &transfer : kernel->transfers)
      // The others are arrays that the plan has added.
      if (transfer.section.base.object || transfer.section.base.pointer)
        summary.ranges.push_back(rangeOf(transfer.section, transfer.direction));
    if (isRestructured) {
      Diagnostic now = parallelRemark(verdict);
      notes().push_back({{}, "as restructured, " + now.message});
      llvm::append_range(notes(), now.notes);
    }
    notes().push_back({{}, rewriteOf(*kernel)});
    llvm::append_range(notes(), kernel->notes);
  }

  Report &report;
  LoopSummary &summary;
  size_t remark;
  const Stmt &loop;
  const restructure::Rewriting &rewriting;
};

} // namespace

void describeLoops(Report &report, restructure::Version &version,
                   const restructure::Rewriting *rewriting) {
  Verdicts verdicts(version.verdicts);
  for (const Verdict &own : version.verdicts) {
    if (!speaksForItsText(own, verdicts)) continue;
    const Verdict &verdict = verdicts.governing(own);
    LoopSummary &summary = report.loops.emplace_back(summaryOf(*own.loop, verdict));
    if (&verdict == &own && verdict.wavefront)
      summary.fronts = frontsOf(version.context.solver, *verdict.wavefront);
    report.diagnostics.push_back(remarkOn(*own.loop, verdict, summary, verdicts));
    summary.id = report.diagnostics.back().id;
    if (const auto *counts = version.context.profile.find(*own.loop)) summary.counts = *counts;
    if (rewriting) Outcome(report, *own.loop, *rewriting).describe();
  }
  report.isMeasured = !version.context.profile.runs.empty();
}

void rankLoops(Report &report, restructure::Version &version, const plan::Machine &machine) {
  plan::Workload workload(version.context, version.verdicts, machine);
  const plan::Directives directives(*version.program);
  std::map<std::tuple<const SourceFile *, unsigned, unsigned>, LoopSummary *> byPlace;
  for (LoopSummary &loop : report.loops) {
    byPlace[{loop.keyword.file, loop.keyword.begin, loop.depth}] = &loop;
    loop.share = 0;
  }
  for (const Stmt *loop : version.loops) {
    auto found = byPlace.find({loop->keyword.file, loop->keyword.begin, depthOf(*loop)});
    if (found == byPlace.end() || loop->function->isUnusedTemplate) continue;
    LoopSummary &summary = *found->second;
    // A profile has one count for all the copies of a text.
    const double own = workload.shareOf(*loop), known = summary.share.value_or(0);
    summary.share = report.isMeasured ? std::max(own, known) : std::min(1.0, own + known);
    summary.holdsParallelWork = workload.parallelShareOf(*loop) > own / 2;
    const std::optional<Obstacle> conflict = directives.conflictWith(*loop, Target::OmpTarget);
    summary.hasDirective |= conflict && conflict->id == "has-directive";
  }
}

} // namespace pwadvise::report
