#include "emit/Scans.h"

#include "analysis/FormulaText.h"
#include "emit/Declare.h"
#include "emit/Survey.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using llvm::formatv;
using plan::ScanPlan;

std::string identityOf(Operator op, const Type &type) {
  if (op == Operator::Multiply || op == Operator::And) return "1";
  if (op == Operator::BitAnd) return "-1";
  if (op != Operator::Min && op != Operator::Max) return "0";
  if (type.isFloating()) return op == Operator::Min ? "__builtin_inf()" : "-__builtin_inf()";
  if (!type.isSigned) return op == Operator::Min ? "-1" : "0";
  std::string most = analysis::textOf(analysis::mostOf(type));
  return op == Operator::Min ? most : "-" + most + " - 1";
}

std::string declared(const ScanPlan &planned, const std::string &name, const SourceFile &file) {
  const Type &type = *planned.running->type;
  return planned.scan.isInPlace() ? (file.isCxx ? type.identity : type.spelling) + " " + name
                                  : declarationLike(*planned.running, name, file);
}

std::string declaredInside(const ScanPlan &planned, const SourceFile &file,
                           const Declarer &inKernel) {
  const Variable &running = *planned.running;
  return inKernel ? inKernel(running, running.name) : declared(planned, running.name, file);
}

std::string startOf(const ScanPlan &planned, const SourceFile &file,
                    const Declarer &inKernel = {}) {
  return formatv("{0} = {1};", declaredInside(planned, file, inKernel),
                 identityOf(planned.scan.op(), *planned.running->type));
}

/// Makes `a[i] = a[i - 1] + x` keep the running value, and use that after the first turn.
void addCarrying(std::vector<Edit> &edits, const ScanPlan &planned, const plan::Shape &shape) {
  const patterns::Update &update = planned.scan.updates.front();
  const SourceFile &file = *update.statement->span.file;
  edits.push_back({pointAt(file, update.statement->span.begin), planned.running->name + " = "});
  std::set<unsigned> done; // A macro may repeat its argument.
  for (const Expr *place : update.places) {
    if (!done.insert(place->span.begin).second) continue;
    edits.push_back({pointAt(file, place->span.begin), "(" + shape.turn->name + " == 0 ? "});
    edits.push_back({pointAt(file, place->span.end), " : " + planned.running->name + ")"});
  }
}

/// Makes it leave the array as it is.
void addSparing(std::vector<Edit> &edits, const ScanPlan &planned) {
  const Stmt &stmt = *planned.scan.updates.front().statement;
  const SourceFile &file = *stmt.span.file;
  unsigned sign = file.text.find('=', (*stmt.expr)[0].span.end),
           value = file.text.find_first_not_of(" \t\r\n", sign + 1);
  if (stmt.expr->op == Operator::None) {
    Span target = {&file, stmt.span.begin, value, true};
    std::erase_if(edits, [&](const Edit &edit) {
      return edit.span.overlaps(target) && edit.span.begin < edit.span.end;
    });
    return edits.push_back({target, ""});
  }
  bool isAlone = withoutImplicitConversions((*stmt.expr)[1]).is(Expr::Kind::Load);
  edits.push_back({{&file, sign, value, true}, isAlone ? " " : " ("});
  if (!isAlone) edits.push_back({pointAt(file, stmt.span.end - 1), ")"});
}

} // namespace

void addScans(ShapeText &text, const plan::Kernel &kernel, const Declarer &inKernel) {
  const plan::Shape &shape = kernel.shape;
  const SourceFile &file = *kernel.loop().span.file;
  for (const ScanPlan &planned : shape.scans) {
    if (!kernel.scansInTiles())
      text.before.push_back(
          formatv("{0}[{1}];", declared(planned, planned.totals, file), shape.blocks));
    text.blockStart.push_back(formatv("{0} = {1}[{2}];", declaredInside(planned, file, inKernel),
                                      planned.totals, shape.block));
    if (!planned.scan.isInPlace()) continue;
    text.before.push_back(startOf(planned, file));
    addCarrying(text.edits, planned, shape);
  }
}

Lines termsOf(const plan::Kernel &kernel, const Layout &layout) {
  std::vector<Edit> edits = kernel.replacements;
  for (const ScanPlan &planned : kernel.shape.scans) {
    if (!planned.scan.isInPlace()) continue;
    addCarrying(edits, planned, kernel.shape);
    addSparing(edits, planned);
  }
  return bodyOf(kernel.shape.totals, kernel.loop(), layout, edits);
}

void printBlockTotal(Printer &out, const plan::Kernel &kernel, const ShapeText &text,
                     const Layout &layout, const Declarer &inKernel) {
  const plan::Shape &shape = kernel.shape;
  out.line(text.blockStart.front());
  for (const ScanPlan &planned : shape.scans)
    out.line(startOf(planned, *kernel.loop().span.file, inKernel));
  out.open(text.header);
  out.lines(text.bodyStart);
  out.lines(termsOf(kernel, layout));
  out.close();
  for (const ScanPlan &planned : shape.scans)
    out.line(formatv("{0}[{1}] = {2};", planned.totals, shape.block, planned.running->name));
}

void printStarts(Printer &out, const plan::Kernel &kernel, const ShapeText &text) {
  out.line(std::string(plan::BlocksMarker));
  out.open(text.blockHeader);
  for (const ScanPlan &planned : kernel.shape.scans) {
    std::string own = formatv("{0}[{1}]", planned.totals, kernel.shape.block);
    out.line(
        formatv("{0} = {1};", declared(planned, planned.total, *kernel.loop().span.file), own));
    out.line(formatv("{0} = {1};", own, planned.running->name));
    out.line(combining(planned.scan.op(), planned.running->name, planned.total));
  }
  out.close();
}

void printTotals(Printer &out, const plan::Kernel &kernel, const Directive &directive,
                 const ShapeText &text, const Layout &layout) {
  out.line("/* pwadvise: a scan in blocks, whose totals come first */");
  out.pragma(directive);
  out.open(text.blockHeader);
  printBlockTotal(out, kernel, text, layout);
  out.close();
  printStarts(out, kernel, text);
}

} // namespace pwadvise::emit
