#include "model/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace pwadvise {
namespace {

using Kind = Expr::Kind;
using Names = std::map<const Expr *, std::string>;

bool isUnspelled(const Expr &expr) {
  return expr.is(Kind::Load) || expr.is(Kind::Decay) || expr.is(Kind::Temporary) || expr.isImplicit;
}

bool isDereference(const Expr &expr) {
  return expr.is(Kind::Element) && expr.operands.size() == 1 && !expr.isImplicit;
}

bool isOperator(const std::string &call) { return call.starts_with('(') || call.starts_with('['); }

/// The getter that spells `member` from outside its class, and the object to call it on.
std::pair<const Getter *, const Expr *> getterFor(const Expr &member) {
  if (!member.field) return {};
  for (const Expr *held : {&member, member.operands[0]}) {
    if (!held->field || isOwnObject((*held)[0])) continue;
    for (const Getter &getter : held->field->getters)
      if (getter.part == (held == &member ? "" : member.field->name))
        return {&getter, held->operands[0]};
  }
  return {};
}

struct Speller {
  enum class Precedence { Infix, Prefix, Postfix };

  struct Text {
    std::string text;
    Precedence precedence = Precedence::Postfix;
  };

  const Names *names = nullptr; ///< If there are any, accessors are expanded too.

  std::string as(Precedence needed, const Expr &expr) const {
    Text own = print(expr);
    return own.precedence < needed ? "(" + own.text + ")" : own.text;
  }
  std::string operand(const Expr &expr) const { return as(Precedence::Prefix, expr); }
  std::string postfix(const Expr &expr) const { return as(Precedence::Postfix, expr); }

  bool isReplaced(const Expr &expr) const {
    return names && (expr.accessor || names->contains(&expr));
  }

  Text print(const Expr &expr) const {
    if (names && names->contains(&expr)) return {names->at(&expr)};
    if (expr.accessor && expr.span.exact && !names) return {std::string(expr.span.text())};
    if (isUnspelled(expr) && !expr.operands.empty()) return print(expr[0]);
    bool canCopy = expr.span.exact && !expr.accessor && !expr.is(Kind::Constant) &&
                   (names || expr.span.text().find('\n') == std::string_view::npos);
    Text text = rebuilt(expr);
    if (canCopy && !isReplacedInMacro(expr)) text.text = copied(expr);
    return text;
  }

  /// Whether a part that gets another name has no text of its own to put that in place of.
  bool isReplacedInMacro(const Expr &expr) const {
    return names && llvm::any_of(expr.operands, [&](const Expr *part) {
             return names->contains(part) ? !part->span.exact
                                          : !part->accessor && isReplacedInMacro(*part);
           });
  }

  void findReplaced(const Expr &expr, std::map<unsigned, const Expr *> &found) const {
    for (const Expr *part : expr.operands)
      if (isReplaced(*part))
        found.emplace(part->span.begin, part);
      else
        findReplaced(*part, found);
  }

  std::string copied(const Expr &expr) const {
    std::map<unsigned, const Expr *> replaced;
    if (names) findReplaced(expr, replaced);
    std::string text(expr.span.text());
    for (auto [begin, part] : llvm::reverse(replaced))
      text.replace(begin - expr.span.begin, part->span.end - begin, postfix(*part));
    return text;
  }

  std::string listOf(const Expr &expr) const {
    std::vector<std::string> items(expr.operands.size());
    std::ranges::transform(expr.operands, items.begin(), [&](auto *e) { return print(*e).text; });
    return llvm::join(items, ", ");
  }

  std::string selecting(const Expr &object, const std::string &name) const {
    if (isOperator(name)) return postfix(object) + name;
    return isDereference(object) && !isReplaced(object) ? postfix(object[0]) + "->" + name
                                                        : postfix(object) + "." + name;
  }

  Text member(const Expr &expr) const {
    auto [getter, object] = getterFor(expr);
    if (!getter) return {selecting(expr[0], expr.field->name)};
    std::string call = selecting(*object, getter->call);
    if (object->type->isConst && !getter->isConst)
      call = "const_cast<" + object->type->spelling + " &>(" + print(*object).text + ")" +
             (isOperator(getter->call) ? "" : ".") + getter->call;
    return getter->givesFirstElement ? Text{"&" + call, Precedence::Infix} : Text{call};
  }

