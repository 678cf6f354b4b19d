#include "emit/Survey.h"

#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

using analysis::Survey;
using Lines = std::vector<std::string>;

struct Writer {
  const Survey &survey;
  const Layout &layout;

  void addProbes(Lines &lines, const Stmt &stmt) const {
    for (auto [at, end] = survey.probes.equal_range(&stmt); at != end; ++at) {
      const Survey::Probe &probe = at->second;
      const Survey::Range &range = survey.ranges[probe.range];
      Lines tests;
      for (auto [test, outcome] : probe.tests)
        tests.push_back((outcome ? "" : "!") + operandSpellingOf(*test));
      lines.push_back(
          llvm::join_items("", tests.empty() ? "" : "if (" + llvm::join(tests, " && ") + ") ",
                           std::string(CoverMacro), "(", range.first->name, ", ", range.end->name,
                           ", ", spellingOf(*probe.subscript), ");"));
    }
  }

  void addBody(Lines &lines, const Stmt &body) const {
    Lines own;
    if (body.hasBraces)
      llvm::for_each(body.children, [&](const Stmt *child) { add(own, *child); });
    else
      add(own, body);
    for (const std::string &line : own) lines.push_back(layout.step + line);
    lines.emplace_back("}");
  }

  static std::string headerOf(const Stmt &loop) {
    auto text = [](const Expr *expr) { return expr ? " " + spellingOf(*expr) : ""; };
    if (loop.form == Stmt::LoopForm::While) return "while (" + spellingOf(*loop.expr) + ")";
    return "for (" + std::string(loop.init ? loop.init->span.text() : ";") + text(loop.expr) + ";" +
           text(loop.step) + ")";
  }

  void add(Lines &lines, const Stmt &stmt) const {
    bool isKept = survey.kept.contains(&stmt),
         isDeclaration = stmt.is(Stmt::Kind::Block) && !stmt.hasBraces && isKept;
    if (isDeclaration) lines.emplace_back(stmt.span.text());
    addProbes(lines, stmt);
    if (stmt.is(Stmt::Kind::Block) && !isKept) {
      Lines inner;
      for (const Stmt *child : stmt.children) add(inner, *child);
      if (inner.empty()) return;
      lines.emplace_back("{");
      for (const std::string &line : inner) lines.push_back(layout.step + line);
      lines.emplace_back("}");
    } else if (isKept && (stmt.isLoop() || stmt.is(Stmt::Kind::If))) {
      lines.push_back((stmt.isLoop() ? headerOf(stmt) : "if (" + spellingOf(*stmt.expr) + ")") +
                      " {");
      addBody(lines, *stmt.body);
      Lines otherwise;
      if (stmt.otherwise) addBody(otherwise, *stmt.otherwise);
      if (otherwise.size() < 2) return;
      lines.back() += " else {";
      llvm::append_range(lines, otherwise);
    } else if (isKept && !isDeclaration) {
      lines.emplace_back(stmt.span.text());
    }
  }
};

} // namespace

std::string surveyText(const Survey &survey, const Stmt &loop, const Layout &layout,
                       unsigned levels) {
  if (survey.ranges.empty()) return "";
  Lines lines;
  for (const Survey::Range &range : survey.ranges)
    lines.push_back("long " + range.first->name + " = 0, " + range.end->name + " = 0;");
  lines.emplace_back(plan::SurveyMarker);
  Writer{survey, layout}.add(lines, loop);
  lines.emplace_back();
  return llvm::join(lines, layout.nextLine(levels));
}

} // namespace pwadvise::emit
