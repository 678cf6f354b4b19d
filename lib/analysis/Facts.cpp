#include "analysis/Facts.h"

#include "analysis/Arithmetic.h"
#include "analysis/Constants.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

constexpr size_t MostCallers = 8;
/// The nearest ones are kept. isl's time rises with the cube of their number.
constexpr size_t MostFacts = 64;
constexpr unsigned DeepestCaller = 3;

/// Gathers the facts at one statement. The value of a pointer is taken to be its room.
class FactFinder {
public:
  FactFinder(Context &context, const Stmt &at, unsigned depth = 0)
      : context(context), usage(context.usage), at(at), depth(depth), since(usage.startOf(at)) {}

  Formula factsOnVariables(const std::vector<const Symbol *> &wanted) {
    for (const Symbol *symbol : wanted)
      if (symbol->variable && symbol->type->isIntegral() && !isInner(*symbol))
        valueOf(*symbol->variable);
    return factsOn(wanted);
  }

  /// The value that `expr` had at the start of `earlier`.
  Formula valueAt(const Expr &expr, const Stmt &earlier) {
    since = usage.startOf(earlier);
    return valueOf(expr);
  }

  /// The facts that bear on `wanted`, over these symbols and others.
  Formula factsOn(std::vector<const Symbol *> wanted) {
    if (!usage.hasJumps(*at.function)) learnOnTheWay();
    std::vector<Formula> kept;
    keepConnected(wanted, kept);
    if (Formula passed = factsFromCallers(wanted); !passed.isTrue()) kept.push_back(passed);
    return allOf(kept);
  }

  Formula valueOf(const Variable &variable) {
    if (variable.type->isReference || !usage.isUnchanged(variable, since, at)) return unknown();
    auto [entry, isNew] = variables.try_emplace(&variable);
    if (!isNew) return *entry->second;
    Symbols &symbols = context.symbols;
    const Symbol &symbol = depth > 0                    ? *unknown().symbol()
                           : variable.type->isPointer() ? symbols.room(variable)
                                                        : symbols.entry(variable);
    entry->second = &symbol;
    if (const Expr *value = usage.lastingValueOf(variable))
      facts.push_back(equal(symbol, valueOf(*value)));
    return symbol;
  }

private:
  Formula unknown() { return context.symbols.fresh(Symbol::Kind::Varying, nullptr, 0); }

  Formula valueOf(const Expr &expr) {
    if (expr.type->isPointer()) return roomOf(expr);
    if (!expr.type->isIntegral()) return unknown();
    if (isSize && expr.isSizeOf && expr.value) return *expr.value;
    if (const Variable *variable = loadedVariable(expr)) return valueOf(*variable);
    if (!isSize)
      if (std::optional<Formula> known = compileTimeValueOf(context.symbols, at, expr))
        return *known;
    if (expr.is(Kind::Literal) || expr.is(Kind::Constant))
      return compileTimeValueOf(context.symbols, at, expr).value_or(unknown());
    if (!llvm::all_of(expr.operands, [](const Expr *each) { return each->type->isIntegral(); }))
      return unknown();

    // A size that has wrapped around is a fault in the program, like a signed overflow.
    bool isExact = expr.type->isSigned || expr.type->is(Type::Kind::Bool) || isSize;
    if (expr.is(Kind::Convert)) {
      Formula value = valueOf(expr[0]);
      if (expr.type->is(Type::Kind::Bool)) return !equal(value, 0);
      if (expr.type->holds(*expr[0].type) || (isSize && expr.type->bytes == 8)) return value;
      Formula converted = unknown();
      facts.push_back(equal(converted, value) ||
                      !between(leastOf(*expr.type), value, mostOf(*expr.type)));
      return converted;
    }
    if (expr.is(Kind::Conditional))
      return select(!equal(valueOf(expr[0]), 0), valueOf(expr[1]), valueOf(expr[2]));
    if (!isExact || !(expr.is(Kind::Unary) || expr.is(Kind::Binary))) return unknown();
    Formula left = valueOf(expr[0]);
    return apply(expr.op, left, expr.is(Kind::Binary) ? valueOf(expr[1]) : 0).value_or(unknown());
  }

