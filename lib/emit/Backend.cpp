#include "emit/Backend.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

using Sharing = patterns::Scoped::Sharing;

bool countsLoopOf(const plan::Level &level, const Variable &variable) {
  if (level.isScaffolded) return false;
  const Stmt *loop = level.loop;
  for (unsigned count = 0; count < level.collapsed; ++count, loop = &withoutBraces(*loop->body))
    if (loop->step && loop->step->is(Expr::Kind::Assign) && (*loop->step)[0].variable == &variable)
      return true;
  return false;
}

bool needsClause(const plan::Transfer &transfer, const plan::Kernel &kernel) {
  return !transfer.isLinked || !isOpenAcc(kernel.target);
}

/// A bound in a section, where a bare `?:` would be misread and `a::b` is a name in C++.
std::string boundText(const analysis::Formula &bound) {
  const analysis::Atom *atom = bound.atom();
  using Kind = analysis::Atom::Kind;
  bool isChoice =
      atom && (atom->kind == Kind::Select || atom->kind == Kind::Min || atom->kind == Kind::Max);
  std::string text = isChoice ? analysis::operandTextOf(bound) : analysis::textOf(bound);
  return text.starts_with(':') ? "(" + text + ")" : text;
}

} // namespace

Directives directivesFor(const plan::Kernel &kernel, const Carriers &carriers) {
  if (kernel.target == Target::Cuda) return {};
  Directives out =
      isOpenAcc(kernel.target) ? openAccFor(kernel, carriers) : openMpFor(kernel, carriers);
  for (const plan::Transfer &transfer : kernel.transfers)
    addInstantiation(out.bounds, transfer.section, kernel.target);
  if (!offloads(kernel.target) || !kernel.hasSeveralLaunches()) return out;

  // The data stays on the device from the first launch to the last.
  std::map<plan::Transfer::Direction, std::vector<std::string>> sections;
  for (const plan::Transfer &transfer : kernel.transfers)
    if (!transfer.isPerLaunch && needsClause(transfer, kernel))
      sections[transfer.direction].push_back(regionSectionText(transfer, kernel, out));
  const DataWords &words = dataWordsOf(kernel.target);
  Directive region = {words.structured};
  using enum plan::Transfer::Direction;
  addClause(region, words.in, sections[In]);
  addClause(region, words.out, sections[Out]);
  addClause(region, words.both, sections[InOut]);
  if (region.size() > 1) out.regions.push_back(region);
  return out;
}

void addInstantiation(std::vector<std::string> &lines, const analysis::Footprint &section,
                      Target target) {
  const Variable *variable = section.base.pointer ? section.base.pointer->variable : nullptr;
  if (!isOpenAcc(target) || !section.isWhole || !variable || !variable->type->isReference ||
      variable->type->element->identity.find('<') == std::string::npos)
    return;
  std::string line = "(void)sizeof " + variable->name + "; /* Instantiates its type, for GCC. */";
  if (!llvm::is_contained(lines, line)) lines.push_back(line);
}

std::string sectionText(const std::string &name, const analysis::Footprint &section) {
  if (section.isWhole) return name;
  return name + "[" + boundText(section.first) + ":" + boundText(section.length) + "]";
}

std::string regionSectionText(const plan::Transfer &transfer, const plan::Kernel &kernel,
                              Directives &directives) {
  auto textOf = [&](const analysis::Formula &bound, const char *role) {
    if (bound.isArithmetic()) return boundText(bound);
    std::string name = unusedName(*kernel.loop().span.file, transfer.name + role,
                                  kernel.survey.takenNames),
                line = "const long " + name + " = " + analysis::textOf(bound) + ";";
    if (!llvm::is_contained(directives.bounds, line)) directives.bounds.push_back(line);
    return name;
  };
  if (transfer.section.isWhole) return transfer.name;
  std::string first = textOf(transfer.section.first, "_offset");
  return transfer.name + "[" + first + ":" + textOf(transfer.section.length, "_size") + "]";
}

void addClause(Directive &directive, const std::string &opening,
               const std::vector<std::string> &items) {
  if (!items.empty()) directive.push_back(opening + llvm::join(items, ", ") + ")");
}

void addCondition(Directive &directive, const std::string &opening,
                  const std::vector<std::string> &tests) {
  if (!tests.empty()) addClause(directive, opening, {llvm::join(tests, " && ")});
}

const DataWords &dataWordsOf(Target target) {
  static constexpr DataWords OpenMp = {"omp target data",
                                       "omp target enter data",
                                       "omp target exit data",
                                       "omp target update",
                                       "map(to: ",
                                       "map(from: ",
                                       "map(tofrom: ",
                                       "map(alloc: ",
                                       "map(release: ",
                                       "from(",
                                       "to("};
  static constexpr DataWords OpenAcc = {"acc data", "acc enter data", "acc exit data", "acc update",
                                        "copyin(",  "copyout(",       "copy(",         "create(",
                                        "delete(",  "self(",          "device("};
  static constexpr DataWords Cuda = {.enter = "pw_enter", .exit = "pw_exit", .update = "pw_update"};
  return target == Target::Cuda ? Cuda : isOpenAcc(target) ? OpenAcc : OpenMp;
}

std::vector<std::string> sectionsOf(const plan::Kernel &kernel,
                                    plan::Transfer::Direction direction) {
  std::vector<std::string> sections;
  for (const plan::Transfer &transfer : kernel.transfers)
    if (transfer.direction == direction && needsClause(transfer, kernel))
      sections.push_back(sectionText(transfer.name, transfer.section));
  return sections;
}

std::vector<std::string> namesOf(const plan::Level &level, Sharing sharing) {
  std::vector<std::string> names;
  for (const patterns::Scoped &scoped : level.scoped)
    if (scoped.sharing == sharing &&
        (sharing != Sharing::Private || !countsLoopOf(level, *scoped.variable)))
      names.push_back(scoped.variable->name);
  return names;
}

void addReductions(Directive &directive,
                   const std::vector<std::pair<std::string, std::string>> &items) {
  std::map<std::string, std::vector<std::string>> byOperator;
  for (const auto &[op, item] : items) byOperator[op].push_back(item);
  for (const auto &[op, own] : byOperator) addClause(directive, "reduction(" + op + ": ", own);
}

void addSize(Directive &directive, const std::string &opening, const analysis::Formula &number) {
  if (!number.isFalse()) addClause(directive, opening, {analysis::textOf(number)});
}

void addCollapse(Directive &directive, const plan::Level &level) {
  if (level.collapsed > 1) addClause(directive, "collapse(", {std::to_string(level.collapsed)});
}

} // namespace pwadvise::emit
