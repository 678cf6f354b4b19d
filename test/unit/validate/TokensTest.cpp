#include "validate/Tokens.h"

#include <gtest/gtest.h>

namespace pwadvise::validate {
namespace {

/// The tokens of `line`, with integers in [] and decimals in <>.
std::string show(llvm::StringRef line) {
  std::string shown;
  for (const Token &token : tokenize(line)) {
    const std::string text = token.text.str();
    switch (token.kind) {
    case Token::Kind::Text: shown += text + "|"; break;
    case Token::Kind::Integer: shown += "[" + text + "]"; break;
    case Token::Kind::Decimal: shown += "<" + text + ">"; break;
    }
  }
  return shown;
}

bool same(llvm::StringRef left, llvm::StringRef right, const Tolerance &tolerance = {}) {
  return agree(tokenize(left).front(), tokenize(right).front(), tolerance);
}

constexpr Tolerance anything = {.relative = 1e300, .absolute = 1e300};

TEST(Tokens, NumbersNeedNoBlanksAroundThem) {
  EXPECT_EQ(show("t= -1.5e-03s"), "t|=|<-1.5e-03>s||");
  EXPECT_EQ(show("a[12]=3,4.0."), "a|[|[12]]|=|[3],|<4.0>.||");
}

TEST(Tokens, DigestsAreNotDecimals) {
  EXPECT_EQ(show("0x1e+5"), "0x1e|[+5]|");
  EXPECT_EQ(show("12e3"), "[12]e|[3]|");
  EXPECT_EQ(show("12e+3"), "<12e+3>|");
}

TEST(Tokens, NanAndInfAreWholeWords) {
  EXPECT_EQ(show("-nan INF nano info"), "<-nan><INF>nano|info||");
}

TEST(Tokens, IntegersAndTextAreExact) {
  EXPECT_FALSE(same("100000000000000000000001", "100000000000000000000000", anything));
  EXPECT_FALSE(same("yes", "Yes", anything));
  EXPECT_FALSE(same("1.0", "one", anything));
}

TEST(Tokens, DecimalsAgreeWithinTolerance) {
  EXPECT_TRUE(same("1.000000000", "1.000000900"));
  EXPECT_FALSE(same("1.000000000", "1.000001100"));
  EXPECT_TRUE(same("0.000", "-0.000"));
  EXPECT_TRUE(same("3", "3.0000001"));
}

TEST(Tokens, TinyValuesNeedAnAbsoluteTolerance) {
  EXPECT_FALSE(same("1.0e-17", "0.0"));
  EXPECT_TRUE(same("1.0e-17", "0.0", {.absolute = 1e-12}));
}

TEST(Tokens, RoundingMayTipOnlyTheLastOfManyDigits) {
  EXPECT_TRUE(same("1.23456", "1.23457"));
  EXPECT_FALSE(same("1.23456", "1.23458"));
  EXPECT_FALSE(same("0.00123", "0.00124"));
  EXPECT_FALSE(same("1.23456", "1.23457", {.lastDigit = false}));
}

TEST(Tokens, NanAndInfNeverStandForANumber) {
  EXPECT_FALSE(same("nan", "1.0", anything));
  EXPECT_FALSE(same("0", "-nan", anything));
  EXPECT_FALSE(same("inf", "1.0e+308", anything));
  EXPECT_FALSE(same("inf", "-inf", anything));
  EXPECT_TRUE(same("nan", "-nan"));
}

} // namespace
} // namespace pwadvise::validate
