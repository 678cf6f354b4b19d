#include "model/Program.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace pwadvise {
namespace {

using Kind = Expr::Kind;

bool isUnspelled(const Expr &expr) {
  return expr.is(Kind::Load) || expr.is(Kind::Decay) || expr.isImplicit;
}

std::string postfixOperand(const Expr &expr) {
  if (isUnspelled(expr)) return postfixOperand(expr[0]);
  bool isPrefixed = expr.is(Kind::Element) && expr.operands.size() == 1;
  return isPrefixed ? "(" + spellingOf(expr) + ")" : operandSpellingOf(expr);
}

std::string listOf(const Expr &expr) {
  std::vector<std::string> items(expr.operands.size());
  std::ranges::transform(expr.operands, items.begin(), [](auto *e) { return spellingOf(*e); });
  return llvm::join(items, ", ");
}

std::string memberSpelling(const Expr &member) {
  const Expr &object = member[0];
  if (object.is(Kind::Element) && object.operands.size() == 1 && !object.isImplicit)
    return postfixOperand(object[0]) + "->" + member.field->name;
  return postfixOperand(object) + "." + member.field->name;
}

std::string rebuilt(const Expr &expr) {
  auto operand = [&](size_t index) { return operandSpellingOf(expr[index]); };
  std::string op = spellingOf(expr.op);
  switch (expr.kind) {
  case Kind::Variable: return expr.variable->name;
  case Kind::Address: return "&" + operand(0);
  case Kind::Convert: return "(" + expr.type->spelling + ")" + operand(0);
  case Kind::Unary: return op + operand(0);
  case Kind::Binary: return operand(0) + " " + op + " " + operand(1);
  case Kind::Conditional: return operand(0) + " ? " + operand(1) + " : " + operand(2);
  case Kind::Assign: return operand(0) + " " + op + "= " + operand(1);
  case Kind::Call: return expr.callee->name + "(" + listOf(expr) + ")";
  case Kind::List: return "{" + listOf(expr) + "}";
  case Kind::Member: return memberSpelling(expr);
  case Kind::Element:
    if (expr.operands.size() == 1) return "*" + operand(0);
    return postfixOperand(expr[0]) + "[" + spellingOf(expr[1]) + "]";
  default: return expr.text;
  }
}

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

std::string spellingOf(const Expr &expr) {
  if (isUnspelled(expr)) return spellingOf(expr[0]);
  std::string_view source = expr.span.text();
  bool canCopy = expr.span.exact && source.find('\n') == std::string_view::npos;
  return canCopy && !expr.is(Kind::Constant) ? std::string(source) : rebuilt(expr);
}

std::string operandSpellingOf(const Expr &expr) {
  if (isUnspelled(expr)) return operandSpellingOf(expr[0]);
  switch (expr.kind) {
  case Kind::Address:
  case Kind::Convert:
  case Kind::Unary:
  case Kind::Binary:
  case Kind::Conditional:
  case Kind::Assign: return "(" + spellingOf(expr) + ")";
  default: return spellingOf(expr);
  }
}

} // namespace pwadvise
