#include "validate/Judge.h"

#include <gtest/gtest.h>

namespace pwadvise::validate {
namespace {

/// Every run printed `output`, and three kernels ran on the device.
Observations agreeing(const std::string &output = "sum 4.25\n") {
  const Finished run = {.seconds = 1, .output = output};
  return {run, run, run, run, {.onDevice = 3}};
}

Outcome judgeOn(Place place, const Observations &seen) { return judge(seen, {.place = place}, {}); }

Verdict onGpu(const Observations &seen) { return judgeOn(Place::Gpu, seen).verdict; }

TEST(Judge, PassesWithLaunchesAndAgreement) {
  const Outcome outcome = judgeOn(Place::Gpu, agreeing());
  ASSERT_EQ(outcome.verdict, Verdict::Passed);
  EXPECT_EQ(outcome.execution->launches, 3U);
  EXPECT_TRUE(outcome.notes.empty());
}

TEST(Judge, OneFallbackSpoilsAPassOnADevice) {
  Observations seen = agreeing();
  seen.counters.onHost = 1;
  for (Place place : {Place::Gpu, Place::HostDevice}) {
    const Outcome outcome = judgeOn(place, seen);
    EXPECT_EQ(outcome.verdict, Verdict::Inconclusive);
    EXPECT_FALSE(outcome.execution);
  }
}

TEST(Judge, NeedsLaunchesBeyondTheOriginalsOwn) {
  Observations seen = agreeing();
  seen.baseline.onDevice = 2;
  EXPECT_EQ(judgeOn(Place::Gpu, seen).execution.value().launches, 1U);
  seen.baseline.onDevice = 3;
  EXPECT_EQ(onGpu(seen), Verdict::Inconclusive);
}

TEST(Judge, ADifferenceFailsEvenIfNothingWasLaunched) {
  Observations seen = agreeing();
  seen.counters = {};
  EXPECT_EQ(onGpu(seen), Verdict::Inconclusive);
  seen.rewritten.errors = "warning\n";
  EXPECT_EQ(onGpu(seen), Verdict::Failed);
}

TEST(Judge, ProgramsMustEndAlike) {
  Observations seen = agreeing();
  for (Ending ending : {Ending::Signalled, Ending::TimedOut, Ending::TooMuchOutput}) {
    seen.rewritten.ending = ending;
    EXPECT_EQ(onGpu(seen), Verdict::Failed);
  }
  seen = agreeing();
  seen.rewritten.code = 1;
  EXPECT_EQ(onGpu(seen), Verdict::Failed);
}

TEST(Judge, NeedsOutput) {
  EXPECT_EQ(onGpu(agreeing("")), Verdict::Inconclusive);
  EXPECT_EQ(onGpu(agreeing(" \n\n")), Verdict::Inconclusive);
}

TEST(Judge, RepeatsThatEndDifferentlyHideNothing) {
  Observations seen = agreeing();
  seen.simulated = seen.shifted = {.code = 1, .output = "sum 0.0\n"};
  EXPECT_EQ(onGpu(seen), Verdict::Passed);
  seen.rewritten.output = "sum 9.0\n";
  EXPECT_EQ(onGpu(seen), Verdict::Inconclusive);
}

TEST(Judge, AWeakPassCarriesANote) {
  Observations failing = agreeing();
  failing.original.code = failing.simulated.code = failing.shifted.code = 1;
  failing.rewritten.code = 1;
  for (const Observations &seen : {agreeing("done\n"), agreeing("sum nan\n"), failing}) {
    const Outcome outcome = judgeOn(Place::Gpu, seen);
    EXPECT_EQ(outcome.verdict, Verdict::Passed);
    EXPECT_EQ(outcome.notes.size(), 1U);
  }
}

} // namespace
} // namespace pwadvise::validate
