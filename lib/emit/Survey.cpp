#include "emit/Survey.h"

#include "analysis/FormulaText.h"
#include "emit/Body.h"
#include "emit/Declare.h"
#include "emit/Edit.h"
#include "emit/Printer.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using analysis::Slice;
using analysis::Survey;
using analysis::textOf;
using analysis::Trace;
using llvm::formatv;

std::string argumentFor(const Expr &expr) {
  std::string text = spellingOf(expr);
  return text.find(',') == std::string::npos ? text : "(" + text + ")";
}

struct SliceWriter {
  const Slice &slice;
  const Layout &layout;
  std::string onFailure; ///< Stands for a branch that ends the program. If empty, that is copied.
  std::vector<Edit> edits;

  std::string textOf(Span span) const { return applied(span, editsIn(span, edits)); }

  void addProbes(Lines &lines, const Stmt &stmt) const {
    for (auto [at, end] = slice.probes.equal_range(&stmt); at != end; ++at) {
      const Slice::Probe &probe = at->second;
      Lines tests;
      for (auto [test, outcome] : probe.tests)
        tests.push_back((outcome ? "" : "!") + operandSpellingOf(*test));
      lines.push_back(
          llvm::join_items("", tests.empty() ? "" : "if (" + llvm::join(tests, " && ") + ") ",
                           probe.opening, argumentFor(*probe.subscript), ");"));
    }
  }

  Lines bodyOf(const Stmt &body) const {
    Lines lines;
    if (body.hasBraces && !slice.failures.contains(&body))
      llvm::for_each(body.children, [&](const Stmt *child) { add(lines, *child); });
    else
      add(lines, body);
    return lines;
  }

  void add(Lines &lines, const Stmt &stmt) const {
    bool isKept = slice.kept.contains(&stmt);
    if (slice.failures.contains(&stmt)) return addFailure(lines, stmt);
    bool isDeclaration = stmt.is(Stmt::Kind::Block) && !stmt.hasBraces && isKept;
    if (isDeclaration) lines.push_back(textOf(stmt.span));
    addProbes(lines, stmt);
    if (stmt.is(Stmt::Kind::Block) && !isKept) {
      Lines inner;
      for (const Stmt *child : stmt.children) add(inner, *child);
      if (!inner.empty()) llvm::append_range(lines, layout.braced("", inner));
    } else if (isKept && stmt.isLoop()) {
      llvm::append_range(lines, layout.braced(textOf(stmt.header), bodyOf(*stmt.body)));
    } else if (isKept && stmt.is(Stmt::Kind::If) && (!stmt.isAssertion() || !onFailure.empty())) {
      std::string test = edits.empty() ? spellingOf(*stmt.expr) : textOf(stmt.expr->span);
      llvm::append_range(lines, layout.braced("if (" + test + ")", bodyOf(*stmt.body)));
      Lines otherwise = stmt.otherwise ? bodyOf(*stmt.otherwise) : Lines();
      if (otherwise.empty()) return;
      lines.pop_back();
      llvm::append_range(lines, layout.braced("} else", otherwise));
    } else if (isKept && !isDeclaration) {
      lines.push_back(textOf(stmt.span));
    }
  }

  void addFailure(Lines &lines, const Stmt &branch) const {
    if (!onFailure.empty()) return lines.push_back(onFailure);
    bool isCopiedInParts = branch.hasBraces && llvm::all_of(branch.children, [](const Stmt *each) {
                             return each->span.exact;
                           });
    if (!isCopiedInParts) return void(lines.emplace_back(branch.span.text()));
    for (const Stmt *child : branch.children) lines.emplace_back(child->span.text());
  }
};

Lines under(const analysis::Formula &test, const Lines &lines, const Layout &layout) {
  return test.isTrue() ? lines : layout.braced("if (" + textOf(test) + ")", lines);
}

