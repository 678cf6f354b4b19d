#include "analysis/Arithmetic.h"
#include "analysis/Extremes.h"
#include "analysis/FormulaText.h"
#include "analysis/Symbol.h"

#include <gtest/gtest.h>

namespace pwadvise::analysis {
namespace {

struct Formulas : testing::Test {
  Formula named(const char *name, const Type &type) {
    return symbols.entry(variables.emplace_back(Variable{.name = name, .type = &type}));
  }
  Formula index() { return symbols.fresh(Symbol::Kind::Index, &intType, 1); }

  Type intType{.kind = Type::Kind::Integer, .bytes = 4, .isSigned = true};
  Type unsignedType{.kind = Type::Kind::Integer, .bytes = 4};
  std::deque<Variable> variables;
  Symbols symbols;
  Solver solver;
  Formula m = named("m", intType), n = named("n", intType), u = named("u", unsignedType);
  Formula i = index(), j = index();
};

TEST_F(Formulas, HaveOneNormalForm) {
  EXPECT_TRUE((i - 1) * n + n == n * i);
  EXPECT_TRUE(!less(m, n) == lessEqual(n, m));
  EXPECT_TRUE(quotient(-7, 2) == -3 && remainder(-7, 2) == -1);
}

TEST_F(Formulas, PrintWithoutWrappingOrOverflow) {
  EXPECT_EQ(textOf(m * n - 2), "(long)m * n - 2");
  EXPECT_EQ(textOf(u - 1), "(long)u - 1");
  EXPECT_EQ(textOf(less(0, u)), "u > 0");
  EXPECT_EQ(textOf(less(n, u)), "(long)u > n");
  EXPECT_EQ(textOf(m - quotient(n - 1, 2)), "m - ((n - 1) / 2)");
}

TEST_F(Formulas, DivideByAPolynomial) {
  auto [rows, rest] = divide(i * (n + 2) + j + 1, n + 2);
  EXPECT_TRUE(rows == i && rest == j + 1);
}

TEST_F(Formulas, AreBoundedRowByRow) {
  Formula domain = between(0, i, m - 1) && between(1, j, 5);
  std::optional<Extreme> most = mostOver(solver, i * n + j, domain, less(0, m));
  ASSERT_TRUE(most);
  EXPECT_TRUE(most->value == (m - 1) * n + 5);
  EXPECT_TRUE(most->condition == lessEqual(0, n));
  EXPECT_FALSE(mostOver(solver, i * i, domain, less(0, m)));
}

TEST_F(Formulas, MayBeZeroWhereverTheyAre) {
  Formula value = i * n + j, condition = mayBeZero(value);
  for (int64_t row = -3; row <= 3; ++row)
    for (int64_t stride = -3; stride <= 3; ++stride)
      EXPECT_TRUE(condition.substitute(*i.symbol(), row)
                      .substitute(*n.symbol(), stride)
                      .substitute(*j.symbol(), -row * stride)
                      .isTrue());
  EXPECT_TRUE(solver.isImpossible(condition && !equal(i, 0) && between(1 - n, j, n - 1)));
}

TEST_F(Formulas, ErrTowardsPossible) {
  EXPECT_TRUE(solver.implies(less(0, m) && less(0, n), less(0, m * n)));
  EXPECT_FALSE(solver.isImpossible(equal(m * n, 12)));
  EXPECT_FALSE(solver.isImpossible(!exists(isInner, equal(i * i, n))));
}

} // namespace
} // namespace pwadvise::analysis
