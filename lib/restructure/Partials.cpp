// Partial results, one for each thread, which the program adds up afterwards:
//
//   int me = omp_get_thread_num();               double sums_total = sums[0];
//   for (...) sums[me] += a[i];         becomes  for (...) sums_total += a[i];
//                                                sums[0] = sums_total;
//
// All the work goes to the first, and the rest keep the values that they started with.

#include "check/Advice.h"
#include "emit/Declare.h"
#include "restructure/Elision.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using Kind = Expr::Kind;
using Role = LibraryRole::Runtime;

bool isCallOf(const Expr &expr, Role role) {
  return expr.callee && expr.callee->library && expr.callee->library->runtime == role;
}

/// The variable that `stmt` sets to the result of such a call, if it does no more.
const Variable *variableSetBy(const Stmt &stmt, Role role) {
  if (stmt.is(Stmt::Kind::Declaration))
    return stmt.expr && isCallOf(withoutConversions(*stmt.expr), role) ? stmt.variable : nullptr;
  const bool isStore =
      stmt.is(Stmt::Kind::Expression) && stmt.expr->is(Kind::Assign, Operator::None);
  return isStore && isCallOf(withoutConversions((*stmt.expr)[1]), role) ? (*stmt.expr)[0].variable
                                                                        : nullptr;
}

bool startsAsZeros(const Variable &array) {
  if (!array.initialiser) return !array.isLocal() && array.type->isArray();
  const Expr &value = withoutConversions(*array.initialiser);
  if (value.callee) return value.callee->library && value.callee->library->sizeArguments.size() > 1;
  return value.is(Kind::List) && !anyExpr(value, [](const Expr &part) {
           return part.operands.empty() && !part.is(Kind::List) && part.value != 0 &&
                  part.text != "0.0";
         });
}

class Merger {
public:
  Merger(Context &context, const Execution &region)
      : context(context), region(region), text(*region.nest.root().stmt),
        updates(check::updatesIn(region)) {}

  OrObstacle<std::set<const Variable *>> merge(std::vector<Edit> &edits) {
    if (std::optional<Obstacle> obstacle = findNumbers()) return *obstacle;
    if (std::optional<Obstacle> obstacle = findPlaces()) return *obstacle;
    std::set<const Variable *> arrays;
    for (const auto &[array, partial] : partials) {
      if (std::optional<Obstacle> obstacle = checkRest(*array, partial)) return *obstacle;
      arrays.insert(array);
    }
    if (counter && arrays.empty())
      return refusal("it asks for the number of threads", counter->span);
    for (const Stmt *stmt : definitions) edits.push_back(removalOf(stmt->span));
    rewritePlaces(edits);
    return arrays;
  }

private:
  struct Partial {
    Operator op = Operator::None;
    bool isStored = false; ///< Each thread sets its own, so those of no thread may have no value.
  };

  bool isNumber(const Expr &expr) const {
    return isCallOf(expr, Role::ThreadNumber) || numbers.contains(loadedVariable(expr));
  }

  std::optional<Obstacle> findNumbers() {
    std::optional<Obstacle> obstacle;
    auto asksRuntime = [](const Expr &expr) {
      return llvm::any_of(
          std::array{Role::ThreadNumber, Role::ThreadCount, Role::TeamNumber, Role::TeamCount},
          [&](Role role) { return isCallOf(expr, role); });
    };
    for (const Function *callee : region.nest.callees)
      forEachExpr(*callee->body, [&](const Expr &expr) {
        if (asksRuntime(expr))
          obstacle = refusal("a function that it calls asks about its threads", expr.span);
      });
    std::set<const Expr *> understood;
    forEachStmt(text, [&](const Stmt &stmt) {
      const Stmt &whole = stmt.is(Stmt::Kind::Declaration) ? *stmt.parent : stmt;
      if (const Variable *count = variableSetBy(stmt, Role::ThreadCount)) {
        counts.insert(count);
        forEachExpr(stmt, [&](const Expr &expr) { understood.insert(&expr); });
      }
      const Variable *number = variableSetBy(stmt, Role::ThreadNumber);
      if (!number || !whole.span.exact || !whole.parent->hasBraces || whole.children.size() > 1 ||
          context.usage.escapes(*number) || !whole.directives.empty() ||
          context.usage.changesOf(*number).size() != (stmt.variable ? 0 : 1))
        return;
      numbers.insert(number);
      definitions.push_back(&whole);
    });
    forEachExpr(text, [&](const Expr &expr) {
      if (isCallOf(expr, Role::ThreadCount)) counter = &expr;
      if ((asksRuntime(expr) && !isCallOf(expr, Role::ThreadNumber) &&
           !understood.contains(&expr)) ||
          counts.contains(loadedVariable(expr)))
        obstacle = refusal("it divides work by the number of threads or teams", expr.span);
    });
    return obstacle;
  }

