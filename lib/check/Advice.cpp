#include "check/Advice.h"

#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

bool isProved(Context &context, const Nest &nest, const std::vector<Requirement> &requirements) {
  return llvm::all_of(requirements, [&](const Requirement &each) {
    return context.solver.implies(today(knownAbout(context, nest, each.condition)),
                                  today(each.condition));
  });
}

/// Whether `expr` reads `variable`, and where.
const Expr *readIn(const Expr &expr, const Variable &variable) {
  if (expr.variable == &variable) return &expr;
  const bool isOverwritten =
      expr.is(Expr::Kind::Assign, Operator::None) && containingVariable(expr[0]) == &variable;
  for (const Expr *operand : llvm::drop_begin(expr.operands, isOverwritten))
    if (const Expr *read = readIn(*operand, variable)) return read;
  return nullptr;
}

bool onlyUpdates(const Stmt &stmt, const Variable &variable, Operator op) {
  const std::map<const Expr *, patterns::Update> updates = patterns::updatesIn(stmt);
  bool does = true;
  forEachExpr(stmt, [&](const Expr &expr) {
    if (expr.variable == &variable) does &= updates.contains(&expr) && updates.at(&expr).op == op;
  });
  return does;
}

} // namespace

Advice::Advice(Context &context, const Stmt &loop) : context(context) {
  context.solver.renewBudget();
  nest = describe(context, loop);
}

Accesses Advice::accessesBeside(const Expr &place, const Loop &loop) const {
  for (const auto &[base, accesses] : sharedAccessesIn(nest, loop))
    if (llvm::any_of(accesses, [&](const Access *access) { return access->place == &place; }))
      return accesses;
  return {};
}

bool Advice::writesTo(const Expr &place) const {
  return writes(accessesBeside(place, nest.root()));
}

std::optional<patterns::Parallelism> Advice::on(const Expr &place, const Stmt *stmt) const {
  const Loop *loop = stmt ? nest.find(*stmt) : &nest.root();
  const Accesses accesses = loop && loop->counter ? accessesBeside(place, *loop) : Accesses();
  if (accesses.empty()) return std::nullopt;
  // What is not followed cannot touch a variable that only this function knows.
  const Variable *variable = accesses.front()->base.object;
  const bool isOwn = variable && variable->isLocal() && !context.usage.isRetained(*variable);
  if (llvm::any_of(nest.obstacles, [&](const Obstacle &obstacle) {
        return obstacle.id != "side-effect" && !(isOwn && obstacle.id == "unknown-call");
      }))
    return std::nullopt;
  OrObstacle<patterns::Parallelism> answer =
      patterns::resolve({context, nest, *loop, patterns::updatesIn(nest, *loop), accesses, {}});
  if (!answer || !isProved(context, nest, answer->requirements)) return std::nullopt;
  return *answer;
}

std::optional<patterns::Parallelism> Advice::onAll(const Stmt &stmt) const {
  const Loop *loop = nest.find(stmt);
  if (!loop || !nest.obstacles.empty()) return std::nullopt;
  OrObstacle<patterns::Parallelism> answer = patterns::parallelismOf(context, nest, *loop, {});
  if (!answer || !isProved(context, nest, answer->requirements)) return std::nullopt;
  return *answer;
}

std::optional<std::string> Advice::sectionFor(const Expr &place, const std::string &name,
                                              const Stmt *earlier) const {
  const Accesses accesses = accessesBeside(place, nest.root());
  if (accesses.empty() || !nest.obstacles.empty() || accesses.front()->base.name() != name)
    return std::nullopt;
  OrObstacle<Footprint> footprint =
      footprintOf(context, nest, accesses, everyLoopRuns(context, nest));
  if (!footprint || footprint->isWhole || footprint->overreach || !hasNames(footprint->first) ||
      !hasNames(footprint->length) || !isProved(context, nest, {{footprint->condition}}))
    return std::nullopt;
  // A section of negative length is an error, even where the loop would not run.
  Formula length = footprint->length;
  Formula sizes = knownAbout(context, nest, length);
  for (const Symbol *symbol : length.symbols()) sizes = sizes && lessEqual(0, *symbol);
  if (!context.solver.implies(today(sizes), today(lessEqual(0, length))))
    length = select(everyLoopRuns(context, nest), length, 0);
  auto differsEarlier = [&](const Symbol &symbol) {
    const Usage &usage = context.usage;
    if (!symbol.variable) return !today(Formula(symbol)).constant();
    return !usage.isNameable(*symbol.variable, *earlier) ||
           !usage.isUnchanged(*symbol.variable, usage.startOf(*earlier), *nest.root().stmt);
  };
  if (earlier && (length.mentions(differsEarlier) || footprint->first.mentions(differsEarlier)))
    return std::nullopt;
  return name + "[" + analysis::textOf(footprint->first) + ":" + analysis::textOf(length) + "]";
}

