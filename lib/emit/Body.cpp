#include "emit/Body.h"

#include "analysis/FormulaText.h"
#include "emit/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {

using analysis::textOf;
using llvm::formatv;

Carriers carriersOf(const plan::Kernel &kernel) {
  Carriers carriers;
  for (const Variable *variable : kernel.lastValues.carried)
    carriers.push_back(unusedName(*kernel.loop().span.file, variable->name + "_last"));
  return carriers;
}

std::vector<Edit> failureEditsFor(const plan::Kernel &kernel) {
  const Stmt &loop = kernel.loop();
  const SourceFile &file = *loop.span.file;
  std::vector<Edit> edits;
  const plan::Failures &failures = kernel.failures;
  edits.reserve(failures.dropped.size());
  for (const Stmt *branch : failures.dropped)
    edits.push_back({branch->span, "{ /* ruled out before the loop */ }"});
  for (auto [branch, needsGoto] : failures.caught) {
    Layout own(*branch->parent);
    std::string noting =
        formatv("{{{3}if ((long){0} {1} {2}) {2} = {0};{3}{4};{5}}", failures.counter->name,
                failures.isAscending ? "<" : ">", failures.first->name, own.nextLine(1),
                needsGoto ? "goto " + labelFor("next_turn", loop) : "continue", own.nextLine());
    if (!branch->parent->isAssertion()) {
      edits.push_back({branch->span, noting});
      continue;
    }
    Span test = (*branch->parent->expr)[0].span;
    bool isAlone = own.beginsLine && branch->parent->parent->hasBraces;
    std::string opening = isAlone ? "" : "{" + own.nextLine(), closing = isAlone ? "" : "}";
    if (!isAlone || file.text.find_first_not_of(" \t\r", branch->span.end) !=
                        file.text.find('\n', branch->span.end))
      closing.insert(0, own.nextLine());
    edits.push_back({{&file, branch->span.begin, test.begin, true},
                     opening + "#ifndef NDEBUG" + own.nextLine() + "if (!("});
    edits.push_back({{&file, test.end, branch->span.end, true},
                     llvm::join_items("", ")) ", noting, own.nextLine(), "#endif", closing)});
  }
  return edits;
}

Lines bodyEndOf(const plan::Kernel &kernel, const Layout &layout) {
  const Carriers carriers = carriersOf(kernel);
  Lines lines;
  for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers))
    lines.push_back(formatv("{0} = {1};", carrier, variable->name));
  if (!lines.empty())
    lines =
        layout.braced("if (" + textOf(kernel.lastValues.isLast, analysis::Width::Int) + ")", lines);
  if (llvm::any_of(llvm::make_second_range(kernel.failures.caught), std::identity()))
    lines.push_back(labelFor("next_turn", kernel.loop()) + ":;");
  return lines;
}

const Stmt &writtenBodyOf(const Stmt &loop) {
  return loop.form == Stmt::LoopForm::Range ? *loop.body->children.back() : *loop.body;
}

bool needsOwnScope(const plan::Kernel &kernel, const Stmt &body) {
  bool clashes = false;
  for (const Stmt *child : body.children)
    for (const Stmt *declaration : child->children)
      clashes |= declaration->variable &&
                 (!kernel.failures.caught.empty() ||
                  llvm::any_of(kernel.shape.steppings, [&](const plan::Stepping &each) {
                    return each.variable->name == declaration->variable->name;
                  }));
  return clashes;
}

} // namespace pwadvise::emit
