#include "analysis/FormulaText.h"

#include "analysis/Symbol.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>

namespace pwadvise::analysis {
namespace {

using Kind = Atom::Kind;

enum class Precedence { Choice, Or, And, Comparison, Sum, Product, Operand };

struct Text {
  std::string text;
  Precedence precedence = Precedence::Operand;

  std::string as(Precedence needed) const { return precedence < needed ? "(" + text + ")" : text; }
};

bool isUnsigned(const Symbol &symbol) {
  return symbol.type && symbol.type->isUnsigned() && symbol.type->bytes >= 4;
}

bool isPointer(const Symbol &symbol) { return symbol.type && symbol.type->isPointer(); }

std::string nameOf(const Symbol &symbol) {
  if (symbol.variable) return symbol.variable->name;
  if (!symbol.name.empty()) return symbol.name;
  return symbol.expr ? operandSpellingOf(*symbol.expr) : "$" + std::to_string(symbol.id);
}

bool isNarrow(const Symbol &symbol) { return !symbol.type || symbol.type->bytes < 8; }

bool isPlainSum(const Formula &formula) {
  return llvm::all_of(formula.terms(), [](const Formula::Term &term) {
    return llvm::all_of(term.factors, [](auto &factor) { return factor->symbol != nullptr; });
  });
}

struct Printer {
  Width width;
  bool castsUnsigned = true;

  Text print(const Formula &formula) const {
    if (formula.isFalse()) return {"0"};
    if (formula.atom()) return print(*formula.atom());
    // Highest degree first, and what is subtracted last: `n * n + 1 - m`.
    std::vector<Formula::Term> terms = formula.terms();
    auto rank = [](const Formula::Term &term) {
      return std::tuple(term.coefficient > 0 && !term.factors.empty(), term.factors.size());
    };
    for (auto next = terms.begin(); next != terms.end(); ++next)
      std::rotate(std::ranges::upper_bound(terms.begin(), next, rank(*next), std::greater(), rank),
                  next, next + 1);
    if (terms.front().coefficient < 0 && terms.back().coefficient > 0)
      std::ranges::rotate(terms, terms.end() - 1);

    std::string text;
    for (const Formula::Term &term : terms) {
      if (term.coefficient < 0)
        text += text.empty() ? "-" : " - ";
      else if (!text.empty())
        text += " + ";
      text += magnitudeOf(term);
    }
    if (formula.constant()) return {text};
    return {text, terms.size() == 1 ? Precedence::Product : Precedence::Sum};
  }

  std::string magnitudeOf(const Formula::Term &term) const {
    Integer scale = abs(term.coefficient);
    if (term.factors.empty()) return textOf(scale);
    std::string text = scale == 1 ? "" : textOf(scale) + " * ";
    if (scale == 1 && term.factors.size() == 1)
      return print(*term.factors[0])
          .as(term.coefficient > 0 ? Precedence::Product : Precedence::Operand);
    Formula first(*term.factors[0]);
    bool isCast = castsUnsigned && first.mentions(isUnsigned);
    if (width == Width::Long && first.mentions(isNarrow) && !isCast) {
      if (scale == 1)
        text = "(long)";
      else
        text = textOf(scale) + "L * ";
    }
    for (const auto &factor : term.factors)
      text +=
          (&factor == term.factors.data() ? "" : " * ") + print(*factor).as(Precedence::Operand);
    return text;
  }

  Text print(const Symbol &symbol) const {
    std::string name = nameOf(symbol);
    if (isPointer(symbol)) return {name + " != 0", Precedence::Comparison};
    const bool needsCast =
        (castsUnsigned && isUnsigned(symbol)) || (symbol.type && symbol.type->isScopedEnum);
    return {needsCast ? "(long)" + name : name};
  }

  Text binary(const Formula &a, const char *op, const Formula &b, Precedence precedence) const {
    auto tighter = static_cast<Precedence>(static_cast<int>(precedence) + 1);
    Precedence left = precedence == Precedence::Product ? precedence : tighter;
    return {print(a).as(left) + op + print(b).as(tighter), precedence};
  }

  Text choice(const Formula &condition, const Formula &a, const Formula &b) const {
    return {print(condition).as(Precedence::Or) + " ? " + print(a).as(Precedence::Or) + " : " +
                print(b).as(Precedence::Or),
            Precedence::Choice};
  }