  Formula sizeOf(const Type &type) {
    if (!type.isArray()) return type.bytes ? Formula(static_cast<int64_t>(type.bytes)) : unknown();
    std::optional<Formula> count =
        type.extent ? compileTimeValueOf(context.symbols, at, *type.extent) : std::nullopt;
    return count ? *count * sizeOf(*type.element) : unknown();
  }

  Formula roomOf(const Expr &pointer) {
    if (const Variable *variable = loadedVariable(pointer)) return valueOf(*variable);
    if (pointer.is(Kind::Convert) && pointer[0].type->isPointer()) return roomOf(pointer[0]);
    if (pointer.is(Kind::Address) && pointer[0].is(Kind::Variable)) return sizeOf(*pointer[0].type);
    if (pointer.is(Kind::Decay) && !pointer[0].is(Kind::Member)) return sizeOf(*pointer[0].type);
    if (pointer.is(Kind::Binary, Operator::Add) && pointer[0].type->isPointer()) {
      Formula room = unknown(), offset = valueOf(pointer[1]);
      facts.push_back(less(offset, 0) ||
                      equal(room, roomOf(pointer[0]) - offset * sizeOf(*pointer.type->element)));
      return room;
    }
    if (pointer.is(Kind::Call) && pointer.callee->body) return roomOfResult(pointer);
    if (!pointer.is(Kind::Call) || !pointer.callee->has(LibraryRole::Effect::Allocates))
      return unknown();
    llvm::SaveAndRestore inSize(isSize, true);
    Formula bytes = 1;
    for (unsigned argument : pointer.callee->library->sizeArguments)
      if (argument < pointer.operands.size()) bytes = bytes * valueOf(pointer[argument]);
    return bytes;
  }

  /// Follows a function that allocates, if it has one `return` of anything but null.
  Formula roomOfResult(const Expr &call) {
    const Function &function = *call.callee;
    std::vector<const Stmt *> returns;
    forEachStmt(*function.body, [&](const Stmt &stmt) {
      if (stmt.is(Stmt::Kind::Return) && stmt.expr &&
          !withoutConversions(*stmt.expr).is(Kind::Literal))
        returns.push_back(&stmt);
    });
    if (returns.size() != 1 || depth == DeepestCaller) return unknown();
    FactFinder callee(context, *returns.front(), depth + 1);
    callee.knowsCaller = true;
    Formula room = callee.valueOf(*returns.front()->expr), passed = 1;
    callee.since = usage.startOf(*function.body);
    llvm::SaveAndRestore inSize(isSize, true);
    for (auto [parameter, argument] : llvm::zip(function.parameters, call.operands))
      if (parameter->type->isIntegral())
        passed = passed && equal(callee.valueOf(*parameter), valueOf(*argument));
    learn(passed && callee.factsOn(room.symbols()));
    return room;
  }

  Formula truthOf(const Stmt &stmt) {
    since = usage.testOf(stmt);
    return !equal(stmt.expr->type->isIntegral() ? valueOf(*stmt.expr) : unknown(), 0);
  }

  void learn(const Formula &condition) { llvm::append_range(facts, conjunctsOf(condition)); }

  void learnAfter(const Stmt &stmt) {
    if (stmt.is(Stmt::Kind::If)) return learn(!truthOf(stmt));
    auto [variable, value] = definitionIn(stmt);
    since = usage.endOf(stmt);
    Formula now = valueOf(*variable);
    since = usage.startOf(stmt);
    learn(equal(now, valueOf(*value)));
  }

  /// A counter that only its loop's step changes never goes back past its start.
  void learnFromCounter(const Stmt &loop) {
    if (!loop.init || !loop.step || !loop.step->is(Kind::Assign)) return;
    const Expr &step = *loop.step;
    auto [counter, first] = definitionIn(withoutBraces(*loop.init));
    if (!counter || counter != step[0].variable || !counter->type->isSigned ||
        counter->type->bytes < 4 || step.computedIn != step.type ||
        (step.op != Operator::Add && step.op != Operator::Subtract) || usage.escapes(*counter) ||
        !counter->isLocal())
      return;
    for (const Use &change : usage.changesOf(*counter, usage.startOf(loop), usage.endOf(loop)))
      if (change.expr != &step && change.statement != loop.init && loop.contains(change.statement))
        return;
    since = usage.testOf(loop);
    Formula now = valueOf(*counter);
    since = usage.startOf(loop);
    Formula start = valueOf(*first);
    learn(less(valueOf(step[1]), 0) ||
          (step.op == Operator::Add ? lessEqual(start, now) : lessEqual(now, start)));
  }

