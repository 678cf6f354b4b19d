#include "restructure/Change.h"

#include "analysis/Coverage.h"
#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using llvm::formatv;
using patterns::Chain;

constexpr int64_t MostBytes = int64_t(1) << 30;

/// Whether `accesses` use the same elements behind a local pointer in each iteration of `loop`, and
/// read only what that iteration wrote.
bool isScratch(const Subject &subject, const Loop &loop, const Accesses &accesses) {
  const Base &base = accesses.front()->base;
  const Variable *pointer = base.pointer && !base.rows ? base.variable() : nullptr;
  if (!pointer || !pointer->isLocal() || pointer->type->isReference || pointer->type->isIterator ||
      !pointer->type->element->isScalar() || pointer->type->element->isPointer() ||
      subject.context.usage.escapes(*pointer) || sets(subject.loop(), *pointer) ||
      llvm::all_of(accesses, std::mem_fn(&Access::isWrite)) || !writes(accesses) ||
      subject.nest().isUsedByCallee(*pointer))
    return false;
  return llvm::all_of(accesses, [&](const Access *access) {
    bool isByName = anyExpr(access->call ? *access->call : *access->place,
                            [&](const Expr &part) { return part.variable == pointer; });
    return isByName && loop.contains(access->loop) && !access->follows(loop) &&
           (access->isWrite || subject.context.solver.isImpossible(
                                   exposureOf(subject.context, loop, *access, accesses)));
  });
}

/// Whether the last iteration of `chain` leaves nothing in `range` of what the others wrote.
bool isFilledLast(const Subject &subject, const Chain &chain, const Accesses &accesses,
                  const Footprint &range, const Formula &assumed) {
  std::deque<Access> lasts;
  Accesses all;
  for (const Access *access : accesses) {
    Access &last = lasts.emplace_back(*access);
    for (const Loop *loop : chain)
      last.domain = last.domain && equal(loop->turn(), loop->turns() - 1);
    all.push_back(&last);
  }
  return fills(subject.context, all, range.first, range.last(), assumed);
}

void print(emit::Printer &out, const std::vector<const Stmt *> &loops, const emit::Lines &rows,
           const emit::Lines &copies) {
  for (const Stmt *loop : loops) out.openLike(*loop, loop == loops.back());
  out.lines(rows);
  out.copyComments(loops);
  out.copyBody(loops);
  for (size_t open = 0; open < loops.size(); ++open) out.close();
  out.lines(copies);
}

} // namespace

std::optional<Change> expansionOf(const Subject &subject) {
  const Nest &nest = subject.nest();
  if (!subject.verdict.obstacle || !nest.root().isSpatial(nest) || !nest.addressUses.empty())
    return std::nullopt;
  auto scratch = sharedAccessesIn(nest, nest.root());
  std::erase_if(scratch, [&](auto &each) { return !isScratch(subject, nest.root(), each.second); });
  if (scratch.empty()) return std::nullopt;

  Change change{.transforms = {"array-expansion"}};
  Chain chain;
  Formula row, rows = 1;
  auto isOther = [&](const Access &access) {
    return !llvm::is_contained(llvm::make_first_range(scratch), access.base);
  };
  for (const Loop *loop : subject.perfectChain()) {
    if (loop->counter->first.mentions(isInner) || loop->turns().mentions(isInner) ||
        !llvm::all_of(scratch,
                      [&](auto &each) { return isScratch(subject, *loop, each.second); }) ||
        !subject.asForall(*loop, isOther))
      break;
    chain.push_back(loop);
    change.loops.push_back(loop->stmt);
    row = row * loop->turns() + loop->turn();
    rows = rows * loop->turns();
  }
  if (chain.empty() || (chain.size() == 1 && !subject.isLong(nest.root()))) return std::nullopt;

  Formula assumed = everyLoopRuns(subject.context, nest);
  emit::Lines declarations, copies;
  std::vector<std::string> names;
  for (const auto &[base, accesses] : scratch) {
    const Variable &pointer = *base.variable();
    OrObstacle<Footprint> range = footprintOf(subject.context, nest, accesses, assumed);
    if (!range || range->overreach || !isFilledLast(subject, chain, accesses, *range, assumed))
      return std::nullopt;
    const Type &element = *pointer.type->element;
    Formula length = rows * range->length;
    change.requirements.push_back(
        {preconditionOf(subject.context, nest, {length, range->first}) && assumed &&
         range->condition && lessEqual(length, MostBytes / static_cast<int64_t>(element.bytes))});
    const auto &[type, name, size] =
        change.buffers.emplace_back(nameOf(element, subject.file()),
                                    unusedName(subject.file(), pointer.name + "_rows"), length);
    declarations.push_back(formatv("{0} *{1} = {2} + {3};", type, pointer.name, name,
                                   operandTextOf(row * range->length - range->first)));
    copies.push_back(formatv("__builtin_memcpy({0}, {1} + {2}, {3} * sizeof({4}));",
                             firstAddressOf(*range), name, operandTextOf(length - range->length),
                             operandTextOf(range->length), type));
    names.push_back(pointer.name);
  }
  change.purpose = "each iteration has its own " + llvm::join(names, " and ");
  change.print = [loops = change.loops, declarations, copies](emit::Printer &out) {
    print(out, loops, declarations, copies);
  };
  return change;
}

} // namespace pwadvise::restructure
