#include "check/Sharing.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

bool holdsGangLoop(const Stmt &stmt) {
  bool holds = false;
  forEachStmt(stmt, [&](const Stmt &inner) {
    for (const Directive *directive : inner.directives) holds |= directive->find("gang") != nullptr;
  });
  return holds;
}

/// Whether a `loop` construct divides its iterations among teams. Unless a clause says, the
/// outermost one that could does.
bool isTeamLoop(const Construct &loop) {
  const Directive &directive = *loop.directive;
  if (!loop.nearest(Leaf::Teams) || loop.nearest(Leaf::Parallel)) return false;
  if (directive.find("gang")) return true;
  for (const char *clause : {"seq", "worker", "vector"})
    if (directive.find(clause)) return false;
  for (const Construct *outer = loop.parent; outer; outer = outer->parent)
    if ((outer->has(Leaf::Loop) && !outer->directive->find("seq")) || outer->has(Leaf::Distribute))
      return false;
  return !holdsGangLoop(*directive.statement);
}

bool isThreadLoop(const Construct &loop) {
  const Construct *team = loop.nearest(Leaf::Parallel);
  const Clause *binding = loop.directive->find("bind");
  if (!team || (binding && binding->has("thread"))) return false;
  for (const Construct *outer = &loop; outer != team;)
    if (outer = outer->parent; outer->directive->isOnLoop()) return false;
  return true;
}

bool divides(const Construct &construct, const Team &team) {
  if (team.isOfLanes()) return &construct == team.construct;
  if (team.isOfTeams())
    return construct.has(Leaf::Distribute) || (construct.has(Leaf::Loop) && isTeamLoop(construct));
  return construct.nearest(Leaf::Parallel) == team.construct &&
         (construct.has(Leaf::For) || construct.has(Leaf::Sections) ||
          construct.has(Leaf::Single) || (construct.has(Leaf::Loop) && isThreadLoop(construct)));
}

} // namespace

std::string Team::name() const {
  if (isOfTeams()) return construct->directive->isOpenAcc() ? "gangs" : "teams";
  if (isOfLanes() && construct->has(Leaf::Simd)) return "lanes";
  return construct->has(Leaf::Task) || (isOfLanes() && construct->has(Leaf::TaskLoop)) ? "tasks"
                                                                                       : "threads";
}

const Construct *Team::shareAround(const Construct *inner) const {
  const Construct *outermost = nullptr;
  for (; inner != construct->parent; inner = inner->parent)
    if (divides(*inner, *this)) outermost = inner;
  return outermost;
}

bool isAssertedParallel(const Construct &construct) {
  const Directive &directive = *construct.directive;
  if (construct.loops.empty() || directive.find("seq") || directive.find("auto")) return false;
  const Construct *kernel = construct.kernel();
  if (!directive.isOpenAcc() || !kernel) return true;
  return kernel->has(Leaf::Kernels) ? directive.find("independent") != nullptr
                                    : kernel->has(Leaf::Teams);
}

std::vector<Team> teamsOf(const Execution &execution, const Construct &construct) {
  std::vector<Team> teams;
  bool isOwnLoop = construct.has(Leaf::Loop) && !isTeamLoop(construct) && !isThreadLoop(construct);
  if (isAssertedParallel(construct) &&
      (isOwnLoop || construct.has(Leaf::Simd) || construct.has(Leaf::TaskLoop)))
    teams.push_back({&construct, construct.scope});
  if (construct.threads) teams.push_back({&construct, construct.threads});
  if (!construct.teams) return teams;

  // OpenACC compilers start one gang where no loop would have a use for more.
  const Team gangs{&construct, construct.teams};
  if (!construct.directive->isOpenAcc() || construct.directive->find("num_gangs") ||
      llvm::any_of(execution.eventsOf(construct),
                   [&](const Event &event) { return divides(*event.construct, gangs); }))
    teams.push_back(gangs);
  return teams;
}

} // namespace pwadvise::check
