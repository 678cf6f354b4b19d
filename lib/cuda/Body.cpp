#include "cuda/Body.h"

#include "analysis/FormulaText.h"
#include "emit/Body.h"
#include "emit/CudaCalls.h"
#include "emit/Scans.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using analysis::operandTextOf;
using analysis::textOf;
using llvm::formatv;

std::string valueOf(const plan::Header &header, const std::string &turn) {
  if (header.first.isFalse() && header.step == 1) return turn;
  const bool isScaled = abs(header.step) != 1;
  return llvm::join_items("", operandTextOf(header.first), header.step > 0 ? " + " : " - ",
                          isScaled ? textOf(abs(header.step)) + "L * " : "",
                          header.step != 1 && llvm::StringRef(turn).contains(' ') ? "(" + turn + ")"
                                                                                  : turn);
}

const plan::Grid *gridOf(const plan::Kernel &kernel) {
  return kernel.mapping ? std::get_if<plan::Grid>(&kernel.mapping->form) : nullptr;
}

bool hasTotals(const plan::Kernel &kernel) {
  return llvm::any_of(emit::capturesOf(kernel), [](const plan::Capture &each) {
    return each.kind == plan::Capture::Kind::Total;
  });
}

/// Threads take turns, or blocks of them, as plan/Shape.h draws it.
std::string printTurns(BodyWriter &writer, bool isFirstPass) {
  const plan::Shape &shape = writer.kernel.shape;
  emit::Printer &out = writer.out;
  const std::string count = shape.blocks > 0 ? textOf(shape.blocks) : textOf(shape.turns);
  writer.open("long " + (shape.blocks > 0 ? shape.block : shape.turn->name),
              writer.sharerOf(0, 1) + "(0, " + count + ")");
  if (isFirstPass) {
    printBlockTotal(out, writer.kernel, writer.shape, writer.layout, writer.declare);
  } else {
    out.lines(writer.shape.blockStart);
    if (shape.blocks > 0) out.open(writer.shape.header);
    writer.printBody(&writer.kernel.loop());
    if (shape.blocks > 0) out.close();
    out.lines(writer.shape.blockEnd);
  }
  out.close();
  return writer.gridOfPoints({count});
}

/// Each block has a run of tiles. The first pass sums its terms, and the second scans each tile.
std::string printScan(BodyWriter &writer, bool isFirstPass) {
  const plan::Shape &shape = writer.kernel.shape;
  emit::Printer &out = writer.out;
  const std::string turns = textOf(shape.turns), tile = writer.name("tile_start");
  auto forScans = [&](const char *statement) {
    for (const plan::ScanPlan &planned : shape.scans) {
      const Variable &running = *planned.running;
      out.line(formatv(statement, running.name, givenNameOf(running.name),
                       writer.name(running, "_scan"), writer.declare(running, running.name)));
    }
  };
  auto openTurn = [&] {
    writer.open("long " + shape.turn->name, formatv("pw::turn_in({0}, {1})", tile, turns));
  };
  forScans(isFirstPass ? "{3} = {1}.start();" : "pw::Scan {2}({1});");
  writer.open("long " + tile, "pw::tiles_of(" + turns + ")");
  if (!isFirstPass) forScans("{3} = {1}.start();");
  openTurn();
  out.lines(writer.shape.bodyStart);
  out.lines(emit::termsOf(writer.kernel, writer.layout));
  out.close();
  if (!isFirstPass) {
    forScans("{0} = {2}.before({0});");
    openTurn();
    writer.printBody(&writer.kernel.loop());
    out.close();
  }
  out.close();
  if (isFirstPass) forScans("{1}.add({0});");
  return writer.gridOfPoints({turns});
}

std::string printAny(BodyWriter &writer, bool isFirstPass) {
  const plan::Kernel &kernel = writer.kernel;
  if (kernel.group)
    writer.out.line(formatv("const pw::Group<{0}> {1};", kernel.group->threads, OwnGroup));
  if (kernel.scaffold) return printScaffold(writer, *kernel.scaffold);
  if (!kernel.mapping) return (kernel.scansInTiles() ? printScan : printTurns)(writer, isFirstPass);
  const auto &form = kernel.mapping->form;
  if (const auto *staging = std::get_if<plan::Staging>(&form))
    return printStaging(writer, *staging);
  if (const auto *parts = std::get_if<plan::Parts>(&form)) return printParts(writer, *parts);
  if (const auto *product = std::get_if<plan::Product>(&form))
    return printProduct(writer, *product);
  return printGrid(writer, std::get<plan::Grid>(form));
}

} // namespace

