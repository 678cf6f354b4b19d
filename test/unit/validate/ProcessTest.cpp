#include "validate/Process.h"
#include "validate/Stop.h"

#include <gtest/gtest.h>

#include <thread>

namespace pwadvise::validate {
namespace {

using Words = std::vector<std::string>;

TEST(SplitWords, FollowsTheShellWithoutExpanding) {
  EXPECT_EQ(splitWords("  "), Words{});
  EXPECT_EQ(splitWords(R"(a 'b c'd "" e\ f)"), (Words{"a", "b cd", "", "e f"}));
  EXPECT_EQ(splitWords(R"("\"\n" '\' $x *)"), (Words{R"("\n)", R"(\)", "$x", "*"}));
  EXPECT_FALSE(splitWords("'open"));
}

TEST(Execute, KeepsStreamsAndStatusApart) {
  const Finished process = execute({"/bin/sh", {"-c", "cat; echo out; echo err >&2; exit 3"}});
  EXPECT_EQ(process.output, "out\n");
  EXPECT_EQ(process.errors, "err\n");
  EXPECT_EQ(describeEnding(process), "exited with status 3");
}

TEST(Execute, AMissingProgramStopsValidation) { EXPECT_THROW(execute({"/no/such/program"}), Stop); }

TEST(Execute, TheTimeLimitEndsChildrenToo) {
  const ScratchFolder folder;
  const Finished process = execute({.program = "/bin/sh",
                                    .arguments = {"-c", "(sleep 1; touch survived) & sleep 60"},
                                    .directory = folder.path(),
                                    .timeLimitSeconds = 0.1});
  EXPECT_EQ(process.ending, Ending::TimedOut);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  EXPECT_FALSE(exists(folder.path() / "survived"));
}

} // namespace
} // namespace pwadvise::validate