/// Traces that begin with the same levels share them.
Lines linesOf(const std::vector<const Trace *> &traces, size_t depth, const Layout &layout) {
  Lines lines;
  std::vector<const Trace::Level *> done;
  for (const Trace *trace : traces) {
    if (trace->levels.size() == depth) {
      llvm::append_range(lines, under(trace->test, {trace->statement}, layout));
      continue;
    }
    const Trace::Level &level = trace->levels[depth];
    if (llvm::any_of(done, [&](const Trace::Level *known) { return *known == level; })) continue;
    done.push_back(&level);
    std::vector<const Trace *> inside = traces;
    std::erase_if(inside, [&](const Trace *other) {
      return other->levels.size() == depth || other->levels[depth] != level;
    });
    bool isAscending = level.step > 0;
    std::string header = formatv(
        "for (long {0} = {1}; {2}; {0}{3})", level.index->name, textOf(level.first),
        formatv("{0} {1} {2}", level.index->name,
                isAscending ? "<" : ">=", signedTextOf(level.bound + (isAscending ? 1 : 0))),
        level.step == 1 ? "++" : " += " + textOf(level.step));
    llvm::append_range(
        lines,
        under(level.test, layout.braced(header, linesOf(inside, depth + 1, layout)), layout));
  }
  return lines;
}

} // namespace

std::string labelFor(const std::string &name, const Stmt &loop) {
  Position at = loop.span.file->positionOf(loop.span.begin);
  return unusedName(*loop.span.file,
                    formatv("{0}_{1}{2}", name, at.line,
                            Layout(loop).beginsLine ? "" : "_" + std::to_string(at.column))
                        .str());
}

Lines linesOf(const Survey &survey, const Stmt &loop, const Layout &layout,
              const std::string &condition) {
  if (survey.isEmpty()) return {};
  Lines lines, run;
  const char *empty = loop.span.file->isCxx ? "{}" : "{0}";
  for (const Survey::Range &range : survey.ranges)
    lines.push_back(formatv("long {0} = 0, {1} = 0;", range.first->name, range.end->name));
  for (const Survey::RowList &list : survey.rowLists)
    lines.push_back(formatv("struct pw_rows {0} = {1};", list.name, empty));
  for (const std::string &claims : survey.claims)
    lines.push_back(formatv("struct pw_claims {0} = {1};", claims, empty));
  std::string label = labelFor("surveyed", loop);
  if (!survey.failed.empty()) lines.push_back("int " + survey.failed + " = 0;");

  SliceWriter{survey.slice, layout, formatv("{0} = 1; goto {1};", survey.failed, label)}.add(run,
                                                                                             loop);
  for (const std::string &claims : survey.claims)
    run.insert(run.begin() + 1, layout.step + claims + ".turn++;");
  std::vector<const Trace *> traces;
  traces.reserve(survey.traces.size());
  for (const Trace &trace : survey.traces) traces.push_back(&trace);
  llvm::append_range(run, linesOf(traces, 0, layout));

  lines.emplace_back(plan::SurveyMarker);

  llvm::append_range(lines, !condition.empty() ? layout.braced("if (" + condition + ")", run)
                            : traces.empty()   ? run
                                               : layout.braced("", run));
  if (!survey.failed.empty()) lines.push_back(label + ":;");
  return lines;
}

Lines bodyOf(const Slice &slice, const Stmt &loop, const Layout &layout,
             const std::vector<Edit> &edits) {
  return SliceWriter{slice, layout, "", edits}.bodyOf(writtenBodyOf(loop));
}

Lines cleanUpOf(const Survey &survey) {
  Lines lines;
  for (const Survey::RowList &list : survey.rowLists)
    lines.push_back("__builtin_free(" + list.name + ".row);");
  for (const std::string &claims : survey.claims)
    lines.push_back("__builtin_free(" + claims + ".owner);");
  return lines;
}

Lines replayOf(const plan::Failures &failures, const Stmt &loop, const Layout &layout,
               Lines updates) {
  const Variable &counter = *failures.counter;
  const std::string &first = failures.first->name;
  Lines lines = {formatv("{0} = {1};",
                         loop.contains(counter.declaration)
                             ? declarationLike(counter, counter.name, *loop.span.file)
                             : counter.name,
                         first),
                 std::string(plan::ReplayMarker)};
  lines.insert(lines.begin(), updates.begin(), updates.end());
  llvm::append_range(lines, layout.braced("do", bodyOf(failures.replay, loop, layout)));
  lines.back() += " while (0);";
  lines.emplace_back("__builtin_abort();");
  return layout.braced(
      formatv("if ({0} != {1}__LONG_MAX__)", first, failures.isAscending ? "" : "-"), lines);
}

} // namespace pwadvise::emit
