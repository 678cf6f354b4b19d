#include "cuda/Kernels.h"

#include "analysis/FormulaText.h"
#include "cuda/Body.h"
#include "emit/CudaCalls.h"
#include "plan/Launchers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using analysis::textOf;
using emit::Lines;
using llvm::formatv;
using plan::Capture;
using Kind = Capture::Kind;
using Line = plan::Scaffold::Line;

/// How the captures reach one `__global__` function.
struct Passing {
  Lines parameters, arguments;
  Lines first, last; ///< Its statements on either side of the body.
};

void addLayoutChecks(const Type &type, const std::string &name, Lines &checks) {
  auto check = [&](const std::string &figure, uint64_t value) {
    checks.push_back(formatv("\nstatic_assert({0} == {1}, \"{2} is laid out otherwise in C++\");",
                             figure, value, type.spelling));
  };
  if (type.bytes == 0 || type.isPointer() || type.is(Type::Kind::Other)) return;
  check("sizeof(" + name + ")", type.bytes);
  if (type.isArray())
    return addLayoutChecks(*type.element, "::std::remove_extent_t<" + name + ">", checks);
  for (const Member &member : type.members) {
    if (member.name.empty()) continue;
    check(formatv("__builtin_offsetof({0}, {1})", "::std::remove_cv_t<" + name + ">", member.name),
          member.offset);
    addLayoutChecks(*member.type, formatv("decltype(::std::declval<{0}>().{1})", name, member.name),
                    checks);
  }
}

class KernelWriter {
public:
  KernelWriter(const plan::Kernel &kernel, const Types &types)
      : kernel(kernel), types(types), captures(emit::capturesOf(kernel)),
        layout(layoutFor(kernel.loop())), bodies(bodiesOf(kernel, types, layout)), out(layout) {}

  std::string write() && {
    std::vector<Passing> passings;
    for (const Body &body : bodies) printKernel(body, passings.emplace_back(passingFor(body)));
    const size_t together = emit::hasTwoLaunchers(kernel) ? 1 : bodies.size();
    for (size_t at = 0; at < bodies.size(); at += together)
      printLauncher(llvm::ArrayRef(bodies).slice(at, together),
                    llvm::ArrayRef(passings).slice(at, together));
    return std::move(out.text);
  }

private:
  static emit::Layout layoutFor(const Stmt &loop) {
    emit::Layout layout(loop);
    layout.newline = "\n";
    layout.indent.clear();
    return layout;
  }

  /// `step_kernel_2` for `heat_step_cuda_2`.
  std::string nameOf(const Body &body) const {
    const auto [front, number] = llvm::StringRef(kernel.launcher).rsplit("_cuda");
    const size_t stem = plan::launchMacroOf(*kernel.loop().span.file).size() - strlen("CU");
    return unusedName(*kernel.loop().span.file,
                      llvm::join_items("", front.substr(std::min(stem, front.size())), body.suffix,
                                       "_kernel", number));
  }

  bool isScanned(const Capture &capture) const {
    return llvm::any_of(kernel.shape.scans, [&](const plan::ScanPlan &planned) {
      return planned.running->name == capture.name;
    });
  }

  bool hasBins(const Capture &capture) const {
    const plan::Bins *bins = kernel.mapping ? binsIn(*kernel.mapping) : nullptr;
    return bins && llvm::any_of(bins->arrays, [&](const plan::Bins::Array &array) {
             return array.variable->name == capture.text;
           });
  }

  Passing passingFor(const Body &body) const {
    Passing passing;
    // A macro may name any of them.
    auto isNeeded = [&](const Capture &capture) {
      if (capture.kind == Kind::Total) return body.suffix.empty() || isScanned(capture);
      return capture.kind != Kind::Member && !capture.isOnlyLaunched;
    };
    for (const Line &line : hostLinesOf(kernel))
      if (hasWord(body.text, line.name)) {
        passing.parameters.push_back("long " + line.name);
        passing.arguments.push_back(line.name);
      }
    for (const Capture &capture : captures)
      if (isNeeded(capture)) pass(capture, passing);
    for (const Capture &capture : captures)
      if (kernel.scaffold && kernel.scaffold->window && capture.transfer &&
          capture.transfer->section.base == kernel.scaffold->window->base) {
        passing.parameters.emplace_back("pw::Bounds pw_bounds");
        passing.arguments.push_back("pw_launch.bounds(" + capture.name + ")");
      }
    return passing;
  }

