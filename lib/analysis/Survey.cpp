#include "analysis/Survey.h"

#include "analysis/Overlap.h"

#include "llvm/ADT/STLExtras.h"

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

/// Adds statements to a survey, with all that they depend on. Each step says whether it could.
class Slicer {
public:
  Slicer(Context &context, const Nest &nest, Survey &survey)
      : context(context), nest(nest), root(*nest.root().stmt), survey(survey),
        groups(sharedAccessesIn(nest, nest.root())) {}

  bool probe(const Access &access, size_t range) {
    const Stmt &stmt = *access.statement;
    const Expr *element = outermostElementOf(*access.place, access.base);
    Survey::Probe probe{range, element ? element->operands[1] : nullptr};
    if (!element || !root.contains(&stmt) || !stmt.expr ||
        !findTests(*stmt.expr, *access.place, probe.tests))
      return false;

    // The probe goes before the statement, so nothing in that may change its meaning.
    const Expr &whole = *stmt.expr;
    if (anyExpr(whole, [&](const Expr &part) { return part.is(Kind::Assign) && &part != &whole; }))
      return false;
    const Stmt *host = stmt.is(Stmt::Kind::Declaration) ? stmt.parent : &stmt;
    if (host->parent->init == host) host = host->parent;
    if (host->isLoop()) {
      unsigned depth = nest.find(*host)->depth;
      if (!probe.tests.empty() ||
          access.path[0].index.mentions([&](const Symbol &each) { return each.depth >= depth; }) ||
          (host->init && anyExpr(*probe.subscript, [&](const Expr &part) {
             return part.variable && isSetBy(*host->init, *part.variable);
           })))
        return false;
    }
    if (host == &root || !need(*probe.subscript) || !reach(*host) ||
        !llvm::all_of(probe.tests, [&](const auto &test) { return need(*test.first); }))
      return false;
    auto [from, to] = survey.probes.equal_range(host);
    auto isSame = [&](const auto &known) {
      return known.second.range == range && known.second.tests.empty() &&
             sameExpr(*known.second.subscript, *probe.subscript);
    };
    if (std::none_of(from, to, isSame)) survey.probes.emplace(host, probe);
    return true;
  }

private:
  static bool isSetBy(const Stmt &stmt, const Variable &variable) {
    bool isSet = false;
    forEachStmt(stmt, [&](const Stmt &part) { isSet |= part.variable == &variable; });
    forEachExpr(stmt, [&](const Expr &part) {
      isSet |= part.is(Kind::Assign) && part[0].variable == &variable;
    });
    return isSet;
  }

  bool isScratch(const Variable *variable) const {
    return variable && ((variable->isLocal() && root.contains(variable->declaration)) ||
                        survey.scratch.contains(variable));
  }

  /// Makes the dry run arrive at `stmt` whenever the nest does.
  bool reach(const Stmt &stmt) {
    if (&stmt == &root) return true;
    const Stmt &outer = *stmt.parent;
    return outer.is(Stmt::Kind::Block) ? reach(outer) : keep(outer);
  }

  bool keep(const Stmt &stmt) {
    if (stmt.is(Stmt::Kind::Declaration) && !keep(*stmt.parent)) return false;
    if (!survey.kept.insert(&stmt).second) return true;
    bool isKept = stmt.span.exact && reach(stmt) && (!stmt.expr || need(*stmt.expr)) &&
                  (!stmt.step || need(*stmt.step));
    switch (stmt.kind) {
    case Stmt::Kind::Block:
      return isKept && llvm::all_of(stmt.children, [&](const Stmt *each) { return keep(*each); });
    case Stmt::Kind::If: return isKept && !stmt.init;
    case Stmt::Kind::Loop:
      forEachStmt(*stmt.body, [&](const Stmt &jump) {
        if ((jump.is(Stmt::Kind::Break) || jump.is(Stmt::Kind::Continue)) &&
            targetOfJump(jump) == &stmt)
          isKept = isKept && keep(jump);
      });
      return isKept && stmt.form != Stmt::LoopForm::Do && (!stmt.init || keep(*stmt.init));
    case Stmt::Kind::Switch:
    case Stmt::Kind::Case: return false;
    default: return isKept;
    }
  }

