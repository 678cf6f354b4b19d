#include "emit/Shape.h"

#include "analysis/FormulaText.h"
#include "emit/Declare.h"
#include "emit/Scans.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using analysis::Formula;
using analysis::operandTextOf;
using analysis::textOf;
using llvm::formatv;

class ShapeWriter {
public:
  ShapeWriter(const plan::Kernel &kernel, const Layout &layout, const Declarer &inKernel)
      : kernel(kernel), shape(kernel.shape), loop(kernel.loop()), file(*loop.span.file),
        layout(layout), inKernel(inKernel), blocks(textOf(shape.rows.value_or(shape.blocks))),
        ofBlock("[" + shape.block + "]") {}

  ShapeText write() && {
    for (const auto &[name, value] : shape.locals)
      out.before.push_back(formatv("const long {0} = {1};", name, textOf(value)));
    if (shape.turn) out.header = counting(shape.turn->name, "0", textOf(shape.turns));
    if (shape.blocks > 0) writeBlocks();
    if (shape.rows) writeRows();
    for (const plan::Stepping &stepping : shape.steppings) writeStepping(stepping);
    return out;
  }

private:
  std::string declared(const Variable &variable, const std::string &name) const {
    return declarationLike(variable, name, file);
  }

  std::string declaredInside(const Variable &variable) const {
    return inKernel ? inKernel(variable, variable.name) : declared(variable, variable.name);
  }

  static std::string valueOf(const plan::Stepping &stepping, const Formula &value) {
    if (stepping.step)
      return formatv("{0} {1} {2} * {3}", stepping.start, spellingOf(stepping.step->op),
                     operandTextOf(value), operandSpellingOf((*stepping.step)[1]));
    if (stepping.start.empty()) return textOf(value);
    return value.isFalse() ? stepping.start : stepping.start + " + " + operandTextOf(value);
  }

  void writeStepping(const plan::Stepping &stepping) {
    const Variable &variable = *stepping.variable;
    plan::Stepping inside = stepping;
    for (const plan::Capture &capture : kernel.captures)
      if (!stepping.start.empty() && capture.text == stepping.start) inside.start = capture.name;
    if (variable.name.empty())
      out.bodyStart.push_back(
          formatv("{0} = {1}[{2}];", loop.name, inside.start, textOf(stepping.value)));
    else if (stepping.isUsed)
      out.bodyStart.push_back(
          formatv("{0} = {1};", declaredInside(variable), valueOf(inside, stepping.value)));
    if (stepping.isLive)
      out.after.push_back(formatv("{0} = {1};", variable.name, valueOf(stepping, stepping.last)));
  }

  void writeBlocks() {
    std::string turns = operandTextOf(shape.turns);
    out.blockHeader = counting(shape.block, "0", blocks);
    out.header = counting(shape.turn->name, formatv("{0} * {1} / {2}", turns, shape.block, blocks),
                          shape.end);
    out.blockStart.push_back(
        formatv("const long {3} = {0} * ({1} + 1) / {2};", turns, shape.block, blocks, shape.end));
    for (const plan::Partial &partial : shape.partials)
      partial.section ? writeArray(partial) : writeScalar(partial);
    for (const plan::SelectionPlan &selection : shape.selections) writeSelection(selection);
    addScans(out, kernel, inKernel);
    writeCombination();
  }

  void writeRows() {
    for (const plan::SelectionPlan &planned : shape.selections) {
      std::string isSet = planned.flags + ofBlock;
      allocate("char", planned.flags);
      out.before.push_back(formatv("__builtin_memset({0}, 0, {1});", planned.flags, blocks));
      Lines stores = {isSet + " = 1;"};
      for (const plan::Partial &partial : shape.partials) {
        const Variable &variable = *partial.variable;
        if (!llvm::is_contained(planned.selection.variables, &variable)) continue;
        std::string own = partial.results + ofBlock;
        allocate(llvm::StringRef(declared(variable, "")).rtrim().str(), partial.results);
        writeStart(partial,
                   partial.start.empty() ? "" : llvm::join_items("", isSet, " ? ", own, " : "));
        stores.push_back(formatv("{0} = {1};", own, variable.name));
      }
      llvm::append_range(out.blockEnd, layout.braced("if (" + planned.flag + ")", stores));
      writeChoice(planned);
    }
    writeCombination();
  }

  void allocate(const std::string &type, const std::string &name) {
    out.before.push_back(formatv("{0} *{1} = ({0} *)PW_RESIZE(0, {2} * sizeof *{1});", type, name,
                                 operandTextOf(*shape.rows)));
    allocated.push_back(name);
  }

  void writeCombination() {
    if (combined.empty()) return;
    out.after.emplace_back(plan::BlocksMarker);
    llvm::append_range(out.after, layout.braced(counting(shape.block, "0", blocks), combined));
    for (const std::string &name : allocated) out.after.push_back("__builtin_free(" + name + ");");
  }

  /// Declares the block's copy of a scalar. `choice` goes before its first value.
  void writeStart(const plan::Partial &partial, const std::string &choice = "") {
    const Variable &variable = *partial.variable;
    if (!partial.start.empty())
      out.before.push_back(definitionOf(*variable.type, partial.start, variable.name, file));
    out.blockStart.push_back(formatv("{0} = {1}{2};", declaredInside(variable), choice,
                                     partial.start.empty() ? identityOf(partial) : partial.start));
  }

