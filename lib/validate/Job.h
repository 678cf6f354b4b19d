#pragma once

#include "validate/Process.h"
#include "validate/runtime/Counters.h"

namespace pwadvise::validate {

/// One run of a program, in a form that can be sent to a compute node.
struct Job {
  Command command;
  /// What goes in front of the dynamic loader's variables, as they are where the program starts.
  Environment loaderPrefixes;
  bool isTimed = false; ///< Whether the probe and the profiler are to take times.

  void fields(auto &visit) { visit(command, loaderPrefixes, isTimed); }
};

/// What came of a job.
struct Record {
  Finished process;
  PwadviseCounters counters = {};
  std::string profile; ///< What runtime/profile.c wrote.
  std::string processor;

  void fields(auto &visit) { visit(process, counters, profile, processor); }
};

/// Does the job on this machine. After an interrupt, the record has what was printed until then.
Record perform(const Job &job);

} // namespace pwadvise::validate
