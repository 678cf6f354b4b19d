#include "emit/Emit.h"

#include "analysis/FormulaText.h"
#include "emit/Backend.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace pwadvise::emit {
namespace {

using analysis::textOf;

Span pointAt(const SourceFile &file, unsigned offset) { return {&file, offset, offset, true}; }

/// Writes one kernel:
///
///   {                                       only if there is more than one statement
///     _Static_assert(...);
///     if (guard) {
///       #pragma ...
///       for (...) ...
///     } else {
///       /* pwadvise: sequential fallback */
///       for (...) ...
///     }
///   }
class KernelWriter {
public:
  explicit KernelWriter(const plan::Kernel &kernel)
      : kernel(kernel), loop(kernel.loop()), file(*loop.span.file), layout(layoutOf(loop)) {
    for (const Variable *variable : kernel.lastValues.carried) {
      std::string &name = carriers.emplace_back(variable->name + "_last");
      while (file.text.find(name) != std::string::npos) name += '_';
    }
    directives =
        isOpenAcc(kernel.target) ? openAccFor(kernel, carriers) : openMpFor(kernel, carriers);
  }

  const Directive &routine() const { return directives.routine; }

  std::vector<Edit> edits() const {
    bool needsBlock = !directives.declarations.empty() || !carriers.empty() ||
                      !kernel.lastValues.computed.empty();
    bool isInBlock = loop.parent->hasBraces && layout.beginsLine;
    if (kernel.guard.isTrue() && !needsBlock && (kernel.asserted.isTrue() || isInBlock)) {
      std::vector<Edit> all = {layout.insert(directives.levels.front())};
      all.front().text.insert(0, assertion(0));
      llvm::append_range(all, innerEdits());
      return all;
    }
    if (kernel.guard.isTrue())
      return {{loop.span,
               "{" + layout.nextLine(1) + assertion(1) + parallel(1) + layout.nextLine() + "}"}};
    if (isInBlock) return {{loop.span, assertion(0) + guarded(0)}};
    return {{loop.span,
             "{" + layout.nextLine(1) + assertion(1) + guarded(1) + layout.nextLine() + "}"}};
  }

private:
  static Layout layoutOf(const Stmt &stmt) { return {stmt.span, stmt.function->span}; }

  std::string assertion(unsigned levels) const {
    if (kernel.asserted.isTrue()) return "";
    return (file.isCxx ? "static_assert(" : "_Static_assert(") + textOf(kernel.asserted) +
           ", \"the directive below relies on this\");" + layout.nextLine(levels);
  }

  std::string guarded(unsigned levels) const {
    std::string inside = layout.nextLine(levels + 1), closing = layout.nextLine(levels) + "}";
    std::string text =
        layout.test(testsOf(kernel.guard), levels) + " {" + inside + parallel(levels + 1) + closing;
    if (!kernel.hasFallback) return text;
    return text + " else {" + inside + std::string(plan::FallbackMarker) + inside +
           layout.shifted(std::string(loop.span.text()), levels + 1) + closing;
  }

  /// The loop with its directives, and the statements that belong with it.
  std::string parallel(unsigned levels) const {
    std::string next = layout.nextLine(levels), before, after;
    for (const Directive &declaration : directives.declarations)
      before += layout.pragma(declaration, levels) + next;
    for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers)) {
      const Type &type = *variable->type;
      before +=
          llvm::join_items("", type.isEnum ? "__typeof__(" + variable->name + ")" : type.spelling,
                           " ", carrier, ";", next);
      after += llvm::join_items("", next, variable->name, " = ", carrier, ";");
    }
    for (const auto &[variable, value] : kernel.lastValues.computed)
      after += llvm::join_items("", next, variable->name, " = ",
                                textOf(value, analysis::Width::Int), ";");
    return before + layout.pragma(directives.levels.front(), levels) + next +
           layout.shifted(applied(loop.span, innerEdits()), levels) + after;
  }

  std::vector<Edit> innerEdits() const {
    std::vector<Edit> all;
    const Stmt *body = carriers.empty() ? nullptr : kernel.lastValues.innermost->body;
    if (body && !body->hasBraces) all.push_back({pointAt(file, body->span.begin), "{ "});
    for (auto [level, directive] : llvm::drop_begin(llvm::zip(kernel.levels, directives.levels)))
      all.push_back(layoutOf(*level.loop).insert(directive));
    for (const Stmt *update : kernel.atomicUpdates)
      all.push_back(layoutOf(*update).insert(directives.atomic));
    if (body) all.push_back(carryOut(*body));
    return all;
  }

  Edit carryOut(const Stmt &body) const {
    Layout own = layoutOf(*kernel.lastValues.innermost);
    std::string text = "if (" + textOf(kernel.lastValues.isLast, analysis::Width::Int) + ") {";
    for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers))
      text += llvm::join_items("", own.nextLine(2), carrier, " = ", variable->name, ";");
    text += own.nextLine(1) + "}" + own.nextLine();
    if (!body.hasBraces) return {pointAt(file, body.span.end), own.nextLine(1) + text + "}"};
    Span brace = pointAt(file, body.span.end - 1);
    return {brace, (Layout(brace, body.span).beginsLine ? own.step : own.nextLine(1)) + text};
  }

  const plan::Kernel &kernel;
  const Stmt &loop;
  const SourceFile &file;
  Layout layout;
  Carriers carriers;
  Directives directives;
};

