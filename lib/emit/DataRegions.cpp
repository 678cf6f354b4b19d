#include "emit/DataRegions.h"

#include "analysis/FormulaText.h"
#include "emit/Backend.h"
#include "emit/CudaCalls.h"
#include "emit/Declare.h"
#include "emit/Survey.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using Direction = plan::Transfer::Direction;
using llvm::formatv;

/// A pointer to the first element of `base`, which is null unless `flag` is set.
std::string aliasOf(const analysis::Base &base, const std::string &name, const std::string &flag,
                    const SourceFile &file) {
  std::string value = base.variable() ? base.name() : spellingOf(*base.pointer->expr);
  if (base.object && !file.isCxx) return formatv("__typeof__(&{1}[0]) {0} = {1};", name, value);
  const Type &type = base.object ? *base.object->type : *base.pointer->type;
  return definitionOf(
      type, name, flag.empty() || base.variable() ? value : flag + " ? " + value + " : 0", file);
}

/// A call of `function` for each of the sections, if all the tests pass.
std::string callsOf(const char *function, const Lines &sections, const Lines &tests,
                    const Layout &layout, unsigned levels) {
  Printer out(layout, levels);
  const bool isShort = tests.size() == 1 && sections.size() == 1;
  if (!tests.empty()) out.open(layout.test(tests, levels), !isShort);
  for (const std::string &section : sections)
    out.list(function + std::string("("), {"PW_HERE", section}, ");");
  if (!tests.empty()) out.close();
  return out.text;
}

/// The new lines around one statement.
struct Surroundings {
  Lines before, after;
  Lines governing; ///< Just before it.
  bool declares = false;
};

class RegionWriter {
public:
  RegionWriter(const plan::DataRegion &region, Target target)
      : region(region), target(target), words(dataWordsOf(target)), first(*region.stretch.first),
        file(*first.span.file), layout(first) {}

  void write(std::map<const Stmt *, Surroundings> &around) const {
    Surroundings &start = around[&first];
    Lines lines = preamble();
    start.declares |= !lines.empty();
    if (region.isStructured) {
      start.governing = {directive(words.structured,
                                   {{words.in, {Direction::In}},
                                    {words.out, {Direction::Out}},
                                    {words.both, {Direction::InOut}},
                                    {words.neither, {Direction::Neither}}},
                                   layout)};
      start.before.insert(start.before.begin(), lines.begin(), lines.end());
      return;
    }
    lines.push_back(directive(words.enter,
                              {{words.in, {Direction::In, Direction::InOut}},
                               {words.neither, {Direction::Out, Direction::Neither}}},
                              layout));
    if (!region.cleanUp.empty())
      llvm::append_range(lines, Lines{formatv("auto {0}_exit = [=] {{", region.cleanUp),
                                      layout.step + exit(layout, 1), "};",
                                      formatv("PW_AT_EXIT({0}, {0}_exit);", region.cleanUp)});
    start.before.insert(start.before.begin(), lines.begin(), lines.end());
    around[region.stretch.last].after.push_back(
        region.cleanUp.empty() ? exit(layout) : region.cleanUp + ".now();");
    for (const Stmt *jump : region.exits) around[jump].before.push_back(exit(Layout(*jump)));
  }

private:
  using Clauses = std::vector<std::pair<const char *, std::vector<Direction>>>;

  std::string directive(const char *name, const Clauses &clauses, const Layout &place,
                        unsigned levels = 0) const {
    const Lines tests = region.flag.empty() ? testsOf(region.guard) : std::vector{region.flag};
    if (target == Target::Cuda) {
      Lines sections;
      for (const plan::DataRegion::Resident &each : region.residents)
        sections.push_back(
            sectionArgument(each.transfer.name, each.transfer.section, each.transfer.direction));
      return callsOf(name, sections, tests, place, levels);
    }
    Directive out = {name};
    for (const auto &[opening, directions] : clauses) {
      std::vector<std::string> sections;
      for (const plan::DataRegion::Resident &resident : region.residents)
        if (llvm::is_contained(directions, resident.transfer.direction))
          sections.push_back(sectionText(resident.transfer.name, resident.transfer.section));
      addClause(out, opening, sections);
    }
    addCondition(out, "if(", tests);
    return place.pragma(out, levels);
  }

  std::string exit(const Layout &place, unsigned levels = 0) const {
    return directive(words.exit,
                     {{words.out, {Direction::Out, Direction::InOut}},
                      {words.release, {Direction::In, Direction::Neither}}},
                     place, levels);
  }

  Lines preamble() const {
    Lines lines =
        linesOf(region.survey, first, layout,
                region.guard.condition.isTrue() ? "" : analysis::textOf(region.guard.condition));
    const std::string &flag = region.flag;
    if (!flag.empty()) {
      std::vector<std::string> tests = testsOf(region.guard);
      lines.push_back(
          layout.conjunction((region.switches.empty() ? "const int " : "int ") + flag + " = ",
                             tests.empty() ? Lines{"1"} : tests, ";"));
    }
    for (const std::vector<Span> &chain : region.switches) {
      for (const Span &line : chain) lines.emplace_back(line.text());
      llvm::append_range(
          lines, Lines{flag + " = 0; /* That code needs the data on the host. */", "#endif"});
    }
    for (const auto &[name, value] : region.locals)
      lines.push_back(formatv("const long {0} = {1};", name,
                              flag.empty()
                                  ? analysis::textOf(value)
                                  : flag + " ? " +
                                        (value.isArithmetic() ? analysis::textOf(value)
                                                              : analysis::operandTextOf(value)) +
                                        " : 0"));
    for (const plan::DataRegion::Resident &resident : region.residents)
      if (resident.isAlias)
        lines.push_back(aliasOf(resident.section.base, resident.transfer.name, flag, file));
      else
        addInstantiation(lines, resident.transfer.section, target);
    return lines;
  }

