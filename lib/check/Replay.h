#pragma once

#include "check/Traffic.h"

namespace pwadvise::check {

/// Keeps the books that the runtime would: what is on the device, and which side has the latest
/// values. Where it cannot tell, it takes the program to be right.
class Replay {
public:
  Replay(analysis::Context &context, const analysis::Execution &execution, bool isWholeProgram);
  Traffic run() &&;

private:
  using Access = analysis::Access;
  using Construct = analysis::Construct;
  using Loop = analysis::Loop;
  using Section = analysis::Section;

  /// An access or an event.
  struct Happening {
    const Access *access;
    const analysis::Event *event;

    const Loop *loop() const { return access ? access->loop : event->loop; }
    const Formula &domain() const { return access ? access->domain : event->reached; }
  };

  /// What a deferred construct is doing to an array.
  struct Pending {
    const Construct *construct;
    Box box;
    bool writes;
    bool isOnHost; ///< It is a copy, and this is its end in the host's memory.
    std::optional<Formula> queue;
  };

  struct Array {
    std::vector<Stay *> stays;
    std::vector<Staleness> staleOnDevice, staleOnHost;
    std::vector<Pending> pending;
    bool isLost = false;
  };

  // The order of things, in Traffic.cpp.
  void run(llvm::ArrayRef<Happening> happenings, const Loop *within);
  void runLoop(llvm::ArrayRef<Happening> happenings, const Loop &loop);
  std::vector<Formula> passesOf(const Loop &loop, llvm::ArrayRef<Happening> happenings);
  void handle(const analysis::Event &event);
  void loseTrack(const analysis::Event &event);
  void finish();
  /// The runtimes translate pointers on their own, so only what they point to is followed.
  static bool isPointerVariable(const analysis::Base &base) {
    return base.object && base.object->type->isPointer();
  }
  /// `formula` in the pass that is under way.
  Formula now(const Formula &formula);
  Box now(Box box);
  std::vector<analysis::Step> now(std::vector<analysis::Step> path);
  Array &arrayOf(const analysis::Base &base);

  // What directives do, in ReplayDirective.cpp.
  bool entersAgain(const Construct &construct);
  void begin(const Construct &construct);
  void end(const Construct &construct);
  bool isFollowed(const Section &section);
  /// Whether a pointer into one row is given a length that may reach into others.
  bool crossesRows(const Section &section);
  void checkAgainstObject(const Section &section, const Box &box);
  Stay *stayFor(Array &array, const Box &box);
  Stay &assumeResident(Array &array, const analysis::Base &base, int count);
  void enter(const Section &section);
  void leave(const Section &section, Array &array, const Box &box);
  void update(const Section &section);
  void copy(const Section &section, Array &array, const Box &box, bool isIn);
  void noteRepeat(const Section &section, const Stay &stay);
  Box sweptBy(const Section &section);

  // What accesses do, in ReplayAccess.cpp.
  void touch(const Access &access);
  bool isPresent(const Access &access, const Construct &kernel, Array &array, const Box &box);
  void read(const Access &access, const Construct *kernel, Array &array, const Box &box);
  void write(const Access &access, const Construct *kernel, Array &array, const Box &box);
  void expose(const Access &access, Array &array);
  bool isPrivateToDevice(const Access &access, const Construct &kernel) const;
  bool mayBeWrittenEarlier(const Access &read, const Construct *kernel);
  void refresh(std::vector<Staleness> &stale, const Box &box);
  void checkPending(Array &array, Pending work, const Access *access, const Section *section);

  analysis::Context &context;
  const analysis::Execution &execution;
  Sizes sizes;
  Traffic traffic;
  std::map<analysis::Base, Array *> names; ///< Swaps of pointers permute these.
  std::list<Array> arrays;
  std::set<const Loop *> unrolled;
  std::vector<const Loop *> active;                   ///< Those of them that are under way.
  std::map<const analysis::Symbol *, Formula> values; ///< In this pass.
  std::set<const Construct *> running;                ///< Those that took effect as they began.
  std::set<const Construct *> skipped; ///< Kernels that are not reached, even on the host.
  std::map<const Section *, std::pair<Array *, Box>> held; ///< By them, until they end.
  std::map<const Section *, Box> lastCopied;
  size_t passes = 0;
  bool hasHiddenDirectives; ///< As in a destructor, which code that is not in view may run.
  bool hasMetUnseenCode = false;
  bool hasLostTrack = false; ///< Anything may be on the device.
};

} // namespace pwadvise::check
