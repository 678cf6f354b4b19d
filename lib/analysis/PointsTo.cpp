#include "analysis/PointsTo.h"

#include "analysis/PointerFlow.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <set>

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

constexpr size_t DeepestCall = 6;
constexpr size_t MostSteps = 2000;

/// How a pointer's value came to the place that was asked about.
struct Route {
  std::vector<const Expr *> calls; ///< The calls that returned it, the outermost first.
  bool isFresh = true;             ///< It has been through no global and came from no caller.

  auto operator<=>(const Route &) const = default;
};

/// A variable, a call that allocates, or, with neither, whatever an unseen caller passed.
struct Origin {
  const Variable *object = nullptr;
  const Expr *allocation = nullptr;
  Route route;

  bool isIncoming() const { return !object && !allocation; }
  bool isNew() const { return route.isFresh && (allocation || (object && object->isLocal())); }
};

bool areDistinct(const Origin &a, const Origin &b) {
  if (a.isIncoming() || b.isIncoming()) return a.isNew() || b.isNew();
  if (a.object != b.object || a.allocation != b.allocation) return true;
  return a.allocation &&
         llvm::any_of(llvm::zip(llvm::reverse(a.route.calls), llvm::reverse(b.route.calls)),
                      [](auto pair) { return std::get<0>(pair) != std::get<1>(pair); });
}

class Trace {
public:
  explicit Trace(const Usage &usage) : usage(usage) {}

  std::vector<Origin> origins;
  bool isLost = false; ///< It may point anywhere.

  bool passesThrough(const Variable &variable) const {
    return llvm::any_of(visited, [&](auto &visit) { return visit.first == &variable; });
  }

  void follow(Referent referent) {
    if (!referent.variable)
      isLost = true;
    else if (referent.isPointee)
      follow(*referent.variable, {});
    else
      reach(*referent.variable, {});
  }

  void follow(const Expr &pointer, const Route &route) {
    switch (pointer.kind) {
    case Kind::Literal:
    case Kind::Constant: isLost |= pointer.value.value_or(0) != 0; return;
    case Kind::Convert:
    case Kind::Assign: return follow(pointer[0], route);
    case Kind::Variable: return follow(*pointer.variable, route);
    case Kind::Load:
      if (pointer[0].field) return followMember(*pointer[0].field);
      return pointer[0].variable ? follow(pointer[0], route) : lose();
    case Kind::Address:
    case Kind::Decay: return followPlace(pointer[0], route);
    case Kind::Conditional: follow(pointer[1], route); return follow(pointer[2], route);
    case Kind::Binary:
      if (!pointer.type->isPointer()) return lose();
      return follow(pointer[pointer[1].type->isPointer() ? 1 : 0], route);
    case Kind::Call: return followResult(pointer, route);
    default: return pointer.isAllocation ? origins.push_back({nullptr, &pointer, route}) : lose();
    }
  }

  void followPlace(const Expr &place, const Route &route) {
    if (place.variable)
      reach(*place.variable, route);
    else if (place.is(Kind::Member))
      followPlace(place[0], route);
    else if (place.is(Kind::Element))
      follow(place[0], route);
    else
      lose();
  }

  bool isKnown() const {
    return !isLost && llvm::none_of(origins, std::mem_fn(&Origin::isIncoming));
  }

private:
  void lose() { isLost = true; }

  void reach(const Variable &object, const Route &route) {
    isLost |= object.isExposed;
    origins.push_back({&object, nullptr, route});
  }

  /// A member holds what is assigned to that member of any object.
  void followMember(const Field &field) {
    if (!usage.seesAllValuesOf(field)) return lose();
    if (visitedFields.insert(&field).second)
      for (const Expr *value : usage.valuesOf(field)) follow(*value, {{}, false});
  }

  void followResult(const Expr &call, Route route) {
    if (call.callee->has(LibraryRole::Effect::Allocates))
      return origins.push_back({nullptr, &call, route});
    if (!call.callee->body || route.calls.size() == DeepestCall) return lose();
    route.calls.push_back(&call);
    forEachStmt(*call.callee->body, [&](const Stmt &stmt) {
      if (stmt.is(Stmt::Kind::Return) && stmt.expr) follow(*stmt.expr, route);
    });
  }

  void follow(const Variable &pointer, Route route) {
    if (!pointer.isLocal()) route = {{}, false};
    if (!pointer.type->isPointer() || usage.escapes(pointer) || usage.isUnsteady(pointer) ||
        visited.size() > MostSteps)
      return lose();
    if (!visited.emplace(&pointer, route).second) return;
    if (pointer.initialiser) follow(*pointer.initialiser, route);
    for (const Use &use : usage.changesOf(pointer)) {
      const Expr &change = *use.expr;
      if (change.is(Kind::Assign, Operator::None))
        follow(change[1], route);
      else if (change.callee && change.callee->has(LibraryRole::Effect::AllocatesInto))
        origins.push_back({nullptr, &change, route});
      else if (change.callee)
        lose();
    }
    if (pointer.storage == Variable::Storage::Parameter) followArguments(pointer, route);
  }

