#include "analysis/Slice.h"

#include "analysis/Failure.h"
#include "analysis/Overlap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// The `p[k]` at the root of `place`, if `p` is the base itself.
const Expr *outermostElementOf(const Expr &place, const Base &base) {
  if (place.is(Kind::Member)) return outermostElementOf(place[0], base);
  if (!place.is(Kind::Element) || place.operands.size() < 2) return nullptr;
  const Expr &pointer = place[0];
  if (pointer.is(Kind::Decay))
    return base.object && pointer[0].variable == base.object ? &place
                                                             : outermostElementOf(pointer[0], base);
  if (base.object) return nullptr;
  bool isBase = base.pointer->expr ? sameExpr(pointer, *base.pointer->expr)
                                   : loadedVariable(pointer) == base.variable();
  return isBase ? &place : nullptr;
}

/// Finds `wanted` in `expr`, and the tests on the way to it.
bool findTests(const Expr &expr, const Expr &wanted,
               std::vector<std::pair<const Expr *, bool>> &tests) {
  if (&expr == &wanted) return true;
  for (auto [at, operand] : llvm::enumerate(expr.operands)) {
    if (!findTests(*operand, wanted, tests)) continue;
    bool isLogical = expr.is(Kind::Binary, Operator::And) || expr.is(Kind::Binary, Operator::Or);
    if (at > 0 && (isLogical || expr.is(Kind::Conditional)))
      tests.insert(tests.begin(),
                   {expr.operands[0], isLogical ? expr.op == Operator::And : at == 1});
    return true;
  }
  return false;
}

} // namespace

Slicer::Slicer(Context &context, const Nest &nest, Slice &slice, Time time)
    : context(context), nest(nest), root(*nest.root().stmt), slice(slice), time(time),
      groups(sharedAccessesIn(nest, nest.root())) {}

bool Slicer::probe(const Access &access, const std::string &opening) {
  if (nest.root().isStretch) return false;
  const Stmt &stmt = *access.statement;
  const Expr *element =
      access.call || access.base.rows ? nullptr : outermostElementOf(*access.place, access.base);
  Slice::Probe probe{opening, element ? element->operands[1] : nullptr};
  if (!element || !stmt.expr || !findTests(*stmt.expr, *access.place, probe.tests) ||
      !isAccessible(*probe.subscript, *root.function))
    return false;
  // The pointer must be the one that the nest began with.
  if (const Variable *pointer = loadedVariable((*element)[0]); pointer && sets(root, *pointer))
    return false;

  // The probe goes before the statement, so nothing in that may change its meaning.
  const Expr &whole = *stmt.expr;
  if (anyExpr(whole, [&](const Expr &part) { return part.is(Kind::Assign) && &part != &whole; }))
    return false;
  if (llvm::any_of(nest.accesses, [&](const Access &other) {
        return other.call && other.statement == &stmt && other.isWrite &&
               isScratch(other.base.object) && anyExpr(*probe.subscript, [&](const Expr &part) {
                 return part.variable == other.base.object;
               });
      }))
    return false;
  const Stmt *host = stmt.is(Stmt::Kind::Declaration) ? stmt.parent : &stmt;
  if (host->parent->init == host) host = host->parent;
  if (host->isLoop()) {
    unsigned depth = nest.find(*host)->depth;
    if (!probe.tests.empty() ||
        access.path[0].index.mentions([&](const Symbol &each) { return each.depth >= depth; }) ||
        (host->init && anyExpr(*probe.subscript, [&](const Expr &part) {
           return part.variable && sets(*host->init, *part.variable);
         })))
      return false;
  }
  // What an accessor names may be hidden where it is called.
  auto isHidden = [&](const Expr &part) {
    return part.variable && !part.span.exact && !host->contains(part.variable->declaration) &&
           !context.usage.isNameable(*part.variable, *host);
  };
  if (host == &root || anyExpr(*probe.subscript, isHidden) || !need(*probe.subscript) ||
      !reach(*host) || !llvm::all_of(probe.tests, [&](const auto &test) {
        return isAccessible(*test.first, *root.function) && need(*test.first);
      }))
    return false;
  auto [from, to] = slice.probes.equal_range(host);
  auto isSame = [&](const auto &known) {
    return known.second.opening == opening && known.second.tests.empty() &&
           sameExpr(*known.second.subscript, *probe.subscript);
  };
  if (std::none_of(from, to, isSame)) slice.probes.emplace(host, probe);
  return true;
}

bool Slicer::keep(const Failure &failure) {
  slice.failures.insert(failure.branch);
  if (!root.contains(failure.branch) || !failure.branch->span.exact || !reach(*failure.branch))
    return false;
  return time == Time::Before || (llvm::all_of(failure.reads,
                                               [&](const Access &read) {
                                                 bool isCopy =
                                                     !read.base.isScalarVariable() &&
                                                     slice.scratch.contains(read.base.object);
                                                 return !isCopy && need(read);
                                               }) &&
                                  llvm::all_of(valuesReportedBy(*failure.branch),
                                               [&](const Expr *value) { return need(*value); }));
}

bool Slicer::isScratch(const Variable *variable) const {
  return variable && (((variable->isLocal() || variable->type->isConst) &&
                       root.contains(variable->declaration)) ||
                      slice.scratch.contains(variable));
}

/// Makes the slice arrive at `stmt` whenever the nest does.
bool Slicer::reach(const Stmt &stmt) {
  if (&stmt == &root) return true;
  const Stmt &outer = *stmt.parent;
  return outer.is(Stmt::Kind::Block) ? reach(outer) : keep(outer);
}

