#include "restructure/Ties.h"

#include "analysis/Coverage.h"
#include "analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;

constexpr size_t MostStatements = 200;

/// The declarations that `stmt` consists of, if it is nothing else.
std::vector<const Stmt *> declarationsIn(const Stmt &stmt) {
  if (stmt.is(Stmt::Kind::Declaration)) return {&stmt};
  return stmt.is(Stmt::Kind::Block) && !stmt.hasBraces ? stmt.children
                                                       : std::vector<const Stmt *>();
}

/// The variables that `stmt` sets by name, with their values, if that is all that it is for.
std::vector<std::pair<const Variable *, const Expr *>> definitionsIn(const Stmt &stmt) {
  if (stmt.is(Stmt::Kind::Expression) && stmt.expr->is(Expr::Kind::Assign, Operator::None) &&
      (*stmt.expr)[0].is(Expr::Kind::Variable))
    return {{(*stmt.expr)[0].variable, &(*stmt.expr)[1]}};
  std::vector<std::pair<const Variable *, const Expr *>> all;
  for (const Stmt *declaration : declarationsIn(stmt)) {
    if (!declaration->is(Stmt::Kind::Declaration)) return {};
    all.emplace_back(declaration->variable, declaration->expr);
  }
  return all;
}

/// Whether `stmt` would not compile, or not mean the same, without `variable`. A type can name one.
bool names(const Stmt &stmt, const Variable &variable) {
  bool isMeasured = false;
  forEachExpr(
      stmt, [&](const Expr &part) { isMeasured |= llvm::is_contained(part.measured, &variable); });
  return isMeasured || mentions(stmt, variable) || sets(stmt, variable) ||
         (stmt.parent->contains(variable.declaration) &&
          stmt.span.begin >= variable.declaration->span.begin &&
          hasWord(stmt.span.text(), variable.name));
}

class TieFinder {
public:
  TieFinder(const Subject &subject, bool allowsFlows)
      : context(subject.context), nest(subject.nest()), root(nest.root()),
        allowsFlows(allowsFlows) {
    ties.statements = root.stmt->body->children;
    count = ties.statements.size();
    ties.precedes.assign(count, llvm::BitVector(count));
    ties.repeatable.resize(count);
    for (const Access &access : nest.accesses) groups[access.base].push_back(&access);
  }

  Ties find() && {
    llvm::SetVector<const Variable *> variables;
    for (const Stmt *stmt : ties.statements)
      for (const Stmt *declaration : declarationsIn(*stmt))
        if (declaration->variable) variables.insert(declaration->variable);
    auto shared = sharedAccessesIn(nest, root);
    for (const auto &[base, accesses] : shared)
      if (base.isScalarVariable() && writes(accesses) && base.object != root.counter->variable)
        variables.insert(base.object);

    unsettled = {variables.begin(), variables.end()};
    for (size_t at = 0; at < count; ++at) noteIfRepeatable(at);
    for (const Variable *variable : variables)
      if (unsettled.contains(variable)) tieThrough(*variable);
    for (const auto &[base, accesses] : shared)
      if (!base.isScalarVariable() && writes(accesses)) tieThrough(accesses);

    for (size_t via = 0; via < count; ++via) {
      ties.precedes[via].set(via);
      for (llvm::BitVector &row : ties.precedes)
        if (row[via]) row |= ties.precedes[via];
    }
    return ties;
  }

private:
  void join(llvm::ArrayRef<size_t> statements) {
    for (size_t one : statements)
      for (size_t other : statements) ties.precedes[one].set(other);
  }

  Accesses accessesTo(const Variable &variable, std::optional<size_t> owner = std::nullopt) const {
    Accesses found;
    for (const auto &[base, accesses] : groups)
      if (base.object == &variable)
        llvm::copy_if(accesses, std::back_inserter(found),
                      [&](const Access *each) { return !owner || ties.ownerOf(*each) == owner; });
    return found;
  }

  /// Whether it is a scalar that only the body's own text touches, and only by name.
  bool isPlain(const Variable &variable) const {
    return variable.type->isScalar() && !variable.isExposed && !context.usage.escapes(variable) &&
           llvm::none_of(
               nest.callees,
               [&](const Function *callee) { return mentions(*callee->body, variable); }) &&
           accessesTo(variable, count).empty();
  }

  void noteIfRepeatable(size_t at) {
    const Stmt &stmt = *ties.statements[at];
    std::set<const Variable *> remaining = unsettled;
    auto definitions = definitionsIn(stmt);
    for (auto [variable, value] : definitions) {
      if (!isPlain(*variable)) return;
      if (!value) continue;
      auto isUnsettled = [&](const Expr &part) {
        return part.is(Expr::Kind::Call) || remaining.contains(part.variable) ||
               llvm::any_of(part.measured, [&](auto *each) { return remaining.contains(each); });
      };
      if (!isPure(*value) || anyExpr(*value, isUnsettled)) return;
      for (auto [other, sibling] : llvm::enumerate(ties.statements))
        if (other != at && (other < at ? mentions(*sibling, *variable) : sets(*sibling, *variable)))
          return;
      bool isOutside = !root.stmt->contains(variable->declaration);
      if (isOutside ? isLiveAfter(context, *variable, *root.stmt)
                    : !ties.repeatable[ownerOf(*variable)] && ownerOf(*variable) != at)
        return;
      remaining.erase(variable);
    }
    auto isSteady = [&](const Access &access) {
      if (ties.ownerOf(access) != at) return true;
      if (access.isWrite)
        return llvm::is_contained(llvm::make_first_range(definitions), access.base.object);
      return access.base.isScalarVariable() ? !remaining.contains(access.base.object)
                                            : !writes(groups.at(access.base));
    };
    if (definitions.empty() || !llvm::all_of(nest.accesses, isSteady)) return;
    ties.repeatable.set(at);
    unsettled = remaining;
  }

