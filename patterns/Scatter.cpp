#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

/// Whether `subscript` can differ from one iteration of the root to the next. If not, no test could
/// pass.
bool followsRoot(const Nest &nest, const Formula &subscript) {
  return subscript.mentions([&](const Symbol &symbol) {
    if (auto load = nest.loads.find(&symbol); load != nest.loads.end())
      return llvm::any_of(nest.accesses[load->second].path,
                          [&](const Step &step) { return followsRoot(nest, step.index); });
    for (const Loop &loop : llvm::drop_begin(nest.loops))
      if (loop.index == &symbol) return loop.counter && followsRoot(nest, loop.counter->first);
    return symbol.depth == 1;
  });
}

/// The user's word that the array itself is touched in distinct places, or that the one array whose
/// elements are its subscripts has distinct values.
const Assumption *assumptionFor(const Question &question) {
  const Nest &nest = question.nest;
  auto about = [&](const Base &base) {
    return assumptionOn(*question.loop.stmt, Assumption::Kind::Distinct, base.name());
  };
  if (const Assumption *own = about(question.base())) return own;
  std::optional<std::tuple<Base, std::vector<Step>, Formula>> common;
  for (const Access *access : question.accesses) {
    std::vector<const Symbol *> inner = access->path[0].index.symbols();
    std::erase_if(inner, [](const Symbol *symbol) { return !isInner(*symbol); });
    auto load = inner.size() == 1 ? nest.loads.find(inner[0]) : nest.loads.end();
    if (load == nest.loads.end()) return nullptr;
    const Access &read = nest.accesses[load->second];
    std::tuple own(read.base, read.path, access->path[0].index - *inner[0]);
    if (std::get<2>(own).mentions(isInner) || own != common.value_or(own) ||
        !dependencesAcross(question.context, nest, question.loop, {&read}, /*areWrites=*/true)
             .empty())
      return nullptr;
    common = own;
  }
  return about(std::get<0>(*common));
}

} // namespace

Answer asSameStores(const Question &question, const Dependences &dependences) {
  Accesses meeting = dependences.empty() ? question.accesses : Accesses();
  SameStores stores{question.base()};
  for (const Dependence &dependence : dependences) {
    llvm::append_range(meeting, std::array{dependence.earlier, dependence.later});
    stores.isSparse |= dependence.isUnforeseeable();
  }
  for (const Access *access : meeting) {
    const Expr *assignment = access->isWrite ? question.wholeAssignmentOf(*access) : nullptr;
    if (!assignment || assignment->op != Operator::None || question.base().isUnknown() ||
        !question.isFixed((*assignment)[1]))
      return std::nullopt;
    const Expr &place = *access->place;
    if (!(place.type->isIntegral() || place.type->isFloating()) || place.type->needsLongDouble ||
        !isPure(place) || (place.field && place.field->sharesStorage) ||
        access->statement->span.begin != assignment->span.begin ||
        !sameExpr((*assignment)[1], (*meeting.front()->statement->expr)[1]))
      return std::nullopt;
    if (!llvm::is_contained(stores.statements, access->statement))
      stores.statements.push_back(access->statement);
  }
  return Parallelism{.sameStores = {stores}};
}

Answer asScatter(const Question &question, const Dependences &dependences) {
  const Base &base = question.base();
  auto isPickedByData = [&](const Access *access) {
    return !access->path.empty() && access->isUnforeseeable(1) &&
           followsRoot(question.nest, access->path[0].index);
  };
  if (question.loop.parent || base.isUnknown() || base.rows ||
      !llvm::all_of(question.accesses, isPickedByData))
    return std::nullopt;
  return Parallelism{.scatters = {{question.accesses, assumptionFor(question),
                                   recurrenceAmong(question, dependences)}}};
}

} // namespace pwadvise::patterns
