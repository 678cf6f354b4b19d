// What directives and the calls of their runtimes do to the order of execution.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

bool isExclusive(const Directive &directive) {
  return directive.has(Leaf::Critical) || directive.has(Leaf::Atomic) ||
         directive.has(Leaf::Ordered);
}

bool endsWithBarrier(const Directive &directive) {
  if (directive.isOpenAcc() || directive.has(Leaf::Parallel) || directive.has(Leaf::Teams))
    return false;
  bool shares = llvm::any_of(std::array{Leaf::For, Leaf::Loop, Leaf::Sections, Leaf::Single},
                             [&](Leaf leaf) { return directive.has(leaf); });
  return directive.has(Leaf::Barrier) || (shares && !directive.find("nowait"));
}

/// Whether `stmt` is worksharing that only threads from outside can reach.
bool isOrphaned(const Stmt &stmt) {
  const Directive *first = stmt.directives.empty() ? nullptr : stmt.directives.front();
  return first &&
         llvm::is_contained({Leaf::For, Leaf::Sections, Leaf::Distribute}, first->leaves.front());
}

} // namespace

void Walker::walk(Execution &result) && {
  static const Outline none;
  course = execution = &result;
  outline = &none;
  beginStretch();
  if (isOrphaned(root)) {
    static const Directive team{.name = "parallel", .leaves = {Leaf::Parallel}};
    walkConstruct(root, team, root.directives);
  } else {
    walk(root);
  }
  result.nest = std::move(*this).finish({&root});
}

void Walker::walkUnder(const Stmt &stmt, llvm::ArrayRef<const Directive *> directives) {
  if (directives.empty()) return walkParts(stmt);
  walkConstruct(stmt, *directives.front(), directives.drop_front());
}

void Walker::walkConstruct(const Stmt &stmt, const Directive &directive,
                           llvm::ArrayRef<const Directive *> inner) {
  solver.renewBudget();
  llvm::SaveAndRestore inText(ownFrames, frames.size());
  llvm::SaveAndRestore inStatement(statement, &stmt);
  Construct &own = execution->constructs.emplace_back(
      Construct{.directive = &directive, .parent = construct, .around = current});
  own.reached = state.reach;
  if (const Clause *test = directive.find("if"); test && test->value)
    own.condition = this->test(*test->value);
  own.value = valueOf(directive, directive.isOpenAcc() ? "async" : "safelen");
  const std::optional<Formula> teams = valueOf(directive,
                                               directive.isOpenAcc() ? "num_gangs" : "num_teams"),
                               threads = valueOf(directive, "num_threads");
  addSections(own);
  std::vector<Copy> copies = copiesFor(own);

  own.first = nest.accesses.size();
  own.begun = execution->events.size();
  llvm::SaveAndRestore inConstruct(construct, static_cast<const Construct *>(&own));
  note(Event::Kind::Begin, directive.span);
  if (directive.offloads()) own.device = &beginScope(stmt);
  size_t hiddenOutside = hidden.size();
  // The copies that a kernel makes by itself are shared by its teams.
  for (const Copy &copy : copies)
    if (!copy.clause && copy.kind == Copy::Kind::FirstPrivate && own.device) hide(own, copy);
  size_t hiddenOnDevice = hidden.size();

  if (directive.has(Leaf::Teams)) own.teams = &beginTeam(stmt, teams);
  if (directive.has(Leaf::Parallel)) own.threads = &beginTeam(stmt, threads);
  if (directive.isOnLoop() || directive.has(Leaf::Task) || isExclusive(directive) ||
      !copies.empty())
    own.scope = &beginScope(stmt);
  for (const Copy &copy : copies)
    if (copy.clause || copy.kind != Copy::Kind::FirstPrivate || !own.device) hide(own, copy);
  const bool wasAlone = std::exchange(isAlone, isAlone || isExclusive(directive));
  walkBody(own, stmt, inner);

  uncover(hiddenOnDevice);
  returnTo(own.device ? own.device : own.around);
  isAlone = wasAlone;
  state.reach = own.reached;
  for (const Copy &copy : own.copies) copyOut(copy);
  uncover(hiddenOutside);
  returnTo(own.around);
  own.end = nest.accesses.size();
  note(Event::Kind::End, directive.span);
  own.ended = execution->events.size();
  if (endsWithBarrier(directive)) passBarrier(directive.span);
}

void Walker::walkBody(Construct &own, const Stmt &stmt, llvm::ArrayRef<const Directive *> inner) {
  const Directive &directive = *own.directive;
  if (isExclusive(directive)) forget(stmt);
  if (const Construct *team = own.nearest(Leaf::Parallel); team && directive.has(Leaf::Masked))
    state.reach =
        state.reach && equal(*team->threads->index, valueOf(directive, "filter").value_or(0));

  auto last = std::prev(nest.loops.end());
  walkUnder(stmt, inner);
  std::vector<const Stmt *> shared = directive.loops();
  for (const Loop &loop : llvm::make_range(std::next(last), nest.loops.end()))
    if (!loop.isScope && own.loops.size() < shared.size() && loop.stmt == shared[own.loops.size()])
      own.loops.push_back(&loop);
}