  const plan::DataRegion &region;
  const Target target;
  const DataWords &words;
  const Stmt &first;
  const SourceFile &file;
  Layout layout;
};

unsigned depthOf(const Stmt *stmt) { return stmt ? 1 + depthOf(stmt->parent) : 0; }

} // namespace

Lines linesOf(const std::vector<plan::Update> &updates, bool isBefore, Target target,
              const Stmt &at, unsigned levels) {
  const DataWords &words = dataWordsOf(target);
  const SourceFile &file = *at.span.file;
  Layout layout(at);
  Lines aliases, taken, lines;
  // By the text of the pointer, and the condition without which it may not be safe to load.
  std::map<std::pair<std::string, std::string>, std::string> aliasNames;
  std::map<std::string, std::vector<std::string>> byCondition;
  for (const plan::Update &update : updates) {
    if (!(isBefore ? update.isBefore : update.isAfter)) continue;
    const analysis::Base &base = update.section.base;
    std::string name = update.name;
    if (name.empty()) {
      auto [known, isNew] =
          aliasNames.try_emplace({spellingOf(*base.pointer->expr), update.condition});
      if (isNew) {
        known->second = taken.emplace_back(
            unusedName(file, plan::wordsFor(*base.pointer->expr) + "_host", taken));
        aliases.push_back(aliasOf(base, known->second, update.condition, file));
      }
      name = known->second;
    }
    addInstantiation(aliases, update.section, target);
    std::string section =
        target == Target::Cuda
            ? sectionArgument(name, update.section, isBefore ? Direction::Out : Direction::In)
            : sectionText(name, update.section);
    if (!llvm::is_contained(byCondition[update.condition], section))
      byCondition[update.condition].push_back(section);
  }
  for (auto &[condition, sections] : byCondition) {
    if (target == Target::Cuda)
      lines.push_back(callsOf(words.update, std::exchange(sections, {}),
                              condition.empty() ? Lines() : Lines{condition}, layout,
                              levels + !aliases.empty()));
    // A variable may appear only once in a directive.
    while (!sections.empty()) {
      std::vector<std::string> own;
      std::set<llvm::StringRef> names;
      std::vector<std::string> all = std::exchange(sections, {});
      for (const std::string &section : all)
        (names.insert(llvm::StringRef(section).split('[').first).second ? own : sections)
            .push_back(section);
      Directive directive = {words.update};
      addClause(directive, isBefore ? words.toHost : words.toDevice, own);
      if (isOpenAcc(target)) directive.emplace_back("if_present");
      if (!condition.empty()) addClause(directive, "if(", {condition});
      lines.push_back(layout.pragma(directive, levels + !aliases.empty()));
    }
  }
  if (aliases.empty()) return lines;
  llvm::append_range(aliases, lines);
  return layout.braced("", aliases);
}

std::vector<Edit> regionEditsFor(const plan::Plan &plan, const SourceFile &file) {
  if (plan.regions.empty()) return {};
  Target target = plan.kernels.front().target;
  std::map<analysis::Stretch, std::vector<plan::Update>> updates;
  for (const plan::DataRegion &region : plan.regions)
    for (const auto &[unit, own] : region.updates)
      if (unit.first->span.file == &file) llvm::append_range(updates[unit], own);
  std::map<const Stmt *, Surroundings> around;
  for (const auto &[unit, own] : updates) {
    llvm::append_range(around[unit.first].before, linesOf(own, true, target, *unit.first));
    llvm::append_range(around[unit.last].after, linesOf(own, false, target, *unit.first));
  }
  for (const plan::DataRegion &region : plan.regions)
    if (region.stretch.first->span.file == &file) RegionWriter(region, target).write(around);

  std::multimap<unsigned, Edit> opening, closing; // By how deep their statement lies.
  for (auto &[stmt, lines] : around) {
    Layout layout(*stmt);
    bool isInBlock = stmt->parent->hasBraces && !(lines.declares && stmt->parent->parent &&
                                                  stmt->parent->parent->is(Stmt::Kind::Switch));
    bool needsBraces = !isInBlock && (!lines.before.empty() || !lines.after.empty());
    llvm::append_range(lines.before, lines.governing);
    if (needsBraces) {
      auto [start, end] = layout.enclosing(lines.before, lines.after);
      opening.emplace(depthOf(stmt), start), closing.emplace(~depthOf(stmt), end);
      continue;
    }
    if (!lines.before.empty()) opening.emplace(depthOf(stmt), layout.linesBefore(lines.before));
    if (!lines.after.empty()) closing.emplace(~depthOf(stmt), layout.linesAfter(lines.after));
  }
  // What ends one statement comes before what begins the next.
  std::vector<Edit> first;
  llvm::append_range(first, llvm::make_second_range(closing));
  llvm::append_range(first, llvm::make_second_range(opening));
  return first;
}

} // namespace pwadvise::emit
