#include "analysis/Liveness.h"
#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Scoped;
using Sharing = Scoped::Sharing;
using Kind = Expr::Kind;

/// Enough to keep the threads busy, and few enough for the host to combine.
int64_t blocksFor(const Kernel &kernel) {
  bool hasArrays = llvm::any_of(kernel.shape.partials,
                                [](const Partial &each) { return each.section.has_value(); });
  if (offloads(kernel.target)) return hasArrays ? 512 : 8192;
  return hasArrays ? 64 : 256;
}

/// Whether the body would still compile if the iterator were a pointer.
bool onlyFollows(const Stmt &body, const Variable &iterator) {
  std::set<const Expr *> fine;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.is(Stmt::Kind::Expression)) fine.insert(stmt.expr);
  });
  bool isFine = true;
  forEachExpr(body, [&](const Expr &expr) {
    bool isMoved = expr.is(Kind::Assign) ? expr.op != Operator::None
                                         : expr.is(Kind::Binary) && expr.type->isPointer();
    if (expr.is(Kind::Element) || (fine.contains(&expr) && (isMoved || expr.is(Kind::Load))))
      fine.insert(expr.operands[0]);
    isFine &= expr.variable != &iterator || fine.contains(&expr);
  });
  return isFine;
}

class Shaper {
public:
  explicit Shaper(Draft &draft)
      : draft(draft), nest(draft.nest()), root(nest.root()), loop(*root.stmt),
        shape(draft.kernel.shape) {}

  std::optional<Obstacle> choose() {
    addSelections(draft);
    if (auto obstacle = addScans(draft)) return obstacle;
    std::optional<Obstacle> misshapen = checkHeader(root, draft.kernel.target);
    // OpenMP takes a range as it is, but cannot say what to copy for one.
    bool isRange = loop.form == Stmt::LoopForm::Range;
    std::vector<Scoped> &scoped = draft.kernel.levels.front().scoped;
    auto isStepped = [](const Scoped &each) { return each.sharing == Sharing::Stepped; };
    if (isRange && !offloads(draft.kernel.target) && !needsBlocks() &&
        !draft.verdict.parallelism.has(Sharing::LastPrivate) &&
        llvm::none_of(scoped, [&](const Scoped &each) {
          return isStepped(each) && !each.variable->name.empty();
        }))
      return std::nullopt;

    bool replacesHeader = misshapen || needsBlocks() ||
                          (draft.kernel.target == Target::Cuda && llvm::any_of(scoped, isStepped));
    if (!replacesHeader && llvm::none_of(scoped, isStepped)) return std::nullopt;
    if (!canEditBody(loop) || (replacesHeader && !canReplaceHeader()))
      return misshapen.value_or(Obstacle{
          "source-form", "its header and body cannot be restructured as they are written"});
    if (replacesHeader) replaceHeader();
    turn = replacesHeader
               ? Formula(*shape.turn)
               : Loop{.index = root.index,
                      .counter = withFirst(draft.hoisted(root.counter->first, "first_index"))}
                     .turn();
    if (const Variable *counter = replacesHeader ? root.counter->variable : nullptr)
      if (auto obstacle = step({counter, root.counter->first, root.counter->step})) return obstacle;
    for (Scoped &each : scoped) {
      if (replacesHeader && each.variable == root.counter->variable)
        each.sharing = Sharing::NoClause;
      if (!isStepped(each)) continue;
      if (each.step)
        stepFloat(each);
      else if (auto obstacle = step(*root.find(*each.variable)))
        return obstacle;
    }
    return checkLocalNames(shape);
  }

private:
  bool needsBlocks() const { return !shape.partials.empty() || !shape.scans.empty(); }

  Counter withFirst(const Formula &first) const {
    Counter counter = *root.counter;
    counter.first = first;
    return counter;
  }

  bool isInHeader(const Access &access) const {
    return access.statement == &loop || (loop.init && loop.init->contains(access.statement));
  }

  /// Whether all that the header does is to set variables that the iterations can compute.
  bool canReplaceHeader() const {
    auto isComputed = [&](const Variable *variable) {
      const Scoped *scoped = variable ? draft.verdict.parallelism.find(*variable) : nullptr;
      return variable && (variable == root.counter->variable ||
                          (scoped && scoped->sharing == Sharing::Stepped));
    };
    const Variable *counter = root.counter->variable;
    return !root.turns().mentions(isInner) &&
           (!counter || (!counter->type->isEnum && counter->type->bytes <= 8)) &&
           (loop.form != Stmt::LoopForm::Range || !loop.name.empty()) &&
           llvm::all_of(nest.accesses, [&](const Access &access) {
             const Variable *variable = access.base.object;
             bool isHeaders = variable && loop.init && loop.init->contains(variable->declaration);
             return isComputed(variable) ||
                    (isInHeader(access) ? !access.isWrite || (access.call && access.base.depth > 0)
                                        : !isHeaders);
           });
  }

