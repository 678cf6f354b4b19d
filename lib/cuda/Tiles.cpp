// The bodies whose blocks work in shared memory.

#include "analysis/FormulaText.h"
#include "cuda/Body.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using analysis::operandTextOf;
using analysis::textOf;
using emit::Lines;
using llvm::formatv;
using plan::Header;

/// What the body of `outer` does before `inner`.
void printPrologue(BodyWriter &writer, const Stmt &outer, const Stmt &inner) {
  writer.out.copyFromBody(outer, outer.header.end, inner.span.begin, writer.statements.edits);
  writer.out.lines(writer.statements.aroundInner.before);
}

void printEpilogue(BodyWriter &writer, const Stmt &outer, const Stmt &inner) {
  writer.out.lines(writer.statements.aroundInner.after);
  writer.out.copyFromBody(outer, inner.span.end, outer.span.end, writer.statements.edits);
}

class ProductWriter {
public:
  ProductWriter(BodyWriter &writer, const plan::Product &product)
      : writer(writer), out(writer.out), product(product),
        columns(writer.kernel.mapping.value().band.back()), inner(*product.inner.loop),
        depth(writer.name(*product.inner.counter, "_tile")),
        turn(writer.name(*product.inner.counter, "_turn")), point("pw_point") {
    for (const Header &header : product.box) {
      tiles.push_back(writer.name(*header.counter, "_tile"));
      counts.push_back(textOf(header.count));
      sizes.push_back(formatv("pw::parts({0}, pw::Width)", counts.back()));
    }
  }

  std::string write() {
    for (const plan::Product::Operand &operand : product.operands)
      out.line(formatv("__shared__ pw::Panel<{0}> {1};",
                       writer.types.unqualified(declaredTypeOf(*operand.places.front())),
                       operand.name));
    writer.open("long " + tiles[0], "pw::block_y(0, " + sizes[0] + ")");
    writer.open("long " + tiles[1], "pw::block_x(0, " + sizes[1] + ")");
    out.copyComments(writer.band());
    out.list("pw::Square pw_square(", {tiles[0], counts[0], tiles[1], counts[1]}, ");");
    printStart();
    out.open(formatv("for (long {0} = 0; {0} < {1}; {0} += pw::Depth)", depth,
                     analysis::signedTextOf(product.inner.count)));
    printLoads();
    printTurns();
    out.close();
    openPoints(true);
    printCarried("auto &{0} = {1}[{2}.number];");
    printEpilogue(writer, *columns.loop, inner);
    out.close(");");
    writer.close(2);
    return formatv("pw::blocks(dim3(pw::Side, pw::Side), {0}, {1})", sizes[1], sizes[0]);
  }

private:
  bool isSloped() const {
    return columns.first != product.box[1].first || columns.count != product.box[1].count;
  }

  /// Whether the inner loop names the counter outside the places that panels and registers take.
  bool isStillUsed(const Header &header) const {
    std::vector<const Expr *> gone;
    for (const plan::Product::Operand &operand : product.operands)
      llvm::append_range(gone, operand.places);
    for (const plan::Accumulator &each : writer.kernel.accumulators)
      llvm::append_range(gone, each.places);
    bool isUsed = false;
    forEachExpr(*inner.body, [&](const Expr &use) {
      isUsed |= use.variable == header.counter && llvm::none_of(gone, [&](const Expr *place) {
                  return anyExpr(*place, [&](const Expr &part) { return &part == &use; });
                });
    });
    return isUsed;
  }

  /// The points that the nest lacks are in `all`, and are given the counters of a neighbour.
  void openPoints(bool isExact) {
    out.open(formatv("pw_square.{0}([&](pw::Point {1})", isExact ? "each" : "all", point));
    for (auto [at, header] : llvm::enumerate(product.box))
      if (isExact || isStillUsed(header))
        writer.set(header, point + (at == 0 ? ".row" : ".column"), isExact ? MaybeUnused : "");
    if (isExact && isSloped())
      out.line(formatv("if (!pw::is_among({0}, {1}, {2})) return;", columns.counter->identifier(),
                       textOf(columns.first), textOf(columns.count)));
  }

