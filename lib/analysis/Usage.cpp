#include "analysis/Usage.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

constexpr unsigned DeepestCall = 4;

template <class Key>
const std::vector<Use> &usesIn(const llvm::DenseMap<Key, std::vector<Use>> &table, Key key) {
  static const std::vector<Use> none;
  auto found = table.find(key);
  return found == table.end() ? none : found->second;
}

bool anyBetween(const std::vector<Moment> &sorted, Moment from, Moment to) {
  auto next = llvm::lower_bound(sorted, from);
  return next != sorted.end() && *next < to;
}

/// Whether the label lies deeper in its switch than the outermost block.
bool isBuriedCase(const Stmt &label) {
  const Stmt *outer = label.parent;
  while (outer->is(Stmt::Kind::Case)) outer = outer->parent;
  if (outer->is(Stmt::Kind::Block)) outer = outer->parent;
  return !outer || !outer->is(Stmt::Kind::Switch);
}

} // namespace

bool forgets(const Function &callee, size_t position, unsigned depth) {
  if (!callee.body || position >= callee.parameters.size() || depth > DeepestCall) return false;
  const Variable *parameter = callee.parameters[position];
  // The mention of the parameter that a place or a pointer is derived from.
  auto mentionIn = [&](const Expr *expr) {
    while (expr->is(Kind::Member) || expr->is(Kind::Element) || expr->is(Kind::Decay) ||
           expr->is(Kind::Address))
      expr = expr->operands[0];
    return loadedVariable(*expr) == parameter ? expr->operands[0] : nullptr;
  };
  llvm::DenseSet<const Expr *> harmless;
  bool isKept = parameter->isExposed;
  forEachExpr(*callee.body, [&](const Expr &expr) {
    if (expr.is(Kind::Load) || expr.is(Kind::Assign)) harmless.insert(mentionIn(expr.operands[0]));
    for (auto [at, argument] : llvm::enumerate(expr.operands))
      if (expr.callee && mentionIn(argument) && forgets(*expr.callee, at, depth + 1))
        harmless.insert(mentionIn(argument));
    isKept |= expr.variable == parameter && !harmless.contains(&expr);
  });
  return !isKept;
}

Usage::Usage(const Program &program) {
  for (const Variable &variable : program.variables)
    if (!variable.isLocal() && variable.initialiser) index(*variable.initialiser, nullptr);
  for (const Function &function : program.functions) {
    if (function.body && !function.isUnusedTemplate) index(*function.body);
    if (function.body && !function.isUnusedTemplate) bodies.push_back(&function);
    isWholeProgram |= function.isMain && function.body;
    if (function.has(LibraryRole::Effect::StartsThread)) startsThreads = &function;
    callsUnseenCode |= !function.body && !function.library && function.hasIndirectCallers;
  }
  isWholeProgram &= !callsUnseenCode && !program.isPartial;
  for (const Variable &variable : program.variables) {
    passesPointers |= variable.isExternal && variable.isDefined &&
                      (variable.type->isPointer() || variable.type->holdsPointers ||
                       (variable.type->isArray() && !variable.type->element->isFloating() &&
                        !variable.type->element->isArray()));
    // A default initialiser of a member, which has no name.
    hidesMembers |= variable.name.empty() && !variable.isLocal() && variable.type->isPointer() &&
                    !withoutConversions(*variable.initialiser).is(Kind::Literal);
  }
  for (const Stmt &scope : program.statements)
    for (const Stmt *declarer : substatementsOf(scope)) indexNames(*declarer, *declarer, scope);
  for (const SourceFile &file : program.files)
    for (const InactiveCode &code : file.inactiveCode)
      if (!code.isComment) indexInactiveCode(program, code);
}

void Usage::indexNames(const Stmt &part, const Stmt &declarer, const Stmt &scope) {
  if (part.variable) {
    auto &known = declarers[{&scope, part.variable->name}];
    if (known.empty() || known.back().statement != &declarer)
      known.push_back({&declarer, part.variable});
  }
  if (part.is(Stmt::Kind::Block) && !part.hasBraces)
    for (const Stmt *child : part.children) indexNames(*child, declarer, scope);
}

