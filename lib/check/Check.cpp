#include "analysis/Tangle.h"
#include "check/Checks.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

constexpr std::array ConflictChecks = {checkReductionLevel, checkTask,      checkNowait,
                                       checkStaticState,    checkReduction, checkShared,
                                       checkRegion,         checkDependence};
constexpr std::array ConstructChecks = {checkPrivate,      checkFirstPrivate, checkLastPrivate,
                                        checkOperator,     checkHiddenState,  checkOverlap,
                                        checkScalarResult, checkRoutines,     checkTeams,
                                        checkWorksharing,  checkCollapse,     checkStride};
constexpr std::array TrafficChecks = {checkContiguity,    checkRangesGiven,    checkDeepCopies,
                                      checkShortRanges,   checkLongRanges,     checkDirections,
                                      checkHoles,         checkStaleData,      checkPairing,
                                      checkPendingWork,   checkNeedlessRanges, checkUnusedMappings,
                                      checkRepeatedCopies};

bool startsThreads(const Directive &directive) {
  return directive.offloads() || directive.has(Leaf::Teams) || directive.has(Leaf::Parallel);
}

bool sharesWork(const Directive &directive) {
  return directive.isOnLoop() || directive.has(Leaf::Sections);
}

/// Whether `loop` is the user's, has nothing to do with directives, and calls only libraries.
bool isPlainNest(const Stmt &loop) {
  bool isPlain = loop.span.file && loop.span.file->isInput && !loop.function->isUnusedTemplate;
  for (const Stmt *outer = &loop; outer; outer = outer->parent)
    isPlain &= llvm::none_of(outer->directives, [](const Directive *directive) {
      return startsThreads(*directive) || sharesWork(*directive);
    });
  forEachStmt(loop, [&](const Stmt &stmt) { isPlain &= stmt.directives.empty(); });
  forEachExpr(loop, [&](const Expr &expr) { isPlain &= !expr.callee || !expr.callee->body; });
  return isPlain;
}

/// Whether what the callers pass could make two of its arrays one.
bool hasTwoPointers(const Execution &execution) {
  auto groups = sharedAccessesIn(execution.nest, execution.nest.root());
  std::erase_if(groups, [](const auto &group) { return group.first.isScalarVariable(); });
  return groups.size() > 1 &&
         llvm::any_of(groups, [](const auto &group) { return group.first.pointer != nullptr; });
}

class Checker {
public:
  Checker(Context &context, const Options &options) : context(context), options(options) {}

  std::vector<Diagnostic> check() && {
    // What a construct calls is checked with it, so worksharing is on its own only if nothing did.
    for (auto isRoot : {startsThreads, sharesWork})
      for (const Directive &directive : inOrder())
        if (isRoot(directive) && !visited.contains(&directive)) checkAlone(*directive.statement);

    for (const Stmt *loop : loopsOf(context.program))
      if (isPlainNest(*loop) && !tangleIn(context, *loop) &&
          !(enclosingLoop(*loop) && isPlainNest(*enclosingLoop(*loop))))
        checkBounds({context, *execute(context, *loop), options, found});
    for (const Directive &directive : inOrder()) needsWholeProgram |= directive.movesData();
    for (const Function &function : context.program.functions)
      if (function.isMain && function.body && needsWholeProgram) checkFrom(function);
    for (const Directive &directive : inOrder())
      if (directive.movesData() && !followed.contains(&directive)) {
        checkFrom(outermostCallerOf(*directive.statement->function));
        if (!followed.contains(&directive)) checkFrom(*directive.statement->function);
      }
    remarkOnTheRest();
    return tidied();
  }

private:
  /// Those that have a statement, the outer before the inner.
  std::vector<std::reference_wrapper<const Directive>> inOrder() const {
    std::vector<std::reference_wrapper<const Directive>> all;
    for (const Directive &directive : context.program.directives)
      if (directive.statement && !directive.statement->function->isUnusedTemplate)
        all.emplace_back(directive);
    return all;
  }

  /// The function from which the search for a directive in `function` should start.
  const Function &outermostCallerOf(const Function &function) {
    std::set<const Function *> seen = {&function};
    for (const Function *inner = &function;;) {
      const std::vector<Use> &calls = context.usage.callsOf(*inner);
      auto call = llvm::find_if(calls, [&](const Use &use) {
        return use.statement && !use.statement->function->isUnusedTemplate &&
               !started.contains(use.statement->function) &&
               seen.insert(use.statement->function).second;
      });
      if (call == calls.end()) return *inner;
      inner = call->statement->function;
    }
  }

  void report(const Subject &subject, Pairs pairs) {
    for (const Conflict &conflict : conflictsIn(subject, pairs))
      for (auto check : ConflictChecks)
        if (check(subject, conflict)) break;
  }

  void checkAlone(const Stmt &stmt) {
    if (tangleIn(context, stmt)) return;
    std::unique_ptr<Execution> execution = execute(context, stmt);
    const Subject subject{context, *execution, options, found};
    report(subject, Pairs::All);
    checkBounds(subject);
    needsWholeProgram |= hasTwoPointers(*execution);
    visited.insert(stmt.directives.begin(), stmt.directives.end());
    for (const Construct &construct : execution->constructs) {
      const Directive &directive = *construct.directive;
      // A construct in a callee that starts threads of its own is also checked for other callers.
      if (!startsThreads(directive) || stmt.contains(directive.statement))
        visited.insert(&directive);
      if (!directive.statement || !examined.insert(&directive).second) continue;
      for (auto check : ConstructChecks) {
        context.solver.renewBudget();
        check(subject, construct);
      }
      remarkOnGaps(subject, construct);
    }
  }