  /// Compares `gap` with zero, with its terms on the sides that leave nothing to subtract.
  Text comparison(Formula gap, Operator op) const {
    if (op == Operator::GreaterEqual && gap.constantTerm() < 0) {
      gap = gap + 1;
      op = Operator::Greater;
    }
    Formula left;
    for (const Formula::Term &term : gap.terms())
      if (term.coefficient > 0 && !term.factors.empty()) left = left + Formula(std::vector{term});
    if (left.isFalse()) {
      gap = -gap;
      left = gap - gap.constantTerm();
      op = mirrored(op);
    }
    Formula right = left - gap;
    auto isUnsignedOperand = [](const Formula &side) {
      return side.symbol() ? isUnsigned(*side.symbol()) : side.constant() >= Integer(0);
    };
    Printer sides{Width::Long, !isUnsignedOperand(left) || !isUnsignedOperand(right)};
    return {sides.side(left) + " " + spellingOf(op) + " " + sides.side(right),
            Precedence::Comparison};
  }

  /// A sum that is only compared may overflow where the program's own do not: `limit + 1`.
  std::string side(const Formula &sum) const {
    std::string text = print(sum).as(Precedence::Sum);
    auto isInt = [](const Symbol &symbol) {
      return isNarrow(symbol) && !isUnsigned(symbol) && !isPointer(symbol);
    };
    bool mayOverflow = sum.terms().size() > 1 && sum.terms().back().factors.size() == 1 &&
                       !isCompileTime(sum) && !sum.mentions(std::not_fn(isInt)) &&
                       llvm::isAlpha(text.front());
    return width == Width::Long && mayOverflow ? "(long)" + text : text;
  }

  Text list(const std::vector<Formula> &conditions, const char *op, Precedence precedence) const {
    std::string text;
    for (const Formula &condition : conditions)
      text += (text.empty() ? "" : op) + print(condition).as(Precedence::Comparison);
    return {text, precedence};
  }

  Text print(const Atom &atom) const {
    const std::vector<Formula> &x = atom.operands;
    if (Formula whole(atom); whole.isCondition())
      if (auto symbols = whole.symbols(); symbols.size() == 1 && isPointer(*symbols[0])) {
        bool ifNull = whole.substitute(*symbols[0], 0).isTrue();
        if (ifNull != whole.substitute(*symbols[0], 1).isTrue())
          return {nameOf(*symbols[0]) + (ifNull ? " == 0" : " != 0"), Precedence::Comparison};
      }
    switch (atom.kind) {
    case Kind::Symbol: return print(*atom.symbol);
    case Kind::Quotient: return binary(x[0], " / ", x[1], Precedence::Product);
    case Kind::Remainder: return binary(x[0], " % ", x[1], Precedence::Product);
    case Kind::Min: return choice(less(x[0], x[1]), x[0], x[1]);
    case Kind::Max: return choice(less(x[1], x[0]), x[0], x[1]);
    case Kind::Select: return choice(x[0], x[1], x[2]);
    case Kind::NonNegative: return comparison(x[0], Operator::GreaterEqual);
    case Kind::Zero: return comparison(x[0], Operator::Equal);
    case Kind::And: return list(x, " && ", Precedence::And);
    case Kind::Or: return list(x, " || ", Precedence::Or);
    case Kind::Exists: return {"exists(" + list(x, ", ", Precedence::Choice).text + ")"};
    case Kind::Not: break;
    }
    const Atom &denied = *x[0].atom();
    if (denied.kind == Kind::Zero) return comparison(denied.operands[0], Operator::NotEqual);
    return {"!" + print(denied).as(Precedence::Operand)};
  }
};

Text textFor(const Formula &formula, Width width) {
  // A sum that is worked out in `size_t` throughout is right however its parts wrap.
  bool isAllSizes = !formula.mentions([](auto &s) { return !isUnsigned(s) || isNarrow(s); });
  bool needsNoCast = formula.symbol() || (isAllSizes && isPlainSum(formula));
  return Printer{width, !needsNoCast}.print(formula);
}

} // namespace

std::string textOf(const Formula &formula, Width width) { return textFor(formula, width).text; }

std::string operandTextOf(const Formula &formula, Width width) {
  return textFor(formula, width).as(Precedence::Operand);
}

std::string signedTextOf(const Formula &formula) {
  return Printer{Width::Long}.print(formula).as(Precedence::Sum);
}

std::string plainTextOf(const Formula &formula) {
  return Printer{Width::Int, /*castsUnsigned=*/false}.print(formula).text;
}

std::string textOf(const Integer &number) {
  std::string text;
  llvm::raw_string_ostream(text) << number;
  return text;
}

} // namespace pwadvise::analysis