void Usage::indexInactiveCode(const Program &program, const InactiveCode &code) {
  for (const Function &function : program.functions)
    if (function.body && llvm::is_contained(code.identifiers, function.name))
      calledByFlags.insert(&function);
  if (code.changed.empty()) return;
  for (const Field &field : program.fields)
    if (llvm::is_contained(code.changed, field.name)) lostMembers.insert(&field);
  for (const Variable &variable : program.variables)
    if ((!variable.function || variable.function->span.contains(code.span)) &&
        llvm::is_contained(code.changed, variable.identifier()))
      changedByFlags.insert(&variable);
}

void Usage::index(const Stmt &stmt) {
  Moments own{.start = ++now};
  if (stmt.is(Stmt::Kind::Goto) || (stmt.is(Stmt::Kind::Case) && isBuriedCase(stmt)))
    jumping.insert(stmt.function);
  if (stmt.is(Stmt::Kind::Opaque)) {
    excursions.push_back(now);
    if (!stmt.children.empty()) opaque.insert(stmt.function);
    for (const Stmt *child : stmt.children)
      if (child->is(Stmt::Kind::Expression)) {
        escaped.insert(containingVariable(*child->expr));
        retained.insert(containingVariable(*child->expr));
      }
  }
  for (const Type *type = stmt.variable ? stmt.variable->type : nullptr; type; type = type->element)
    if (type->extent && !isPure(*type->extent)) index(*type->extent, nullptr);
  if (stmt.init) index(*stmt.init);
  own.test = ++now;
  if (stmt.expr) index(*stmt.expr, &stmt);
  for (const Stmt *part : substatementsOf(stmt))
    if (part != stmt.init) index(*part);
  if (stmt.step) index(*stmt.step, &stmt);
  own.end = ++now;
  moments[&stmt] = own;
}

void Usage::index(const Expr &expr, const Stmt *stmt) {
  if (expr.is(Kind::Call)) return indexCall(expr, stmt);
  if (expr.statement) index(*expr.statement);
  for (const Expr *operand : expr.operands) {
    bool isAccessed = expr.is(Kind::Load) || (expr.is(Kind::Assign) && operand == expr.operands[0]);
    if (isAccessed)
      indexPlace(*operand, stmt);
    else
      index(*operand, stmt);
  }
  if (expr.is(Kind::Opaque)) excursions.push_back(++now);
  indexMembers(expr);
  // A place that is neither loaded nor assigned is having its address taken.
  if (const Variable *variable = containingVariable(expr)) {
    escaped.insert(variable);
    if (!lent.contains(&expr)) retained.insert(variable);
  }
  if (!expr.is(Kind::Assign)) return;
  if (const Variable *variable = containingVariable(expr[0]))
    changes[variable].push_back({&expr, stmt, ++now});
  else if (!expr.type->isFloating())
    pointerWrites.push_back(++now);
}

void Usage::indexMembers(const Expr &expr) {
  if (expr.field) lostMembers.insert(expr.field);
  if (expr.is(Kind::Assign, Operator::None) && expr[0].field && expr.type->isPointer())
    memberValues[expr[0].field].push_back(expr.operands[1]);
  auto isAddress = [](const Expr *item) {
    return item->type->isPointer() && !withoutConversions(*item).is(Kind::Literal);
  };
  bool isUnmodelled =
      expr.is(Kind::Opaque) && !expr.isLibraryCode && !expr.isAllocation && !expr.isRelease;
  hidesMembers |= (expr.is(Kind::List) || isUnmodelled) && expr.type->holdsPointers &&
                  llvm::any_of(expr.operands, isAddress);
  // A struct that is seen as another type.
  auto leadsToPointers = [](const Type &type) {
    return type.isPointer() && type.element->holdsPointers && !type.element->isLibrary;
  };
  if (expr.is(Kind::Convert) && expr[0].type->isPointer() && expr.type->isPointer() &&
      expr.type->element->identity != "void" && expr[0].type->element->identity != "void" &&
      expr.type->element->identity != expr[0].type->element->identity)
    hidesMembers |= leadsToPointers(*expr.type) || leadsToPointers(*expr[0].type);
  passesPointers |= isUnmodelled && !expr.operands.empty();
}

llvm::ArrayRef<const Expr *> Usage::valuesOf(const Field &field) const {
  auto found = memberValues.find(&field);
  if (found == memberValues.end()) return {};
  return found->second;
}