  /// Every use of a thread's number must pick an element that is updated, or set for a start.
  std::optional<Obstacle> findPlaces() {
    std::set<const Expr *> covered;
    for (const Access &access : region.nest.accesses) {
      if (access.call || !anyExpr(*access.place, [&](const Expr &part) { return isNumber(part); }))
        continue;
      const Variable *array = check::leadingVariableOf(*access.place);
      auto update = updates.find(access.place);
      const Construct *owner = region.ownerOf(access);
      const Construct *share = owner->nearest(Leaf::For);
      const bool isStore = access.isWrite && !share;
      if (!array || !access.place->span.exact || (update == updates.end() && !isStore))
        return refusal("what it indexes by a thread's number is no partial result",
                       access.place->span);
      Partial &partial = partials[array];
      partial.isStored |= update == updates.end();
      const Operator op = update == updates.end() ? partial.op : update->second.op;
      if (Operator earlier = std::exchange(partial.op, op);
          earlier != Operator::None && earlier != op)
        return refusal(quote(array->name) + " is updated with several operators",
                       access.place->span);
      places[access.place] = {share, llvm::none_of(access.path, [&](const Step &step) {
                                return share && step.index.mentions([&](const Symbol &symbol) {
                                  return isInner(symbol) && symbol.depth > share->scope->depth;
                                });
                              })};
      forEachExpr(*access.place, [&](const Expr &part) { covered.insert(&part); });
    }
    for (const Stmt *stmt : definitions)
      forEachExpr(*stmt, [&](const Expr &part) { covered.insert(&part); });

    std::optional<Obstacle> obstacle;
    forEachExpr(text, [&](const Expr &expr) {
      if (!covered.contains(&expr) && (isNumber(expr) || partials.contains(expr.variable)))
        obstacle =
            refusal(isNumber(expr) ? "it uses a thread's number for more than partial results"
                                   : "it uses the partial results before they are complete",
                    expr.span);
    });
    return obstacle;
  }

  /// Whether `stmt` is `total op= array[t]`, with nothing done to the element on the way.
  static bool folds(const Stmt &stmt, const Variable &array, Operator op) {
    const std::map<const Expr *, patterns::Update> own = patterns::updatesIn(stmt);
    if (own.empty() || own.begin()->second.statement != &stmt ||
        (op != Operator::None && own.begin()->second.op != op))
      return false;
    const Operator done = own.begin()->second.op;
    auto isPlain = [&](auto &self, const Expr &expr) -> bool {
      if (own.contains(&expr)) return true;
      if (expr.is(Kind::Load))
        return own.contains(expr.operands[0]) || check::leadingVariableOf(expr) == &array;
      const bool picks = done == Operator::Min || done == Operator::Max;
      const bool joins =
          expr.is(Kind::Assign, Operator::None) || expr.op == done || expr.is(Kind::Convert) ||
          (picks && (expr.callee || isComparison(expr.op) || expr.is(Kind::Conditional)));
      return joins &&
             llvm::all_of(expr.operands, [&](const Expr *each) { return self(self, *each); });
    };
    return isPlain(isPlain, *stmt.expr);
  }