  std::string identityOf(const plan::Partial &partial) const {
    return partial.op == Operator::Multiply                           ? "1"
           : partial.op == Operator::None && (file.isCxx || inKernel) ? "{}"
                                                                      : "0";
  }

  void writeScalar(const plan::Partial &partial) {
    const Variable &variable = *partial.variable;
    out.before.push_back(formatv("{0}[{1}];", declared(variable, partial.results), blocks));
    writeStart(partial);
    out.blockEnd.push_back(formatv("{0}{1} = {2};", partial.results, ofBlock, variable.name));
    if (partial.op != Operator::None)
      combined.push_back(combining(partial.op, variable.name, partial.results + ofBlock));
  }

  void writeArray(const plan::Partial &partial) {
    const std::string &name = partial.variable->name;
    std::string count = operandTextOf(partial.section->length),
                first = operandTextOf(partial.section->first);
    bool isOffset = !partial.section->first.isFalse();
    std::string type = file.isCxx ? "__typeof__(&*" + name + ")"
                                  : partial.variable->type->element->spelling + " *",
                space = file.isCxx ? " " : "";
    std::string own = formatv("{0}[{1}{2}]", name, isOffset ? first + " + " : "", shape.element),
                copy = formatv("{0}[{1} * {2} + {3}]", partial.results, shape.block, count,
                               shape.element),
                each = counting(shape.element, "0", count);
    llvm::append_range(out.before,
                       Lines{formatv("{0}{1}{2} = ({0})PW_RESIZE(0, {3} * sizeof *{4} * {5});",
                                     type, space, partial.results, blocks, name, count),
                             std::string(plan::BlocksMarker), out.blockHeader, layout.step + each,
                             formatv("{0}{0}{1} = {2};", layout.step, copy,
                                     partial.start.empty() ? identityOf(partial) : own)});
    out.blockStart.push_back(formatv("{0}{1} = {2} + {3} * {4}{5};", file.isCxx ? "auto *" : type,
                                     name, partial.results, shape.block, count,
                                     isOffset ? " - " + first : ""));
    allocated.push_back(partial.results);
    llvm::append_range(combined, Lines{each, layout.step + combining(partial.op, own, copy)});
  }

  void writeSelection(const plan::SelectionPlan &planned) {
    out.before.push_back(formatv("char {0}[{1}];", planned.flags, blocks));
    out.blockEnd.push_back(formatv("{0}{1} = {2};", planned.flags, ofBlock, planned.flag));
    writeChoice(planned);
  }

  /// Notes whether a block has selected anything, and chooses between the blocks that have.
  void writeChoice(const plan::SelectionPlan &planned) {
    const patterns::Selection &selection = planned.selection;
    out.blockStart.push_back(formatv("char {0} = 0;", planned.flag));
    for (const Stmt *write : selection.writes) mark(*write, planned.flag + " = 1;");

    Lines taken;
    std::string test = planned.flags + ofBlock, key;
    for (const plan::Partial &partial : shape.partials) {
      if (!llvm::is_contained(selection.variables, partial.variable)) continue;
      taken.push_back(formatv("{0} = {1}{2};", partial.variable->name, partial.results, ofBlock));
      if (partial.variable == selection.key) key = partial.results + ofBlock;
    }
    if (selection.indexTest) {
      taken = layout.braced("if (" + spellingOf(*selection.indexTest) + ")", taken);
      taken.insert(taken.begin(),
                   formatv("{0} = {1};", declared(*planned.counter, planned.counter->name), key));
    } else if (selection.key) {
      test += formatv(" && {0} {1} {2}", key, spellingOf(selection.beats), selection.key->name);
    }
    llvm::append_range(combined, layout.braced("if (" + test + ")", taken));
  }

  /// Adds `statement` to what `write` does.
  void mark(const Stmt &write, const std::string &statement) {
    const Stmt &last =
        write.hasBraces && write.children.back()->span.exact ? *write.children.back() : write;
    if (last.parent->hasBraces && Layout(last).beginsLine)
      return out.edits.push_back(
          {pointAt(file, last.span.begin), statement + Layout(last).nextLine()});
    out.edits.push_back({pointAt(file, last.span.begin), "{ " + statement + " "});
    out.edits.push_back({pointAt(file, last.span.end), " }"});
  }

  const plan::Kernel &kernel;
  const plan::Shape &shape;
  const Stmt &loop;
  const SourceFile &file;
  const Layout &layout;
  const Declarer &inKernel;
  std::string blocks, ofBlock;
  Lines combined;
  std::vector<std::string> allocated;
  ShapeText out;
};

} // namespace

std::string counting(const std::string &counter, const std::string &first, const std::string &end) {
  return formatv("for (long {0} = {1}; {0} < {2}; {0}++)", counter, first, end);
}

std::string combining(Operator op, const std::string &total, const std::string &part) {
  if (op == Operator::Min || op == Operator::Max)
    return formatv("if ({1} {2} {0}) {0} = {1};", total, part, op == Operator::Min ? "<" : ">");
  if (op == Operator::And || op == Operator::Or)
    return formatv("{0} = {0} {2} {1};", total, part, spellingOf(op));
  return formatv("{0} {2}= {1};", total, part, spellingOf(op));
}

ShapeText textOf(const plan::Kernel &kernel, const Layout &layout, const Declarer &inKernel) {
  return ShapeWriter(kernel, layout, inKernel).write();
}

} // namespace pwadvise::emit