BodyWriter::BodyWriter(const plan::Kernel &kernel, const Types &types, const emit::Layout &layout)
    : kernel(kernel), types(types), layout(layout),
      declare([&types](const Variable &variable, const std::string &name) {
        return types.unqualified(*variable.type, name);
      }),
      shape(emit::textOf(kernel, layout, declare)), statements(statementsOf(kernel, shape, types)),
      threads(std::to_string(threadsOf(kernel))), out(layout, 1) {}

std::string BodyWriter::name(const std::string &stem) const {
  std::vector<std::string> taken = kernel.survey.takenNames;
  for (const auto &variable : kernel.newVariables) taken.push_back(variable->name);
  return unusedName(*kernel.loop().span.file, stem, taken);
}

void BodyWriter::open(const std::string &declaration, const std::string &turns) {
  out.open(formatv("for ({0} : {1})", declaration, turns));
}

void BodyWriter::close(size_t loops) {
  while (loops-- > 0) out.close();
}

void BodyWriter::set(const plan::Header &header, const std::string &turn, const char *attribute) {
  if (*attribute || mentions(*header.loop->body, *header.counter))
    out.line(formatv("{0}{1} = {2};", attribute,
                     declare(*header.counter, header.counter->identifier()),
                     valueOf(header, turn)));
}

void BodyWriter::setAll(llvm::ArrayRef<plan::Header> headers, const std::string &point,
                        const std::string &firstOffset) {
  emit::Lines turns(headers.size());
  std::string rest = point;
  for (size_t at = headers.size(); at-- > 0; rest += " / " + operandTextOf(headers[at].count))
    turns[at] = at == 0 ? firstOffset + rest : rest + " % " + operandTextOf(headers[at].count);
  for (auto [header, turn] : llvm::zip(headers, turns)) set(header, turn);
}

void BodyWriter::printBody(llvm::ArrayRef<const Stmt *> loops) {
  const Stmt &innermost = *loops.back(), &body = emit::writtenBodyOf(innermost);
  out.lines(shape.bodyStart);
  const bool hasScope = emit::needsOwnScope(kernel, body);
  if (hasScope) out.open("");
  if (innermost.form == Stmt::LoopForm::Range)
    out.copy({body.span.file, body.span.begin + body.hasBraces, body.span.end - body.hasBraces},
             statements.edits);
  else
    out.copyBody(loops, statements.edits);
  if (hasScope) out.close();
  out.lines(emit::bodyEndOf(kernel, layout));
}

std::vector<const Stmt *> BodyWriter::band() const {
  std::vector<const Stmt *> loops;
  for (const plan::Header &header : kernel.mapping.value().band) loops.push_back(header.loop);
  return loops;
}

bool BodyWriter::strides(size_t dimensions) const {
  const plan::Grid *grid = gridOf(kernel);
  return kernel.group || dimensions > 2 || hasFewBlocks(kernel) || (grid && grid->isSloped);
}

std::string BodyWriter::sharerOf(size_t axis, size_t dimensions) const {
  if (kernel.group) return formatv("{0}.each", OwnGroup);
  return formatv("pw::{0}{1}", strides(dimensions) ? "grid_" : "", Axes[axis]);
}

std::string BodyWriter::gridOfPoints(emit::Lines sizes) const {
  if (kernel.group) sizes.front() = formatv("{0}L * ({1})", kernel.group->threads, sizes.front());
  return formatv("pw::{0}({1}, {2})", strides(sizes.size()) ? "spread" : "points", threads,
                 llvm::join(sizes, ", "));
}

bool hasFewBlocks(const plan::Kernel &kernel) {
  const plan::Grid *grid = gridOf(kernel);
  return grid ? grid->bins || (hasTotals(kernel) && !grid->isWhole) : hasTotals(kernel);
}

int64_t threadsOf(const plan::Kernel &kernel) {
  // The threads of a warp add up their parts together.
  return std::max(kernel.launch.threads, hasTotals(kernel) ? plan::WarpThreads : 1);
}

llvm::ArrayRef<plan::Scaffold::Line> hostLinesOf(const plan::Kernel &kernel) {
  if (!kernel.scaffold) return {};
  return llvm::ArrayRef(kernel.scaffold->lines)
      .take_until(std::mem_fn(&plan::Scaffold::Line::beginsLevel));
}

std::vector<Body> bodiesOf(const plan::Kernel &kernel, const Types &types,
                           const emit::Layout &layout) {
  std::vector<Body> all;
  for (bool isFirstPass : {true, false}) {
    if (isFirstPass && kernel.shape.scans.empty()) continue;
    BodyWriter writer(kernel, types, layout);
    std::string grid = printAny(writer, isFirstPass);
    all.push_back({writer.out.text, grid, isFirstPass ? emit::FirstPass : ""});
  }
  return all;
}

} // namespace pwadvise::cuda
