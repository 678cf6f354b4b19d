// The body whose loops go to the dimensions of a grid.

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
      openDimension(writer, headers, writer.sharerOf(axis, count));
    } else {
      const plan::Header &rows = headers.front();
      const std::string number = writer.name(*rows.counter, "_strip");
      sizes[axis] = formatv("pw::parts({0}, {1})", sizes[axis], grid.rows);
      writer.open("long " + number, writer.sharerOf(axis, count) + "(0, " + sizes[axis] + ")");
      strip = formatv("pw::strip<{0}, {1}>({2}, {3}, {4}, {5}, [&]({6})", grid.rows,
                      writer.types.unqualified(*rows.counter->type), number, textOf(rows.first),
                      textOf(rows.count), textOf(rows.step),
                      writer.declare(*rows.counter, rows.counter->identifier()));
    }
    for (const plan::Header &header : headers) writer.out.copyHeaderComments(*header.loop);
  }
  if (!strip.empty()) writer.out.open(strip);
  writer.out.copyComments(writer.band());
  writer.printBody(writer.band());
  if (!strip.empty()) writer.out.close(");");
  writer.close(count);
  return writer.gridOfPoints(sizes);
}

} // namespace pwadvise::cuda
