#include "analysis/Formula.h"

#include "analysis/Symbol.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <bit>

namespace pwadvise::analysis {
namespace {

using Kind = Atom::Kind;
using Term = Formula::Term;
using Factor = llvm::IntrusiveRefCntPtr<const Atom>;

size_t mixed(size_t hash, size_t more) { return (std::rotl(hash, 23) ^ more) * 0x9e3779b97f4a7c15; }

size_t hashOf(Kind kind, const std::vector<Formula> &operands, const Symbol *symbol) {
  size_t hash = mixed(static_cast<size_t>(kind) + 1, symbol ? symbol->id : 0);
  for (const Formula &operand : operands) hash = mixed(hash, operand.hash());
  return hash;
}

std::strong_ordering compareFactors(const Factor &a, const Factor &b) {
  if (a == b) return std::strong_ordering::equal;
  if (a->kind != b->kind) return a->kind <=> b->kind;
  return a->symbol ? a->symbol->id <=> b->symbol->id : a->operands <=> b->operands;
}

std::strong_ordering compareMonomials(const Term &a, const Term &b) {
  if (a.factors.size() != b.factors.size()) return a.factors.size() <=> b.factors.size();
  return std::lexicographical_compare_three_way(a.factors.begin(), a.factors.end(),
                                                b.factors.begin(), b.factors.end(), compareFactors);
}

std::strong_ordering compareTerms(const Term &a, const Term &b) {
  if (auto order = compareMonomials(a, b); order != 0) return order;
  if (a.coefficient == b.coefficient) return std::strong_ordering::equal;
  return a.coefficient < b.coefficient ? std::strong_ordering::less : std::strong_ordering::greater;
}

const Atom *atomOf(const Formula &formula, Kind kind) {
  const Atom *atom = formula.atom();
  return atom && atom->kind == kind ? atom : nullptr;
}

/// `And` or `Or` of `parts`, in the order given, without repeats.
Formula joined(Kind kind, llvm::ArrayRef<Formula> parts) {
  const Formula neutral = kind == Kind::And ? 1 : 0, *first = &neutral;
  size_t ofFirst = 0;
  std::vector<Formula> kept;
  for (const Formula &part : parts) {
    if (part == neutral) continue;
    const Atom *same = atomOf(part, kind);
    llvm::ArrayRef<Formula> operands = same ? llvm::ArrayRef(same->operands) : part;
    if (!same && part.constant()) return part;
    if (kept.empty()) {
      kept.reserve(operands.size() + parts.size());
      first = &part, ofFirst = operands.size();
    }
    const size_t known = kept.size();
    for (const Formula &operand : operands)
      if (!llvm::is_contained(llvm::ArrayRef(kept).take_front(known), operand))
        kept.push_back(operand);
  }
  return kept.size() == ofFirst ? *first : Atom::make(kind, std::move(kept));
}

std::vector<Formula> negated(const std::vector<Formula> &conditions) {
  std::vector<Formula> out;
  out.reserve(conditions.size());
  for (const Formula &condition : conditions) out.push_back(!condition);
  return out;
}

} // namespace

Formula Term::monomial() const { return Formula(std::vector{Term{Integer(1), factors}}); }

Formula::Formula(int64_t value) {
  static const std::array common = {Formula(std::vector<Term>()),
                                    Formula(std::vector{Term{Integer(1), {}}})};
  sum = value == 0 || value == 1 ? common[value].sum : new Sum({Term{Integer(value), {}}});
}

Formula::Formula(const Integer &value) : Formula(std::vector{Term{value, {}}}) {}

Formula::Formula(const Symbol &symbol) : Formula(Atom::make(Kind::Symbol, {}, &symbol)) {}

Formula::Formula(const Atom &atom) : Formula(std::vector{Term{Integer(1), {Factor(&atom)}}}) {}

Formula::Formula(std::vector<Term> unsorted) : sum(new Sum(std::move(unsorted))) {}

Formula::Sum::Sum(std::vector<Term> unsorted) : terms(std::move(unsorted)) {
  if (terms.size() > 1) {
    std::ranges::sort(terms, [](auto &a, auto &b) { return compareMonomials(a, b) < 0; });
    for (size_t at = 1; at < terms.size(); ++at)
      if (compareMonomials(terms[at - 1], terms[at]) == 0)
        terms[at].coefficient += std::exchange(terms[at - 1].coefficient, Integer(0));
  }
  std::erase_if(terms, [](const Term &term) { return term.coefficient == 0; });
  for (const Term &term : terms) {
    bool isSmall = term.coefficient < INT32_MAX && term.coefficient > INT32_MIN;
    hash = mixed(hash, isSmall ? static_cast<int64_t>(term.coefficient) : INT32_MAX);
    for (const Factor &factor : term.factors) hash = mixed(hash, factor->hash);
  }
}

Atom::Atom(Kind kind, std::vector<Formula> operands, const Symbol *symbol)
    : kind(kind), operands(std::move(operands)), symbol(symbol),
      hash(hashOf(kind, this->operands, symbol)) {}

Formula Atom::make(Kind kind, std::vector<Formula> operands, const Symbol *symbol) {
  Factor atom = new Atom(kind, std::move(operands), symbol);
  return Formula(*atom);
}

Integer Formula::constantTerm() const {
  return !terms().empty() && terms()[0].factors.empty() ? terms()[0].coefficient : Integer(0);
}

std::optional<Integer> Formula::constant() const {
  if (!terms().empty() && !terms().back().factors.empty()) return std::nullopt;
  return constantTerm();
}

const Atom *Formula::atom() const {
  if (terms().size() != 1 || terms()[0].coefficient != 1 || terms()[0].factors.size() != 1)
    return nullptr;
  return terms()[0].factors[0].get();
}

const Symbol *Formula::symbol() const { return atom() ? atom()->symbol : nullptr; }

bool Formula::isCondition() const {
  return isTrue() || isFalse() || (atom() && atom()->kind >= Kind::NonNegative);
}

bool Formula::isArithmetic() const {
  return llvm::all_of(terms(), [](const Term &term) {
    return llvm::all_of(term.factors, [](const auto &factor) {
      return factor->kind <= Atom::Kind::Remainder &&
             llvm::all_of(factor->operands, std::mem_fn(&Formula::isArithmetic));
    });
  });
}

size_t Formula::size() const {
  size_t count = terms().size();
  for (const Term &term : terms())
    for (const Factor &factor : term.factors) {
      ++count;
      for (const Formula &operand : factor->operands) count += operand.size();
    }
  return count;
}

bool Formula::mentions(SymbolTest test) const {
  for (const Term &term : terms())
    for (const Factor &factor : term.factors) {
      if (factor->symbol && test(*factor->symbol)) return true;
      if (factor->kind == Kind::Exists) {
        if (factor->operands[0].mentions([&](auto &s) { return !factor->binds(s) && test(s); }))
          return true;
      } else if (llvm::any_of(factor->operands, [&](auto &each) { return each.mentions(test); })) {
        return true;
      }
    }
  return false;
}

bool Formula::mentions(const Symbol &symbol) const {
  return mentions([&](const Symbol &other) { return &other == &symbol; });
}

std::vector<const Symbol *> Formula::symbols() const {
  std::vector<const Symbol *> found;
  mentions([&](const Symbol &symbol) {
    if (!llvm::is_contained(found, &symbol)) found.push_back(&symbol);
    return false;
  });
  return found;
}

Formula Formula::mapAtoms(llvm::function_ref<Formula(const Atom &)> replace) const {
  if (const Atom *only = atom()) return replace(*only);
  std::vector<Term> total;
  for (const Term &term : terms()) {
    Formula product = term.coefficient;
    for (const Factor &factor : term.factors) product = product * replace(*factor);
    llvm::append_range(total, product.terms());
  }
  return Formula(std::move(total));
}

Formula
Formula::substitute(llvm::function_ref<std::optional<Formula>(const Symbol &)> valueOf) const {
  if (constant()) return *this;
  return mapAtoms([&](const Atom &atom) {
    if (atom.symbol) {
      std::optional<Formula> value = valueOf(*atom.symbol);
      return value ? *value : Formula(atom);
    }
    std::vector<Formula> operands = atom.operands;
    if (atom.kind != Kind::Exists)
      for (Formula &operand : operands) operand = operand.substitute(valueOf);
    else
      operands[0] = operands[0].substitute([&](const Symbol &symbol) {
        return atom.binds(symbol) ? std::nullopt : valueOf(symbol);
      });
    return operands == atom.operands ? Formula(atom) : atom.with(operands);
  });
}

Formula Formula::substitute(const Symbol &symbol, const Formula &value) const {
  return substitute(
      [&](const Symbol &other) { return &other == &symbol ? std::optional(value) : std::nullopt; });
}

std::strong_ordering Formula::operator<=>(const Formula &other) const {
  if (sum == other.sum) return std::strong_ordering::equal;
  return std::lexicographical_compare_three_way(
      terms().begin(), terms().end(), other.terms().begin(), other.terms().end(), compareTerms);
}

bool Atom::binds(const Symbol &other) const {
  return kind == Kind::Exists &&
         llvm::any_of(llvm::drop_begin(operands),
                      [&](const Formula &bound) { return bound.symbol() == &other; });
}

Formula Atom::with(const std::vector<Formula> &others) const {
  switch (kind) {
  case Kind::Symbol: return *symbol;
  case Kind::Quotient: return quotient(others[0], others[1]);
  case Kind::Remainder: return remainder(others[0], others[1]);
  case Kind::Min: return minimum(others[0], others[1]);
  case Kind::Max: return maximum(others[0], others[1]);
  case Kind::Select: return select(others[0], others[1], others[2]);
  case Kind::NonNegative: return lessEqual(0, others[0]);
  case Kind::Zero: return equal(others[0], 0);
  case Kind::Not: return !others[0];
  case Kind::And: return allOf(others);
  case Kind::Or: return anyOf(others);
  case Kind::Exists: break;
  }
  return others[0].constant() ? others[0] : Atom::make(kind, others);
}

Formula operator+(const Formula &a, const Formula &b) {
  if (a.isFalse() || b.isFalse()) return a.isFalse() ? b : a;
  std::vector<Term> terms;
  terms.reserve(a.terms().size() + b.terms().size());
  llvm::append_range(terms, a.terms());
  llvm::append_range(terms, b.terms());
  return Formula(std::move(terms));
}

Formula operator-(const Formula &a, const Formula &b) {
  if (b.isFalse()) return a;
  std::vector<Term> terms;
  terms.reserve(a.terms().size() + b.terms().size());
  llvm::append_range(terms, a.terms());
  for (const Term &term : b.terms()) terms.push_back({-term.coefficient, term.factors});
  return Formula(std::move(terms));
}

Formula operator-(const Formula &a) { return 0 - a; }

Formula operator*(const Formula &a, const Formula &b) {
  if (a.isTrue() || b.isTrue()) return a.isTrue() ? b : a;
  std::vector<Term> terms;
  for (const Term &left : a.terms())
    for (const Term &right : b.terms()) {
      Term &product = terms.emplace_back(Term{left.coefficient * right.coefficient, {}});
      std::ranges::merge(left.factors, right.factors, std::back_inserter(product.factors),
                         [](auto &x, auto &y) { return compareFactors(x, y) < 0; });
    }
  return Formula(std::move(terms));
}

Formula quotient(const Formula &a, const Formula &b) {
  if (std::optional<Integer> divisor = b.constant(); divisor && *divisor != 0) {
    auto divides = [&](const Term &term) { return term.coefficient % *divisor == 0; };
    if (a.constant() || llvm::all_of(a.terms(), divides)) {
      std::vector<Term> terms = a.terms();
      for (Term &term : terms) term.coefficient /= *divisor;
      return Formula(std::move(terms));
    }
  }
  return Atom::make(Kind::Quotient, {a, b});
}

Formula remainder(const Formula &a, const Formula &b) {
  Formula whole = quotient(a, b);
  const Atom *atom = atomOf(whole, Kind::Quotient);
  if (!atom || atom->operands[0] != a) return a - whole * b;
  return Atom::make(Kind::Remainder, {a, b});
}

Formula minimum(const Formula &a, const Formula &b) {
  if (std::optional<Integer> gap = (a - b).constant()) return *gap < 0 ? a : b;
  return Atom::make(Kind::Min, {std::max(a, b), std::min(a, b)});
}

Formula maximum(const Formula &a, const Formula &b) {
  if (std::optional<Integer> gap = (a - b).constant()) return *gap < 0 ? b : a;
  return Atom::make(Kind::Max, {std::max(a, b), std::min(a, b)});
}

Formula select(const Formula &condition, const Formula &a, const Formula &b) {
  if (condition.constant() || a == b) return condition.isTrue() ? a : b;
  if (condition == less(a, b) || condition == lessEqual(a, b)) return minimum(a, b);
  if (condition == less(b, a) || condition == lessEqual(b, a)) return maximum(a, b);
  if (a.isCondition() && b.isCondition()) return (condition && a) || (!condition && b);
  return Atom::make(Kind::Select, {condition, a, b});
}

Formula lessEqual(const Formula &a, const Formula &b) {
  Formula gap = b - a;
  if (std::optional<Integer> known = gap.constant()) return *known >= 0;
  return Atom::make(Kind::NonNegative, {gap});
}

Formula less(const Formula &a, const Formula &b) { return lessEqual(a + 1, b); }

Formula equal(const Formula &a, const Formula &b) {
  Formula gap = a - b;
  if (gap.constant()) return gap.isFalse();
  if (gap.isCondition()) return !gap;
  return Atom::make(Kind::Zero, {gap.terms().back().coefficient < 0 ? -gap : gap});
}

Formula between(const Formula &least, const Formula &value, const Formula &most) {
  return lessEqual(least, value) && lessEqual(value, most);
}

Formula operator!(const Formula &condition) {
  if (!condition.atom() || !condition.isCondition()) return equal(condition, 0);
  const std::vector<Formula> &operands = condition.atom()->operands;
  switch (condition.atom()->kind) {
  case Kind::NonNegative: return less(operands[0], 0);
  case Kind::Not: return operands[0];
  case Kind::And: return anyOf(negated(operands));
  case Kind::Or: return allOf(negated(operands));
  default: return Atom::make(Kind::Not, {condition});
  }
}

Formula operator&&(const Formula &a, const Formula &b) { return joined(Kind::And, {a, b}); }

Formula operator||(const Formula &a, const Formula &b) { return joined(Kind::Or, {a, b}); }

Formula allOf(const std::vector<Formula> &conditions) { return joined(Kind::And, conditions); }

Formula anyOf(const std::vector<Formula> &conditions) { return joined(Kind::Or, conditions); }

Formula exists(SymbolTest isBound, const Formula &condition) {
  std::vector<Formula> operands = {condition};
  for (const Symbol *symbol : condition.symbols())
    if (isBound(*symbol)) {
      operands[0] = operands[0] && symbol->bounds();
      operands.emplace_back(*symbol);
    }
  return operands.size() == 1 ? condition : Atom::make(Kind::Exists, std::move(operands));
}

std::vector<Formula> conjunctsOf(const Formula &condition) {
  if (const Atom *all = atomOf(condition, Kind::And)) return all->operands;
  return condition.isTrue() ? std::vector<Formula>() : std::vector{condition};
}

std::vector<Formula> disjunctsOf(const Formula &condition) {
  if (const Atom *any = atomOf(condition, Kind::Or)) return any->operands;
  return condition.isFalse() ? std::vector<Formula>() : std::vector{condition};
}

} // namespace pwadvise::analysis
