#pragma once

#include "model/Source.h"
#include "model/Type.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <optional>

namespace pwadvise {

struct Function;
struct Stmt;
struct Variable;

enum class Operator {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  Comma,
  Negate,
  Not,
  Complement,
  Min,
  Max,
};

const char *spellingOf(Operator op);
bool isComparison(Operator op);
/// The comparison that gives the same answer with its operands exchanged.
Operator mirrored(Operator op);

/// An expression. Every load and conversion is explicit, and there are no parentheses:
///
///   y[i] += 2      Assign(Add, Element(Load(y), Load(i)), Convert(2))
///   s->n           Load(Member(Element(Load(s))))
struct Expr {
  enum class Kind {
    // Values.
    Literal,     ///< A number or a null pointer.
    Constant,    ///< An integer that other flags might change: a macro, an enumerator, a `sizeof`.
    Load,        ///< The value at a place.
    Address,     ///< A pointer to a place.
    Decay,       ///< A pointer to the first element of the array at a place.
    Convert,     ///< The first operand, converted to `type`. Any others are that type's sizes.
    Unary,       ///< `op`, one operand.
    Binary,      ///< `op`, two operands.
    Conditional, ///< Three operands.
    Assign,      ///< A place and a value. With `op`, a compound assignment; `++` is `+= 1`.
    Call,        ///< `callee`, and the arguments.
    List,        ///< The initialisers of an aggregate.
    // Places.
    Variable,
    Element, ///< A pointer, and a subscript unless it is a plain `*p`.
    Member,  ///< `field` of a place.
    String,
    Temporary, ///< A `variable` without a name, and its value if it is given one.
    Closure,   ///< A lambda, and what it captures. Calls name its function, so it has no value.
    /// Anything else. It may evaluate its operands, and do as it likes with what they give it.
    Opaque,
  };

  Kind kind = Kind::Opaque;
  const Type *type = nullptr;
  Span span;
  std::vector<const Expr *> operands;
  Operator op = Operator::None;
  /// The source of a literal, the name of a constant if it has one, or what an opaque node is.
  std::string text;
  std::optional<int64_t> value; ///< Of a constant integer expression, with today's flags.
  int infinity = 0;             ///< -1 or 1 for a floating-point constant that is infinite.
  bool isImplicit = false;      ///< A conversion or dereference that the source does not spell.
  bool yieldsOldValue = false;  ///< `x++` and `x--`.
  bool isSizeOf = false;
  bool isCopy = false;        ///< A lambda's own copy of `variable`.
  bool isLibraryCode = false; ///< Opaque, but it runs none of the program's own code.
  /// An opaque exchange of two containers. Their data and their sizes follow them as operands.
  bool isSwap = false;
  bool isRelease = false;    ///< An opaque `delete`.
  bool isAllocation = false; ///< An opaque `new`.
  /// The last declaration below file scope that a constant's text depends on.
  std::optional<Span> localName;
  std::vector<const Variable *> measured; ///< The variables that a constant names, in `sizeof`.
  const Type *computedIn = nullptr;       ///< The type in which a compound assignment does its sum.
  const Variable *variable = nullptr;
  const Function *callee = nullptr;
  /// The accessor whose result this is. The span is then the call, and the tree is the body.
  const Function *accessor = nullptr;
  const Field *field = nullptr;
  const Stmt *statement = nullptr; ///< Of an opaque statement expression.

  bool is(Kind other) const { return kind == other; }
  bool is(Kind other, Operator otherOp) const { return kind == other && op == otherOp; }
  const Expr &operator[](size_t index) const { return *operands[index]; }
};

/// Calls `visit` on `expr` and everything inside it, parents first.
void forEachExpr(const Expr &expr, llvm::function_ref<void(const Expr &)> visit);
bool anyExpr(const Expr &expr, llvm::function_ref<bool(const Expr &)> matches);

/// Whether the two are the same computation on the same variables.
bool sameExpr(const Expr &left, const Expr &right);

/// Whether evaluating `expr` changes nothing, `errno` apart.
bool isPure(const Expr &expr);
/// Whether `expr` divides by an integer that might be zero.
bool mayTrap(const Expr &expr);

const Expr &withoutConversions(const Expr &expr);
const Expr &withoutImplicitConversions(const Expr &expr);

/// The variable, if `expr` is nothing but a load of one.
const Variable *loadedVariable(const Expr &expr);
/// The variable in whose own storage the place lies: `a` for `a[i].x` if `a` is an array.
const Variable *containingVariable(const Expr &place);

/// Whether the place is `*this`.
bool isOwnObject(const Expr &object);

/// C text for `expr`: the user's own where it can be copied, else rebuilt from the tree.
std::string spellingOf(const Expr &expr);
/// The same, in parentheses unless it is safe as the operand of any binary operator.
std::string operandSpellingOf(const Expr &expr);
/// The same, in parentheses unless a subscript or a member can follow it.
std::string postfixSpellingOf(const Expr &expr);
/// The same, with `names` for some of its parts, and with the bodies of accessors for their calls.
std::string expansionOf(const Expr &expr, const std::map<const Expr *, std::string> &names);

/// The same, where no operator stands beside it.
std::string bareExpansionOf(const Expr &expr, const std::map<const Expr *, std::string> &names);

/// Whether the text that is rebuilt for `expr` keeps to what code in `user` has access to.
bool isAccessible(const Expr &expr, const Function &user);

} // namespace pwadvise