  void learnOnTheWay() {
    FactSources &sources = context.factSources;
    // In a long function, to learn all there is for each of its loops would take quadratic time.
    bool areMany = sources.countAt(at) > MostFacts;
    auto known = llvm::make_first_range(variables);
    FactSources::Statements chosen;
    if (areMany) chosen = sources.bearingOn(at, {known.begin(), known.end()});
    for (const Stmt *inner = &at; inner->parent; inner = inner->parent) {
      if (!areMany) {
        for (const Stmt *source : sources.before(*inner)) learnAfter(*source);
      } else {
        // Terms are printed in the order in which their symbols were made, which is to be that of
        // the text however long the function.
        for (const Stmt *source : sources.newBefore(*inner, depth > 0))
          FactFinder(context, at, depth).learnAfter(*source);
        for (const Stmt *source : chosen)
          if (inner->parent->contains(source) && !inner->contains(source)) learnAfter(*source);
      }
      learnOnEntering(*inner);
    }
  }

  void learnOnEntering(const Stmt &inner) {
    const Stmt &outer = *inner.parent;
    if (outer.is(Stmt::Kind::If) && &inner == outer.otherwise) learn(!truthOf(outer));
    if (&inner != outer.body) return;
    bool wasTested =
        outer.is(Stmt::Kind::If) || (outer.isLoop() && outer.form != Stmt::LoopForm::Do);
    if (wasTested && outer.expr) learn(truthOf(outer));
    if (outer.isLoop()) learnFromCounter(outer);
  }

  void keepConnected(std::vector<const Symbol *> &wanted, std::vector<Formula> &kept) {
    for (size_t next = 0; next < wanted.size() && kept.size() < MostFacts; ++next) {
      if (isConstant(*wanted[next])) continue;
      for (const Formula &fact : facts) {
        if (!fact.mentions(*wanted[next]) || llvm::is_contained(kept, fact)) continue;
        kept.push_back(fact);
        for (const Symbol *symbol : fact.symbols())
          if (!llvm::is_contained(wanted, symbol)) wanted.push_back(symbol);
      }
    }
  }

  /// What the callers say of some numbers is the same for every statement, and is worked out once.
  Formula factsFromCallers(const std::vector<const Symbol *> &wanted) {
    const Stmt &body = *at.function->body;
    std::vector<const Symbol *> passed;
    for (const Variable *parameter : at.function->parameters)
      if (auto known = variables.find(parameter);
          known != variables.end() && llvm::is_contained(wanted, known->second) &&
          usage.isUnchanged(*parameter, usage.startOf(body), at))
        passed.push_back(known->second);
    if (depth > 0 || llvm::any_of(passed, [](const Symbol *symbol) { return !symbol->variable; }))
      return factsFromEachCall(passed);
    auto [known, isNew] = context.factsPassed.try_emplace({at.function, passed}, 1);
    if (!isNew) return known->second;
    Formula facts = factsFromEachCall(passed);
    auto isOther = [&](const Symbol &symbol) {
      return !isConstant(symbol) && !llvm::is_contained(passed, &symbol);
    };
    // Each call has symbols of its own, and isl is slow to unite sets that still have them all.
    std::vector<Formula> cases;
    for (const Formula &each : disjunctsOf(facts)) cases.push_back(exists(isOther, each));
    return known->second = context.solver.simplify(anyOf(cases), 1).value_or(1);
  }