  size_t ownerOf(const Variable &declared) const {
    return ties.ownerOf({.statement = declared.declaration});
  }

  /// Whether the statement may read a value of `variable` that it has not written itself.
  bool reads(size_t at, const Variable &variable) const {
    Accesses own = accessesTo(variable, at);
    return !writes(own) || llvm::any_of(own, [&](const Access *access) {
      return !access->isWrite &&
             !context.solver.isImpossible(exposureOf(context, root, *access, own));
    });
  }

  void tieThrough(const Variable &variable) {
    std::vector<size_t> users, writers;
    for (auto [at, stmt] : llvm::enumerate(ties.statements)) {
      Accesses own = accessesTo(variable, at);
      if (ties.repeatable[at] || (own.empty() && !names(*stmt, variable))) continue;
      users.push_back(at);
      if (writes(own) || sets(*stmt, variable)) writers.push_back(at);
    }
    if (!isPlain(variable) || writers.empty()) return join(users);
    // A temporary that each statement sets before it uses it, such as an inner loop's counter.
    if (!llvm::is_contained(users, ownerOf(variable)) &&
        llvm::none_of(users, [&](size_t at) { return reads(at, variable); })) {
      if (ownerOf(variable) == count && isLiveAfter(context, variable, *root.stmt)) join(writers);
      return;
    }
    // An induction would turn the subscripts that use it into data.
    if (!allowsFlows || variable.type->isPointer() || variable.type->isEnum ||
        root.find(variable) || variable.name != variable.identifier())
      return join(users);
    join(writers);
    Accesses all = accessesTo(variable);
    bool isAlwaysSet =
        ownerOf(variable) < count ||
        (!all.empty() && context.solver.isImpossible(incompletenessOf(context, nest, root, all)));
    for (size_t user : users) {
      if (llvm::is_contained(writers, user)) continue;
      ties.precedes[writers.front()].set(user);
      ties.flows.push_back({&variable, writers, user, isAlwaysSet});
    }
  }

  void tieThrough(Accesses accesses) {
    std::erase_if(accesses, [&](const Access *each) { return ties.ownerOf(*each) == count; });
    llvm::SetVector<size_t> owners;
    for (const Access *access : accesses) owners.insert(ties.ownerOf(*access));
    if (owners.size() < 2) return;
    for (const Access *first : accesses)
      for (const Access *second : accesses) {
        size_t earlier = ties.ownerOf(*first), later = ties.ownerOf(*second);
        if (earlier >= later || ties.precedes[earlier][later] ||
            (!first->isWrite && !second->isWrite))
          continue;
        Formula meet = meetInOneIteration(*first, *second);
        if (!context.solver.isImpossible(meet && knownAbout(context, nest, meet)))
          ties.precedes[earlier].set(later);
      }
    for (const Dependence &each : dependencesAcross(context, nest, root, accesses)) {
      if (each.standsForMany) return join(owners.getArrayRef());
      size_t earlier = ties.ownerOf(*each.earlier), later = ties.ownerOf(*each.later);
      if (earlier == later || ties.precedes[earlier][later]) continue;
      // To keep the order of the text costs no test.
      Formula apart = earlier < later ? 0 : independenceOf(context, nest, each);
      if (apart.isFalse())
        ties.precedes[earlier].set(later);
      else
        ties.provisos.push_back({earlier, later, {apart}});
    }
  }

  Context &context;
  const Nest &nest;
  const Loop &root;
  bool allowsFlows;
  size_t count;
  std::map<Base, Accesses> groups;
  std::set<const Variable *>
      unsettled; ///< What the body sets, other than by repeatable statements.
  Ties ties;
};

} // namespace

size_t Ties::ownerOf(const Access &access) const {
  return llvm::find_if(statements,
                       [&](const Stmt *stmt) { return stmt->contains(access.statement); }) -
         statements.begin();
}

void Ties::complete(llvm::BitVector &chosen) const {
  for (size_t at = statements.size(); at-- > 0;) {
    if (!repeatable[at]) continue;
    for (auto [variable, value] : definitionsIn(*statements[at]))
      for (size_t user = at + 1; user < statements.size(); ++user)
        if (chosen[user] && names(*statements[user], *variable)) chosen.set(at);
  }
}

std::optional<Ties> tiesOf(const Subject &subject, bool allowsFlows) {
  const Stmt &loop = subject.loop(), &body = *loop.body;
  if (!body.hasBraces || body.declaresMore || body.children.size() < 2 ||
      body.children.size() > MostStatements || isContinued(loop))
    return std::nullopt;
  unsigned done = body.span.begin;
  for (const Stmt *stmt : body.children) {
    if (!stmt->span.exact || stmt->span.begin < std::exchange(done, stmt->span.end) ||
        (stmt->declaresMore && !stmt->hasBraces))
      return std::nullopt;
    // New code in the body speaks of what the header does.
    for (const Stmt *declaration : declarationsIn(*stmt))
      if (declaration->variable && hasWord(loop.header.text(), declaration->variable->name))
        return std::nullopt;
  }
  return TieFinder(subject, allowsFlows).find();
}

} // namespace pwadvise::restructure