bool Usage::seesAllValuesOf(const Field &field) const {
  return isWholeProgram && !hidesMembers && !field.sharesStorage && !field.isSealed &&
         !lostMembers.contains(&field) && memberValues.contains(&field);
}

void Usage::indexPlace(const Expr &place, const Stmt *stmt) {
  if (place.is(Kind::Variable)) return;
  if (place.is(Kind::Member)) return indexPlace(place[0], stmt);
  if (!place.is(Kind::Element) || !place[0].is(Kind::Decay)) return index(place, stmt);
  indexPlace(place[0][0], stmt);
  if (place.operands.size() > 1) index(place[1], stmt);
}

void Usage::indexCall(const Expr &call, const Stmt *stmt) {
  using Effect = LibraryRole::Effect;
  const Function &callee = *call.callee;
  bool keepsNoPointer = callee.has(Effect::InputOutput) || callee.has(Effect::AllocatesInto);
  for (auto [at, argument] : llvm::enumerate(call.operands)) {
    const Expr &bare = withoutConversions(*argument);
    if ((bare.is(Kind::Address) || bare.is(Kind::Decay)) && (keepsNoPointer || forgets(callee, at)))
      for (const Expr *part = &bare; !part->operands.empty() && !part->is(Kind::Load);)
        lent.insert(part = part->operands[0]);
    if (keepsNoPointer && bare.is(Kind::Address) && bare[0].variable)
      changes[bare[0].variable].push_back({&call, stmt, ++now});
    else
      index(*argument, stmt);
  }
  calls[&callee].push_back({&call, stmt, ++now});
  if (!callee.library || callee.isUnmodelled()) excursions.push_back(now);
  if (keepsNoPointer || callee.has(Effect::HiddenState)) pointerWrites.push_back(now);
  if (callee.has(Effect::JumpsBack) && stmt) jumping.insert(stmt->function);
  callsUnseenCode |= !callee.body && !callee.library;
  passesPointers |=
      !callee.body && !callee.library && llvm::any_of(call.operands, [](const Expr *argument) {
        return !argument->type->isIntegral() && !argument->type->isFloating() &&
               !withoutConversions(*argument).is(Kind::Literal) &&
               !anyExpr(*argument, [](const Expr &part) { return part.is(Kind::String); });
      });
}

const std::vector<Use> &Usage::changesOf(const Variable &variable) const {
  return usesIn(changes, &variable);
}

llvm::ArrayRef<Use> Usage::changesOf(const Variable &variable, Moment from, Moment to) const {
  llvm::ArrayRef<Use> all = changesOf(variable);
  const Use *first = std::ranges::lower_bound(all, from, {}, &Use::moment);
  return {first, std::ranges::lower_bound(first, all.end(), to, {}, &Use::moment)};
}

const std::vector<Use> &Usage::callsOf(const Function &function) const {
  return usesIn(calls, &function);
}

bool Usage::seesAllUsesOf(const Variable &variable) const {
  return !variable.isExposed && variable.isDefined && (!variable.isExternal || isWholeProgram);
}

bool Usage::escapes(const Variable &variable) const {
  return escaped.contains(&variable) || !seesAllUsesOf(variable);
}

bool Usage::seesAllCallsOf(const Function &function) const {
  // With no call in sight, the function is waiting for callers that are yet to be written.
  return !function.hasIndirectCallers && !calledByFlags.contains(&function) &&
         (!function.isExternal || isWholeProgram) && !callsOf(function).empty();
}

const std::set<const Variable *> &Usage::staticsOfCallbacks(const Function &caller) const {
  auto [known, isNew] = calledBack.try_emplace(&caller);
  if (!isNew) return known->second;
  std::set<const Function *> seen = {&caller};
  std::vector<const Function *> pending;
  for (const Function *function : bodies)
    if (!function->isMain &&
        (function->hasIndirectCallers || (function->isExternal && !isWholeProgram)))
      pending.push_back(function);
  while (!pending.empty()) {
    const Function *function = pending.back();
    pending.pop_back();
    if (!function->body || !seen.insert(function).second) continue;
    forEachExpr(*function->body, [&](const Expr &expr) {
      if (expr.callee) pending.push_back(expr.callee);
      if (expr.variable && !expr.variable->isLocal() && expr.variable->isDefined)
        known->second.insert(expr.variable);
    });
  }
  return known->second;
}