  void pass(const Capture &capture, Passing &passing) const {
    const Type &type = *capture.type;
    const std::string &name = capture.name, given = givenNameOf(name),
                      pointer = capture.isUnaliased ? "*__restrict__ " : "*";
    auto take = [&](const std::string &parameter, const std::string &argument) {
      passing.parameters.push_back(parameter);
      passing.arguments.push_back(argument);
    };
    const std::string address = "pw_launch[" + name + "]",
                      unchecked = "pw_launch.unchecked(" + name + ")";
    switch (capture.kind) {
    case Kind::Value:
      return take(types.unqualified(type, name),
                  type.isEnum ? "(" + types.unqualified(type) + ")" + name : name);
    case Kind::Elements:
      if (const Lines strides = emit::stridesOf(capture); !strides.empty()) {
        const Type *element = &type;
        for (size_t count = strides.size(); count > 0; --count) element = element->element;
        const std::string rows =
            formatv("pw::Rows<{0}, {1}>", types.declaration(*element, ""), strides.size());
        return take(rows + " " + name, formatv("{0}{{pw_launch.unchecked({1}), {{{2}}}", rows, name,
                                               llvm::join(strides, ", ")));
      }
      return take(types.declaration(type, pointer + (hasBins(capture) ? given : name)), address);
    case Kind::Object:
      if (hasBins(capture))
        return take(types.declaration(*type.element, pointer + given), unchecked);
      passing.first.push_back(formatv("auto &{0} = *{1};", name, given));
      return take(types.declaration(type, pointer + given),
                  capture.transfer && !capture.transfer->section.isWhole ? unchecked : address);
    case Kind::Copied:
      passing.first.push_back(
          formatv(type.isArray() ? "{0}; memcpy({1}, {2}, sizeof {1});" : "{0} = *{2};",
                  types.unqualified(type, name), name, given));
      return take(types.declaration(type, "*" + given), address);
    case Kind::Private:
      return passing.first.push_back(capture.text.empty() ? types.unqualified(type, name) + ";"
                                                          : capture.text);
    case Kind::Total:
      if (!isScanned(capture)) {
        passing.first.push_back(
            formatv("{0} = {1}.start();", types.unqualified(type, name), given));
        passing.last.push_back(formatv("{0}.add({1});", given, name));
      }
      return take(formatv("pw::Parts<{0}> {1}", argumentsOfTotal(capture), given),
                  given + "(pw_grid)");
    case Kind::Member: return;
    }
  }

  std::string argumentsOfTotal(const Capture &total) const {
    return types.unqualified(*total.type) + ", " + combinerOf(total.op);
  }

  void printKernel(const Body &body, const Passing &passing) {
    const Stmt &loop = kernel.loop();
    const std::string purpose = !body.suffix.empty() ? ": the total of each block"
                                : !kernel.mapping    ? ""
                                : std::holds_alternative<plan::Grid>(kernel.mapping->form)
                                    ? ""
                                    : ": " + purposeOf(*kernel.mapping);
    out.line(formatv("/* From {0}{1}. */", loop.function->name, purpose));
    out.line(formatv("static __global__ __launch_bounds__({0})", threadsOf(kernel)));
    out.open(layout.list("void " + nameOf(body) + "(", passing.parameters, ")"));
    out.lines(passing.first);
    out.line(body.text);
    out.lines(passing.last);
    out.close();
    out.line("");
  }

  void printLauncher(llvm::ArrayRef<Body> own, llvm::ArrayRef<Passing> passings) {
    out.open(layout.list("extern \"C\" void " + kernel.launcher + own.back().suffix + "(",
                         emit::parametersOf(kernel), ")"));
    Lines sections;
    for (const Capture &capture : captures)
      if (capture.transfer) sections.push_back(capture.name);
    out.list(formatv("pw::Launch pw_launch(pw_from, {0}, {{",
                     plan::launchMacroOf(*kernel.loop().span.file)),
             sections, "});");
    for (const Capture &capture : captures) {
      if (capture.kind == Kind::Member)
        out.line(formatv("pw_launch.attach({0}, {1});", emit::placeOf(capture), capture.name));
      if (capture.kind == Kind::Total)
        out.line(formatv("pw::Total<{0}> {1}({2});", argumentsOfTotal(capture),
                         givenNameOf(capture.name), capture.name));
    }
    if (kernel.scaffold) out.line(kernel.scaffold->comment);
    size_t loops = 0;
    for (const Line &line : hostLinesOf(kernel))
      if (line.kind == Line::Kind::Value)
        out.line(formatv("const long {0} = {1};", line.name, textOf(line.value)));
      else
        ++loops, out.open(emit::counting(line.name, textOf(line.value),
                                         analysis::signedTextOf(line.end)));
    const std::string grid =
        formatv(hasFewBlocks(kernel) ? "pw::few({0})" : "{0}", own.front().grid);
    Lines pieces;
    llvm::transform(llvm::split(grid, ", "), std::back_inserter(pieces),
                    std::mem_fn(&llvm::StringRef::str));
    out.list("const pw::Grid pw_grid = ", pieces, ";");
    for (auto [body, passing] : llvm::zip(own, passings)) {
      out.list(nameOf(body) + "<<<pw_grid.blocks, pw_grid.threads>>>(", passing.arguments, ");");
      out.line("pw_launch.launched();");
    }
    for (++loops; loops > 0; --loops) out.close();
    if (!own.back().suffix.empty()) out.line("");
  }

  const plan::Kernel &kernel;
  const Types &types;
  const std::vector<Capture> captures;
  const emit::Layout layout;
  const std::vector<Body> bodies;
  emit::Printer out;
};

} // namespace

std::string layoutChecksFor(const plan::Kernel &kernel, const Types &types) {
  if (kernel.loop().span.file->isCxx) return "";
  Lines checks;
  for (const Capture &capture : kernel.captures) {
    const Type *type = capture.type;
    while (type->element) type = type->element;
    if (capture.kind != Kind::Private && capture.kind != Kind::Member)
      addLayoutChecks(*type, types.unqualified(*type), checks);
  }
  return llvm::join(checks, "");
}

std::string kernelsOf(const plan::Kernel &kernel, const Types &types) {
  return KernelWriter(kernel, types).write();
}

} // namespace pwadvise::cuda
