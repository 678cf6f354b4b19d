#include "emit/KernelWriter.h"

#include "analysis/FormulaText.h"
#include "emit/Accumulators.h"
#include "emit/Body.h"
#include "emit/CudaCalls.h"
#include "emit/DataRegions.h"
#include "emit/Declare.h"
#include "emit/Mapping.h"
#include "emit/Scaffold.h"
#include "emit/Scans.h"
#include "emit/Survey.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {

using analysis::textOf;
using llvm::formatv;

KernelWriter::KernelWriter(const plan::Kernel &kernel)
    : kernel(kernel), loop(kernel.loop()), file(*loop.span.file), layout(loop),
      shape(textOf(kernel, layout)), carriers(carriersOf(kernel)),
      directives(directivesFor(kernel, carriers)) {}

std::vector<Edit> KernelWriter::edits() const {
  bool needsBlock = !kernel.survey.isEmpty() || !before(0).empty() || !after().empty() ||
                    kernel.shape.turn || kernel.scaffold;
  bool isInBlock = kernel.survey.isEmpty() && loop.parent->hasBraces && layout.beginsLine;
  if (kernel.target == Target::Cuda) {
    needsBlock = !kernel.survey.isEmpty() || !before(0).empty() || !after().empty() ||
                 !loop.function->signature.arguments.empty();
    if (kernel.guard.isTrue() && !needsBlock && (kernel.asserted.isTrue() || isInBlock))
      return {{loop.span, ended(preamble(), 0) + parallel(0)}};
  } else if (kernel.guard.isTrue() && !needsBlock && (kernel.asserted.isTrue() || isInBlock)) {
    std::vector<Edit> all = {layout.insert(directives.levels.front())};
    all.front().text.insert(0, ended(preamble(), 0));
    llvm::append_range(all, innerEdits());
    // What is added to the loop's end must come before what a data region puts there.
    if (llvm::none_of(all, [&](const Edit &edit) { return edit.span.begin == loop.span.end; }))
      return all;
    Span whole = {&file, std::min(all.front().span.begin, loop.span.begin), loop.span.end, true};
    return {{whole, applied(whole, all)}};
  }
  if (isInBlock && !kernel.guard.isTrue()) return {{loop.span, ended(preamble(), 0) + guarded(0)}};
  return {{loop.span, "{" + layout.nextLine(1) + ended(preamble(), 1) +
                          (kernel.guard.isTrue() ? parallel(1) : guarded(1)) +
                          begun(cleanUpOf(kernel.survey), 1) + layout.nextLine() + "}"}};
}

std::string KernelWriter::ended(const Lines &lines, unsigned levels) const {
  std::string text;
  for (const std::string &line : lines) text += line + layout.nextLine(levels);
  return text;
}

std::string KernelWriter::begun(const Lines &lines, unsigned levels) const {
  std::string text;
  for (const std::string &line : lines) text += layout.nextLine(levels) + line;
  return text;
}

Lines KernelWriter::preamble() const {
  Lines absent;
  for (const std::string &pointer : kernel.measured)
    absent.push_back("!PW_IS_RESIDENT(" + pointer + ")");
  Lines lines = linesOf(kernel.survey, loop, layout, llvm::join(absent, " || "));
  if (!kernel.asserted.isTrue())
    lines.insert(lines.begin(), (file.isCxx ? "static_assert(" : "_Static_assert(") +
                                    textOf(kernel.asserted) +
                                    ", \"the directive below relies on this\");");
  return lines;
}

std::string KernelWriter::guarded(unsigned levels) const {
  std::string inside = layout.nextLine(levels + 1), closing = layout.nextLine(levels) + "}";
  std::string text =
      layout.test(testsOf(kernel.guard), levels) + " {" + inside + parallel(levels + 1) + closing;
  if (!kernel.hasFallback) return text;
  auto updates = [&](bool isBefore) {
    return kernel.updatesFallback
               ? linesOf(kernel.updates, isBefore, kernel.target, loop, levels + 1)
               : Lines();
  };
  return text + " else {" + inside + ended(updates(true), levels + 1) +
         std::string(plan::FallbackMarker) + inside +
         layout.shifted(std::string(loop.span.text()), levels + 1) +
         begun(updates(false), levels + 1) + closing;
}

