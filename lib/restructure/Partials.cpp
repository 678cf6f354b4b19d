// Partial results, one for each thread, which the program adds up afterwards:
//
//   int me = omp_get_thread_num();               double sums_total = sums[0];
//   for (...) sums[me] += a[i];         becomes  for (...) sums_total += a[i];
//                                                sums[0] = sums_total;
//
// All the work goes to the first, and the rest keep the values that they start with. Where each
// thread gives its own that value, a loop over the threads does.

#include "check/Advice.h"
#include "emit/Declare.h"
#include "restructure/Elision.h"
#include "restructure/Slots.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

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

class Merger {
public:
  Merger(Context &context, const Execution &region)
      : context(context), region(region), text(*region.nest.root().stmt),
        updates(check::updatesIn(region)) {}

  OrObstacle<Partials> merge(std::vector<Edit> &edits) {
    if (std::optional<Obstacle> obstacle = findNumbers()) return *obstacle;
    if (std::optional<Obstacle> obstacle = findPlaces()) return *obstacle;
    Partials arrays;
    for (auto &[array, partial] : partials) {
      if (std::optional<Obstacle> obstacle = checkRest(*array, partial)) return *obstacle;
      if (std::optional<Obstacle> obstacle = setForAllThreads(*array, partial, edits))
        return *obstacle;
      arrays[array] = partial.op;
    }
    if (counter && arrays.empty())
      return refusal("it asks for the number of threads", counter->span);
    for (const Variable *count : counts)
      if (std::optional<Obstacle> obstacle = checkUsesOfCount(*count)) return *obstacle;
    for (const Stmt *stmt : definitions) edits.push_back(removalOfNumber(*stmt));
    rewritePlaces(edits);
    return arrays;
  }

private:
  struct Partial {
    Operator op = Operator::None;
    std::optional<Slot> slot;
    Accesses updates;                   ///< The writes in shared loops.
    std::vector<const Access *> stores; ///< With which each thread sets its own.
    bool needsOthersSet = false;        ///< Those of no thread would be read, and have no value.
  };

  bool isNumber(const Expr &expr) const {
    return isCallOf(expr, Role::ThreadNumber) || numbers.contains(loadedVariable(expr));
  }

  /// Whether all that the region reads of `number` is what `definition` gives it.
  bool isOnlyValueOf(const Variable &number, const Stmt &definition) const {
    const Usage &usage = context.usage;
    if (usage.escapes(number) || !definition.directives.empty() || !definition.expr->span.exact ||
        usage.changesOf(number, usage.startOf(text), usage.endOf(text)).size() !=
            (definition.variable ? 0 : 1))
      return false;
    bool comesFirst = definition.variable || definition.parent->hasBraces;
    forEachStmt(text, [&](const Stmt &stmt) {
      if (!definition.variable && stmt.expr &&
          anyExpr(*stmt.expr, [&](const Expr &part) { return part.variable == &number; }))
        comesFirst &=
            definition.parent->contains(&stmt) && usage.startOf(stmt) >= usage.startOf(definition);
    });
    return comesFirst;
  }

  /// Takes the definition out if that leaves the rest whole, and else has it give 0.
  static Edit removalOfNumber(const Stmt &definition) {
    const Stmt &whole = definition.variable ? *definition.parent : definition;
    const std::string &name = variableSetBy(definition, Role::ThreadNumber)->name;
    const bool isNamedByFlags =
        llvm::any_of(whole.span.file->inactiveCode, [&](const InactiveCode &code) {
          return whole.parent->span.contains(code.span) &&
                 llvm::is_contained(code.identifiers, name);
        });
    if (whole.span.exact && whole.parent->hasBraces && whole.children.size() <= 1 &&
        !isNamedByFlags)
      return removalOf(whole.span);
    return {(definition.variable ? *definition.expr : (*definition.expr)[1]).span, "0"};
  }

