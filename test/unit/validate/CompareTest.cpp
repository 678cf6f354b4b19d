#include "validate/Compare.h"

#include <gtest/gtest.h>

namespace pwadvise::validate {
namespace {

struct Result : Comparison {
  std::optional<std::string> doubt;

  std::string reason() const { return difference ? difference->reason : "none"; }
};

Result compare(const Printed &printed, const Settings &settings = {}) {
  Result result;
  result.doubt = compareStream(Stream::Output, printed, settings, result);
  return result;
}

/// For an original that prints the same every time.
Result compare(llvm::StringRef original, llvm::StringRef rewritten, const Settings &settings = {}) {
  return compare({original, original, original, rewritten}, settings);
}

TEST(Compare, CountsWhatAgreed) {
  const Result result = compare("n 3\n\nsum 1.0000000\n", "n 3\n\nsum 1.0000005\n");
  EXPECT_EQ(result.reason(), "none");
  EXPECT_EQ(result.lines, 2U);
  EXPECT_EQ(result.numbers, 2U);
  EXPECT_NEAR(result.largestDifference, 5e-7, 1e-12);
}

TEST(Compare, ReportsTheFirstDifference) {
  const Result result = compare("a 1\nb 2\nc 3\n", "a 1\nb 5\nc 6\n");
  ASSERT_EQ(result.reason(), "'2' became '5'");
  EXPECT_EQ(result.difference->line, 2U);
  EXPECT_EQ(result.difference->original, "b 2");
  EXPECT_EQ(result.difference->rewritten, "b 5");
}

TEST(Compare, LengthMatters) {
  EXPECT_EQ(compare("1\n2\n", "1\n").reason(), "the output ends too soon");
  EXPECT_EQ(compare("", "1\n").reason(), "there is more output");
  EXPECT_EQ(compare("1 2\n", "1\n").reason(), "'2' became the end of the line");
  EXPECT_EQ(compare("1\n", "1").reason(), "the white space differs");
}

TEST(Compare, PaddingMayChangeOnlyWithItsNumber) {
  EXPECT_EQ(compare("x  0.00\n", "x -0.00\n").reason(), "none");
  EXPECT_EQ(compare("x  0.00\n", "x 0.00\n").reason(), "the white space differs");
}

TEST(Compare, PatternsRemoveWholeLinesFromEitherProgram) {
  const Result result = compare("host a\n1\n", "1\nhost b\nhost c\n", {.ignored = {"^host .$"}});
  EXPECT_EQ(result.reason(), "none");
  ASSERT_EQ(result.omissions.size(), 1U);
  EXPECT_EQ(result.omissions[0].cause, Omission::Cause::Pattern);
}

TEST(Masking, HidesADurationButNotTheResultBesideIt) {
  Printed printed = {"sum 4.25 in  0.01 s\n", "sum 4.25 in 62.28 s\n", "sum 4.25 in 62.28 s\n",
                     "sum 4.25 in 10.50 s\n"};
  const Result result = compare(printed);
  EXPECT_EQ(result.reason(), "none");
  EXPECT_FALSE(result.doubt);
  EXPECT_EQ(result.numbers, 1U);
  ASSERT_EQ(result.omissions.size(), 1U);
  EXPECT_EQ(result.omissions[0].cause, Omission::Cause::Clock);
  EXPECT_EQ(result.omissions[0].text, "sum 4.25 in  <...> s");

  printed.rewritten = "sum 4.75 in  0.01 s\n";
  EXPECT_TRUE(compare(printed).difference);
}

TEST(Masking, ADurationMayChangeItsForm) {
  Printed printed = {"took 3 s, sum 7\n", "took 1 min 2 s, sum 7\n", "took 1 min 2 s, sum 7\n",
                     "took 1 h 5 min 0 s, sum 7\n"};
  EXPECT_EQ(compare(printed).reason(), "none");
  printed.rewritten = "took 2 min 0 s, sum 8\n";
  EXPECT_EQ(compare(printed).reason(), "'7' became '8'");
}

TEST(Masking, ALineOfTimesIsNoEvidence) {
  EXPECT_EQ(compare({"took 0.1 s\n", "took 62.3 s\n", "took 62.3 s\n", "took 0.2 s\n"}).lines, 0U);
}

TEST(Masking, AVaryingIntegerIsHiddenAndItsLineIsNoEvidence) {
  const Result result = compare({"1 pid 71\n", "1 pid 72\n", "1 pid 73\n", "1 pid 74\n"});
  EXPECT_EQ(result.reason(), "none");
  EXPECT_FALSE(result.doubt);
  EXPECT_EQ(result.lines, 0U);
  ASSERT_EQ(result.omissions.size(), 1U);
  EXPECT_EQ(result.omissions[0].cause, Omission::Cause::Varies);
}

TEST(Masking, AVaryingDecimalRaisesADoubt) {
  EXPECT_TRUE(compare({"pi 3.13\n", "pi 3.15\n", "pi 3.14\n", "pi 9.99\n"}).doubt);
}

TEST(Masking, NothingIsHiddenIfLinesComeAndGo) {
  Printed printed = {"sum 7\n", "tick\nsum 7\n", "tick\nsum 7\n", "sum 7\n"};
  EXPECT_FALSE(compare(printed).doubt);
  printed.rewritten = "sum 8\n";
  const Result result = compare(printed);
  EXPECT_TRUE(result.difference && result.doubt);
  EXPECT_TRUE(result.omissions.empty());
}

} // namespace
} // namespace pwadvise::validate
