#include "instrument/Rounding.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::instrument {
namespace {

using namespace analysis;
using patterns::Update;

unsigned precisionOf(const Type &type) {
  return type.isFloating() ? type.bytes : type.is(Type::Kind::Complex) ? type.bytes / 2 : 0;
}

bool rounds(const Update &update) {
  return precisionOf(update.type()) > 0 &&
         (update.op == Operator::Add || update.op == Operator::Multiply);
}

/// IEEE 754 leaves the last bits of the others open.
bool isApproximate(const Function &function) {
  llvm::StringRef name = function.name;
  name = name.substr(name.rfind(':') + 1);
  name.consume_front("__builtin_");
  return function.has(LibraryRole::Effect::None) && function.library->maySetErrno &&
         llvm::none_of(std::array{"sqrt", "fmod", "remainder", "fdim", "fma", "ldexp", "scalbn"},
                       [&](const char *exact) { return name.starts_with(exact); });
}

/// Whether one place takes several of the updates that `write` makes.
bool accumulates(const Access &write) {
  for (const Loop *loop = write.loop; loop && loop->depth > write.base.depth; loop = loop->parent)
    if (!write.follows(*loop)) return true;
  return write.isUnforeseeable();
}

bool canBeWrapped(const Update &update, const Stmt &loop) {
  const Stmt &stmt = *update.statement;
  const Expr &place = *update.places.front();
  return loop.contains(&stmt) && stmt.is(Stmt::Kind::Expression) && stmt.span.exact &&
         stmt.parent->init != &stmt && place.span.exact && isPure(place) &&
         place.type->isFloating() && !place.type->needsLongDouble &&
         !(place.variable && place.variable->isRegister);
}

} // namespace

unsigned narrowerOf(unsigned one, unsigned other) {
  return one == 0 || (other != 0 && other < one) ? other : one;
}

Rounding roundingOf(const patterns::Verdict &verdict, bool keepsInsides) {
  Rounding rounding;
  const Nest &nest = verdict.nest;
  std::vector<const Stmt *> code = {verdict.loop};
  for (const Function *callee : nest.callees) code.push_back(callee->body);
  std::map<const Expr *, Update> updates;
  for (const Stmt *part : code) {
    if (!part) continue;
    updates.merge(patterns::updatesIn(*part));
    forEachExpr(*part, [&](const Expr &expr) {
      if (expr.callee && isApproximate(*expr.callee))
        rounding.mathPrecision = narrowerOf(rounding.mathPrecision, precisionOf(*expr.type));
    });
  }

  std::set<const Stmt *> shared, seen;
  auto share = [&](const std::vector<Update> &own) {
    for (const Update &update : own) shared.insert(update.statement);
  };
  if (!verdict.obstacle) {
    for (const patterns::Scoped &scoped : verdict.parallelism.scoped) {
      share(scoped.updates);
      if (scoped.step)
        rounding.precision = narrowerOf(rounding.precision, precisionOf(*scoped.variable->type));
    }
    for (const patterns::ArrayReduction &reduction : verdict.parallelism.arrayReductions)
      share(reduction.updates);
    for (const patterns::Scan &scan : verdict.parallelism.scans)
      if (rounds(scan.updates.front()))
        rounding.precision =
            narrowerOf(rounding.precision, precisionOf(scan.updates.front().type()));
  }

  for (const Access &write : nest.accesses) {
    auto found = write.isWrite ? updates.find(write.place) : updates.end();
    if (found == updates.end() || !rounds(found->second)) continue;
    const Update &update = found->second;
    const bool isShared = shared.contains(update.statement);
    if (!isShared && (!accumulates(write) || (keepsInsides && verdict.isPlain()))) continue;
    if (isShared) rounding.sharedBases.insert(write.base);
    unsigned &precision = isShared ? rounding.sharedPrecision : rounding.precision;
    precision = narrowerOf(precision, precisionOf(update.type()));
    if (!canBeWrapped(update, *verdict.loop) || !seen.insert(update.statement).second) continue;
    (isShared && update.op == Operator::Add ? rounding.sums : rounding.totals).push_back(update);
  }
  return rounding;
}

} // namespace pwadvise::instrument