  Formula factsFromEachCall(const std::vector<const Symbol *> &wanted) {
    const Function &function = *at.function;
    const std::vector<Use> &calls = usage.callsOf(function);
    if (knowsCaller || !usage.seesAllCallsOf(function) || calls.size() > MostCallers ||
        depth == DeepestCaller)
      return 1;
    std::vector<Formula> cases;
    for (const Use &call : calls) {
      // Other parts of the statement may have changed what the arguments were made from.
      auto changesArguments = [&](const Expr &part) { return part.is(Kind::Assign); };
      if (!call.statement || call.statement->isLoop()) return 1;
      const Expr &whole = *call.statement->expr;
      if (anyExpr(whole.is(Kind::Assign) ? whole[1] : whole, changesArguments)) return 1;
      FactFinder caller(context, *call.statement, depth + 1);
      Formula passed = 1;
      for (auto [parameter, argument] : llvm::zip(function.parameters, call.expr->operands))
        if (auto known = variables.find(parameter);
            known != variables.end() && llvm::is_contained(wanted, known->second) &&

            argument->type->kind == parameter->type->kind && caller.isSteady(*argument))
          passed = passed && equal(*known->second, caller.valueOf(*argument));
      if (passed.isTrue()) return 1;
      cases.push_back(passed && caller.factsOn(passed.symbols()));
    }
    return anyOf(cases);
  }

  /// Whether no call in the same statement can change what `argument` is made from.
  bool isSteady(const Expr &argument) const {
    unsigned calls = 0;
    forEachExpr(*at.expr,
                [&](const Expr &part) { calls += part.is(Kind::Call) || part.is(Kind::Opaque); });
    return calls == 1 || !anyExpr(argument, [&](const Expr &part) {
             const Variable *variable = loadedVariable(part);
             return variable && !usage.isNeverChanged(*variable) &&
                    (!variable->isLocal() || usage.escapes(*variable) ||
                     llvm::any_of(usage.changesOf(*variable),
                                  [&](const Use &change) { return change.statement == &at; }));
           });
  }

  Context &context;
  const Usage &usage;
  const Stmt &at;
  unsigned depth;      ///< How many calls above the statement that was first asked about.
  Moment since;        ///< When the expression in hand was evaluated.
  bool isSize = false; ///< It is the size of an allocation.
  bool knowsCaller = false;
  std::map<const Variable *, const Symbol *> variables;
  std::vector<Formula> facts;
};

} // namespace

Formula factsAt(Context &context, const Stmt &at, const Formula &subject) {
  std::vector<const Symbol *> symbols = subject.symbols();
  std::erase_if(symbols,
                [](const Symbol *symbol) { return !symbol->variable || isInner(*symbol); });
  llvm::sort(symbols, [](const Symbol *a, const Symbol *b) { return a->id < b->id; });
  auto [known, isNew] = context.factsFound.try_emplace({&at, symbols}, 1);
  if (!isNew) return known->second;

  auto isOther = [&](const Symbol &symbol) {
    return !isConstant(symbol) && !llvm::is_contained(symbols, &symbol);
  };
  Formula facts = exists(isOther, FactFinder(context, at).factsOnVariables(symbols));
  Formula simple = context.solver.simplify(facts, 1).value_or(1);
  // Nothing is made of the knowledge that a loop cannot be reached.
  return known->second = simple.isFalse() ? 1 : simple;
}

std::optional<Formula> extentOf(Context &context, const Stmt &at, const Variable &variable,
                                const Type &array) {
  if (!array.extent) return std::nullopt;
  if (array.extent->value) return compileTimeValueOf(context.symbols, at, *array.extent);
  if (variable.function != at.function || at.contains(variable.declaration)) return std::nullopt;
  const Stmt &declared = variable.declaration ? *variable.declaration : *at.function->body;
  Formula extent = FactFinder(context, at).valueAt(*array.extent, declared);
  auto isLost = [&](const Symbol &symbol) {
    return isInner(symbol) || (symbol.variable && !context.usage.isNameable(*symbol.variable, at));
  };
  return extent.mentions(isLost) ? std::nullopt : std::optional(extent);
}

bool hasRoom(Context &context, const Stmt &at, const Variable &pointer, const Formula &bytes,
             const Formula &where) {
  Formula claim = lessEqual(bytes, context.symbols.room(pointer));
  FactFinder finder(context, at);
  finder.valueOf(pointer);
  Formula facts = finder.factsOnVariables((claim && where).symbols());
  return context.solver.isImpossible(expandEqualities(facts && where && !claim));
}

} // namespace pwadvise::analysis