/// Where a line can go that all of the file's functions see: after the last `#include` before
/// `limit` that is outside any conditional and any declaration, or else at the start.
unsigned startOfDefinitions(const SourceFile &file, unsigned limit) {
  unsigned offset = llvm::StringRef(file.text).starts_with("\xEF\xBB\xBF") ? 3 : 0;
  int nesting = 0;
  bool followsInclude = false;
  for (const PreprocessorLine &line : file.preprocessorLines) {
    if (line.span.end > limit) continue;
    llvm::StringRef name = llvm::StringRef(line.span.text()).drop_front().ltrim();
    if (line.kind == PreprocessorLine::Kind::Conditional)
      nesting += name.starts_with("if") - name.starts_with("endif");
    followsInclude |= line.kind == PreprocessorLine::Kind::Include;
    unsigned next = file.text.find('\n', line.span.end) + 1;
    auto isOpen = [&](const Span &comment) { return comment.begin < next && next < comment.end; };
    if (followsInclude && nesting == 0 && llvm::none_of(file.comments, isOpen))
      offset = next, followsInclude = false;
  }
  return offset;
}

std::optional<Edit> defineDisjoint(const SourceFile &file, const Stmt &firstUse) {
  std::string name(analysis::DisjointMacro);
  for (const PreprocessorLine &line : file.preprocessorLines)
    if (line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
        line.words[0] == name && line.span.end < firstUse.span.begin)
      return std::nullopt;
  std::vector<std::string> lines = {
      "/* Whether the n elements at p and the m elements at q are different memory. */",
      "#define " + name + "(p, n, q, m) \\",
      "  ((__UINTPTR_TYPE__)((p) + (n)) <= (__UINTPTR_TYPE__)(q) || \\",
      "   (__UINTPTR_TYPE__)((q) + (m)) <= (__UINTPTR_TYPE__)(p))", ""};
  unsigned offset = startOfDefinitions(file, firstUse.function->span.begin);
  lines.insert(offset > 3 ? lines.begin() : lines.end(), "");
  return Edit{pointAt(file, offset),
              llvm::join(lines, Layout(firstUse.span, firstUse.span).newline)};
}

} // namespace

std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file) {
  std::vector<Edit> edits;
  std::set<const Function *> routines;
  const Stmt *firstGuarded = nullptr;
  for (const plan::Kernel &kernel : plan.kernels) {
    if (kernel.loop().span.file != &file) continue;
    KernelWriter writer(kernel);
    llvm::append_range(edits, writer.edits());
    for (const Function *callee : kernel.routines)
      if (!writer.routine().empty() && routines.insert(callee).second)
        edits.push_back(Layout(callee->span, callee->span).insert(writer.routine()));
    bool testsOverlap = !kernel.guard.disjoint.empty() || !kernel.offloadIf.disjoint.empty();
    if (testsOverlap && (!firstGuarded || kernel.loop().span.begin < firstGuarded->span.begin))
      firstGuarded = &kernel.loop();
  }
  if (firstGuarded)
    if (std::optional<Edit> definition = defineDisjoint(file, *firstGuarded))
      edits.insert(edits.begin(), *definition);
  return edits;
}

} // namespace pwadvise::emit