std::optional<Formula> Walker::valueOf(const Directive &directive, std::string_view clause) {
  const Clause *found = directive.find(clause);
  return found && found->value ? evaluate(*found->value).number : std::nullopt;
}

Loop &Walker::beginScope(const Stmt &stmt) {
  const Symbol &index = context.symbols.fresh(Symbol::Kind::Index, nullptr, depth() + 1);
  Loop &scope = nest.loops.emplace_back(Loop{.stmt = &stmt,
                                             .parent = current,
                                             .depth = depth() + 1,
                                             .index = &index,
                                             .reached = state.reach,
                                             .range = 1,
                                             .isScope = true});
  current = &scope;
  return scope;
}

Loop &Walker::beginTeam(const Stmt &stmt, const std::optional<Formula> &size) {
  Loop &team = beginScope(stmt);
  const Symbol *&unstated = unstatedSizes[{&stmt, team.depth}];
  if (!unstated) unstated = &context.symbols.fresh(Symbol::Kind::Entry, nullptr, 0);
  Formula count = size.value_or(*unstated);
  team.range = between(0, *team.index, count - 1);
  teamSizes[&team] = count;
  return team;
}

void Walker::returnTo(const Loop *outer) {
  current = outer;
  for (auto &[variable, value] : state.scalars)
    if (value.depth > depth()) value = unknown(*variable->type, depth());
}

/// After a barrier, all threads see one value in what they share, whichever of them wrote it.
void Walker::passBarrier(Span span) {
  const Construct *team = construct->nearest(Leaf::Parallel);
  if (!team) return;
  note(Event::Kind::Barrier, span);
  const Loop &threads = *team->threads, *repeated = current;
  while (repeated->isScope) repeated = repeated->parent;
  for (auto &[variable, value] : state.scalars) {
    if (baseOf(*variable).depth >= threads.depth) continue;
    if (value.target && execution->blocks.contains(value.target->base.pointer))
      value.target->base.depth = std::min(value.target->base.depth, threads.depth - 1);
    else if (value.depth == threads.depth ||
             (value.number && value.number->mentions(*threads.index)))
      value = unknown(*variable->type, repeated->depth);
  }
}

Event &Walker::note(Event::Kind kind, Span span) {
  return execution->events.emplace_back(
      Event{kind, nest.accesses.size(), construct, current, state.reach, span});
}

void Walker::noteLoss(Span span, std::string reason, Event::Kind kind) {
  if (!execution || state.reach.isFalse()) return;
  note(kind, span).reason = std::move(reason);
  std::erase_if(cells, [](const auto &cell) { return cell.second.value.number.has_value(); });
  for (const Variable &variable : context.program.variables)
    if (state.scalars.contains(&variable) && variable.type->isIntegral() && !variable.isLocal() &&
        !context.usage.isNeverChanged(variable))
      state.scalars[&variable] = unknown(*variable.type, 1);
}

std::optional<Value> Walker::callRuntime(const Expr &call) {
  using Role = LibraryRole::Runtime;
  const Function &callee = *call.callee;
  if (!callee.library) return std::nullopt;
  if (!callee.library->isReentrant) note(Event::Kind::Stateful, call.span).reason = callee.name;
  const Role role = callee.library->runtime;
  if (role == Role::None) return std::nullopt;

  std::vector<Value> arguments;
  arguments.reserve(call.operands.size());
  for (const Expr *argument : call.operands) arguments.push_back(evaluate(*argument));
  bool isAboutThreads = role == Role::ThreadNumber || role == Role::ThreadCount;
  const Construct *team =
      construct ? construct->nearest(isAboutThreads ? Leaf::Parallel : Leaf::Teams) : nullptr;
  const Loop *members = !team ? nullptr : isAboutThreads ? team->threads : team->teams;
  if (role == Role::ThreadNumber || role == Role::TeamNumber) {
    execution->asksForThreadNumber = true;
    if (members) return numberOf(*members->index);
  } else if ((role == Role::ThreadCount || role == Role::TeamCount) && members) {
    return numberOf(teamSizes.at(members));
  } else if ((role == Role::Locks || role == Role::Unlocks) && !arguments.empty() &&
             arguments[0].target) {
    note(role == Role::Locks ? Event::Kind::Lock : Event::Kind::Unlock, call.span).base =
        arguments[0].target->base;
  } else if (role == Role::FindsData && !arguments.empty() && arguments[0].target) {
    Value answer = unknown(*call.type, depth());
    Event &query = note(Event::Kind::Query, call.span);
    query.base = arguments[0].target->base;
    query.answer = answer.target ? answer.target->base.pointer : answer.number.value_or(0).symbol();
    if (!answer.target) return query.answer ? numberOf(less(0, *query.answer)) : answer;
    execution->deviceAddresses.insert(query.answer);
    return answer;
  } else if (role == Role::Waits) {
    note(Event::Kind::Wait, call.span);
  } else if (role == Role::MovesData) {
    noteLoss(call.span, "it calls " + quote(callee.name));
  } else if (arguments.empty() && call.type->isIntegral()) {
    return settings.try_emplace({&callee, construct}, unknown(*call.type, 1)).first->second;
  }
  return unknown(*call.type, call.type->isPointer() ? depth() : 1);
}

} // namespace pwadvise::analysis