  void followArguments(const Variable &parameter, Route route) {
    // A lambda may be passed what it has captured.
    if (!parameter.function || parameter.function->isLambda) return lose();
    const Function &function = *parameter.function;
    size_t position = llvm::find(function.parameters, &parameter) - function.parameters.begin();
    auto followIn = [&](const Expr &call, const Route &outer) {
      position < call.operands.size() ? follow(call[position], outer) : lose();
    };
    if (!route.calls.empty()) {
      const Expr &call = *route.calls.back();
      route.calls.pop_back();
      followIn(call, route);
    } else if (usage.seesAllCallsOf(function)) {
      for (const Use &call : usage.callsOf(function)) followIn(*call.expr, {{}, false});
    } else if (route.isFresh) {
      origins.push_back({});
    } else {
      lose();
    }
  }

  const Usage &usage;
  std::set<std::pair<const Variable *, Route>> visited;
  std::set<const Field *> visitedFields;
};

bool areApart(const Trace &a, const Trace &b) {
  return !a.isLost && !b.isLost && llvm::all_of(a.origins, [&](const Origin &one) {
    return llvm::all_of(b.origins, [&](const Origin &other) { return areDistinct(one, other); });
  });
}

bool areApartAt(const Usage &usage, const Variable &a, const Variable &b, const Stmt &at,
                size_t depth);

/// Whether two parameters are apart in each call, as in `step(u, v); step(v, u);`.
bool areApartInEachCall(const Usage &usage, const Variable &a, const Variable &b, size_t depth) {
  const Function *function = a.function;
  if (!function || !usage.seesAllCallsOf(*function) || depth == DeepestCall) return false;
  return llvm::all_of(usage.callsOf(*function), [&](const Use &call) {
    std::vector<Trace> traces;
    std::vector<const Variable *> passed;
    for (auto [parameter, argument] : llvm::zip(function->parameters, call.expr->operands))
      if (parameter == &a || parameter == &b) {
        traces.emplace_back(usage).follow(*argument, {});
        passed.push_back(loadedVariable(withoutConversions(*argument)));
      }
    if (traces.size() != 2) return false;
    return areApart(traces[0], traces[1]) ||
           (passed[0] && passed[1] && call.statement && !call.statement->isLoop() &&
            !call.statement->init &&
            areApartAt(usage, *passed[0], *passed[1], *call.statement, depth + 1));
  });
}

bool areApartAt(const Usage &usage, const Variable &a, const Variable &b, const Stmt &at,
                size_t depth) {
  return stayApart(
      usage, a, b, at, [&](const Expr *value, const Variable &from, const Variable &other) {
        Trace first(usage), second(usage);
        if (value)
          first.follow(*value, {});
        else
          first.follow({&from, true});
        second.follow({&other, true});
        auto isMadeByValue = [&](const Origin &origin) {
          return origin.allocation && origin.route.isFresh &&
                 llvm::is_contained(origin.route.calls, value);
        };
        if (areApart(first, second) ||
            (!first.isLost && llvm::all_of(first.origins, isMadeByValue)))
          return false;
        // Only what may decide the question is worth a look at the callers.
        bool isRelevant = (&from == &a || &from == &b) && (&other == &a || &other == &b);
        return value || !isRelevant || !areApartInEachCall(usage, from, other, depth);
      });
}

bool isRestrictedFrom(const Usage &usage, Referent referent, const Trace &other, const Stmt &at) {
  const Variable *pointer = referent.variable;
  return referent.isPointee && pointer && pointer->type->isRestrict && pointer->isLocal() &&
         pointer->function == at.function && !usage.escapes(*pointer) && !other.isLost &&
         !other.passesThrough(*pointer);
}

} // namespace

bool areAlwaysApart(const Usage &usage, const Expr &a, const Expr &b) {
  Trace first(usage), second(usage);
  first.followPlace(a, {}), second.followPlace(b, {});
  return first.isKnown() && second.isKnown() && areApart(first, second);
}

bool isHidden(const Usage &usage, const Expr &place, const Function &caller) {
  Trace trace(usage);
  trace.followPlace(place, {});
  if (!trace.isKnown() || usage.showsPointers()) return false;
  const std::set<const Variable *> &reached = usage.staticsOfCallbacks(caller);
  auto mayPoint = [](const Variable *variable) {
    const Type *type = variable->type;
    while (type->isArray()) type = type->element;
    return type->isPointer() || (type->holdsPointers && !type->isLibrary);
  };
  return llvm::none_of(reached, mayPoint) &&
         llvm::none_of(trace.origins, [&](const Origin &origin) {
           return origin.object && (origin.object->isExternal || reached.contains(origin.object));
         });
}

Separation separationOf(const Usage &usage, Referent a, Referent b, const Stmt &at) {
  for (Referent one : {a, b})
    if (!one.isPointee && !usage.escapes(*one.variable)) return Separation::Apart;
  auto isPlainObject = [](Referent one) { return !one.isPointee && !one.variable->isExposed; };
  if (isPlainObject(a) && isPlainObject(b) && a.variable != b.variable) return Separation::Apart;
  Trace first(usage), second(usage);
  first.follow(a);
  second.follow(b);
  if (areApart(first, second)) return Separation::Apart;
  if (a.isPointee && b.isPointee && a.variable && b.variable &&
      areApartAt(usage, *a.variable, *b.variable, at, 0))
    return Separation::Apart;
  bool isRestricted =
      isRestrictedFrom(usage, a, second, at) || isRestrictedFrom(usage, b, first, at);
  return isRestricted ? Separation::Restricted : Separation::Unknown;
}

} // namespace pwadvise::analysis
