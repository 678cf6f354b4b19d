#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::plan {
namespace {

class Replacer {
public:
  Replacer(Draft &draft, std::vector<Edit> &edits) : draft(draft), edits(edits) {}

  bool replaceIn(const Stmt &stmt) {
    if (isInRangeHeader(stmt)) return true;
    if (stmt.isLoop() && stmt.form == Stmt::LoopForm::Range) return replaceRange(stmt);
    return llvm::all_of(std::array{stmt.expr, stmt.step}, [&](const Expr *expr) {
      return !expr || (redirect(*expr, stmt) && replace(*expr, stmt));
    });
  }

private:
  /// Whether the text that `expr` is replaced with means the same at `stmt`.
  bool canExpand(const Expr &expr, const Stmt &stmt) const {
    if (draft.aliased.contains(&expr)) return true;
    if (expr.field && !expr.span.exact && !canUse(*stmt.function, *expr.field)) return false;
    if (expr.variable && !expr.variable->name.empty() && !expr.span.exact &&
        !stmt.contains(expr.variable->declaration) &&
        !draft.context.usage.isNameable(*expr.variable, stmt.isLoop() ? *stmt.body : stmt))
      return false;
    // Inside the user's own text, a replacement needs a place.
    auto hasPlace = [&](const Expr &part) {
      return part.span.exact || !(part.accessor || draft.aliased.contains(&part));
    };
    return llvm::all_of(expr.operands, [&](const Expr *operand) {
      return (!expr.span.exact || expr.accessor || hasPlace(*operand)) && canExpand(*operand, stmt);
    });
  }

  /// Gives each call of a variant its text, the innermost first.
  bool redirect(const Expr &expr, const Stmt &stmt) {
    if (!llvm::all_of(expr.operands, [&](const Expr *operand) { return redirect(*operand, stmt); }))
      return false;
    auto found = draft.redirected.find(&expr);
    if (found == draft.redirected.end()) return true;
    const auto &[name, kept, added] = found->second;
    std::vector<std::string> arguments;
    for (const Expr *argument : kept) {
      if (!canExpand(*argument, stmt)) return false;
      arguments.push_back(bareExpansionOf(*argument, draft.aliased));
    }
    llvm::append_range(arguments, added);
    draft.aliased[&expr] = name + "(" + llvm::join(arguments, ", ") + ")";
    return true;
  }

  bool replace(const Expr &expr, const Stmt &stmt) {
    auto isAliased = [&](const Expr &part) { return draft.aliased.contains(&part); };
    if (draft.replaced.contains(&expr) && !isAliased(expr)) return true;
    bool isExpanded = expr.accessor && (offloads(draft.kernel.target) || anyExpr(expr, isAliased));
    if (!isAliased(expr) && !isExpanded)
      return llvm::all_of(expr.operands,
                          [&](const Expr *operand) { return replace(*operand, stmt); });
    if (!expr.span.exact || !canExpand(expr, stmt)) return false;
    // A macro may repeat its argument.
    if (llvm::none_of(edits, [&](const Edit &known) { return known.span.overlaps(expr.span); }))
      edits.push_back({expr.span, expansionOf(expr, draft.aliased)});
    return true;
  }

  bool replaceRange(const Stmt &loop) {
    const Expr &start = *loop.init->children[0]->expr, &count = (*loop.init->children[1]->expr)[1];
    auto isAliased = [&](const Expr &part) { return draft.aliased.contains(&part); };
    if (!anyExpr(start, isAliased) && !anyExpr(count, isAliased)) return true;
    if (!loop.range.exact || !isAliased(start) || !canExpand(count, loop)) return false;
    draft.kernel.hasRanges = true;
    edits.push_back({loop.range, "PW_RANGE(" + expansionOf(start, draft.aliased) + ", " +
                                     bareExpansionOf(count, draft.aliased) + ")"});
    return true;
  }

  Draft &draft;
  std::vector<Edit> &edits;
};

std::optional<Obstacle> replaceIn(Draft &draft, const Stmt &code, std::vector<Edit> &edits) {
  std::optional<Obstacle> found;
  Replacer replacer(draft, edits);
  forEachStmt(code, [&](const Stmt &stmt) {
    if (!replacer.replaceIn(stmt))
      found = Obstacle{"unmappable",
                       "an accessor or a member cannot be written out where it is used",
                       {{stmt.span, "here"}}};
  });
  return found;
}

} // namespace

bool isInRangeHeader(const Stmt &stmt) {
  const Stmt *loop = stmt.is(Stmt::Kind::Declaration) ? stmt.parent->parent : nullptr;
  return loop && loop->form == Stmt::LoopForm::Range && loop->init == stmt.parent;
}

std::optional<Obstacle> chooseReplacements(Draft &draft) {
  for (Variant &variant : draft.kernel.variants)
    if (auto obstacle = replaceIn(draft, *variant.function->body, variant.edits)) return obstacle;
  return replaceIn(draft, draft.kernel.loop(), draft.kernel.replacements);
}

} // namespace pwadvise::plan
