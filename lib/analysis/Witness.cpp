#include "analysis/Witness.h"

#include "analysis/Symbol.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Atom::Kind;
using Factors = llvm::ArrayRef<llvm::IntrusiveRefCntPtr<const Atom>>;

/// In rows handled: about a millisecond.
constexpr int64_t Budget = 20'000;
constexpr size_t MostUnknowns = 256;

/// All of the rows hold, and so does one alternative of each choice.
struct Clause {
  std::vector<Inequality> rows;
  std::vector<std::vector<Clause>> choices;

  bool holdsAt(llvm::ArrayRef<Wide> point) const {
    return llvm::all_of(rows, [&](const Inequality &row) { return row.holdsAt(point); }) &&
           llvm::all_of(choices, [&](const auto &choice) { return isMet(choice, point); });
  }
  static bool isMet(const std::vector<Clause> &choice, llvm::ArrayRef<Wide> point) {
    return llvm::any_of(choice, [&](const Clause &each) { return each.holdsAt(point); });
  }
};

/// `a + times * b + constant`
Inequality plus(Inequality a, int64_t times, const Inequality &b, Wide constant = 0) {
  a.coefficients.resize(std::max(a.coefficients.size(), b.coefficients.size()));
  for (auto [own, other] : llvm::zip(a.coefficients, b.coefficients)) own += times * other;
  a.constant += times * b.constant + constant;
  return a;
}

Inequality atLeast(const Inequality &a, const Inequality &b) { return plus(a, -1, b); }
Inequality isNegative(const Inequality &a) { return plus({}, -1, a, -1); }

Inequality isZero(Inequality a) {
  a.isEquation = true;
  return a;
}

Inequality unknownAt(size_t column) {
  Inequality value;
  value.coefficients.resize(column + 1);
  value.coefficients.back() = 1;
  return value;
}

/// A condition as a clause over numbered unknowns: one for each symbol, and one for each value that
/// is not linear in them.
class Problem {
public:
  explicit Problem(const Formula &condition) { assume(condition, true, whole); }

  /// An unknown that stands for `left * right`, which no row says.
  struct Product {
    Inequality value, left, right;
  };

  Clause whole;
  std::vector<Product> products;
  size_t width = 0;
  bool isLost = false; ///< The clause is not to be used.
  bool isLax = false;  ///< It leaves out more than the products.

private:
  /// The unknowns of the whole condition, or those that mention what an `Exists` binds.
  struct Scope {
    const Atom *quantifier = nullptr;
    Scope *outer = nullptr;
    std::vector<std::pair<Factors, size_t>> columns;
  };

  void add(Inequality row, Clause &clause) {
    isLost |= !row.isWithinLimits();
    clause.rows.push_back(std::move(row));
  }

  Clause clauseOf(std::initializer_list<Inequality> rows) {
    Clause clause;
    for (const Inequality &row : rows) add(row, clause);
    return clause;
  }

  void assumeZero(const Inequality &value, bool isTrue, Clause &clause) {
    if (isTrue) return add(isZero(value), clause);
    clause.choices.push_back({clauseOf({plus(value, 0, {}, -1)}), clauseOf({isNegative(value)})});
  }

  void assume(const Formula &condition, bool isTrue, Clause &clause) {
    if (const Atom *atom = condition.atom(); atom && condition.isCondition())
      return assume(*atom, isTrue, clause);
    assumeZero(valueOf(condition), !isTrue, clause);
  }

  void assume(const Atom &atom, bool isTrue, Clause &clause) {
    const Formula &first = atom.operands[0];
    if (isLost) return;
    if (atom.kind == Kind::NonNegative)
      return add(isTrue ? valueOf(first) : isNegative(valueOf(first)), clause);
    if (atom.kind == Kind::Zero) return assumeZero(valueOf(first), isTrue, clause);
    if (atom.kind == Kind::Not) return assume(first, !isTrue, clause);
    if (atom.kind == Kind::Exists) {
      isLost |= !isTrue;
      Scope own{&atom, scope};
      llvm::SaveAndRestore inside(scope, &own);
      return assume(first, isTrue, clause);
    }
    if ((atom.kind == Kind::And) == isTrue) {
      for (const Formula &operand : atom.operands) assume(operand, isTrue, clause);
      return;
    }
    std::vector<Clause> choice(atom.operands.size());
    for (auto [operand, alternative] : llvm::zip(atom.operands, choice))
      assume(operand, isTrue, alternative);
    clause.choices.push_back(std::move(choice));
  }