std::map<const Expr *, patterns::Update> updatesIn(const Execution &execution) {
  std::map<const Expr *, patterns::Update> updates =
      patterns::updatesIn(*execution.nest.root().stmt);
  for (const Function *callee : execution.nest.callees)
    updates.merge(patterns::updatesIn(*callee->body));
  return updates;
}

const Stmt *loneLoopOf(const Directive &directive) {
  const Stmt *stmt = directive.statement ? &withoutBraces(*directive.statement) : nullptr;
  return stmt && stmt->isLoop() ? stmt : nullptr;
}

void reduceOutwards(Mending &mending, const Construct &inner, const Variable &variable,
                    Operator op) {
  const std::string clause = "reduction(" + reductionName(op) + ": " + variable.name + ")";
  bool isShared = false; // By the threads of the construct in hand, which combine into it.
  for (const Construct *outer = &inner; outer; outer = outer->parent) {
    const Directive &directive = *outer->directive;
    if (!directive.statement || directive.statement->contains(variable.declaration)) return;
    if (directive.statement->function != inner.directive->statement->function) return;
    const bool isListed = directive.listing(variable, {"reduction"}).first;
    if (!isListed && directive.listing(variable, {"private", "firstprivate", "lastprivate"}).first)
      return outer == &inner ? void(mending.fail()) : void();
    const bool takesClause =
        directive.isOpenAcc()
            ? directive.has(Leaf::Loop)
            : outer->teams || (outer->threads && !isShared) ||
                  (directive.isOnLoop() && directive.leaves.back() != Leaf::Distribute);
    if (takesClause && !isListed && !onlyUpdates(*directive.statement, variable, op))
      return outer == &inner ? void(mending.fail()) : void();
    // If each member runs all of the inner construct, its result would count once for each.
    if (const Loop *members = outer->threads ? outer->threads : outer->teams;
        outer != &inner && members && !isListed && takesClause &&
        !Team{outer, members}.shareAround(&inner))
      return void(mending.fail());
    if (takesClause && !isListed) mending.unshare(directive, variable).add(directive, clause);
    isShared = (directive.has(Leaf::For) || directive.has(Leaf::Loop)) && !outer->threads;
    if (!outer->device) continue;
    // A reduction on the kernel's own directive implies the mapping, but older compilers do not.
    auto [mapping, item] = directive.mapping(variable);
    if (!mapping && !directive.isOpenAcc())
      mending.add(directive, clauseFor(directive, {true, true}, variable.name));
    return;
  }
}

const Expr *laterReadOf(const Context &context, const Variable &variable, const Stmt &stmt) {
  if (!isLiveAfter(context, variable, stmt)) return nullptr;
  const Expr *found = nullptr;
  bool isMentioned = false;
  forEachStmt(*stmt.function->body, [&](const Stmt &later) {
    if (isMentioned || context.usage.startOf(later) < context.usage.endOf(stmt)) return;
    // A construct that makes its own copy does not read the original.
    for (const Stmt *outer = &later; outer && !outer->contains(&stmt); outer = outer->parent)
      for (const Directive *directive : outer->directives)
        if (directive->listing(variable, {"private"}).first) return;
    if (later.isLoop() && later.init && sets(*later.init, variable)) isMentioned = true;
    if (isMentioned || !later.expr) return;
    found = readIn(*later.expr, variable);
    isMentioned =
        anyExpr(*later.expr, [&](const Expr &part) { return part.variable == &variable; });
  });
  return found;
}

} // namespace pwadvise::check
