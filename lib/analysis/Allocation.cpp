#include "analysis/Allocation.h"

#include "analysis/Arithmetic.h"
#include "analysis/Constants.h"
#include "analysis/Facts.h"
#include "analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;
using Effect = LibraryRole::Effect;

struct Request {
  std::vector<const Expr *> factors; ///< Of the number of bytes.
  bool isZeroed = true;
};

/// What `value` asks of the allocator, directly or through a function that only passes it on.
std::optional<Request> requestIn(Context &context, const Expr &value, bool mayFollow = true) {
  const Expr &call = withoutConversions(value);
  if (!call.callee) return std::nullopt;
  const Function &callee = *call.callee;
  if (callee.has(Effect::Allocates)) {
    Request request{.isZeroed = callee.library->sizeArguments.size() > 1};
    for (unsigned at : callee.library->sizeArguments) {
      if (at >= call.operands.size()) return std::nullopt;
      request.factors.push_back(call.operands[at]);
    }
    return request;
  }
  if (!callee.body || !mayFollow) return std::nullopt;
  std::vector<const Stmt *> returns;
  forEachStmt(*callee.body, [&](const Stmt &stmt) {
    if (stmt.is(Stmt::Kind::Return)) returns.push_back(&stmt);
  });
  if (returns.size() != 1 || !returns[0]->expr) return std::nullopt;
  const Expr *result = returns[0]->expr;
  if (const Variable *saved = loadedVariable(withoutConversions(*result)))
    result = context.usage.definitionAt(*saved, *returns[0]);
  std::optional<Request> request = result ? requestIn(context, *result, false) : std::nullopt;
  if (!request) return std::nullopt;
  std::map<const Variable *, const Expr *> arguments;
  for (auto [parameter, argument] : llvm::zip(callee.parameters, call.operands))
    if (context.usage.isNeverChanged(*parameter)) arguments[parameter] = argument;
  for (const Expr *&factor : request->factors) factor = &context.substituted(*factor, arguments);
  request->isZeroed = true;
  return request;
}

/// The value that a size had at `since`, in the names at `at`.
std::optional<Formula> sizeOf(Context &context, const Expr &expr, Moment since, const Stmt &at) {
  if (expr.isSizeOf && expr.value) return *expr.value;
  if (const Variable *variable = loadedVariable(expr))
    return variable->type->isIntegral() && context.usage.isNameable(*variable, at) &&
                   context.usage.isUnchanged(*variable, since, at)
               ? std::optional<Formula>(context.symbols.entry(*variable))
               : std::nullopt;
  if (expr.is(Kind::Literal) || expr.is(Kind::Constant))
    return expr.text.empty() ? std::nullopt : compileTimeValueOf(context.symbols, at, expr);
  if (expr.is(Kind::Convert) && expr.type->isIntegral() && expr.type->bytes >= expr[0].type->bytes)
    return sizeOf(context, expr[0], since, at);
  bool mayWrap = expr.type->isUnsigned() && expr.type->bytes < 8 && expr.op != Operator::Multiply;
  if (!expr.is(Kind::Binary) || !expr.type->isIntegral() || mayWrap) return std::nullopt;
  std::optional<Formula> left = sizeOf(context, expr[0], since, at),
                         right = sizeOf(context, expr[1], since, at);
  return left && right ? apply(expr.op, *left, *right) : std::nullopt;
}

/// Calls `visit` on each statement of the function that does more with the pointer than test it,
/// set it or free it, and says whether it makes a copy that may last.
void forEachUse(const Variable &pointer,
                llvm::function_ref<void(const Stmt &, bool isCopied)> visit) {
  auto walk = [&](auto &self, const Expr &expr, const Stmt &stmt, bool isFollowed) -> void {
    if (loadedVariable(expr) == &pointer) return visit(stmt, !isFollowed);
    bool isTested = expr.op == Operator::Not || isComparison(expr.op) ||
                    (expr.is(Kind::Convert) && expr.type->is(Type::Kind::Bool));
    bool isFreed = expr.callee && expr.callee->has(Effect::Releases) && expr.operands.size() == 1;
    for (auto [at, operand] : llvm::enumerate(expr.operands)) {
      if ((isTested || isFreed) && loadedVariable(withoutConversions(*operand)) == &pointer)
        continue;
      bool isAccess = (expr.is(Kind::Load) || expr.is(Kind::Assign)) && at == 0;
      bool isLent =
          expr.callee &&
          (forgets(*expr.callee, at) ||
           (expr.callee->library &&
            (expr.callee->has(Effect::InputOutput) || !expr.callee->library->buffers.empty()) &&
            (!expr.type->isPointer() || (&expr == stmt.expr && stmt.is(Stmt::Kind::Expression)))));
      self(self, *operand, stmt,
           isAccess || isLent ||
               (isFollowed && !expr.is(Kind::Load) && !expr.is(Kind::Assign) && !expr.callee));
    }
  };
  forEachStmt(*pointer.function->body, [&](const Stmt &stmt) {
    for (const Expr *expr : {stmt.expr, stmt.step})
      if (expr) walk(walk, *expr, stmt, false);
  });
}

