#include "validate/Launcher.h"

#include <gtest/gtest.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

struct Way {
  const char *launcher;
  const char *runCommand;
};

/// A bundle whose one program is a shell, run in each of the ways that a program can be.
class Watching : public testing::TestWithParam<Way> {
protected:
  void SetUp() override {
    manifest.settings = {.runCommand = GetParam().runCommand,
                         .launcher = GetParam().launcher,
                         .scratch = bundle.path()};
    const Path program = bundle.path() / "program";
    const bool isProject = !manifest.settings.runCommand.empty();
    if (isProject) fs::create_directory(program);
    fs::copy_file(shell, isProject ? program / "it's" : program);
    fs::create_directory(bundle.path() / entry::projectFiles);
    fs::create_directory_symlink(Path(RUNNER).parent_path(), bundle.path() / entry::libraries);
    fs::create_symlink(RUNNER, bundle.path() / entry::runner);
  }

  Launcher launcherOf(const std::string &script) {
    manifest.settings.runArguments = "-c " + quoteForShell(script);
    return {bundle.path(), manifest};
  }

  const ScratchFolder bundle;
  Manifest manifest;
};

TEST_P(Watching, TheToolAndTheEnvironmentReachTheProgram) {
  Launcher launcher = launcherOf(R"(echo "$A, $B, $LD_PRELOAD" > "$PWADVISE_FINDINGS/seen")");
  const Watch watch = {.environment = {{"A", "it's $A"}}, .tool = {"/usr/bin/env", "B=a tool"}};
  EXPECT_TRUE(launcher.watch("program", Place::HostThreads, watch).process.succeeded());
  EXPECT_EQ(readFile(launcher.findings() / "seen"), "it's $A, a tool, libpwadvise-clock.so\n");
}

TEST_P(Watching, ARunThatOutlastsItsOwnLimitIsReturned) {
  Launcher launcher = launcherOf("sleep 100");
  EXPECT_EQ(launcher.watch("program", Place::HostThreads, {.timeLimitSeconds = 0.1}).process.ending,
            Ending::TimedOut);
}

INSTANTIATE_TEST_SUITE_P(, Watching,
                         testing::Values(Way{"", ""}, Way{"env", ""}, Way{"", R"(./it\'s)"},
                                         Way{"env", R"(test -z "$LD_PRELOAD" && ./it\'s)"}));

} // namespace
} // namespace pwadvise::validate