bool Usage::isNeverChanged(const Variable &variable) const {
  if (isUnsteady(variable)) return false;
  return variable.type->isConst || (changesOf(variable).empty() && !escapes(variable));
}

const Expr *Usage::lastingValueOf(const Variable &variable) const {
  auto isFixed = [&](const Variable *each) {
    return each && !each->isLocal() && each->initialiser && isNeverChanged(*each);
  };
  auto varies = [&](const Expr &part) {
    if (part.callee) return !part.callee->library;
    if (!part.is(Kind::Load) || part.value) return false;
    const Variable *read = loadedVariable(part);
    return !isFixed(read) || !read->initialiser->value;
  };
  return isFixed(&variable) && !anyExpr(*variable.initialiser, varies) ? variable.initialiser
                                                                       : nullptr;
}

bool Usage::mayChange(const Variable &variable, const Function &function, Moment from,
                      Moment to) const {
  if (!changesOf(variable, from, to).empty()) return true;
  auto isOwn = [&](const Use &change) {
    return function.isMain && change.statement && change.statement->function == &function;
  };
  bool isChangedByCalls =
      escapes(variable) || (!variable.isLocal() && !llvm::all_of(changesOf(variable), isOwn));
  return (isChangedByCalls && anyBetween(excursions, from, to)) ||
         (escapes(variable) && anyBetween(pointerWrites, from, to));
}

bool Usage::isUnchanged(const Variable &variable, Moment since, const Stmt &at) const {
  if (isNeverChanged(variable)) return true;
  if (isUnsteady(variable) || hasJumps(*at.function)) return false;
  Moment until = startOf(at);
  for (const Stmt *loop = enclosingLoop(at); loop; loop = enclosingLoop(*loop))
    if (testOf(*loop) > since) until = endOf(*loop);
  return !mayChange(variable, *at.function, since, until);
}

const Expr *Usage::definitionAt(const Variable &variable, const Stmt &at) const {
  auto reaches = [&](const Stmt &stmt) {
    return endOf(stmt) < startOf(at) && isUnchanged(variable, endOf(stmt), at);
  };
  for (const Use &use : changesOf(variable)) {
    const Stmt *stmt = use.statement;
    if (stmt && stmt->is(Stmt::Kind::Expression) && stmt->expr == use.expr &&
        use.expr->is(Kind::Assign, Operator::None) && (*use.expr)[0].variable &&
        stmt->parent->hasBraces && !stmt->parent->parent->is(Stmt::Kind::Switch) &&
        stmt->parent->contains(&at) && reaches(*stmt))
      return use.expr->operands[1];
  }
  if (!variable.isLocal()) return lastingValueOf(variable);
  return variable.declaration && reaches(*variable.declaration) ? variable.initialiser : nullptr;
}

bool Usage::isNameable(const Variable &variable, const Stmt &at) const {
  if (variable.name.empty()) return false;
  for (const Stmt *inner = &at; inner->parent; inner = inner->parent) {
    auto named = declarers.find({inner->parent, variable.name});
    if (named == declarers.end()) continue;
    const Declarer *next = llvm::partition_point(named->second, [&](const Declarer &each) {
      return startOf(*each.statement) < startOf(*inner);
    });
    if (next != named->second.begin()) return next[-1].variable == &variable;
  }
  for (const Variable *parameter : at.function->parameters)
    if (parameter->name == variable.name) return parameter == &variable;
  if (variable.function) return llvm::is_contained(at.function->captures, &variable);
  if (const Scope *scope = at.function->signature.scope; scope && scope->hides(variable.name))
    return false;
  // What else a header can name is up to the files that include it.
  if (at.span.file && !at.span.file->isInput && variable.span.file != at.span.file)
    return llvm::any_of(codeRunBy(*at.function->body),
                        [&](const Stmt *code) { return mentions(*code, variable); });
  return isVisible(variable.visibility, at.span) &&
         (variable.span.file != at.span.file || variable.span.begin < at.span.begin);
}

} // namespace pwadvise::analysis
