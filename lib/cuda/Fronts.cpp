// The body that runs one front of a wavefront, or one part of a split nest.

#include "analysis/FormulaText.h"
#include "cuda/Body.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using analysis::textOf;
using emit::Lines;
using llvm::formatv;
using Line = plan::Scaffold::Line;
using Window = plan::Scaffold::Window;

std::string moved(const std::string &name, int64_t by) {
  return by == 0 ? name : formatv("{0} {1} {2}", name, by > 0 ? '+' : '-', std::abs(by)).str();
}

class ScaffoldWriter {
public:
  ScaffoldWriter(BodyWriter &writer, const plan::Scaffold &scaffold)
      : writer(writer), out(writer.out), window(scaffold.window),
        lines(llvm::ArrayRef(scaffold.lines).drop_front(hostLinesOf(writer.kernel).size())),
        hasTiles(
            llvm::any_of(lines, [](const Line &line) { return line.kind == Line::Kind::Steps; })) {
    for (const Line &line : lines)
      if (line.kind == Line::Kind::Counter) band.push_back(line.loop);
  }

  std::string write() {
    for (const Line &line : lines) print(line);
    out.lines(writer.shape.blockStart);
    writer.printBody(band);
    out.lines(writer.shape.blockEnd);
    for (const Line &line : llvm::reverse(lines)) {
      if (line.kind == Line::Kind::Steps) out.line("__syncthreads();");
      if (line.kind <= Line::Kind::Steps) out.close();
      if (line.kind == Line::Kind::Steps && window) out.line(window->name + ".store(pw_cell_of);");
    }
    if (!hasTiles) return writer.gridOfPoints(sizes.front());
    return formatv("pw::blocks(dim3({0}), {1})",
                   window ? writer.threads : llvm::join(sizes.back(), ", "),
                   llvm::join(sizes.front(), ", "));
  }

private:
  void print(const Line &line) {
    switch (line.kind) {
    case Line::Kind::Loop: return openLoop(line);
    case Line::Kind::Steps:
      if (window) loadWindow(*window, lines.drop_front(&line - lines.data()));
      return out.open(emit::counting(line.name, "0", textOf(line.end)));
    case Line::Kind::Value:
      return out.line(formatv("const long {0} = {1};", line.name, textOf(line.value)));
    case Line::Kind::Test: return out.line(formatv("if ({0}) continue;", textOf(!line.value)));
    case Line::Kind::Counter: break;
    }
    out.copyHeaderComments(*line.loop);
    if (line.counter) declareCounter(line, window ? MaybeUnused : "");
    if (auto next = llvm::find(band, line.loop) + 1; next != band.end())
      out.copyFromBody(*line.loop, line.loop->header.end, (*next)->span.begin,
                       writer.statements.edits);
  }

  /// `inside` has the loops over steps and over a step's points, and all that follows them.
  void loadWindow(const Window &own, llvm::ArrayRef<Line> inside) {
    const Line &steps = inside[0], &rows = inside[1];
    const Expr &place = *own.uses.front().place;
    std::vector<Edit> &edits = writer.statements.edits;
    std::array<int64_t, 2> reach = {};
    for (const Window::Use &use : own.uses)
      for (auto [most, offset] : llvm::zip(reach, use.offset))
        most = std::max(most, std::abs(offset));
    out.line(formatv("__shared__ pw::Window<{0}, {1}, {2}, {3}, {4}, {5}> {6};",
                     writer.types.unqualified(declaredTypeOf(place)), textOf(rows.end),
                     textOf(steps.end), reach[0], reach[1], writer.threads, own.name));
    out.open(formatv("const auto pw_cell_of = [&](long {0}, long {1})", rows.name, steps.name));
    analysis::Formula exists = 1;
    for (const Line &line : inside.drop_front(2)) {
      const bool isNamed = line.counter && anyExpr(place, [&](const Expr &part) {
                             return part.variable == line.counter;
                           });
      if (line.kind == Line::Kind::Test) exists = exists && line.value;
      if (line.kind == Line::Kind::Value && line.name != writer.kernel.shape.block) print(line);
      if (isNamed) declareCounter(line);
    }
    out.list("return pw::cell(", {"&" + emit::editedText(place.span, edits), textOf(exists)}, ");");
    out.close(";");
    out.line(own.name + ".load(pw_bounds, pw_cell_of);");
    for (const auto &[use, offset] : own.uses)
      emit::replace(use->span,
                    formatv("{0}({1}, {2})", own.name, moved(rows.name, offset[0]),
                            moved(steps.name, offset[1])),
                    edits);
  }

  void declareCounter(const Line &line, const char *attribute = "") {
    out.line(formatv("{0}{1} = {2};", attribute,
                     writer.declare(*line.counter, line.counter->identifier()),
                     textOf(line.value)));
  }

  /// The innermost loop of a level is x. Any that find no dimension run in order.
  void openLoop(const Line &line) {
    if (line.beginsLevel) {
      axis = writer.kernel.levels[sizes.size()].collapsed;
      sizes.emplace_back();
    }
    if (--axis >= Axes.size())
      return out.open(
          emit::counting(line.name, textOf(line.value), analysis::signedTextOf(line.end)));
    const std::string count = textOf(line.end - line.value);
    sizes.back().insert(sizes.back().begin(), count);
    const std::string sharer =
        hasTiles ? formatv("pw::{0}_{1}", sizes.size() == 1 ? "block" : "thread", Axes[axis]).str()
                 : writer.sharerOf(axis, writer.kernel.levels.front().collapsed);
    writer.open("long " + line.name, formatv("{0}({1}, {2})", sharer, textOf(line.value), count));
  }

  BodyWriter &writer;
  emit::Printer &out;
  const std::optional<Window> &window;
  const llvm::ArrayRef<Line> lines;
  const bool hasTiles;
  std::vector<const Stmt *> band;
  std::vector<Lines> sizes; ///< Of each level, from x.
  size_t axis = 0;
};

} // namespace

std::string printScaffold(BodyWriter &writer, const plan::Scaffold &scaffold) {
  return ScaffoldWriter(writer, scaffold).write();
}

} // namespace pwadvise::cuda