  /// Outside the region, the array may only be prepared, added up and freed.
  std::optional<Obstacle> checkRest(const Variable &array, const Partial &partial) {
    std::optional<Obstacle> obstacle;
    const Function &function = *text.function;
    for (const Function &other : context.program.functions)
      if (&other != &function && other.body && mentions(*other.body, array)) obstacle = refusal("");
    if (obstacle || array.storage == Variable::Storage::Parameter ||
        !context.usage.seesAllUsesOf(array))
      return refusal("other functions may read the partial results in " + quote(array.name),
                     array.span);

    bool isPrepared = false, isFoldedByCount = true;
    const Stmt *fold = nullptr;
    forEachStmt(*function.body, [&](const Stmt &stmt) {
      if (text.contains(&stmt) || !stmt.expr || (fold && fold->contains(&stmt)) ||
          !anyExpr(*stmt.expr, [&](const Expr &part) { return part.variable == &array; }))
        return;
      const Expr &expr = *stmt.expr;
      auto readsElement = [&](const Expr &part) {
        return part.is(Kind::Load) && !part[0].variable && check::leadingVariableOf(part) == &array;
      };
      const bool isFreed = expr.callee && expr.callee->has(LibraryRole::Effect::Releases);
      const bool isFilled = expr.callee && expr.callee->library &&
                            expr.callee->library->buffers.size() == 1 &&
                            expr.callee->library->buffers.front().isFilled;
      const bool isSet =
          expr.is(Kind::Assign, Operator::None) && check::leadingVariableOf(expr[0]) == &array;
      if (folds(stmt, array, partial.op)) {
        fold = &stmt;
        const Stmt *loop = enclosingLoop(stmt);
        isFoldedByCount &= loop && loop->expr && loop->expr->is(Kind::Binary, Operator::Less) &&
                           counts.contains(loadedVariable(withoutConversions((*loop->expr)[1])));
      } else if (anyExpr(expr, readsElement) ||
                 !(isFreed || isFilled || isSet || stmt.is(Stmt::Kind::If) || expr.isRelease)) {
        obstacle = refusal("the partial results in " + quote(array.name) + " are used one by one",
                           stmt.span);
      }
      isPrepared |= isFilled || isSet;
    });
    if (!obstacle && partial.isStored && !isFoldedByCount &&
        (isPrepared || !startsAsZeros(array) || partial.op > Operator::Add))
      return refusal("with one thread, the other elements of " + quote(array.name) +
                         " would not be set",
                     array.span);
    return obstacle;
  }

  std::string firstOf(const Expr &place) const {
    std::map<const Expr *, std::string> zeros;
    forEachExpr(place, [&](const Expr &part) {
      const bool isScaled = part.is(Kind::Binary, Operator::Multiply) &&
                            llvm::any_of(part.operands, [&](const Expr *each) {
                              return isNumber(withoutConversions(*each));
                            });
      if (isNumber(part) || isScaled) zeros[&part] = "0";
    });
    return bareExpansionOf(place, zeros);
  }

  void rewritePlaces(std::vector<Edit> &edits) const {
    // The totals of each loop, by the text of their elements.
    std::map<const Stmt *, std::map<std::string, std::pair<std::string, const Type *>>> totals;
    std::vector<std::string> taken;
    for (const auto &[place, use] : places) {
      const Variable &array = *check::leadingVariableOf(*place);
      const auto isFixed = [&](const auto &other) {
        return other.second.first != use.first ||
               check::leadingVariableOf(*other.first) != &array ||
               (other.second.second &&
                (firstOf(*other.first) == firstOf(*place) || other.first->field != place->field));
      };
      const Stmt *loop =
          use.first && llvm::all_of(places, isFixed) ? use.first->directive->statement : nullptr;
      const bool isNameable = loop && !anyExpr(*place, [&](const Expr &part) {
                                return part.variable && !numbers.contains(part.variable) &&
                                       !context.usage.isNameable(*part.variable, *loop);
                              });
      if (!isNameable || !loop->span.exact) {
        edits.push_back({place->span, firstOf(*place)});
        continue;
      }
      auto &[name, type] = totals[loop][firstOf(*place)];
      if (name.empty())
        name = taken.emplace_back(unusedName(*place->span.file, array.name + " total", taken));
      type = place->type;
      edits.push_back({place->span, name});
    }
    for (const auto &[loop, own] : totals) {
      emit::Lines before, after;
      for (const auto &[element, total] : own) {
        before.push_back(emit::definitionOf(*total.second, total.first, element, *loop->span.file));
        after.push_back(element + " = " + total.first + ";");
      }
      const emit::Layout layout(*loop);
      auto [opening, closing] =
          loop->parent->hasBraces ? std::pair(layout.linesBefore(before), layout.linesAfter(after))
                                  : layout.enclosing(before, after);
      edits.insert(edits.end(), {opening, closing});
    }
  }

  Context &context;
  const Execution &region;
  const Stmt &text;
  const std::map<const Expr *, patterns::Update> updates;
  std::set<const Variable *> numbers,
      counts;                            ///< Those that hold a thread's number, and their count.
  std::vector<const Stmt *> definitions; ///< Of the numbers.
  const Expr *counter = nullptr;
  std::map<const Variable *, Partial> partials;
  /// The loop that each is in, if any, and whether it is one element throughout that.
  llvm::MapVector<const Expr *, std::pair<const Construct *, bool>> places;
};

} // namespace

OrObstacle<std::set<const Variable *>> mergePartials(Context &context, const Execution &region,
                                                     std::vector<Edit> &edits) {
  return Merger(context, region).merge(edits);
}

} // namespace pwadvise::restructure