  std::optional<Obstacle> findNumbers() {
    std::optional<Obstacle> obstacle;
    auto asksRuntime = [](const Expr &expr) {
      return llvm::any_of(std::array{Role::ThreadNumber, Role::ThreadCount, Role::TeamNumber,
                                     Role::TeamCount, Role::AsksPlace},
                          [&](Role role) { return isCallOf(expr, role); });
    };
    for (const Function *callee : region.nest.callees)
      forEachExpr(*callee->body, [&](const Expr &expr) {
        if (asksRuntime(expr))
          obstacle = refusal("a function that it calls asks about its threads", expr.span);
      });
    std::set<const Expr *> understood;
    forEachStmt(text, [&](const Stmt &stmt) {
      if (const Variable *count = variableSetBy(stmt, Role::ThreadCount)) {
        counts.insert(count);
        forEachExpr(stmt, [&](const Expr &expr) { understood.insert(&expr); });
      }
      const Variable *number = variableSetBy(stmt, Role::ThreadNumber);
      if (!number || !isOnlyValueOf(*number, stmt)) return;
      numbers.insert(number);
      definitions.push_back(&stmt);
    });
    forEachExpr(text, [&](const Expr &expr) {
      if (isCallOf(expr, Role::ThreadCount)) counter = &expr;
      if ((asksRuntime(expr) && !isCallOf(expr, Role::ThreadNumber) &&
           !understood.contains(&expr)) ||
          counts.contains(loadedVariable(expr)))
        obstacle = refusal("it asks how, or on how many threads, it runs", expr.span);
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
      const std::optional<Slot> slot =
          slotIn(*access.place, [&](const Expr &part) { return isNumber(part); });
      if (!array || !slot || !access.place->span.exact || (update == updates.end() && !isStore) ||
          partials[array].slot.value_or(*slot) != slot)
        return refusal("what it indexes by a thread's number is no partial result",
                       access.place->span);
      Partial &partial = partials[array];
      partial.slot = slot;
      if (access.isWrite && share) partial.updates.push_back(&access);
      if (update == updates.end()) partial.stores.push_back(&access);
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

  /// The update that `stmt` is, if any.
  static std::optional<patterns::Update> updateBy(const Stmt &stmt) {
    for (const auto &[place, update] : patterns::updatesIn(stmt))
      if (update.statement == &stmt) return update;
    return std::nullopt;
  }

  static const Expr &boundOf(const Stmt &loop) { return withoutConversions((*loop.expr)[1]); }

  /// The loop in which `fold` takes the part of every thread, if that does nothing else.
  const Stmt *loopThatAddsUp(const patterns::Update &fold, const Partial &partial,
                             PlaceTest isElement) const {
    const auto parts = partsIn(fold, isElement);
    const Stmt *loop = parts && partial.slot ? loopOverSlots(fold, *parts, *partial.slot) : nullptr;
    if (!loop) return nullptr;
    const Clause *size = region.constructs.front().directive->find("num_threads");
    const std::optional<int64_t> threads =
        size && size->value ? withoutConversions(*size->value).value : std::nullopt;
    if (threads && boundOf(*loop).value.value_or(*threads) < *threads) return nullptr;
    return onlyHandlesPartials(*loop->body) ? loop : nullptr;
  }

  bool onlyHandlesPartials(const Stmt &stmt) const {
    if (stmt.isLoop()) return onlyHandlesPartials(*stmt.body);
    if (stmt.is(Stmt::Kind::Block))
      return llvm::all_of(stmt.children,
                          [&](const Stmt *each) { return onlyHandlesPartials(*each); });
    return stmt.expr &&
           anyExpr(*stmt.expr, [&](const Expr &part) { return partials.contains(part.variable); });
  }

  /// The number of threads becomes 1, which only the loops that add up their parts may notice.
  std::optional<Obstacle> checkUsesOfCount(const Variable &count) const {
    const Usage &usage = context.usage;
    std::optional<Obstacle> obstacle;
    auto refuse = [&](Span where) {
      obstacle = refusal("later code uses the number of threads in " + quote(count.name), where);
    };
    if (usage.escapes(count) || !usage.seesAllUsesOf(count)) refuse(count.span);
    for (const Function &function : context.program.functions) {
      if (!function.body) continue;
      forEachStmt(*function.body, [&](const Stmt &stmt) {
        const bool isEarlier = &function == text.function && count.isLocal() &&
                               !enclosingLoop(text) && usage.startOf(stmt) < usage.startOf(text);
        for (const Expr *expr : {stmt.expr, stmt.step})
          if (expr && !isEarlier && anyExpr(*expr, [&](const Expr &part) {
                return loadedVariable(part) == &count && !bounds.contains(&part);
              }))
            refuse(expr->span);
      });
    }
    return obstacle;
  }

  /// Outside the region, the array may only be prepared, added up and freed.
  std::optional<Obstacle> checkRest(const Variable &array, Partial &partial) {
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
      auto isElement = [&](const Expr &place) {
        return !place.variable && check::leadingVariableOf(place) == &array;
      };
      std::optional<patterns::Update> update = updateBy(stmt);
      if (update && partial.op != Operator::None && update->op != partial.op) update.reset();
      const bool addsToIt =
          update && !anyExpr(expr, [&](const Expr &part) {
            return readsElement(part) && !llvm::is_contained(update->places, part.operands[0]);
          });
      if (addsToIt && isElement(*update->places.front())) {
        // Such as another region, with or without its directives.
        fold = &stmt;
        partial.op = update->op;
        isPrepared = hasOtherRegions = true;
      } else if (const Stmt *loop =
                     update ? loopThatAddsUp(*update, partial, isElement) : nullptr) {
        fold = &stmt;
        partial.op = update->op;
        bounds.insert(&boundOf(*loop));
        isFoldedByCount &= counts.contains(loadedVariable(boundOf(*loop)));
        if (!obstacle) obstacle = checkWidth(region, partial.updates, partial.op, update->type());
      } else if (anyExpr(expr, readsElement) ||
                 !(isFreed || isFilled || isSet || stmt.is(Stmt::Kind::If) || expr.isRelease)) {
        obstacle = refusal("the partial results in " + quote(array.name) + " are used one by one",
                           stmt.span);
      }
      isPrepared |= isFilled || isSet;
    });
    partial.needsOthersSet = !partial.stores.empty() && !isFoldedByCount &&
                             (isPrepared || !startsAsIdentity(array, partial.op));
    return obstacle;
  }

  /// The number of threads that the region would have had, as text that is valid inside it.
  std::optional<std::string> teamSize() const {
    const Clause *clause = region.constructs.front().directive->find("num_threads");
    if (!clause) return "omp_get_max_threads()";
    if (!clause->value || !clause->value->span.exact ||
        anyExpr(*clause->value,
                [&](const Expr &part) { return part.variable && sets(text, *part.variable); }))
      return std::nullopt;
    return operandSpellingOf(*clause->value);
  }

  /// Turns `sums[me] = 0` into a loop over the threads that are gone, where that is needed.
  std::optional<Obstacle> setForAllThreads(const Variable &array, const Partial &partial,
                                           std::vector<Edit> &edits) {
    if (!partial.needsOthersSet) return std::nullopt;
    const std::optional<std::string> size = teamSize();
    const std::string thread = unusedName(*text.span.file, "thread slot");
    for (const Access *access : partial.stores) {
      const Stmt &stmt = *access->statement;
      const Expr *store = storeIn(*access);
      if (!size || !region.constructs.front().threads || !stmt.is(Stmt::Kind::Expression) ||
          !stmt.span.exact || !store || !isPure((*store)[1]) || !(*store)[1].span.exact)
        return refusal("with one thread, the other elements of " + quote(array.name) +
                           " would not be set",
                       array.span);
      if (!places.erase(access->place)) continue;
      std::map<const Expr *, std::string> names;
      forEachExpr(*access->place, [&](const Expr &part) {
        if (isNumber(part)) names[&part] = thread;
      });
      const Expr &value = (*store)[1];
      edits.push_back(
          {access->place->span, llvm::formatv("for (int {0} = 0; {0} < {1}; {0}++) {2}", thread,
                                              *size, bareExpansionOf(*access->place, names))});
      if (!isIdempotent(partial.op) && !isIdentity(value, partial.op))
        edits.push_back(
            {value.span, llvm::formatv("{0} == 0 ? {1} : {2}", thread, operandSpellingOf(value),
                                       partial.op == Operator::Multiply ? 1 : 0)});
    }
    return std::nullopt;
  }

  std::string firstOf(const Expr &place) const {
    std::map<const Expr *, std::string> zeros;
    forEachExpr(place, [&](const Expr &part) {
      const bool isScaled = part.is(Kind::Binary, Operator::Multiply) && part.span.exact &&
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
          loop->parent->hasBraces && !hasOtherRegions
              ? std::pair(layout.linesBefore(before), layout.linesAfter(after))
              : layout.enclosing(before, after);
      edits.insert(edits.end(), {opening, closing});
    }
  }

  Context &context;
  const Execution &region;
  const Stmt &text;
  const std::map<const Expr *, patterns::Update> updates;
  std::set<const Variable *> numbers;    ///< Those that hold a thread's number.
  std::set<const Variable *> counts;     ///< Those that hold the number of threads.
  std::vector<const Stmt *> definitions; ///< Of the numbers.
  const Expr *counter = nullptr;
  std::set<const Expr *> bounds; ///< Of the loops that add up the parts.
  bool hasOtherRegions = false;  ///< Their totals may get the same names.
  std::map<const Variable *, Partial> partials;
  /// The loop that each is in, if any, and whether it is one element throughout that.
  llvm::MapVector<const Expr *, std::pair<const Construct *, bool>> places;
};

} // namespace

OrObstacle<Partials> mergePartials(Context &context, const Execution &region,
                                   std::vector<Edit> &edits) {
  return Merger(context, region).merge(edits);
}

} // namespace pwadvise::restructure
