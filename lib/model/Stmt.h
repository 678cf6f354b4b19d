#pragma once

#include "model/Assumption.h"
#include "model/Expr.h"

namespace pwadvise {

struct Directive;

struct Stmt {
  enum class Kind {
    Block,       ///< `children`. A declaration of several variables is a block without braces.
    Expression,  ///< `expr`.
    Declaration, ///< `variable`, and `expr` if that is evaluated here to initialise it.
    If,          ///< `init`, `expr`, `body`, `otherwise`.
    /// `init`, `expr`, `step`, `body`. A range-based one steps a pointer that has no name; its body
    /// begins by declaring the element, and `name` is the text of that declaration.
    Loop,
    Switch, ///< `init`, `expr`, `body`.
    Case,   ///< `body`.
    Label,  ///< `name`, `body`.
    Goto,   ///< `name`, empty if the target is computed.
    Break,
    Continue,
    Return, ///< `expr`.
    /// `name` says what it is. Any of `children` may run, and so may `expr`, which initialises a
    /// static variable the first time through.
    Opaque,
  };
  enum class LoopForm { For, While, Do, Range };

  Kind kind = Kind::Block;
  LoopForm form = LoopForm::For;
  Span span;    ///< With the closing semicolon.
  Span keyword; ///< The first token.
  Span header;  ///< Of a `for` or a `while`: up to its closing parenthesis.
  Span range;   ///< What a range-based loop goes through.
  bool hasBraces = false;
  bool declaresMore = false; ///< Than its variables: a type, or something external.
  /// A loop's header is spelled as OpenMP and OpenACC compilers expect, with no extra parentheses.
  bool hasPlainHeader = false;
  bool isLibraryCode = false; ///< Opaque, but it runs none of the program's own code.
  bool hasAttributes = false; ///< Including those that a loop pragma becomes.
  std::string name;
  const Stmt *parent = nullptr;
  const Function *function = nullptr;
  const Variable *variable = nullptr;
  const Stmt *init = nullptr;
  const Expr *expr = nullptr;
  const Expr *step = nullptr;
  const Stmt *body = nullptr;
  const Stmt *otherwise = nullptr;
  std::vector<const Stmt *> children;
  std::vector<Assumption> assumptions;
  /// Those that govern it, the outermost first, if they were read. One that stands alone, such as
  /// a barrier, has an empty block.
  std::vector<const Directive *> directives;

  bool is(Kind other) const { return kind == other; }
  bool isAssertion() const { return is(Kind::If) && name == "assert"; }
  bool isLoop() const { return is(Kind::Loop); }
  /// Whether `other` is this statement or lies inside it.
  bool contains(const Stmt *other) const;
};

/// The statements directly inside `stmt`, in source order.
std::vector<const Stmt *> substatementsOf(const Stmt &stmt);

/// Calls `visit` on `stmt` and every statement inside it, parents first.
void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit);
void forEachExpr(const Stmt &stmt, llvm::function_ref<void(const Expr &)> visit);

/// The code that `stmt` runs: itself, and the bodies of the functions that it calls.
std::vector<const Stmt *> codeRunBy(const Stmt &stmt);

/// Whether `stmt` declares `variable`, or assigns to it by name.
bool sets(const Stmt &stmt, const Variable &variable);
bool mentions(const Stmt &stmt, const Variable &variable);

/// Whether they are one statement, or that statement in two instantiations or units.
bool haveOneText(const Stmt &a, const Stmt &b);

const Stmt *enclosingLoop(const Stmt &stmt);
/// The loops inside `loop` that no other loop inside it encloses.
std::vector<const Stmt *> directlyNestedLoops(const Stmt &loop);
/// The loop or switch that a `break` or `continue` belongs to.
const Stmt *targetOfJump(const Stmt &jump);
/// Whether a `continue` in `code` belongs to `loop`.
bool continues(const Stmt &code, const Stmt &loop);
inline bool isContinued(const Stmt &loop) { return continues(loop, loop); }
/// `stmt` without any braces that hold nothing else.
const Stmt &withoutBraces(const Stmt &stmt);

} // namespace pwadvise