/// The loop with its directives, and the statements that belong with it.
std::string KernelWriter::parallel(unsigned levels) const {
  Printer out(layout, levels);
  if (kernel.target == Target::Cuda) {
    out.lines(before(levels));
    printCalls(out, kernel, shape);
    out.lines(after());
    return out.text;
  }
  if (kernel.scaffold) out.line(kernel.scaffold->comment);
  out.lines(before(levels));
  bool hasPasses = !kernel.shape.scans.empty(), isInRegion = hasPasses && offloads(kernel.target);
  if (isInRegion) out.open("");
  if (hasPasses) printTotals(out, kernel, firstPass(), shape, layout);
  if (kernel.scaffold) {
    printScaffold(out, kernel, directives, shape, levelEdits());
  } else if (kernel.mapping) {
    printMapping(out, kernel, directives, statementEdits());
  } else {
    bool hasBlocks = !shape.blockHeader.empty();
    out.pragma(directives.levels.front());
    if (hasBlocks) out.open(shape.blockHeader);
    out.lines(shape.blockStart);
    out.line(layout.shifted(applied(loop.span, innerEdits()), levels + isInRegion + hasBlocks));
    out.lines(shape.blockEnd);
    if (hasBlocks) out.close();
  }
  if (isInRegion) out.close();
  out.lines(after());
  return out.text;
}

/// The directive of a scan's first pass, which has no results but the totals.
Directive KernelWriter::firstPass() const {
  plan::Kernel first = kernel;
  first.sectionReductions.clear();
  using Sharing = patterns::Scoped::Sharing;
  std::erase_if(first.levels.front().scoped,
                [](const patterns::Scoped &each) { return each.sharing == Sharing::Reduction; });
  for (patterns::Scoped &scoped : first.levels.front().scoped)
    if (scoped.sharing == Sharing::LastPrivate) scoped.sharing = Sharing::Private;
  return directivesFor(first, {}).levels.front();
}

Lines KernelWriter::before(unsigned levels) const {
  Lines lines;
  for (const plan::Alias &alias : kernel.aliases)
    lines.push_back(
        definitionOf(*alias.value->type, alias.variable->name, spellingOf(*alias.value), file));
  for (const plan::RowCopy &rows : kernel.rowCopies) {
    std::string type = (file.isCxx ? rows.rowType->identity : rows.rowType->spelling) + "*";
    lines.push_back(formatv("{0}{1} = ({0})PW_ROWS_TO_DEVICE({2}, {3}, {4});", type,
                            rows.alias->name, rows.list, textOf(rows.table.first),
                            textOf(rows.table.length)));
  }
  llvm::append_range(lines, shape.before);
  if (kernel.mapping && kernel.target != Target::Cuda) llvm::append_range(lines, preludeOf(kernel));
  for (const Directive &declaration : directives.declarations)
    lines.push_back(layout.pragma(declaration, levels));
  for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers))
    lines.push_back(declarationLike(*variable, carrier, file) + ";");
  if (const plan::Failures &failures = kernel.failures; failures.first)
    lines.push_back(formatv("long {0} = {1}__LONG_MAX__;", failures.first->name,
                            failures.isAscending ? "" : "-"));
  llvm::append_range(lines, directives.bounds);
  for (const Directive &region : directives.regions) lines.push_back(layout.pragma(region, levels));
  return lines;
}

