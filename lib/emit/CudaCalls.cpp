#include "emit/CudaCalls.h"

#include "analysis/FormulaText.h"
#include "emit/Body.h"
#include "emit/Scans.h"
#include "plan/Directives.h"
#include "plan/Launchers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using llvm::formatv;
using plan::Capture;
using Direction = plan::Transfer::Direction;
using Kind = Capture::Kind;

struct Argument {
  std::string parameter, value;
};

/// One that holds the value whatever a macro, an alias or a template makes of its type.
std::string passedTypeOf(const Type &type, const Function &function) {
  if (type.is(Type::Kind::Bool)) return "int";
  if (!type.isEnum && type.macro.empty() && type.spelling == type.identity &&
      !function.isInstantiation)
    return type.spelling;
  if (function.isInstantiation && type.isIntegral()) return "long";
  return type.isFloating() ? "double" : type.isUnsigned() ? "unsigned long" : "long";
}

std::string sectionOf(const Capture &capture) {
  if (capture.kind == Kind::Total)
    return sectionArgument(capture.text, {.isWhole = true}, Direction::InOut);
  if (capture.transfer)
    return sectionArgument(capture.text, capture.transfer->section, capture.transfer->direction);
  return formatv("PW_ADDRESS({0}{1})", capture.kind == Kind::Object ? "&" : "", capture.text);
}

std::vector<Argument> argumentsOf(const plan::Kernel &kernel) {
  std::vector<Argument> all;
  for (const Capture &capture : capturesOf(kernel)) {
    if (capture.kind == Kind::Private) continue;
    if (capture.kind == Kind::Value) {
      all.push_back({passedTypeOf(*capture.type, *kernel.loop().function) + " " + capture.name,
                     (capture.type->isScopedEnum ? "(long)" : "") + capture.text});
      continue;
    }
    all.push_back({"pw_section " + capture.name, sectionOf(capture)});
    if (capture.kind == Kind::Member)
      all.push_back({"const volatile void *" + placeOf(capture), "&" + capture.text});
    const std::vector<std::string> strides = stridesOf(capture);
    for (auto [at, stride] : llvm::enumerate(strides))
      all.push_back({"long " + stride,
                     formatv("sizeof {1}{0} / sizeof {2}{0}", capture.text,
                             std::string(at + 1, '*'), std::string(strides.size() + 1, '*'))});
  }
  return all;
}

std::string testFor(const Function &instance) {
  Lines tests;
  for (const TemplateArgument &each : instance.signature.arguments)
    tests.push_back(formatv(each.type.empty() ? "__is_same({0}, {1})" : "(long long){0} == {1}",
                            each.parameter, each.text));
  return llvm::join(tests, " && ");
}

void printCall(Printer &out, const plan::Kernel &kernel, const std::string &suffix) {
  Lines values = {plan::launchMacroOf(*kernel.loop().span.file)};
  for (const Argument &argument : argumentsOf(kernel)) values.push_back(argument.value);
  if (kernel.instances.size() < 2) return out.list(kernel.launcher + suffix + "(", values, ");");
  for (const auto &[function, launcher] : kernel.instances) {
    out.open("if (" + testFor(*function) + ")", false);
    out.list(launcher + suffix + "(", values, ");");
    out.close();
  }
}

bool hasLoop(const Function &function) {
  bool has = false;
  forEachStmt(*function.body, [&](const Stmt &stmt) { has |= stmt.isLoop(); });
  return has;
}

} // namespace

std::string sectionArgument(const std::string &name, const analysis::Footprint &section,
                            Direction direction) {
  const char *macro = direction == Direction::In      ? "PW_IN"
                      : direction == Direction::Out   ? "PW_OUT"
                      : direction == Direction::InOut ? "PW_INOUT"
                                                      : "PW_ROOM";
  if (section.isWhole) return formatv("{0}(&{1}, 0, 1)", macro, name);
  return formatv("{0}({1}, {2}, {3})", macro, name, textOf(section.first), textOf(section.length));
}

