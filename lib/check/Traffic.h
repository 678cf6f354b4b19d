#pragma once

#include "check/Sizes.h"

namespace pwadvise::check {

/// The time that a part of an array spends on the device.
struct Stay {
  analysis::Base base;
  Box box;
  const analysis::Section *opened; ///< None if it was there before.
  const analysis::Section *closed = nullptr;
  int count = 1;          ///< The runtime's count of references.
  std::vector<Box> used;  ///< By kernels.
  bool isObscure = false; ///< It may be used in other ways too.
  bool isWrittenOnHost = false;
  bool isCopiedIn = false;
  std::set<const analysis::Access *> writes; ///< By kernels.
  bool isExchanged = false;                  ///< Its pointer was swapped with another.
};

/// Elements whose latest values are missing on one side.
struct Staleness {
  Box box;
  const Stay *stay;
  const analysis::Access *write = nullptr; ///< None if the device has never had values for them.
  /// A clause that would have copied them, had the count of references not kept it from that.
  const analysis::Section *skipped = nullptr;
  bool wasCopiedBack = false; ///< They were stale on the device, and now are on the host.
  bool isCertain = true;
  std::vector<analysis::Step> path; ///< Of the write, in the pass that made it.
  Formula domain = 1;
  const analysis::Section *undone = nullptr; ///< A copy to the device that overwrote them.
  bool isReported = false;
};

struct StaleRead {
  const analysis::Access *read;      ///< None for a caller that is not in view.
  const analysis::Construct *kernel; ///< None on the host.
  Staleness staleness;
  bool isCertain;
  bool isAfterStay = true; ///< The data has left the device.
};

/// Why the values were missing.
enum class Cause {
  NotCopiedIn,
  NotCopiedBack,
  PartialReturn,
  Overwritten, ///< By a copy of elements that the device never set.
  NotUpdated,
};

Cause causeOf(const StaleRead &stale);

/// A kernel's access to memory that is not on the device.
struct Miss {
  const analysis::Access *access;
  const analysis::Construct *kernel;
  const Stay *stay = nullptr; ///< The part that is, if any.
  Box box;
  size_t side = 0; ///< On which it reaches out of that.
  bool isCertain = true;
};

/// A clause that asks for more than is there.
struct Excess {
  const analysis::Section *section;
  const Stay *stay; ///< What is on the device already, or none if it is the object that is short.
  analysis::Side asked, limit;
};

struct Unpaired {
  enum class Kind { NeverLeaves, Freed, NeverCame };

  Kind kind;
  const analysis::Section *section;
  const analysis::Access *release = nullptr;
  bool isCertain = false;
};

/// Something that touches what a deferred construct has not finished with.
struct Hazard {
  const analysis::Construct *deferred;
  const analysis::Access *access; ///< Or else `section`.
  const analysis::Section *section;
  bool isCertain;
};

/// A copy that each iteration of a loop makes, of data that the host leaves alone in it.
struct Repeat {
  const analysis::Section *section;
  const analysis::Loop *loop;
  const Stay *stay;
};

/// What comes of following the data of an execution between the host and the device.
///
/// It follows one path: that on which as many directives as possible take effect. A loop around
/// directives is gone through for its first two iterations and its last, and for one between if the
/// code tests its counter.
struct Traffic {
  bool isWholeProgram;
  std::list<Stay> stays;
  std::vector<StaleRead> staleReads;
  std::vector<Miss> misses;
  std::vector<Excess> excesses;
  std::vector<Unpaired> unpaired;
  std::vector<Hazard> hazards;
  std::vector<Repeat> repeats;
  /// The arrays of which the device has had newer values as each directive began, and those of
  /// which the host has as it ended. A copy the other way would lose them.
  std::set<std::pair<const Directive *, analysis::Base>> newerOnDevice, newerOnHost;
  std::vector<Note> gaps; ///< Where the data could not be followed, and why.
};

Traffic trafficOf(analysis::Context &context, const analysis::Execution &execution,
                  bool isWholeProgram);

} // namespace pwadvise::check
