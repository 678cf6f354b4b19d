#include "analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Stmt::Kind;

/// The ways in which control can leave a statement with the variable not yet overwritten.
struct Exits {
  bool completes = false;
  bool breaks = false;
  bool continues = false;
  bool returns = false;

  Exits operator|(Exits other) const {
    return {completes || other.completes, breaks || other.breaks, continues || other.continues,
            returns || other.returns};
  }
  bool operator==(const Exits &) const = default;
};

/// Follows every path on which a variable keeps its value, and notes whether one reads it.
class Search {
public:
  Search(const Context &context, const Variable &variable)
      : context(context), program(context.program), usage(context.usage), variable(variable) {}

  bool isReadAfter(const Stmt &stmt) && {
    leave(stmt, {.completes = true});
    for (const Stmt *each : passed) context.liveAfter[{&variable, each}] = isRead;
    return isRead;
  }

private:
  /// Goes on from wherever `exits` lead out of `stmt`.
  void leave(const Stmt &stmt, Exits exits) {
    const Stmt *outer = stmt.parent;
    if (isRead) return;
    if (!outer) {
      if (exits.completes || exits.returns) leaveFunction(*stmt.function);
      return;
    }
    if (outer->is(Kind::Block)) {
      exits = finishBlock(stmt, exits);
    } else if (outer->isLoop()) {
      if (exits.completes || exits.continues) {
        Exits again = &stmt == outer->init || passes(outer->step) ? repeat(*outer) : Exits{};
        exits = {again.completes || exits.breaks, false, false, again.returns || exits.returns};
      } else {
        exits = {exits.breaks, false, false, exits.returns};
      }
    } else if (outer->is(Kind::Opaque) || (&stmt != outer->body && &stmt != outer->otherwise)) {
      exits = exits | anyOrder(*outer);
    } else if (outer->is(Kind::Switch)) {
      exits.completes |= std::exchange(exits.breaks, false);
    }
    leave(*outer, exits);
  }

  const BlockIndex &indexOf(const Stmt &block) const {
    return context.blocks.try_emplace(&block, block).first->second;
  }

  /// The position of the next statement of `block` that can make a difference, from `first` on.
  size_t nextIn(const Stmt &block, size_t first) const {
    constexpr size_t FewStatements = 8;
    return mayThrow || block.children.size() <= FewStatements
               ? first
               : indexOf(block).nextConcerning(variable, first);
  }

  /// Goes through the statements that follow `stmt` in its block.
  Exits finishBlock(const Stmt &stmt, Exits exits) {
    const Stmt &block = *stmt.parent;
    std::optional<size_t> position = indexOf(block).positionOf(stmt);
    if (!position) return exits;
    // Without calls and labels, what is yet to be found does not depend on the way here.
    bool isForgetful = variable.isLocal() && !usage.hasJumps(*stmt.function);
    for (size_t at = *position; exits.completes && !isRead;) {
      if (isForgetful && exits == Exits{.completes = true}) {
        if (auto known = context.liveAfter.find({&variable, block.children[at]});
            known != context.liveAfter.end()) {
          isRead = known->second;
          return {};
        }
        passed.push_back(block.children[at]);
      }
      at = nextIn(block, at + 1);
      if (at >= block.children.size()) break;
      exits = then(exits, *block.children[at]);
    }
    return exits;
  }

  Exits enterBlock(const Stmt &block) {
    Exits exits = {.completes = true};
    for (size_t at = nextIn(block, 0); at < block.children.size() && exits.completes;
         at = nextIn(block, at + 1))
      exits = then(exits, *block.children[at]);
    return exits;
  }

  Exits then(Exits before, const Stmt &next) {
    return std::exchange(before.completes, false) ? before | enter(next) : before;
  }

  Exits enter(const Stmt &stmt) {
    Exits exits = exitsOf(stmt);
    exits.returns |= std::exchange(mayThrow, false);
    return exits;
  }

  Exits exitsOf(const Stmt &stmt) {
    Exits exits = {.completes = true};
    if (stmt.is(Kind::Opaque)) return anyOrder(stmt);
    if (stmt.init && !enter(*stmt.init).completes) return {};
    if (stmt.isLoop())
      return stmt.form == Stmt::LoopForm::Do ? enter(*stmt.body) | repeat(stmt) : repeat(stmt);
    if (stmt.variable == &variable && variable.isLocal()) return {};
    for (const Type *type = stmt.variable ? stmt.variable->type : nullptr; type;
         type = type->element)
      passes(type->extent);
    if (!passes(stmt.expr)) return {};

    switch (stmt.kind) {
    case Kind::Block: return enterBlock(stmt);
    case Kind::Break: return {.breaks = true};
    case Kind::Continue: return {.continues = true};
    case Kind::Return: return {.returns = true};
    case Kind::Goto: jump(stmt); return {};
    case Kind::If: return enter(*stmt.body) | (stmt.otherwise ? enter(*stmt.otherwise) : exits);
    case Kind::Switch: return anyOrder(*stmt.body);
    default: break;
    }
    for (const Stmt *part : substatementsOf(stmt)) exits = then(exits, *part);
    return exits;
  }