std::vector<Capture> capturesOf(const plan::Kernel &kernel) {
  std::vector<Capture> all = kernel.captures;
  const Carriers carriers = carriersOf(kernel);
  for (auto [variable, carrier] : llvm::zip(kernel.lastValues.carried, carriers))
    all.push_back({Kind::Object, carrier, variable->type, carrier,
                   plan::Transfer{{.isWhole = true}, Direction::Out, carrier}});
  if (!kernel.scansInTiles()) return all;
  for (const plan::ScanPlan &planned : kernel.shape.scans) {
    const Variable &running = *planned.running;
    all.push_back({Kind::Total, running.name, running.type, running.name, {}, planned.scan.op()});
  }
  return all;
}

std::vector<std::string> stridesOf(const Capture &capture) {
  std::vector<std::string> names;
  for (const Type *row = capture.type;
       capture.kind == Kind::Elements && row->isArray() && row->bytes == 0; row = row->element)
    names.push_back(formatv("pw_{0}_stride_{1}", capture.name, names.size()));
  return names;
}

Lines parametersOf(const plan::Kernel &kernel) {
  Lines all = {"pw_caller pw_from"};
  for (const Argument &argument : argumentsOf(kernel)) all.push_back(argument.parameter);
  return all;
}

void printCalls(Printer &out, const plan::Kernel &kernel, const ShapeText &shape) {
  if (!kernel.loop().function->signature.arguments.empty()) {
    Lines tests;
    for (const auto &[function, launcher] : kernel.instances)
      tests.push_back("(" + testFor(*function) + ")");
    out.list("static_assert(",
             {llvm::join(tests, " || "), "\"" + plan::companionStemOf(*kernel.loop().span.file) +
                                             ".cu has no kernel for this instantiation\""},
             ");");
  }
  if (hasTwoLaunchers(kernel)) {
    printCall(out, kernel, FirstPass);
    printStarts(out, kernel, shape);
  }
  printCall(out, kernel, "");
}

std::string prototypesFor(const plan::Plan &plan, const SourceFile &file,
                          const std::vector<std::string> &switches) {
  const Span start = pointAt(file, 0);
  Layout layout(start, start);
  layout.newline = "\n", layout.indent.clear();
  Lines lines, copies;
  auto noteCopy = [&](const Function &function) {
    const std::string marker = std::string(plan::VariantMarker) + function.name + " */";
    if (hasLoop(function) && !llvm::is_contained(copies, marker)) copies.push_back(marker);
  };
  std::set<std::string> declared;
  for (const plan::Kernel &kernel : plan.kernels) {
    if (kernel.loop().span.file != &file || !declared.insert(kernel.launcher).second) continue;
    const std::string opening = (file.isCxx ? "extern \"C\" void " : "void ") + kernel.launcher;
    if (hasTwoLaunchers(kernel))
      lines.push_back(layout.list(opening + FirstPass + "(", parametersOf(kernel), ");"));
    lines.push_back(layout.list(opening + "(", parametersOf(kernel), ");"));
    for (const Function *callee : kernel.callees) noteCopy(*callee);
    for (const plan::Variant &variant : kernel.variants) noteCopy(*variant.function);
  }
  if (lines.empty()) return "";
  llvm::append_range(lines, copies);
  const std::string stem = plan::companionStemOf(file), macro = plan::launchMacroOf(file);
  const std::string text =
      formatv("\n/* These launch the kernels in {0}.cu{1}. */\n#define {2} PW_CALLER({3})\n{4}\n",
              stem, switches.empty() ? "" : ", and check that it agrees on these macros", macro,
              llvm::join(switches, " "), llvm::join(lines, "\n"));
  return file.isIncluded ? "\n#ifndef " + macro + text + "#endif\n" : text;
}

} // namespace pwadvise::emit
