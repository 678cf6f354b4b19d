add_layer(check
  SOURCES Advice.cpp Check.cpp Conflict.cpp Copies.cpp Exclusion.cpp Gaps.cpp Mending.cpp Nesting.cpp
          Origin.cpp Ranges.cpp ReplayAccess.cpp ReplayDirective.cpp Sharing.cpp Sizes.cpp Tasks.cpp
          Timing.cpp Traffic.cpp Words.cpp
          map/Bounds.cpp map/Contiguity.cpp map/DeepCopy.cpp map/Direction.cpp map/Holes.cpp
          map/LongRange.cpp map/NoRange.cpp map/Pairing.cpp map/Routine.cpp map/ScalarResult.cpp
          map/ShortRange.cpp map/Stale.cpp
          perf/Collapse.cpp perf/Range.cpp perf/RepeatedCopy.cpp perf/Stride.cpp perf/Teams.cpp
          perf/Unused.cpp perf/Worksharing.cpp
          race/Dependence.cpp race/FirstPrivate.cpp race/HiddenState.cpp race/LastPrivate.cpp
          race/Nowait.cpp race/Operator.cpp race/Overlap.cpp race/Private.cpp race/Reduction.cpp
          race/ReductionLevel.cpp race/Region.cpp race/Shared.cpp race/Task.cpp
  USES pwadvise-emit)
