#include "check/Copies.h"

#include "analysis/Extremes.h"
#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

Accesses accessesTo(const Execution &execution, const Construct &construct, const Copy &copy) {
  Accesses accesses;
  for (const Access &access : execution.accessesOf(construct))
    if (copy.isTouchedBy(access)) accesses.push_back(&access);
  return accesses;
}

bool isAlso(const Construct &construct, const Copy &copy, Copy::Kind kind) {
  return llvm::any_of(construct.copies, [&](const Copy &other) {
    return other.kind == kind && other.own == copy.own && other.path == copy.path;
  });
}

const Access *firstUnsetRead(const Subject &subject, const Construct &construct,
                             const Accesses &accesses) {
  Sizes sizes(subject.context, subject.execution.nest);
  Accesses writes;
  for (const Access *access : accesses) {
    if (access->isWrite) writes.push_back(access);
    if (access->isWrite || access->isEnd) continue;
    Formula domain = access->domain;
    const bool isWrittenLater = access->base.isScalarVariable() || analysis::writes(accesses);
    for (const Loop *loop = access->loop; loop != construct.around; loop = loop->parent)
      if (!loop->isScope && isWrittenLater) domain = domain && equal(loop->turn(), 0);
    auto mayHaveSet = [&](const Access *write) {
      if (write->isEnd || access->path.empty()) return true;
      Formula meets =
          domain && subject.context.symbols.twin(write->domain, construct.around->depth + 1);
      for (auto [read, written] : llvm::zip(access->path, write->path))
        meets = meets && Formula(!areApart(read, written)) &&
                mayBeZero(read.index -
                          subject.context.symbols.twin(written.index, construct.around->depth + 1));
      return sizes.isPossible(meets);
    };
    // A test of data may keep the read from the first iteration.
    const bool mayBeSkipped = domain.mentions(isVarying) && analysis::writes(accesses) &&
                              !soleUpdateAmong(subject.execution, accesses);
    if (!mayBeSkipped && sizes.isPossible(domain) && llvm::none_of(writes, mayHaveSet))
      return access;
  }
  return nullptr;
}

std::optional<Operator> soleUpdateAmong(const Execution &execution, const Accesses &accesses) {
  const std::map<const Expr *, patterns::Update> updates = updatesIn(execution);
  std::optional<Operator> sole;
  for (const Access *access : accesses) {
    const Copy *inner = copyBehind(execution, *access);
    auto update = updates.find(access->place);
    const Operator op = inner && inner->kind == Copy::Kind::Reduction ? inner->clause->reduces()
                        : update != updates.end()                     ? update->second.op
                                                                      : Operator::None;
    if (op == Operator::None || op != sole.value_or(op)) return std::nullopt;
    sole = op;
  }
  return sole;
}

bool isSetBefore(const Context &context, const Variable &variable, const Stmt &stmt) {
  const Usage &usage = context.usage;
  if (variable.storage != Variable::Storage::Automatic || variable.initialiser ||
      usage.escapes(variable))
    return true;
  return !usage.changesOf(variable, 0, usage.startOf(stmt)).empty();
}

} // namespace pwadvise::check