  Wide wideOf(const Integer &number) {
    constexpr int64_t Chunk = int64_t(1) << 44;
    if (number < Chunk && number > -Chunk) return static_cast<int64_t>(number);
    isLost |= abs(number / Chunk) >= Chunk;
    return isLost ? 0 : wideOf(number / Chunk) * Chunk + wideOf(number % Chunk);
  }

  Inequality valueOf(const Formula &formula) {
    Inequality value;
    for (const Formula::Term &term : formula.terms()) {
      const Wide scale = wideOf(term.coefficient);
      if (term.factors.empty()) {
        value.constant = scale;
        continue;
      }
      const size_t column = columnOf(term.factors);
      isLost |= scale > Inequality::LargestCoefficient || scale < -Inequality::LargestCoefficient;
      if (isLost) return {};
      value.coefficients.resize(std::max(value.coefficients.size(), column + 1));
      value.coefficients[column] = static_cast<int64_t>(scale);
    }
    return value;
  }

  size_t columnOf(Factors factors) {
    Scope *own = scope;
    auto isBound = [&](const auto &factor) {
      return Formula(*factor).mentions(
          [&](const Symbol &each) { return own->quantifier->binds(each); });
    };
    while (own->outer && llvm::none_of(factors, isBound)) own = own->outer;
    auto isSame = [](const auto &a, const auto &b) {
      return a->hash == b->hash && a->kind == b->kind && a->symbol == b->symbol &&
             a->operands == b->operands;
    };
    for (const auto &[known, column] : own->columns)
      if (std::ranges::equal(known, factors, isSame)) return column;

    const size_t column = width++;
    own->columns.emplace_back(factors, column);
    isLost |= width > MostUnknowns;
    if (isLost) return column;
    const Inequality value = unknownAt(column);
    if (factors.size() > 1)
      products.push_back(
          {value, unknownAt(columnOf(factors.front())), unknownAt(columnOf(factors.drop_front()))});
    else if (!factors.front()->symbol)
      define(value, *factors.front());
    else if (!own->outer)
      bound(value, *factors.front()->symbol);
    return column;
  }

  void bound(const Inequality &value, const Symbol &symbol) {
    if (symbol.least) add(atLeast(value, valueOf(*symbol.least)), whole);
    if (symbol.most) add(atLeast(valueOf(*symbol.most), value), whole);
    if (!hasLimitsOfType(symbol)) return;
    isLost |= symbol.type->bytes > sizeof(int64_t);
    if (isLost) return;
    const Wide count = symbol.type->is(Type::Kind::Bool) ? 2 : Wide(1) << 8 * symbol.type->bytes,
               least = symbol.type->isSigned ? -count / 2 : 0;
    // They seldom matter, so as a choice they are looked at only when a solution breaks them.
    whole.choices.push_back(
        {clauseOf({atLeast(value, {least}), atLeast({least + count - 1}, value)})});
  }

  /// Every definition has a solution, so it may be required wherever the atom stands.
  void define(const Inequality &value, const Atom &atom) {
    std::vector<Clause> cases(2);
    const std::vector<Formula> &x = atom.operands;
    if (atom.kind == Kind::Quotient || atom.kind == Kind::Remainder)
      return defineDivision(value, atom);
    if (atom.kind == Kind::Min || atom.kind == Kind::Max) {
      for (auto [operand, own] : llvm::zip(x, cases)) {
        const Inequality excess = plus(value, -1, valueOf(operand));
        add(plus({}, atom.kind == Kind::Max ? 1 : -1, excess), whole);
        add(isZero(excess), own);
      }
    } else {
      for (size_t at : {0, 1})
        if (atom.kind == Kind::Select) {
          assume(x[0], at == 0, cases[at]);
          add(isZero(plus(value, -1, valueOf(x[at + 1]))), cases[at]);
        } else {
          assume(atom, at == 1, cases[at]);
          add(isZero(plus(value, -1, {at})), cases[at]);
        }
    }
    whole.choices.push_back(std::move(cases));
  }