  void printCarried(const char *statement) {
    for (const Variable *variable : product.carried) {
      auto accumulator =
          std::ranges::find(writer.kernel.accumulators, variable, &plan::Accumulator::variable);
      const Type &type = accumulator == writer.kernel.accumulators.end()
                             ? *variable->type
                             : declaredTypeOf(*accumulator->places.front());
      out.line(formatv(statement, variable->identifier(), writer.name(*variable, "_of"), point,
                       writer.types.unqualified(type)));
    }
  }

  void printStart() {
    printCarried("{3} {1}[pw::Points * pw::Points] = {{};");
    if (isSloped()) out.line("bool pw_has_points = false;");
    openPoints(true);
    if (isSloped()) out.line("pw_has_points = true;");
    printPrologue(writer, *columns.loop, inner);
    printCarried("{1}[{2}.number] = {0};");
    out.close(");");
    if (isSloped()) out.line("if (!__syncthreads_or(pw_has_points)) continue;");
  }

  void printLoads() {
    out.line("__syncthreads();");
    for (const plan::Product::Operand &operand : product.operands) {
      const Header &header = product.box[operand.axis];
      const std::string own = writer.name(*header.counter, "_turn");
      const Span place = operand.places.front()->span;
      out.open(formatv("{0}.load<{1}>({2}, {3}, {4}, {5}, [&](long {6}, long {7})", operand.name,
                       operand.isAlong, tiles[operand.axis], counts[operand.axis], depth,
                       textOf(product.inner.count), own, turn));
      writer.set(header, own);
      writer.set(product.inner, turn);
      out.line("return " + emit::editedText(place, writer.statements.edits) + ";");
      out.close(");");
    }
    out.line("__syncthreads();");
  }

  void printTurns() {
    std::vector<Edit> edits = writer.statements.edits;
    for (const plan::Product::Operand &operand : product.operands)
      for (const Expr *place : operand.places)
        emit::replace(place->span,
                      formatv("{0}.at[{1}][{2}.{3}]", operand.name, turn, point,
                              operand.axis == 0 ? "y" : "x"),
                      edits);
    out.open(formatv("pw::through({0} - {1}, [&](int {2})", operandTextOf(product.inner.count),
                     depth, turn));
    if (isStillUsed(product.inner)) writer.set(product.inner, depth + " + " + turn);
    openPoints(false);
    printCarried("auto &{0} = {1}[{2}.number];");
    // A `continue` needs a loop.
    const bool isLoop = isContinued(inner);
    if (isLoop) out.open("do");
    out.copyBody(&inner, edits);
    if (isLoop) out.close(" while (false);");
    out.close(");");
    out.close(");");
  }

  BodyWriter &writer;
  emit::Printer &out;
  const plan::Product &product;
  const Header &columns;
  const Stmt &inner;
  const std::string depth, turn, point;
  Lines tiles, counts, sizes;
};

} // namespace

std::string printProduct(BodyWriter &writer, const plan::Product &product) {
  return ProductWriter(writer, product).write();
}

