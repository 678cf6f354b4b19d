#include "emit/Emit.h"

#include "analysis/FormulaText.h"
#include "emit/Backend.h"
#include "emit/Macros.h"
#include "emit/Survey.h"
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
///     for (...) PW_COVER(...);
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
    for (const Variable *variable : kernel.lastValues.carried)
      carriers.push_back(unusedName(file, variable->name + "_last"));
    directives =
        isOpenAcc(kernel.target) ? openAccFor(kernel, carriers) : openMpFor(kernel, carriers);
  }

  const Directive &routine() const { return directives.routine; }
  Directive link(const Variable &global) const { return directives.link(global); }

  std::vector<Edit> edits() const {
    bool needsBlock = !kernel.survey.ranges.empty() || !kernel.aliases.empty() ||
                      !directives.declarations.empty() || !carriers.empty() ||
                      !kernel.lastValues.computed.empty();
    bool isInBlock = kernel.survey.ranges.empty() && loop.parent->hasBraces && layout.beginsLine;
    if (kernel.guard.isTrue() && !needsBlock && (kernel.asserted.isTrue() || isInBlock)) {
      std::vector<Edit> all = {layout.insert(directives.levels.front())};
      all.front().text.insert(0, preamble(0));
      llvm::append_range(all, innerEdits());
      return all;
    }
    if (kernel.guard.isTrue())
      return {{loop.span,
               "{" + layout.nextLine(1) + preamble(1) + parallel(1) + layout.nextLine() + "}"}};
    if (isInBlock) return {{loop.span, preamble(0) + guarded(0)}};
    return {
        {loop.span, "{" + layout.nextLine(1) + preamble(1) + guarded(1) + layout.nextLine() + "}"}};
  }

private:
  static Layout layoutOf(const Stmt &stmt) { return {stmt.span, stmt.function->span}; }

  /// Declares `name` with the type of `value`.
  std::string declaration(const Type &type, const std::string &value, const std::string &name,
                          bool hasValue = true) const {
    if (file.isCxx) return (hasValue ? "auto " : "decltype(" + value + ") ") + name;
    if (type.spelling.find('(') != std::string::npos) return "__typeof__(" + value + ") " + name;
    return type.spelling + (type.spelling.ends_with('*') ? "" : " ") + name;
  }

  std::string preamble(unsigned levels) const {
    std::string survey = surveyText(kernel.survey, loop, layout, levels);
    if (kernel.asserted.isTrue()) return survey;
    return (file.isCxx ? "static_assert(" : "_Static_assert(") + textOf(kernel.asserted) +
           ", \"the directive below relies on this\");" + layout.nextLine(levels) + survey;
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

    for (const plan::Alias &alias : kernel.aliases) {
      const std::string &name = alias.variable->name, value = spellingOf(*alias.value);
      before += llvm::join_items("", declaration(*alias.value->type, value, name), " = ", value,
                                 ";", next);
      if (alias.isStoredBack) after += llvm::join_items("", next, value, " = ", name, ";");
    }
    for (const Directive &declaration : directives.declarations)
      before += layout.pragma(declaration, levels) + next;
    for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers)) {
      before += llvm::join_items(
          "", declaration(*variable->type, variable->name, carrier, /*hasValue=*/false), ";", next);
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
    for (const plan::Alias &alias : kernel.aliases)
      for (const Span &use : alias.uses) all.push_back({use, alias.variable->name});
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

} // namespace

bool areWrittenAlike(const plan::Kernel &a, const plan::Kernel &b) {
  auto textOf = [](const plan::Kernel &kernel) {
    return applied(kernel.loop().function->span, KernelWriter(kernel).edits());
  };
  return &a == &b || textOf(a) == textOf(b);
}

std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file) {
  std::vector<Edit> edits;
  std::set<const Function *> routines;
  std::map<std::pair<unsigned, std::string>, Edit> links;
  std::set<unsigned> written; // A template has a kernel for each instantiation.

  for (const plan::Kernel &kernel : plan.kernels) {
    if (kernel.loop().span.file != &file) continue;
    KernelWriter writer(kernel);
    if (written.insert(kernel.loop().span.begin).second) llvm::append_range(edits, writer.edits());
    for (const auto &[global, user] : kernel.deviceGlobals)
      links.emplace(std::pair(user->span.begin, global->name),
                    Layout(user->span, user->span).insert(writer.link(*global)));
    for (const Function *callee : kernel.routines)
      if (!writer.routine().empty() && routines.insert(callee).second)
        edits.push_back(Layout(callee->span, callee->span).insert(writer.routine()));
  }
  // At one offset, macros come first, then links, then the rest. A global is linked only once.
  std::vector<Edit> all;
  if (std::optional<Edit> macros = defineMacros(plan, file)) all.push_back(*macros);
  std::set<std::string> linked;
  for (const auto &[key, edit] : links)
    if (linked.insert(key.second).second) all.push_back(edit);
  llvm::append_range(all, edits);
  return all;
}

} // namespace pwadvise::emit