  void checkFrom(const Function &function) {
    if (context.program.directives.empty() || !started.insert(&function).second ||
        tangleIn(context, *function.body))
      return;
    std::unique_ptr<Execution> execution = execute(context, *function.body);
    const Subject subject{context, *execution, options, found};
    for (const Construct &construct : execution->constructs) followed.insert(construct.directive);
    report(subject, Pairs::UnderTwoNames);
    const Traffic traffic = trafficOf(context, *execution, function.isMain);
    for (auto check : TrafficChecks) check(subject, traffic);
    remarkOnGaps(subject, traffic);
  }

  void remarkOnTheRest() {
    const Execution nothing;
    const Subject subject{context, nothing, options, found};
    auto isCovered = [&](const Directive &directive) {
      return llvm::any_of(context.program.directives, [&](const Directive &other) {
        return other.span.contains(directive.span) &&
               (visited.contains(&other) || followed.contains(&other));
      });
    };
    for (const Directive &directive : context.program.directives) {
      const bool isUnused = directive.statement && directive.statement->function->isUnusedTemplate;
      if (directive.has(Leaf::Unknown))
        subject.remark(directive.words,
                       quote(directive.name) + " is not a directive that is modelled");
      else if (isUnused && !isCovered(directive))
        subject.remark(directive.words, "its template is not instantiated in the files given");
      else if (isUnused || !directive.statement)
        continue;
      else if (std::optional<Obstacle> tangle = tangleIn(context, *directive.statement))
        subject.remark(directive.words, tangle->message);
      else if (directive.has(Leaf::Task) && !visited.contains(&directive))
        subject.remark(directive.words, "no parallel region that reaches this task is in view");
      else if (directive.movesData() && !followed.contains(&directive))
        subject.remark(directive.words, "it is in code that is not followed");
      for (const Clause &clause : directive.clauses)
        if (!clause.isKnown)
          subject.remark(clause.span, "this " + quote(clause.name) + " clause is not modelled");
    }
  }

  /// A directive is met once for each call and each instantiation, but is reported once. A fix
  /// stays only if it was right each time.
  std::vector<Diagnostic> tidied() {
    auto placeOf = [](const Diagnostic &each) {
      return std::tuple(each.span.file ? each.span.file->name : "", each.span.begin);
    };
    std::multimap<std::tuple<std::string, unsigned, bool>, Diagnostic *> sorted;
    for (Diagnostic &each : found)
      sorted.emplace(std::tuple_cat(placeOf(each), std::tuple(each.severity != Severity::Error)),
                     &each);
    auto nameIn = [](llvm::StringRef message) {
      return message.split('\'').second.split('\'').first;
    };
    std::vector<Diagnostic> kept;
    for (const auto &[key, each] : sorted) {
      Diagnostic &next = *each;
      auto same = llvm::find_if(llvm::reverse(kept), [&](const Diagnostic &known) {
        return placeOf(known) == placeOf(next) && known.id == next.id &&
               nameIn(known.message) == nameIn(next.message);
      });
      if (same == kept.rend())
        kept.push_back(std::move(next));
      else if (next.fixes.empty() && next.message == same->message)
        same->fixes.clear();
    }
    return kept;
  }

  Context &context;
  const Options &options;
  std::vector<Diagnostic> found;
  std::set<const Directive *> visited;  ///< By the search for races.
  std::set<const Directive *> examined; ///< By the checks of constructs.
  std::set<const Directive *> followed; ///< From the start of a function.
  std::set<const Function *> started;
  bool needsWholeProgram = false;
};

} // namespace

Diagnostic &Subject::report(std::string id, bool isCertain, Span span, std::string message) const {
  return found.emplace_back(Diagnostic{
      std::move(id), isCertain ? Severity::Error : Severity::Warning, span, std::move(message)});
}

void Subject::remark(Span span, const std::string &why, std::vector<Note> notes) const {
  found.push_back(
      {"not-modelled", Severity::Remark, span, "not checked in full: " + why, std::move(notes)});
}

std::vector<Diagnostic> defectsIn(Context &context, const Options &options) {
  return Checker(context, options).check();
}

std::vector<Edit> compatibleFixesOf(const std::vector<Diagnostic> &defects) {
  auto areNear = [](const Edit &a, const Edit &b) {
    const SourceFile &file = *a.span.file;
    return b.span.file == &file && file.startOfLine(a.span.begin) <= b.span.end &&
           file.startOfLine(b.span.begin) <= a.span.end;
  };
  // A loop that is not shared out races in ways that are gone once it is, and what makes a wrong
  // program faster may be no longer right once that is mended.
  auto turnOf = [](const Diagnostic &defect) {
    return defect.fixes.empty()                 ? 3
           : defect.id == "perf-no-worksharing" ? 0
           : defect.id.starts_with("perf-")     ? 2
                                                : 1;
  };
  int turn = 2;
  for (const Diagnostic &defect : defects) turn = std::min(turn, turnOf(defect));
  std::vector<Edit> edits;
  for (const Diagnostic &defect : defects) {
    if (turnOf(defect) != turn) continue;
    const std::vector<Edit> &own = defect.fixes.front().edits;
    if (llvm::none_of(own, [&](const Edit &edit) {
          return llvm::any_of(edits, [&](const Edit &taken) { return areNear(edit, taken); });
        }))
      llvm::append_range(edits, own);
  }
  return edits;
}

} // namespace pwadvise::check
