#pragma once

#include "validate/Stage.h"

namespace pwadvise::validate {

/// One run of a program, and what the probe and the profiler saw of it.
struct Launched {
  Finished process;
  PwadviseCounters counters = {};
  Timing timing;
  std::string processor; ///< Of the machine on which it ran.
};

/// What a check adds to a run.
struct Watch {
  std::map<std::string, std::string> environment;
  std::vector<std::string> tool; ///< A command that is to start the program.
  std::optional<double> timeLimitSeconds;
};

/// Runs the programs of one bundle, each in the same surroundings, and through the user's launcher
/// if there is one. The manifest must outlive it.
class Launcher {
public:
  Launcher(const Path &bundle, const Manifest &manifest);

  /// `clock` is the setting that runtime/clock.c takes, or empty for the real clock. Throws `Stop`
  /// if this machine cannot load the program, which shows nothing for or against it.
  Launched run(const Path &program, Place place, const std::string &clock = "");

  /// A run on the GPU that times each kernel and copy, which slows the program as a whole.
  Launched profile(const Path &program);

  /// A run whose processes may each leave files in `findings()`, which last until the next run.
  Launched watch(const Path &program, Place place, const Watch &watch);
  Path findings() const { return scratch.path() / "findings"; }

  bool has(const Path &program) const { return exists(bundle / program); }

private:
  Launched launch(Job job, const Path &program, Place place,
                  const std::vector<std::string> &tool = {});
  Path libraries() const { return scratch.path() / entry::libraries; }

  const Path bundle;
  const Settings &settings;
  const ScratchFolder scratch;
  Stage stage;
  Job common;
};

} // namespace pwadvise::validate