  /// Prefix operators other than `*` count as infix, so that `- -x` never becomes `--x`.
  Text rebuilt(const Expr &expr) const {
    // The user's own text is at hand, so only its precedence is wanted.
    bool isWanted =
        !expr.span.exact || expr.accessor || expr.span.text().find('\n') != std::string_view::npos;
    auto infix = [&](llvm::function_ref<std::string()> text) {
      return Text{isWanted ? text() : "", Precedence::Infix};
    };
    auto side = [&](size_t index) { return operand(expr[index]); };
    std::string op = spellingOf(expr.op);
    switch (expr.kind) {
    case Kind::Address: return infix([&] { return "&" + side(0); });
    case Kind::Convert: return infix([&] { return "(" + expr.type->spelling + ")" + side(0); });
    case Kind::Unary: return infix([&] { return op + side(0); });
    case Kind::Binary: return infix([&] { return term(expr, 0) + " " + op + " " + term(expr, 1); });
    case Kind::Conditional:
      return infix([&] { return side(0) + " ? " + side(1) + " : " + side(2); });
    case Kind::Assign: return infix([&] { return side(0) + " " + op + "= " + side(1); });
    case Kind::Element:
      if (!expr.text.empty()) return {expr.text};
      if (expr.operands.size() == 1) return {"*" + side(0), Precedence::Prefix};
      return {postfix(expr[0]) + "[" + print(expr[1]).text + "]"};
    case Kind::Variable: return {expr.variable->name};
    case Kind::Member: return member(expr);
    case Kind::Call:
      return {(expr.text.empty() ? expr.callee->name : expr.text) + "(" + listOf(expr) + ")"};
    case Kind::List: return {"{" + listOf(expr) + "}"};
    default: return {expr.text};
    }
  }

  /// A product needs no parentheses inside a sum.
  std::string term(const Expr &binary, size_t index) const {
    const Expr &own = withoutImplicitConversions(binary[index]);
    bool isSum = binary.op == Operator::Add || binary.op == Operator::Subtract;
    return isSum && own.is(Kind::Binary, Operator::Multiply) ? print(binary[index]).text
                                                             : operand(binary[index]);
  }
};

} // namespace

const char *spellingOf(Operator op) {
  switch (op) {
  case Operator::None: return "";
  case Operator::Add: return "+";
  case Operator::Subtract:
  case Operator::Negate: return "-";
  case Operator::Multiply: return "*";
  case Operator::Divide: return "/";
  case Operator::Remainder: return "%";
  case Operator::ShiftLeft: return "<<";
  case Operator::ShiftRight: return ">>";
  case Operator::BitAnd: return "&";
  case Operator::BitOr: return "|";
  case Operator::BitXor: return "^";
  case Operator::And: return "&&";
  case Operator::Or: return "||";
  case Operator::Less: return "<";
  case Operator::LessEqual: return "<=";
  case Operator::Greater: return ">";
  case Operator::GreaterEqual: return ">=";
  case Operator::Equal: return "==";
  case Operator::NotEqual: return "!=";
  case Operator::Comma: return ",";
  case Operator::Not: return "!";
  case Operator::Complement: return "~";
  case Operator::Min: return "min";
  case Operator::Max: return "max";
  }
  return "";
}

std::string spellingOf(const Expr &expr) { return Speller().print(expr).text; }

std::string operandSpellingOf(const Expr &expr) { return Speller().operand(expr); }

std::string postfixSpellingOf(const Expr &expr) { return Speller().postfix(expr); }

std::string expansionOf(const Expr &expr, const Names &names) {
  return Speller{&names}.operand(expr);
}

std::string bareExpansionOf(const Expr &expr, const Names &names) {
  return expr.op == Operator::Comma ? expansionOf(expr, names) : Speller{&names}.print(expr).text;
}

bool isAccessible(const Expr &expr, const Function &user) {
  if (expr.accessor && expr.span.exact && user.span.contains(expr.span)) return true;
  if (expr.field && !user.span.contains(expr.span) && !isVisible(expr.field->visibility, user.span))
    return false;
  if (auto [getter, object] = getterFor(expr); getter) return isAccessible(*object, user);
  bool isOwnText = expr.span.exact && user.span.contains(expr.span);
  if (expr.field && !canUse(user, *expr.field) && !isOwnText) return false;
  return llvm::all_of(expr.operands, [&](const Expr *part) { return isAccessible(*part, user); });
}

} // namespace pwadvise
