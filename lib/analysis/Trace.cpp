#include "analysis/Trace.h"

#include "analysis/FormulaText.h"
#include "analysis/Guard.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

class Tracer {
public:
  Tracer(Context &context, const Nest &nest, Slicer &slicer, TraceNames &names)
      : context(context), nest(nest), slicer(slicer), names(names) {}

  std::optional<Trace> follow(const Access &access, const std::string &opening) && {
    enter(*access.loop);
    trace.test = newPartOf(access.domain);
    trace.statement = opening + textOf(named(access.path[0].index)) + ");";
    if (isLost) return std::nullopt;
    Formula &first = trace.levels.empty() ? trace.test : trace.levels.front().test;
    first = exactnessOf(context, nest) && first;
    return trace;
  }

private:
  void enter(const Loop &loop) {
    if (loop.parent) enter(*loop.parent);
    // What is traced must be the same in every turn of a time loop.
    if (loop.isStretch || loop.isAround) return llvm::append_range(tested, conjunctsOf(loop.range));
    if (!loop.counter) return void(isLost = true);
    const Counter &counter = *loop.counter;
    Trace::Level level{newPartOf(loop.reached), nullptr, named(counter.first), named(counter.bound),
                       counter.step};
    level.index = &indexCalled(context, nest, names,
                               counter.variable ? counter.variable->name : "turn", trace);
    known[loop.index] = *level.index;
    trace.levels.push_back(level);
    llvm::append_range(tested, conjunctsOf(loop.range));
  }

  /// The conjuncts are in the order of the program's own tests, so each is safe after the last.
  Formula newPartOf(const Formula &condition) {
    Formula rest = 1;
    for (const Formula &part : conjunctsOf(condition)) {
      if (llvm::is_contained(tested, part)) continue;
      tested.push_back(part);
      rest = rest && named(part);
    }
    return rest;
  }

  Formula named(const Formula &formula) {
    return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
      if (!isInner(symbol)) return std::nullopt;
      if (!known.contains(&symbol)) known[&symbol] = valueOf(symbol);
      return known[&symbol];
    });
  }

  Formula valueOf(const Symbol &symbol) {
    if (auto meaning = nest.meanings.find(&symbol); meaning != nest.meanings.end())
      return named(meaning->second);
    auto load = nest.loads.find(&symbol);
    if (load == nest.loads.end()) return isLost = true;
    const Access &read = nest.accesses[load->second];
    const Variable *variable = read.base.variable();
    if ((read.base.rows ? read.base.rows->table : read.base).isUnknown() ||
        !slicer.seesSameValue(read) ||
        (variable && !context.usage.isNameable(*variable, *nest.root().stmt)))
      return isLost = true;
    std::vector<Step> path = read.path;
    for (Step &step : path) step.index = named(step.index);
    std::string text = spellingOf(read.base, path);
    const Symbol *&own = names[text];
    return *(own ? own : own = &context.symbols.introduce(text, *symbol.type));
  }

  Context &context;
  const Nest &nest;
  Slicer &slicer;
  TraceNames &names;
  Trace trace;
  std::map<const Symbol *, Formula> known;
  std::vector<Formula> tested;
  bool isLost = false;
};

} // namespace

const Symbol &indexCalled(Context &context, const Nest &nest, TraceNames &names,
                          const std::string &stem, const Trace &inside) {
  std::vector<std::string> taken;
  taken.reserve(inside.levels.size());
  for (const Trace::Level &level : inside.levels) taken.push_back(level.index->name);
  std::string name = unusedName(*nest.root().stmt->span.file, "at_" + stem, taken);
  const Symbol *&own = names[name];
  return *(own ? own : own = &context.symbols.introduce(name));
}

Formula exactnessOf(Context &context, const Nest &nest, const std::vector<Formula> &formulas) {
  Formula required = 1;
  for (const Requirement &requirement : nest.requirements)
    if (!isCompileTime(requirement.condition)) required = required && requirement.condition;
  std::vector<Formula> computed = formulas;
  computed.push_back(required);
  return preconditionOf(context, nest, computed) && required;
}

std::optional<Trace> traceOf(Context &context, const Nest &nest, Slicer &slicer, TraceNames &names,
                             const Access &access, const std::string &opening) {
  // A failure in an inner loop keeps what follows that loop from running, which no domain says.
  if (access.base.rows || llvm::any_of(nest.failures, [](const Failure &failure) {
        return failure.guardsIndices && failure.loop->parent;
      }))
    return std::nullopt;
  return Tracer(context, nest, slicer, names).follow(access, opening);
}

} // namespace pwadvise::analysis