  /// Makes `expr` have the same value in the dry run, and no effect that lasts.
  bool need(const Expr &expr) {
    return !anyExpr(expr, [&](const Expr &part) {
      if (part.is(Kind::Assign) && !isScratch(containingVariable(part[0]))) return true;
      if (part.callee && part.callee->body && !isHarmless(part)) return true;
      if (part.localName && root.span.contains(*part.localName)) return true;
      if (isScratch(part.variable)) return !define(*part.variable);
      return llvm::any_of(nest.accesses, [&](const Access &read) {
        return read.place == &part && !read.isWrite && !isScratch(containingVariable(part)) &&
               !seesFirstValue(read);
      });
    });
  }

  bool define(const Variable &variable) {
    if (!defined.insert(&variable).second) return true;
    if (root.contains(variable.declaration) && !keep(*variable.declaration)) return false;
    return llvm::all_of(nest.accesses, [&](const Access &write) {
      return !write.isWrite || write.base.object != &variable ||
             (containingVariable(*write.place) == &variable && root.contains(write.statement) &&
              keep(*write.statement));
    });
  }

  bool isHarmless(const Expr &call) {
    return llvm::none_of(call.operands,
                         [](const Expr *argument) { return argument->type->isPointer(); }) &&
           llvm::all_of(nest.accesses, [&](const Access &access) {
             return root.contains(access.statement) || access.base.depth > 0 ||
                    (!access.isWrite && seesFirstValue(access));
           });
  }

  /// Whether `read` sees what was there before the nest.
  bool seesFirstValue(const Access &read) {
    if (read.base.depth > 0 || read.base.isUnknown()) return false;
    auto own = llvm::find_if(groups, [&](const auto &group) { return group.first == read.base; });
    for (const auto &[base, accesses] : groups)
      for (const Access *write : accesses) {
        if (!write->isWrite) continue;
        survey.mayReadStale |=
            base != read.base && write->place->type->kind == read.place->type->kind &&
            write->place->type->bytes == read.place->type->bytes &&
            separationOf(context, nest, own->second, accesses) == Separation::Unknown;
        if (base != read.base) continue;
        for (const Loop *loop = write->loop; loop; loop = loop->parent)
          if (loop->contains(read.loop) && !context.solver.isImpossible(meetInAnyOrder(
                                               context, *loop, read, read.domain, *write)))
            return false;
        if (write < &read && !context.solver.isImpossible(meetInOneIteration(read, *write)))
          return false;
      }
    survey.readsIndirectly |=
        read.domain.mentions(isVarying) ||
        llvm::any_of(read.path, [](const Step &step) { return step.index.mentions(isVarying); });
    return !survey.mayReadStale || !survey.readsIndirectly;
  }

  Context &context;
  const Nest &nest;
  const Stmt &root;
  Survey &survey;
  std::vector<std::pair<Base, Accesses>> groups;
  std::set<const Variable *> defined;
};

Footprint footprintFor(const Survey::Range &range, const Accesses &accesses) {
  return {.base = range.base,
          .first = *range.first,
          .length = Formula(*range.end) - *range.first,
          .isWritten = writes(accesses)};
}

} // namespace

bool Survey::measures(const Base &base) const {
  return llvm::any_of(ranges, [&](const Range &range) { return range.base == base; });
}

OrObstacle<Footprint> measure(Context &context, const Nest &nest, const Accesses &accesses,
                              const Formula &assumed, Survey &survey, bool mayOverreach) {
  const Base &base = accesses.front()->base;
  for (const Survey::Range &range : survey.ranges)
    if (range.base == base) return footprintFor(range, accesses);
  OrObstacle<Footprint> footprint = footprintOf(context, nest, accesses, assumed);
  if (base.isUnknown() || (footprint && (mayOverreach || !footprint->overreach))) return footprint;

  Survey extended = survey;
  Slicer slicer(context, nest, extended);
  if (!llvm::all_of(accesses, [&](const Access *access) {
        return slicer.probe(*access, survey.ranges.size());
      })) {
    if (!footprint) return footprint;
    return Obstacle{"unknown-range",
                    "copying all of " + quote(base.name()) +
                        " that it might touch could go outside the array",
                    {{footprint->overreach->place->span,
                      "whether this happens depends on what the loop computes"}}};
  }
  std::vector<std::string> taken;
  for (const Survey::Range &range : survey.ranges)
    llvm::append_range(taken, std::array{range.first->name, range.end->name});
  auto variable = [&](const char *suffix) {
    return &context.symbols.introduce(
        unusedName(*nest.root().stmt->span.file, base.name() + suffix, taken));
  };
  survey = std::move(extended);
  return footprintFor(
      survey.ranges.emplace_back(Survey::Range{base, variable("_first"), variable("_end")}),
      accesses);
}

} // namespace pwadvise::analysis