/// Whether `value` is a new block, of which no copy was kept on its way here.
bool isPrivateBlock(Context &context, const Expr &value) {
  if (!requestIn(context, value)) return false;
  const Function &callee = *withoutConversions(value).callee;
  bool isKept = false;
  if (callee.body)
    forEachExpr(*callee.body, [&](const Expr &expr) {
      isKept |= expr.is(Kind::Assign) && expr.type->isPointer() &&
                !(expr[0].variable && expr[0].variable->isLocal());
      isKept |= expr.is(Kind::Opaque) || (expr.callee && !expr.callee->library);
    });
  return !isKept;
}

bool isInInactiveCode(const Variable &pointer) {
  return llvm::any_of(pointer.function->span.file->inactiveCode, [&](const InactiveCode &code) {
    return !code.isComment && llvm::is_contained(code.identifiers, pointer.name);
  });
}

/// The variable that `stmt` sets, if any.
const Variable *targetOf(const Stmt &stmt) {
  return stmt.variable                              ? stmt.variable
         : stmt.expr && stmt.expr->is(Kind::Assign) ? (*stmt.expr)[0].variable
                                                    : nullptr;
}

const Stmt *definitionOf(Context &context, const Variable &pointer, const Expr *value) {
  for (const Use &use : context.usage.changesOf(pointer))
    if (use.expr->operands.size() > 1 && use.expr->operands[1] == value) return use.statement;
  return pointer.isLocal() ? pointer.declaration : nullptr;
}

} // namespace

std::optional<Allocation> allocationOf(Context &context, const Base &base, const Stmt &at) {
  const Variable *variable = base.isUnknown() || base.rows ? nullptr : base.variable();
  if (const Expr *data = base.pointer && !base.isUnknown() ? base.pointer->expr : nullptr;
      data && data->is(Kind::Load) && (*data)[0].field && (*data)[0].field->ownsTarget &&
      (*data)[0].field->count) {
    const Expr &count = context.memberOf((*data)[0][0], *(*data)[0].field->count);
    return isAccessible(count, *at.function)
               ? std::optional(Allocation{context.symbols.named(count)})
               : std::nullopt;
  }
  if (!variable) return std::nullopt;
  if (base.object) {
    std::optional<Formula> extent = variable->type->isArray()
                                        ? extentOf(context, at, *variable, *variable->type)
                                        : std::nullopt;
    return extent ? std::optional(Allocation{*extent}) : std::nullopt;
  }
  const Expr *value = context.usage.definitionAt(*variable, at);
  const Stmt *defined = value ? definitionOf(context, *variable, value) : nullptr;
  std::optional<Request> request = defined ? requestIn(context, *value) : std::nullopt;
  int64_t size = static_cast<int64_t>(variable->type->element->bytes);
  if (!request || size == 0) return std::nullopt;
  Formula bytes = 1;
  for (const Expr *factor : request->factors) {
    std::optional<Formula> own = sizeOf(context, *factor, context.usage.startOf(*defined), at);
    if (!own) return std::nullopt;
    bytes = bytes * *own;
  }
  Allocation allocation{quotient(bytes, size), !request->isZeroed && variable->isLocal() &&
                                                   !isInInactiveCode(*variable) &&
                                                   enclosingLoop(*defined) == enclosingLoop(at)};
  if (allocation.length * size != bytes) return std::nullopt;
  if (allocation.isUntouched)
    forEachUse(*variable, [&](const Stmt &stmt, bool) {
      allocation.isUntouched &= context.usage.startOf(stmt) >= context.usage.startOf(at);
    });
  return allocation;
}

bool areDeadAfter(Context &context, const std::vector<Base> &bases, Stretch stretch) {
  const Usage &usage = context.usage;
  return llvm::all_of(bases, [&](const Base &base) {
    const Variable *variable = base.variable();
    if (base.object)
      return !isLiveAfter(context, *variable, *stretch.last) && !stretch.hasJumpOut();
    const Expr *value = variable && variable->isLocal() && !usage.escapes(*variable)
                            ? usage.definitionAt(*variable, *stretch.first)
                            : nullptr;
    if (!value || !isPrivateBlock(context, *value) ||
        enclosingLoop(*definitionOf(context, *variable, value)) != enclosingLoop(*stretch.first))
      return false;
    // The copies that a swap makes stay among `bases`, by way of a variable that goes nowhere else.
    auto isAmong = [&](const Variable *other) {
      return other &&
             llvm::any_of(bases, [&](const Base &each) { return each.variable() == other; });
    };
    auto isOwn = [&](const Variable *other) {
      bool isSpare = other && !isAmong(other) && other->isLocal() && other->type->isPointer() &&
                     !usage.escapes(*other) && !isInInactiveCode(*other);
      if (isSpare)
        forEachUse(*other, [&](const Stmt &stmt, bool isCopied) {
          isSpare &= stretch.contains(&stmt) && isCopied && isAmong(targetOf(stmt));
        });
      return isSpare || isAmong(other);
    };
    bool isDead = !isInInactiveCode(*variable);
    forEachUse(*variable, [&](const Stmt &stmt, bool isCopied) {
      isDead &= usage.startOf(stmt) < usage.endOf(*stretch.last) &&
                (!isCopied || isOwn(targetOf(stmt))) && !stmt.is(Stmt::Kind::Return);
    });
    return isDead;
  });
}

} // namespace pwadvise::analysis