bool Slicer::keep(const Stmt &stmt) {
  if (slice.kept.contains(&stmt)) return true;
  if (stmt.is(Stmt::Kind::Declaration) && !keep(*stmt.parent)) return false;
  if (!slice.kept.insert(&stmt).second) return true;
  bool isKept = stmt.span.exact && reach(stmt) && (!stmt.expr || need(*stmt.expr)) &&
                (!stmt.step || need(*stmt.step));
  // A type may be spelled with the help of statements that are not kept.
  llvm::StringRef text = stmt.span.text();
  if (&stmt == &root) forEachStmt(root, [&](const Stmt &part) { isKept &= !part.declaresMore; });
  if (stmt.variable)
    isKept &=
        stmt.variable->type->bytes > 0 && !text.contains("typeof") && !text.contains("decltype");
  switch (stmt.kind) {
  case Stmt::Kind::Block:
    return isKept && stmt.parent->form != Stmt::LoopForm::Range &&
           llvm::all_of(stmt.children, [&](const Stmt *each) { return keep(*each); });
  case Stmt::Kind::If: return isKept && !stmt.init;
  case Stmt::Kind::Loop:
    forEachStmt(*stmt.body, [&](const Stmt &jump) {
      if ((jump.is(Stmt::Kind::Break) || jump.is(Stmt::Kind::Continue)) &&
          targetOfJump(jump) == &stmt)
        isKept = isKept && keep(jump);
    });
    return isKept && stmt.header.exact && stmt.form != Stmt::LoopForm::Range &&
           (!stmt.init || keep(*stmt.init));
  case Stmt::Kind::Switch:
  case Stmt::Kind::Case: return false;
  default: return isKept;
  }
}

/// Makes `expr` have the same value in the slice, and no effect that lasts.
bool Slicer::need(const Expr &expr) {
  return !anyExpr(expr, [&](const Expr &part) {
    if (slice.redirected.contains(&part)) return false;
    if (part.is(Kind::Assign) && !isScratch(containingVariable(part[0]))) return true;
    if (part.localName && root.span.contains(*part.localName)) return true;
    if (part.callee && part.callee->isLambda && root.span.contains(part.callee->span)) return true;
    if (part.accessor && root.span.contains(part.accessor->span)) return true;
    if (part.variable && !isScratch(part.variable) && root.contains(part.variable->declaration))
      return true;
    if (isScratch(part.variable)) return !define(*part.variable);
    return llvm::any_of(nest.accesses, [&](const Access &access) {
      return (access.call ? access.call == &part : access.place == &part) && !need(access);
    });
  });
}

bool Slicer::need(const Access &access) {
  const Variable *variable = access.base.object;
  if (isScratch(variable)) return define(*variable);
  bool isCallees = variable && variable->isLocal() && access.base.depth > 0;
  if (access.isWrite && !access.call && slice.redirected.contains(access.statement->expr))
    return true;
  return isCallees || (!access.isWrite && seesSameValue(access));
}

bool Slicer::define(const Variable &variable) {
  if (!defined.insert(&variable).second) return true;
  if (root.contains(variable.declaration) && !keep(*variable.declaration)) return false;
  return llvm::all_of(nest.accesses, [&](const Access &write) {
    return !write.isWrite || write.base.object != &variable || keep(*write.statement);
  });
}

bool Slicer::isSpoiltBy(const Access &write, const Access &read) const {
  for (const Loop *loop = write.loop; loop; loop = loop->parent)
    if (loop->contains(read.loop) &&
        !context.solver.isImpossible(meetInAnyOrder(context, *loop, read, read.domain, write)))
      return true;
  if (context.solver.isImpossible(meetInOneIteration(read, write))) return false;
  auto positionOf = [&](const Access &access) -> size_t {
    for (const Failure &failure : nest.failures)
      if (llvm::any_of(failure.reads, [&](const Access &own) { return &own == &access; }))
        return failure.position;
    return &access - nest.accesses.data();
  };
  bool isEarlier = positionOf(write) < positionOf(read);
  if (time != Time::AfterFailure) return isEarlier;
  // The iteration that failed did not get as far as what follows the last failure.
  return !isEarlier && llvm::any_of(nest.failures, [&](const Failure &failure) {
    return failure.loop->parent || positionOf(write) < failure.position;
  });
}

bool Slicer::seesSameValue(const Access &read) {
  if (read.base.depth > 0 || (read.base.pointer && read.base.pointer->depth > 0)) return false;
  auto own = llvm::find_if(groups, [&](const auto &group) { return group.first == read.base; });
  for (const auto &[base, accesses] : groups)
    for (const Access *write : accesses) {
      if (!write->isWrite) continue;
      if (base == read.base && (nest.root().isStretch || isSpoiltBy(*write, read))) return false;
      bool mayBeStale = time == Time::Before && base != read.base &&
                        write->place->type->kind == read.place->type->kind &&
                        write->place->type->bytes == read.place->type->bytes &&
                        separationOf(context, nest, own->second, accesses) == Separation::Unknown;
      if (mayBeStale)
        slice.stale = std::max(slice.stale, read.place->type->isFloating() ? Slice::Data::Floats
                                                                           : Slice::Data::Any);
    }
  slice.reads.insert(read.base);
  auto isComputed = [&](const Symbol &symbol) {
    return isVarying(symbol) && !nest.loads.contains(&symbol);
  };
  for (const Step &step : read.path) {
    if (step.index.mentions(isVarying))
      slice.tolerated = std::min(slice.tolerated, Slice::Data::Floats);
    if (step.index.mentions(isComputed)) slice.tolerated = Slice::Data::None;
  }
  if (read.domain.mentions(isVarying)) slice.tolerated = Slice::Data::None;
  return slice.stale <= slice.tolerated;
}

} // namespace pwadvise::analysis