  void defineDivision(const Inequality &value, const Atom &atom) {
    const Inequality dividend = valueOf(atom.operands[0]);
    const Wide divisor = wideOf(atom.operands[1].constant().value_or(Integer(0)));
    isLax |= divisor <= 0;
    isLost |= divisor > Inequality::LargestCoefficient;
    if (divisor <= 0 || isLost) return;
    const bool isQuotient = atom.kind == Kind::Quotient;
    const Inequality rest =
        plus(dividend, -static_cast<int64_t>(divisor), isQuotient ? value : unknownAt(width++));
    if (!isQuotient) add(isZero(plus(value, -1, rest)), whole);
    add(atLeast(rest, {1 - divisor}), whole);
    add(atLeast({divisor - 1}, rest), whole);
    whole.choices.push_back(
        {clauseOf({dividend, rest}), clauseOf({isNegative(dividend), atLeast({}, rest)})});
  }

  Scope outermost;
  Scope *scope = &outermost;
};

/// Solves the rows alone, and splits into cases only on a choice that the solution does not meet.
class Search {
public:
  explicit Search(const Problem &problem) : problem(problem), point(problem.width) {}

  Solubility with(const Clause &clause) {
    const size_t knownRows = rows.size(), knownChoices = choices.size();
    llvm::append_range(rows, clause.rows);
    llvm::append_range(choices, llvm::make_pointer_range(clause.choices));
    Solubility result = budget > 0 ? solve(rows, point, budget) : Solubility::Unknown;
    if (result == Solubility::Found) result = meetChoices();
    rows.resize(knownRows);
    choices.resize(knownChoices);
    return result;
  }

private:
  Solubility meetChoices() {
    std::optional<size_t> unmet;
    for (auto [at, choice] : llvm::enumerate(choices))
      if (choice && (!unmet || choice->size() < choices[*unmet]->size()) &&
          !Clause::isMet(*choice, point))
        unmet = at;
    if (!unmet) return meetProducts();
    const std::vector<Clause> *made = std::exchange(choices[*unmet], nullptr);
    Solubility result = Solubility::None;
    for (const Clause &alternative : *made) {
      const Solubility own = with(alternative);
      if (own != Solubility::None) result = own;
      if (own == Solubility::Found || isAbandoned) break;
    }
    choices[*unmet] = made;
    return result;
  }

  /// With one factor fixed at the value that it has, a product is linear. That is only a guess.
  Solubility meetProducts() {
    auto isSmall = [](Wide value) {
      return -Inequality::LargestCoefficient <= value && value <= Inequality::LargestCoefficient;
    };
    Clause guess;
    bool areRight = true;
    for (const Problem::Product &product : problem.products) {
      const Wide left = product.left.valueAt(point), right = product.right.valueAt(point);
      if (!isSmall(left)) return abandon();
      areRight &= product.value.valueAt(point) == left * right;
      guess.rows.push_back(isZero(atLeast(product.left, {left})));
      guess.rows.push_back(isZero(plus(product.value, -static_cast<int64_t>(left), product.right)));
    }
    if (problem.isLax) return abandon();
    return areRight || with(guess) == Solubility::Found ? Solubility::Found : abandon();
  }

  Solubility abandon() {
    isAbandoned = true;
    return Solubility::Unknown;
  }

  const Problem &problem;
  std::vector<Inequality> rows;
  std::vector<const std::vector<Clause> *> choices; ///< Null while one of its cases is tried.
  std::vector<Wide> point;
  int64_t budget = Budget;
  bool isAbandoned = false;
};

} // namespace

Solubility seekWitness(const Formula &condition) {
  const Problem problem(condition);
  return problem.isLost ? Solubility::Unknown : Search(problem).with(problem.whole);
}

} // namespace pwadvise::analysis
