#include "emit/Scaffold.h"

#include "analysis/FormulaText.h"
#include "emit/Declare.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using analysis::textOf;
using llvm::formatv;
using Line = plan::Scaffold::Line;

bool isLoop(const Line &line) { return line.kind <= Line::Kind::Steps; }

} // namespace

void printCounter(Printer &out, const Stmt &loop, const Variable *counter,
                  const std::string &value) {
  out.copyHeaderComments(loop);
  if (counter)
    out.line(formatv("{0} = {1};",
                     loop.contains(counter->declaration)
                         ? declarationLike(*counter, counter->name, *loop.span.file)
                         : counter->name,
                     value));
}

void printScaffold(Printer &out, const plan::Kernel &kernel, const Directives &directives,
                   const ShapeText &shape, const std::vector<Edit> &edits) {
  const std::vector<Line> &lines = kernel.scaffold->lines;
  std::vector<const Stmt *> band;
  for (const Line &line : lines)
    if (line.kind == Line::Kind::Counter) band.push_back(line.loop);
  auto level = directives.levels.begin();
  for (const Line &line : lines) {
    if (line.beginsLevel) out.pragma(*level++);
    if (line.kind == Line::Kind::Steps) out.pragma(directives.steps);
    if (isLoop(line))
      out.open(counting(line.name, textOf(line.value), analysis::signedTextOf(line.end)),
               !isLoop(*std::next(&line)) || std::next(&line)->beginsLevel);
    else if (line.kind == Line::Kind::Value)
      out.line(formatv("const long {0} = {1};", line.name, textOf(line.value)));
    else if (line.kind == Line::Kind::Test)
      out.line(formatv("if ({0}) continue;", textOf(!line.value)));
    if (line.kind != Line::Kind::Counter) continue;
    printCounter(out, *line.loop, line.counter, textOf(line.value));
    if (auto next = llvm::find(band, line.loop) + 1; next != band.end())
      out.copyFromBody(*line.loop, line.loop->header.end, (*next)->span.begin, edits);
  }
  out.lines(shape.blockStart);
  out.copyBody(band, edits);
  out.lines(shape.blockEnd);
  for (auto open = llvm::count_if(lines, isLoop); open > 0; --open) out.close();
}

} // namespace pwadvise::emit
