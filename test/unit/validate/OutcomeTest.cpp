#include "validate/Outcome.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace pwadvise::validate {
namespace {

TEST(Outcome, ExitStatus) {
  EXPECT_EQ(exitStatus({Verdict::Passed}), 0);
  EXPECT_EQ(exitStatus({Verdict::Bundled}), 0);
  EXPECT_EQ(exitStatus({Verdict::Failed}), 1);
  EXPECT_EQ(exitStatus({Verdict::Inconclusive}), 3);
  EXPECT_EQ(exitStatus({Verdict::NotRun}), 3);
}

TEST(Outcome, AnyBytesCanBeReported) {
  const std::string bytes = "\xff\x1b[2J";
  const Outcome outcome = {
      .comparison = Comparison{.difference = Difference{Stream::Output, 1, bytes, bytes, bytes},
                               .omissions = {{.text = bytes}}},
      .log = bytes};
  EXPECT_NO_THROW(toJson(outcome).dump());
  EXPECT_EQ(toText(outcome).find_first_of("\xff\x1b"), std::string::npos);
}

TEST(Outcome, LongListsAreCutButCounted) {
  const Outcome outcome = {.comparison = Comparison{.omissions = std::vector<Omission>(1000)}};
  EXPECT_TRUE(toText(outcome).ends_with("995 more lines\n"));
  const auto comparison = toJson(outcome)["comparison"];
  EXPECT_EQ(comparison["ignoredLines"], 1000);
  EXPECT_EQ(comparison["ignored"].size(), 100U);
}

} // namespace
} // namespace pwadvise::validate