  void replaceHeader() {
    shape.turn = &draft.context.symbols.introduce(draft.declare("turn_number").name);
    shape.turns = draft.hoisted(root.turns(), "turn_count");
    draft.dropHeader(loop);
    if (!needsBlocks()) return;
    shape.blocks = blocksFor(draft.kernel);
    shape.block = draft.declare("block_number").name;
    shape.end = draft.declare("block_end").name;
    shape.element = draft.declare("element_number").name;
    for (const SelectionPlan &selection : shape.selections)
      draft.extraTransfers.push_back(
          {{.isWhole = true}, Transfer::Direction::Out, selection.flags});
    for (Partial &partial : shape.partials) {
      if (!partial.section) {
        draft.extraTransfers.push_back(
            {{.isWhole = true}, Transfer::Direction::Out, partial.results});
        continue;
      }
      partial.section->first =
          draft.hoisted(partial.section->first, partial.variable->name + "_from");
      partial.section->length =
          draft.hoisted(partial.section->length, partial.variable->name + "_count");
      draft.extraTransfers.push_back({{.length = partial.section->length * shape.blocks},
                                      Transfer::Direction::InOut,
                                      partial.results});
    }
  }

  Formula turnsMade() {
    return maximum(shape.turn ? shape.turns : draft.hoisted(root.turns(), "turn_count"), 0);
  }

  /// The name by which the kernel knows the array that a pointer moves through.
  std::optional<std::string> startOf(const Induction &pointer) {
    const Base &base = *pointer.base;
    if (base.isUnknown() || base.rows || base.depth > 0 ||
        llvm::any_of(pointer.row, [](const Step &step) { return !step.index.constant(); }) ||
        llvm::any_of(pointer.row,
                     [](const Step &step) { return step.field && !step.field->privateTo.empty(); }))
      return std::nullopt;
    const Variable *variable = base.variable();
    if (variable && draft.isSteady(*variable))
      return draft.context.usage.isNameable(*variable, loop) &&
                     (!pointer.row.empty() || !variable->type->isReference)
                 ? std::optional(spellingOf(base, pointer.row))
                 : std::nullopt;
    if (!pointer.row.empty() || base.object) return std::nullopt;
    Alias &alias = draft.aliasFor(variable ? draft.context.loadOf(*variable) : *base.pointer->expr);
    alias.symbol = base.pointer;
    return alias.variable->name;
  }

  std::optional<Obstacle> step(const Induction &induction) {
    const Variable &variable = *induction.variable;
    Stepping stepping{.variable = &variable,
                      .isUsed = mentions(*loop.body, variable) ||
                                (&variable == root.counter->variable && !nest.failures.empty()),
                      .isLive = isLiveAfter(draft.context, variable, loop)};
    if (!stepping.isUsed && !stepping.isLive) return std::nullopt;
    std::optional<std::string> start = induction.base ? startOf(induction) : "";
    bool isPointerToo =
        !variable.type->isIterator || (!stepping.isLive && onlyFollows(*loop.body, variable));
    if (!start || !isPointerToo || induction.first.mentions(isInner))
      return Obstacle{"loop-form",
                      "an iteration cannot compute " + quote(variable.name) +
                          " from its own number",
                      {{variable.span, "it is declared here"}},
                      false,
                      "subscript an array with the loop's counter"};
    std::string name = variable.name.empty() ? "element" : variable.name;
    Formula first = draft.hoisted(induction.first, name + "_start"),
            step = draft.hoisted(induction.step, name + "_step");
    stepping.start = *start;
    stepping.value = first + step * turn;
    if (stepping.isLive) stepping.last = first + step * turnsMade();
    shape.steppings.push_back(stepping);
    return std::nullopt;
  }

  void stepFloat(const Scoped &scoped) {
    const Variable &variable = *scoped.variable;
    bool isLive = isLiveAfter(draft.context, variable, loop);
    shape.steppings.push_back({&variable,
                               draft.aliasFor(draft.context.loadOf(variable)).variable->name, turn,
                               isLive ? turnsMade() : 0, scoped.step, true, isLive});
  }

  Draft &draft;
  const Nest &nest;
  const Loop &root;
  const Stmt &loop;
  Shape &shape;
  Formula turn;
};

} // namespace

Partial &addPartial(Draft &draft, const Variable &variable, Operator op) {
  Partial partial{&variable, draft.declare(variable.name + "_of").name, "", op};
  // To combine the first value with itself changes nothing for these.
  if (op != Operator::None && op != Operator::Add && op != Operator::Multiply &&
      op != Operator::BitXor)
    partial.start = draft.declare(variable.name + "_start").name;
  return draft.kernel.shape.partials.emplace_back(partial);
}

void addSelections(Draft &draft) {
  for (const patterns::Selection &selection : draft.verdict.parallelism.selections) {
    for (const Variable *variable : selection.variables) {
      Partial &partial = addPartial(draft, *variable, Operator::None);
      if (variable == selection.key) partial.start = draft.declare(variable->name + "_start").name;
    }
    const std::string &name = (selection.key ? selection.key : selection.variables.front())->name;
    draft.kernel.shape.selections.push_back({selection, draft.declare(name + "_set").name,
                                             draft.declare(name + "_set_by").name,
                                             draft.nest().root().counter->variable});
  }
}

std::optional<Obstacle> checkLocalNames(const Shape &shape) {
  std::vector<const Variable *> hidden;
  llvm::append_range(hidden, llvm::map_range(shape.partials, std::mem_fn(&Partial::variable)));
  llvm::append_range(hidden, llvm::map_range(shape.steppings, std::mem_fn(&Stepping::variable)));
  llvm::append_range(hidden, llvm::map_range(shape.scans, std::mem_fn(&ScanPlan::running)));
  for (const Variable *variable : hidden)
    if (variable->name != variable->identifier())
      return Obstacle{"source-form",
                      "a local variable cannot stand in for " + quote(variable->name)};
  return std::nullopt;
}

std::optional<Obstacle> chooseShape(Draft &draft) { return Shaper(draft).choose(); }

} // namespace pwadvise::plan
