add_layer(plan
  SOURCES Accumulators.cpp Aliases.cpp Body.cpp Bounds.cpp Buffers.cpp Captures.cpp Cost.cpp Directives.cpp Failures.cpp
          Grid.cpp Groups.cpp Headers.cpp InnerLoops.cpp Kernel.cpp
          LastValues.cpp Launchers.cpp Levels.cpp Mapping.cpp Messages.cpp Occupants.cpp Plan.cpp Points.cpp Products.cpp Reductions.cpp Replacements.cpp
          Residence.cpp Residents.cpp Routines.cpp RowCopies.cpp Scaffold.cpp Scans.cpp Shape.cpp
          Source.cpp Tiling.cpp Transfers.cpp Tuner.cpp Unset.cpp Updates.cpp Variants.cpp Windows.cpp
          Workload.cpp
  USES pwadvise-patterns)