std::string printStaging(BodyWriter &writer, const plan::Staging &staging) {
  const std::vector<Header> &band = writer.kernel.mapping.value().band;
  emit::Printer &out = writer.out;
  const std::string tile = writer.name("tile_number"), start = writer.name("tile_start"),
                    size = writer.name("tile_size"), point = writer.name("point_number"),
                    tiles =
                        formatv("pw::parts({0}, {1})", textOf(band.front().count), staging.tile),
                    skipped = formatv("{0} * {1}", tile, staging.tile);
  auto forArrays = [&](const char *statement, bool isOnlyWritten = false) {
    for (const auto &[array, isWritten] : staging.arrays)
      if (isWritten || !isOnlyWritten)
        out.line(formatv(statement, array->identifier(), writer.name(*array, "_tile"),
                         writer.name(*array, "_in_tile"), llvm::join_items(", ", start, size),
                         writer.types.unqualified(*array->type->element), staging.tile,
                         writer.threads));
  };
  forArrays("__shared__ pw::Tile<{4}, {5}, {6}> {1};");
  writer.open("long " + tile, "pw::block_x(0, " + tiles + ")");
  out.line(formatv("const long {0} = {1};", start,
                   band.front().first.isFalse()
                       ? skipped
                       : operandTextOf(band.front().first) + " + " + skipped));
  out.line(formatv("const int {0} = pw::at_most({1}, {2} - {3});", size, staging.tile,
                   operandTextOf(band.front().count), skipped));
  forArrays("auto *{2} = {1}.load({0}, {3});");
  std::string points = size;
  for (const Header &header : llvm::drop_begin(band)) points += " * " + operandTextOf(header.count);
  writer.open("int " + point, "pw::thread_x(0, " + points + ")");
  forArrays("auto *{0} = {2};");
  writer.setAll(band, point, skipped + " + ");
  out.copyComments(writer.band());
  writer.printBody(writer.band());
  out.close();
  forArrays("{1}.store({0}, {3});", true);
  out.close();
  return formatv("pw::blocks({0}, {1})", writer.threads, tiles);
}

std::string printParts(BodyWriter &writer, const plan::Parts &parts) {
  const Header &root = writer.kernel.mapping.value().band.front();
  const Stmt &inner = *parts.inner.loop;
  emit::Printer &out = writer.out;
  const std::string team = writer.name("warp_number"), thread = writer.name("thread_number"),
                    part = writer.name("part_number"), own = writer.name(*root.counter, "_turn"),
                    turn = writer.name(*parts.inner.counter, "_turn"),
                    teams = formatv("pw::parts({0}, {1})", textOf(root.count), plan::WarpThreads);
  auto forTotals = [&](const char *statement) {
    for (const patterns::Scoped &total : parts.totals)
      out.line(formatv(statement, total.variable->identifier(),
                       writer.name(*total.variable, "_parts"), thread, part,
                       writer.types.unqualified(*total.variable->type), writer.threads));
  };
  auto begin = [&](int64_t threads) {
    writer.open("int " + thread, formatv("pw::thread_x(0, {0})", threads));
    out.line(
        formatv("const long {0} = {1} * {2} + {3} % {2};", own, team, plan::WarpThreads, thread));
    out.line(formatv("if ({0} >= {1}) continue;", own, analysis::signedTextOf(root.count)));
    writer.set(root, own);
    out.copyFromBody(*root.loop, root.loop->header.end, inner.span.begin, writer.statements.edits);
  };
  auto end = [&] {
    out.close();
    out.line("__syncthreads();");
  };
  forTotals("__shared__ {4} {1}[{5}];");
  writer.open("long " + team, "pw::block_x(0, " + teams + ")");
  begin(parts.count * plan::WarpThreads);
  out.lines(writer.statements.aroundInner.before);
  forTotals("{0} = 0;");
  out.open(formatv("for ({0} {1} = {2} / {3}; {1} < {4}; {1} += {5})",
                   parts.isNarrow ? "int" : "long", turn, thread, plan::WarpThreads,
                   analysis::signedTextOf(parts.inner.count), parts.count));
  writer.set(parts.inner, turn);
  out.copyBody(&inner, writer.statements.edits);
  out.close();
  forTotals("{1}[{2}] = {0};");
  end();

  begin(plan::WarpThreads);
  out.open(formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})", part, thread, writer.threads,
                   plan::WarpThreads));
  forTotals("{0} += {1}[{3}];");
  out.close();
  printEpilogue(writer, *root.loop, inner);
  end();
  out.close();
  return formatv("pw::blocks({0}, {1})", writer.threads, teams);
}

} // namespace pwadvise::cuda
