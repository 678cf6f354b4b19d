#include "analysis/Solver.h"
#include "analysis/FormulaText.h"
#include "analysis/Symbol.h"
#include "analysis/Witness.h"

#include <gtest/gtest.h>

#include <random>

namespace pwadvise::analysis {
namespace {

constexpr int64_t Reach = 3;

struct Questions : testing::Test {
  Symbol &within(int64_t least, int64_t most) {
    Symbol &symbol = symbols.fresh(Symbol::Kind::Entry, nullptr, 0);
    symbol.name = "x" + std::to_string(symbol.id);
    symbol.least = least;
    symbol.most = most;
    return symbol;
  }
  const Symbol &ofType(const Type &type) { return symbols.fresh(Symbol::Kind::Entry, &type, 0); }

  Type byteType{.kind = Type::Kind::Integer, .bytes = 1};
  Type intType{.kind = Type::Kind::Integer, .bytes = 4, .isSigned = true};
  Symbols symbols;
  Solver solver;
};

/// Conditions on so few values that all can be tried.
struct RandomQuestions : Questions {
  int64_t pick(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % static_cast<uint64_t>(most - least + 1));
  }

  Formula value(int depth) {
    if (depth == 0) {
      Formula sum = pick(-4, 4);
      for (const Symbol *symbol : unknowns) sum = sum + pick(0, 1) * pick(-3, 3) * Formula(*symbol);
      return sum;
    }
    Formula a = value(depth - 1), b = value(0);
    switch (pick(0, 7)) {
    case 0: return quotient(a, pick(2, 4)) + b;
    case 1: return remainder(a, pick(2, 4)) + b;
    case 2: return minimum(a, b);
    case 3: return maximum(a, b);
    case 4: return select(condition(0), a, b);
    case 5: return a + less(b, 0);
    case 6: return a + Formula(*unknowns[0]) * *unknowns[1];
    default: return a;
    }
  }

  Formula condition(int depth) {
    if (depth == 0) return pick(0, 2) == 0 ? equal(value(0), 0) : less(value(0), 0);
    const Formula a = condition(depth - 1);
    const Formula b = pick(0, 1) == 0 ? equal(value(depth), 0) : less(value(depth), 0);
    return pick(0, 3) == 0 ? a || b : a && (pick(0, 3) == 0 ? !b : b);
  }

  bool canHold(const Formula &formula, size_t next = 0) const {
    if (next == unknowns.size()) return formula.isTrue();
    for (int64_t each = -Reach; each <= Reach; ++each)
      if (canHold(formula.substitute(*unknowns.at(next), each), next + 1)) return true;
    return false;
  }

  std::mt19937_64 random{GTEST_FLAG_GET(random_seed) + 1U};
  std::array<const Symbol *, 3> unknowns = {&within(-Reach, Reach), &within(-Reach, Reach),
                                            &within(-Reach, Reach)};
};

TEST_F(RandomQuestions, AreAnsweredAsByTryingEveryValue) {
  std::map<Solubility, int> counts;
  for (int round = 0; round < 2000; ++round) {
    const Formula question = condition(1 + round % 3);
    const Solubility answer = seekWitness(question);
    ++counts[answer];
    if (answer != Solubility::Unknown)
      ASSERT_EQ(answer == Solubility::Found, canHold(question)) << textOf(question);
  }
  EXPECT_GT(counts[Solubility::Found], 300);
  EXPECT_GT(counts[Solubility::None], 300);
}

TEST_F(Questions, KeepSymbolsWithinTheirTypes) {
  const Formula byte = ofType(byteType), number = ofType(intType);
  EXPECT_EQ(seekWitness(less(255, byte)), Solubility::None);
  EXPECT_EQ(seekWitness(equal(byte, 255)), Solubility::Found);
  EXPECT_EQ(seekWitness(less(number, INT32_MIN)), Solubility::None);
  EXPECT_EQ(seekWitness(equal(number, INT32_MIN)), Solubility::Found);
}

TEST_F(Questions, WithHugeCoefficientsAreLeftToIsl) {
  const Formula x = within(0, 9), y = within(0, 9);
  const Formula question = equal((int64_t(1) << 40) * x, y + 1);
  EXPECT_EQ(seekWitness(question), Solubility::Unknown);
  EXPECT_TRUE(solver.isImpossible(question));
}

TEST_F(Questions, GetAnEarlierAnswerInTheirOwnSymbols) {
  const Formula i = symbols.fresh(Symbol::Kind::Index, &intType, 1);
  for (const Formula &first : {Formula(ofType(intType)), Formula(ofType(intType))})
    EXPECT_TRUE(solver.least(2 * i, lessEqual(first, i), 1) == 2 * first);
}

TEST_F(Questions, ShareNoAnswerWithOneWhoseSymbolsHaveOtherBounds) {
  EXPECT_TRUE(solver.fixedValue(quotient(within(0, 3), 4), 1) == Integer(0));
  EXPECT_TRUE(solver.fixedValue(quotient(within(4, 7), 4), 1) == Integer(1));
  EXPECT_FALSE(solver.fixedValue(quotient(within(0, 4), 4), 1));
}

} // namespace
} // namespace pwadvise::analysis
