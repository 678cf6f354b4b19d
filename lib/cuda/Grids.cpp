// The bodies whose loops go to the dimensions of a grid.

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

constexpr llvm::StringLiteral Axes = "xyz";

/// The threads that stand for one point multiply the size along x.
std::string gridOfPoints(const BodyWriter &writer, Lines sizes) {
  if (const auto &group = writer.kernel.group)
    sizes.front() = formatv("{0}L * ({1})", group->threads, sizes.front());
  return formatv("pw::points({0}, {1})", writer.threads, llvm::join(sizes, ", "));
}

std::string sharerOf(const BodyWriter &writer, size_t axis) {
  return writer.kernel.group ? formatv("{0}.each", OwnGroup).str() : formatv("pw::{0}", Axes[axis]);
}

void declareBins(BodyWriter &writer, const plan::Bins &bins) {
  for (const plan::Bins::Array &array : bins.arrays) {
    const Variable &variable = *array.variable;
    const std::string storage = writer.name(variable, "_bins"),
                      type = formatv("pw::Bins<{0}, {1}, {2}>",
                                     writer.types.unqualified(*variable.type->element), bins.room,
                                     bins.copies);
    writer.out.line(formatv("__shared__ {0}::Storage {1};", type, storage));
    writer.out.line(formatv("const {0} {1}({2}, {3});", type, variable.identifier(), storage,
                            givenNameOf(variable.identifier())));
  }
}

void openDimension(BodyWriter &writer, llvm::ArrayRef<plan::Header> headers,
                   const std::string &sharer) {
  const plan::Header &first = headers.front();
  if (headers.size() == 1)
    return writer.open(writer.declare(*first.counter, first.counter->identifier()),
                       formatv("{0}({1}, {2}{3})", sharer, textOf(first.first), textOf(first.count),
                               first.step == 1 ? "" : ", " + textOf(first.step)));
  Lines counts;
  for (const plan::Header &header : headers) counts.push_back(textOf(header.count));
  const std::string point = writer.name(*first.counter, "_point");
  writer.open("long " + point, formatv("{0}(0, pw::box({1}))", sharer, llvm::join(counts, ", ")));
  writer.setAll(headers, point);
}

class ScaffoldWriter {
public:
  ScaffoldWriter(BodyWriter &writer, const plan::Scaffold &scaffold)
      : writer(writer), out(writer.out),
        lines(llvm::ArrayRef(scaffold.lines).drop_front(hostLinesOf(writer.kernel).size())),
        hasTiles(llvm::any_of(lines, [](const Line &line) { return line.kind == Line::Kind::Steps; })) {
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
    }
    if (!hasTiles) return gridOfPoints(writer, sizes.front());
    return formatv("pw::blocks(dim3({0}), {1})", llvm::join(sizes.back(), ", "),
                   llvm::join(sizes.front(), ", "));
  }

private:
  void print(const Line &line) {
    switch (line.kind) {
    case Line::Kind::Loop: return openLoop(line);
    case Line::Kind::Steps: return out.open(emit::counting(line.name, "0", textOf(line.end)));
    case Line::Kind::Value:
      return out.line(formatv("const long {0} = {1};", line.name, textOf(line.value)));
    case Line::Kind::Test: return out.line(formatv("if ({0}) continue;", textOf(!line.value)));
    case Line::Kind::Counter: break;
    }
    writer.printComments(*line.loop);
    if (line.counter)
      out.line(formatv("{0} = {1};", writer.declare(*line.counter, line.counter->identifier()),
                       textOf(line.value)));
    if (auto next = llvm::find(band, line.loop) + 1; next != band.end())
      out.copyFromBody(*line.loop, line.loop->header.end, (*next)->span.begin,
                       writer.statements.edits);
  }

  /// The innermost loop of a level is x. Any that find no dimension run in order.
  void openLoop(const Line &line) {
    if (line.beginsLevel) {
      axis = writer.kernel.levels[sizes.size()].collapsed;
      sizes.emplace_back();
    }
    if (--axis >= Axes.size())
      return out.open(emit::counting(line.name, textOf(line.value), analysis::signedTextOf(line.end)));
    const std::string count = textOf(line.end - line.value);
    sizes.back().insert(sizes.back().begin(), count);
    const std::string sharer =
        hasTiles ? formatv("pw::{0}_{1}", sizes.size() == 1 ? "block" : "thread", Axes[axis]).str()
                 : sharerOf(writer, axis);
    writer.open("long " + line.name, formatv("{0}({1}, {2})", sharer, textOf(line.value), count));
  }

  BodyWriter &writer;
  emit::Printer &out;
  const llvm::ArrayRef<Line> lines;
  const bool hasTiles;
  std::vector<const Stmt *> band;
  std::vector<Lines> sizes; ///< Of each level, from x.
  size_t axis = 0;
};

} // namespace

std::string printGrid(BodyWriter &writer, const plan::Grid &grid) {
  if (grid.bins) declareBins(writer, *grid.bins);
  const llvm::ArrayRef<plan::Header> band = writer.kernel.mapping.value().band;
  const size_t count = grid.dimensions.size();
  Lines sizes(count);
  std::string strip;
  for (auto [at, dimension] : llvm::enumerate(grid.dimensions)) {
    const size_t axis = at == grid.along ? 0 : count - at - (at < grid.along);
    const auto headers = band.slice(dimension.loops.front(), dimension.loops.size());
    sizes[axis] = textOf(dimension.size);
    if (grid.rows == 1 || axis != 1) {
      openDimension(writer, headers, sharerOf(writer, axis));
    } else {
      const plan::Header &rows = headers.front();
      const std::string number = writer.name(*rows.counter, "_strip");
      sizes[axis] = formatv("pw::parts({0}, {1})", sizes[axis], grid.rows);
      writer.open("long " + number, "pw::y(0, " + sizes[axis] + ")");
      strip = formatv("pw::strip<{0}, {1}>({2}, {3}, {4}, {5}, [&]({6})", grid.rows,
                      writer.types.unqualified(*rows.counter->type), number, textOf(rows.first),
                      textOf(rows.count), textOf(rows.step),
                      writer.declare(*rows.counter, rows.counter->identifier()));
    }
    for (const plan::Header &header : headers) writer.printComments(*header.loop);
  }
  if (!strip.empty()) writer.out.open(strip);
  writer.out.copyComments(writer.band());
  writer.printBody(writer.band());
  if (!strip.empty()) writer.out.close(");");
  writer.close(count);
  return gridOfPoints(writer, sizes);
}

std::string printScaffold(BodyWriter &writer, const plan::Scaffold &scaffold) {
  return ScaffoldWriter(writer, scaffold).write();
}

} // namespace pwadvise::cuda