Lines KernelWriter::after() const {
  Lines lines;
  for (const plan::RowCopy &rows : kernel.rowCopies)
    lines.push_back(formatv("pw_rows_from_device(&{0}, {1});", rows.list, rows.isWritten ? 1 : 0));
  if (kernel.failures.first)
    llvm::append_range(lines, replayOf(kernel.failures, loop, layout,
                                       linesOf(kernel.updates, true, kernel.target, loop)));
  if (kernel.shape.readsDataAfter())
    llvm::append_range(lines, linesOf(kernel.updates, true, kernel.target, loop));
  llvm::append_range(lines, shape.after);
  for (const plan::Alias &alias : kernel.aliases)
    if (alias.isStoredBack)
      lines.push_back(formatv("{0} = {1};", spellingOf(*alias.value), alias.variable->name));
  for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers))
    lines.push_back(formatv("{0} = {1};", variable->name, carrier));
  for (const auto &[variable, value] : kernel.lastValues.computed)
    lines.push_back(formatv("{0} = {1};", variable->name, textOf(value, analysis::Width::Int)));
  return lines;
}

/// Those of the statements, and the directives of the inner loops that keep their headers.
std::vector<Edit> KernelWriter::levelEdits() const {
  std::vector<Edit> all = statementEdits();
  for (auto [level, directive] : llvm::drop_begin(llvm::zip(kernel.levels, directives.levels)))
    if (!level.isScaffolded) all.push_back(Layout(*level.loop).insert(directive));
  return all;
}

/// At one offset, what opens comes first and what closes last.
std::vector<Edit> KernelWriter::innerEdits() const {
  std::vector<Edit> inside = levelEdits();
  auto [all, closing] = bodyEdits(inside);
  if (!shape.header.empty()) all.insert(all.begin(), {loop.header, shape.header});
  llvm::append_range(all, inside);
  llvm::append_range(all, closing);
  return all;
}

std::vector<Edit> KernelWriter::statementEdits() const {
  std::vector<Edit> all = shape.edits;
  for (const Stmt *update : kernel.atomicUpdates)
    if (loop.contains(update)) all.push_back(Layout(*update).insert(directives.atomicUpdate));
  for (const Stmt *write : kernel.atomicWrites)
    all.push_back(Layout(*write).insert(directives.atomicWrite));
  llvm::append_range(all, failureEditsFor(kernel));
  llvm::append_range(all, kernel.replacements);
  const std::vector<Surrounding> loads = useAccumulators(kernel.accumulators, all);
  return surrounded(all, loads);
}

/// What goes at the start of the body of the innermost parallel loop, and what at its end.
std::pair<std::vector<Edit>, std::vector<Edit>>
KernelWriter::bodyEdits(const std::vector<Edit> &inside) const {
  const Stmt &innermost = *kernel.parallelLoops.back();
  const Stmt &body = writtenBodyOf(innermost);
  Lines last = bodyEndOf(kernel, layout);
  if (shape.bodyStart.empty() && last.empty()) return {};
  Layout own(innermost);
  std::string start, end;
  for (const std::string &line : shape.bodyStart) start += own.nextLine(1) + line;
  for (const std::string &line : last) end += own.nextLine(1) + line;

  if (!body.hasBraces || needsOwnScope(kernel, body)) {
    Span gap = {&file, innermost.header.end, body.span.begin, true};
    // A directive before the body has taken the blanks already, and begins a line of its own.
    bool isBlank = gap.text().find_first_not_of(" \t") == std::string_view::npos &&
                   llvm::none_of(inside, [&](const Edit &edit) {
                     return edit.span.begin < gap.end && gap.begin < edit.span.end;
                   });
    if (!isBlank) gap.end = gap.begin;
    return {{{gap, " {" + start + (isBlank ? own.nextLine(1) : "")}},
            {{pointAt(file, body.span.end), end + own.nextLine() + "}"}}};
  }
  Span trailing = pointAt(file, body.span.end - 1);
  while (!end.empty() && llvm::isSpace(file.text[trailing.begin - 1])) --trailing.begin;
  return {{{pointAt(file, body.span.begin + 1), start}},
          {{trailing, end.empty() ? "" : end + own.nextLine()}}};
}

} // namespace pwadvise::emit
