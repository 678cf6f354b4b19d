#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Sharing = patterns::Scoped::Sharing;

Formula lastIndexOf(const Loop &loop) {
  const Counter &counter = *loop.counter;
  Formula distance = (counter.bound - counter.first) * (loop.isAscending() ? 1 : -1);
  return counter.first + quotient(distance, abs(counter.step)) * counter.step;
}

/// Whether a statement put at the end of the body would run in every iteration, and could use the
/// names of the variables outside.
bool canAppendTo(const Draft &draft, const Stmt &loop, const LastValues &values) {
  std::vector<const Variable *> named = values.carried;
  for (const Symbol *symbol : values.isLast.symbols()) {
    if (symbol->variable)
      named.push_back(symbol->variable);
    else if (!isConstant(*symbol) && symbol->name.empty())
      return false; // It may read the host's memory.
  }
  auto isHidden = [&](const Variable *variable) {
    return llvm::any_of(draft.nest().declared, [&](const Variable *own) {
      return own != variable && own->name == variable->name &&
             draft.verdict.loop->contains(own->declaration);
    });
  };
  return !isContinued(loop) && canEditBody(loop) && llvm::none_of(named, isHidden);
}

} // namespace

std::optional<Obstacle> chooseLastValues(Draft &draft) {
  Kernel &kernel = draft.kernel;
  if (!offloads(kernel.target) || !draft.verdict.parallelism.has(Sharing::LastPrivate))
    return std::nullopt;
  LastValues &values = kernel.lastValues;
  std::map<const Variable *, Formula> finals;
  for (const Stmt *stmt : kernel.parallelLoops) {
    const Loop &loop = *draft.nest().find(*stmt);
    if (kernel.shape.turn) {
      values.isLast = equal(*kernel.shape.turn, kernel.shape.turns - 1);
      break;
    }
    finals[loop.counter->variable] = lastIndexOf(loop) + loop.counter->step;
    values.isLast = values.isLast && equal(*loop.index, lastIndexOf(loop));
  }
  for (patterns::Scoped &scoped : kernel.levels.front().scoped) {
    if (scoped.sharing != Sharing::LastPrivate) continue;
    scoped.sharing = Sharing::Private;
    const Variable &variable = *scoped.variable;
    if (finals.contains(&variable))
      values.computed.emplace_back(&variable, finals[&variable]);
    else
      values.carried.push_back(&variable);
    if (!values.carried.empty() &&
        (!variable.type->isScalar() || !canAppendTo(draft, *kernel.parallelLoops.back(), values)))
      return Obstacle{"last-value", "the value that it leaves in " + quote(variable.name) +
                                        " cannot be brought back from the device"};
  }
  return std::nullopt;
}

} // namespace pwadvise::plan
