#include "validate/Standings.h"

#include <gtest/gtest.h>

namespace pwadvise::validate {
namespace {

Standing rewrite(const char *name, Timing timing, Verdict verdict = Verdict::Passed) {
  return {.name = name, .verdict = verdict, .timing = std::move(timing)};
}

std::string fastest(const std::vector<Standing> &standings) {
  const Standing *found = fastestOf(standings);
  return found ? found->name : "";
}

TEST(Standings, AMedianIgnoresAnOutlier) {
  EXPECT_EQ(medianOf({{.whole = 9}, {.whole = 1}, {.whole = 2}}).whole, 2);
  EXPECT_EQ(medianOf({{.whole = 1}, {.whole = 2}}).whole, 1.5);
}

TEST(Standings, AFigureThatOneRunLacksHasNoMedian) {
  EXPECT_FALSE(medianOf({{.whole = 1, .own = 1}, {.whole = 1}}).own);
}

TEST(Standings, OnlyARewriteThatPassedIsKept) {
  Standing reference = rewrite("CUDA", {.whole = 1});
  reference.role = Standing::Role::Reference;
  const Standing wrong = rewrite("wrong", {.whole = 1}, Verdict::Failed);
  EXPECT_EQ(fastest({reference, wrong, rewrite("slow", {.whole = 5})}), "slow");
  EXPECT_EQ(fastest({reference, wrong}), "");
}

TEST(Standings, TheProgramsOwnTimerComesFirst) {
  EXPECT_EQ(
      fastest({rewrite("a", {.whole = 1, .own = 0.9}), rewrite("b", {.whole = 2, .own = 0.1})}),
      "b");
}

TEST(Standings, KernelTimesDecideOnlyAmongThoseThatAreClose) {
  EXPECT_EQ(fastest({rewrite("a", {.whole = 1.00, .kernels = 0.3}),
                     rewrite("b", {.whole = 1.02, .kernels = 0.2}),
                     rewrite("c", {.whole = 1.50, .kernels = 0.1})}),
            "b");
}

} // namespace
} // namespace pwadvise::validate
