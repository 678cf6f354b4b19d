// The steps by which data regions are planned. Residence.cpp takes them in order.

#pragma once

#include "plan/Directives.h"
#include "plan/Plan.h"

#include "llvm/ADT/STLExtras.h"

#include <list>

namespace pwadvise::plan {

/// A kernel or a region, as the regions around it see it.
struct Occupant {
  analysis::Summary summary;
  std::vector<const Transfer *> transfers; ///< For each part; null if it cannot be resident.
  Kernel *kernel = nullptr;
  const DataRegion *region = nullptr;
  const analysis::Nest *nest = nullptr;
  Cost cost;
  std::vector<analysis::Estimate> bytes; ///< For each part.
  /// For each part that is only the cells of a reduction, which the host loads and stores.
  std::map<size_t, Update> cells;
};

/// The kernels of a program, and the regions so far.
struct Occupants {
  std::list<Occupant> all;
  analysis::Outline outline;
  std::map<const analysis::Summary *, const Occupant *> bySummary;

  const Occupant &of(const analysis::Course::Visit &visit) const;
  void add(Occupant occupant, const Stmt &at);
};

/// Arrays that a stretch exchanges with each other, or just one.
struct Buffer {
  std::vector<analysis::Base> bases;
  std::list<analysis::Access> copies;
  std::vector<analysis::Accesses> accesses;   ///< All of them, as if to each of the bases.
  std::optional<analysis::Footprint> section; ///< Of the first base.
  bool isAllocation = false;                  ///< The section is all of the array.
  bool isUntouched = false;
  bool isResident = false;
  bool isDirty = false; ///< The device writes it.
  /// Host accesses that may be to it, through other bases whose range is not known.
  analysis::Accesses strays;

  bool has(const analysis::Base &base) const { return llvm::is_contained(bases, base); }
  analysis::Footprint sectionOf(const analysis::Base &base) const;
};

/// A region in the making.
struct RegionDraft {
  analysis::Context &context;
  const Options &options;
  const Occupants &occupants;
  analysis::Course course;
  DataRegion region;
  std::list<Buffer> buffers;
  /// Those that must not overlap if either is resident, or at all if the flag is set.
  std::vector<std::tuple<const Buffer *, const Buffer *, bool>> tested;
  /// The host statements around which whole buffers are updated, and whether they write them.
  std::map<std::pair<analysis::Stretch, const Buffer *>, bool> coarse;
  analysis::Estimate updating; ///< The time that updates take.
  bool weighsSizes = false;
  std::vector<Note> reasons; ///< Why arrays are not resident.
  std::map<analysis::Base, const Buffer *> byBase;

  const analysis::Nest &nest() const { return course.nest; }
  /// These note a reason, and return false.
  bool fail(const std::string &why, Span where = {});
  bool exclude(Buffer &buffer, const std::string &why, Span where = {});
  const Buffer *bufferOf(const analysis::Base &base) const;
  bool holds(const analysis::Base &base) const {
    return bufferOf(base) && bufferOf(base)->isResident;
  }
  bool serves(const analysis::Course::Visit &visit) const {
    return llvm::any_of(visit.starts, [&](const auto &start) { return holds(start.first); });
  }
};

/// One visit of a kernel in a region that holds some of its data.
struct RegionVisit {
  const RegionDraft *region;
  const analysis::Course::Visit *visit;
};

Occupant occupantFor(analysis::Context &context, const analysis::Nest &nest, Kernel &kernel,
                     const Machine &machine);
Occupant occupantFor(const DataRegion &region);

/// Adds to `around` the statements that hold or call those that are summarised.
void completeOutline(const analysis::Context &context, analysis::Outline &outline);

/// The kernels that could copy stale gaps over what a non-blocking call is receiving.
std::map<const Stmt *, Obstacle> kernelsInFlight(analysis::Context &context,
                                                 const Occupants &occupants);

/// The statements from `posting` to the one that waits for what it receives.
std::optional<analysis::Stretch> pendingStretchOf(const Stmt &posting,
                                                  const analysis::Outline &outline);

// Each of these says whether the region is still possible.

/// Finds the ways out of the stretch, and the inactive code that would switch it off.
bool chooseBounds(RegionDraft &draft);

/// Decides which arrays can stay on the device, and their sections.
bool chooseBuffers(RegionDraft &draft);

/// Puts updates around host code, and gives up the buffers for which it cannot.
bool chooseUpdates(RegionDraft &draft);

/// Decides the directions, the names and the guard.
bool chooseResidents(RegionDraft &draft);

/// Prepares a kernel for the regions that reach it: its fallback, its replay and its survey.
void fitKernel(const Occupant &occupant, const std::vector<RegionVisit> &visits);

/// Adds data regions to `plan` and weighs its kernels. Returns those that should not be kernels.
std::map<const Stmt *, Obstacle> placeData(analysis::Context &context, Plan &plan,
                                           const VerdictIndex &verdicts, const Options &options,
                                           const Directives &directives);

} // namespace pwadvise::plan