  /// From the test of a loop.
  Exits repeat(const Stmt &loop) {
    if (!passes(loop.expr)) return {};
    Exits body = enter(*loop.body);
    if (body.completes || body.continues) passes(loop.step);
    return {.completes = true, .returns = body.returns};
  }

  /// For a statement that control may enter, and leave, anywhere.
  Exits anyOrder(const Stmt &stmt) {
    forEachStmt(stmt, [&](const Stmt &part) {
      isRead |= part.expr && part.expr->variable == &variable;
      passes(part.expr);
      passes(part.step);
      if (part.is(Kind::Goto)) jump(part);
    });
    return {true, true, true, true};
  }

  void jump(const Stmt &from) {
    forEachStmt(*from.function->body, [&](const Stmt &label) {
      if (label.is(Kind::Label) && (from.name.empty() || from.name == label.name) &&
          visitedLabels.insert(&label).second)
        leave(label, enter(label));
    });
  }

  /// Whether the variable may still have its value after `expr`.
  bool passes(const Expr *expr) {
    if (!expr) return true;
    if (expr->is(Expr::Kind::Binary, Operator::Comma))
      return passes(expr->operands[0]) && passes(expr->operands[1]);
    if (expr->is(Expr::Kind::Assign, Operator::None)) {
      bool isOverwritten = (*expr)[0].variable == &variable;
      if (!isOverwritten) passesPlace((*expr)[0]);
      return passes(expr->operands[1]) && !isOverwritten;
    }
    isRead |= expr->variable == &variable;
    if (expr->statement) anyOrder(*expr->statement);
    bool isFirstKept = true;
    for (const Expr *operand : expr->operands)
      isFirstKept &= passes(operand) || operand != expr->operands[0];
    if (expr->is(Expr::Kind::Opaque)) runUnseenCode();
    return (!expr->callee || passesCall(*expr->callee)) && isFirstKept;
  }

  /// Storing to a part of the variable does not read it.
  void passesPlace(const Expr &place) {
    if (containingVariable(place) != &variable)
      passes(&place);
    else if (place.is(Expr::Kind::Member))
      passesPlace(place[0]);
    else if (place.is(Expr::Kind::Element)) {
      passesPlace(place[0][0]);
      passes(place.operands.size() > 1 ? place.operands[1] : nullptr);
    }
  }

  bool passesCall(const Function &callee) {
    if (variable.isLocal()) return true;
    if (&variable == program.errnoVariable && callee.library) {
      isRead |= callee.library->readsErrno;
      if (callee.library->reportsThroughErrno) return false;
    }
    if (callee.body) {
      if (visitedCallees.insert(&callee).second) enter(*callee.body);
      mayThrow = true;
    } else if (!callee.library || callee.isUnmodelled() || callee.neverReturns) {
      runUnseenCode();
    }
    return true;
  }

  /// Unseen code can reach the variable only by calling back.
  void runUnseenCode() {
    if (variable.isLocal()) return;
    mayThrow = true;
    while (functionsTried < program.functions.size())
      if (const Function &function = program.functions[functionsTried++];
          function.body && !function.isMain && !usage.seesAllCallsOf(function) &&
          visitedCallees.insert(&function).second)
        enter(*function.body);
  }

  void leaveFunction(const Function &function) {
    if (variable.isLocal() || !visitedCallers.insert(&function).second) return;
    if (!usage.seesAllCallsOf(function)) runUnseenCode();
    if (function.hasIndirectCallers && !function.isMain)
      for (const Function &other : program.functions)
        if (other.body) anyOrder(*other.body);
    for (const Use &call : usage.callsOf(function)) {
      if (!call.statement)
        isRead = true;
      else if (call.statement->is(Kind::Expression) && call.statement->expr == call.expr)
        leave(*call.statement, {.completes = true});
      else
        leave(*call.statement, anyOrder(*call.statement));
    }
  }

  const Context &context;
  const Program &program;
  const Usage &usage;
  const Variable &variable;
  bool isRead = false;
  bool mayThrow = false;
  size_t functionsTried = 0;        ///< As those that unseen code calls back.
  std::vector<const Stmt *> passed; ///< Those after which a search would have the same answer.
  llvm::DenseSet<const Stmt *> visitedLabels;
  llvm::DenseSet<const Function *> visitedCallees;
  llvm::DenseSet<const Function *> visitedCallers;
};

bool isNamedByInactiveCode(const Program &program, const Variable &variable, const Stmt &stmt) {
  const Stmt *outermost = &stmt;
  while (const Stmt *loop = enclosingLoop(*outermost)) outermost = loop;
  Span later = stmt.function->span;
  later.begin = outermost->span.begin;
  for (const SourceFile &file : program.files)
    for (const InactiveCode &code : file.inactiveCode)
      if (!code.isComment && (!variable.isLocal() || later.contains(code.span)) &&
          llvm::is_contained(code.identifiers, variable.identifier()))
        return true;
  return false;
}

} // namespace

bool isLiveAfter(const Context &context, const Variable &variable, const Stmt &stmt) {
  if (variable.isLocal() && stmt.contains(variable.declaration)) return false;
  if (context.usage.isRetained(variable) || isNamedByInactiveCode(context.program, variable, stmt))
    return true;
  return Search(context, variable).isReadAfter(stmt);
}

} // namespace pwadvise::analysis
