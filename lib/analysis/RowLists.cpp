#include "analysis/FormulaText.h"
#include "analysis/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::analysis {
namespace {

Obstacle unlisted(const Access &access) {
  return {"unknown-range",
          "the rows of " + quote(access.base.name()) +
              " that it touches cannot be listed before it starts",
          {{access.place->span, "here"}}};
}

/// Lists rows whose subscripts are linear. Each subscript that picks a row becomes a loop, and the
/// first and last column become formulas in their indices.
class RowLister {
public:
  RowLister(Context &context, const Nest &nest, const Accesses &accesses, const Formula &assumed,
            Survey &survey)
      : context(context), solver(context.solver), nest(nest), accesses(accesses), assumed(assumed),
        survey(survey), row(accesses.front()->path.begin(),
                            accesses.front()->path.begin() + static_cast<ptrdiff_t>(steps())),
        column(context.symbols.fresh(Symbol::Kind::Index, nullptr, 0)) {}

  std::optional<Trace> list(Survey::RowList &list) {
    Trace trace;
    for (Step &step : row) {
      if (step.field) continue;
      trace.levels.push_back({1, &indexCalled(context, nest, survey.names, "row", trace)});
      step.index = *trace.levels.back().index;
    }
    Formula certain = 0, possible = 0;
    for (const Access &access : distinctAccesses(solver, accesses, steps() + 1)) {
      Formula domain = foreseeablePartOf(access.domain),
              element = equal(column, access.path[steps()].index);
      for (auto [own, any] : llvm::zip(access.path, row))
        element = element && equal(own.index, any.index);
      if (element.mentions(isVarying) || !isAffineIn(element, isInner)) return std::nullopt;
      element = exists([&](const Symbol &symbol) { return isInner(symbol) && &symbol != &column; },
                       domain && element);
      possible = possible || element;
      if (domain == access.domain) certain = certain || element;
    }
    if (certain != possible && !solver.implies(assumed && possible, certain))
      list.overreach = accesses.front();

    Formula inLoops = assumed;
    for (Trace::Level &level : trace.levels) {
      if (!findBounds(level, trace, possible)) return std::nullopt;
      inLoops = inLoops && between(level.first, *level.index, level.bound);
    }
    Formula isUsed = exists(isInner, possible);
    std::optional<Formula> test = solver.simplify(isUsed, inLoops),
                           first = solver.least(column, possible, assumed && isUsed),
                           last = solver.least(-Formula(column), possible, assumed && isUsed);
    if (!test || !first || !last) return std::nullopt;
    Formula length = solver.resolve(1 - *last - *first, inLoops && *test);
    trace.test = *test;
    trace.levels.front().test = exactnessOf(context, nest, {inLoops, *first, length}) && assumed;
    trace.statement = llvm::join_items(
        ", ", "PW_ROW(" + list.name, trace.levels.front().index->name, spellingOf(list.base, row),
        textOf(solver.resolve(*first, inLoops && *test)), textOf(length) + ");");
    return trace;
  }

private:
  size_t steps() const { return accesses.front()->base.rows->steps; }

  bool findBounds(Trace::Level &level, const Trace &trace, Formula elements) {
    Formula own;
    for (const Trace::Level &each : trace.levels) {
      const Symbol &free = context.symbols.fresh(Symbol::Kind::Index, nullptr, 0);
      elements = elements.substitute(*each.index, free);
      if (&each == &level) own = free;
    }
    Formula where = assumed && exists(isInner, elements);
    std::optional<Formula> first = solver.least(own, elements, where),
                           last = solver.least(-own, elements, where);
    if (!first || !last) return false;
    level.first = *first;
    level.bound = -*last;
    return true;
  }

  Context &context;
  Solver &solver;
  const Nest &nest;
  const Accesses &accesses;
  const Formula &assumed;
  Survey &survey;
  std::vector<Step> row;
  const Symbol &column;
};

} // namespace

OrObstacle<Survey::RowList> listRows(Context &context, const Nest &nest, const Accesses &accesses,
                                     const Formula &assumed, Survey &survey) {
  const Base &base = accesses.front()->base;
  for (const Survey::RowList &known : survey.rowLists)
    if (known.base == base) return known;
  if (!base.rows) {
    OrObstacle<Footprint> whole =
        measure(context, nest, accesses, assumed, survey, /*mayOverreach=*/true);
    if (!whole) return whole.obstacle();
    std::string name = survey.nameFor(nest, base.name() + "_rows");
    Formula test = exactnessOf(
        context, nest,
        {whole->first, whole->length, assumed, base.pointer ? Formula(*base.pointer) : 0});
    survey.traces.push_back(
        {.test = test && assumed,
         .statement = llvm::join_items(", ", "PW_ROW(" + name, "0", startOf(*whole),
                                       textOf(whole->first), textOf(whole->length) + ");")});
    return survey.rowLists.emplace_back(Survey::RowList{base, name});
  }

  // The list is made by reading the table, so that must be safe wherever the rows may be touched.
  Formula isThere = 1;
  for (const auto &[other, reads] : sharedAccessesIn(nest, nest.root())) {
    if (other != base.rows->table) continue;
    if (other.rows) {
      OrObstacle<Survey::RowList> table = listRows(context, nest, reads, assumed, survey);
      if (!table || table->overreach) return unlisted(*accesses.front());
    } else if (OrObstacle<Footprint> table = footprintOf(context, nest, reads, assumed);
               !table || table->overreach || table->isClamped ||
               (other.variable() &&
                !context.usage.isNameable(*other.variable(), *nest.root().stmt))) {
      return unlisted(*accesses.front());
    } else if (table->isLoose && other.pointer) {
      isThere = less(0, *other.pointer);
    }
  }
  Survey::RowList list{base, survey.nameFor(nest, base.name() + "_rows")};
  std::optional<Trace> trace = RowLister(context, nest, accesses, assumed, survey).list(list);
  if (!trace) return unlisted(*accesses.front());
  trace->levels.front().test = trace->levels.front().test && isThere;
  survey.traces.push_back(*trace);
  return survey.rowLists.emplace_back(list);
}

} // namespace pwadvise::analysis
