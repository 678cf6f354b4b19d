add_layer(plan
  SOURCES Aliases.cpp Body.cpp Bounds.cpp Buffers.cpp Cost.cpp Directives.cpp Failures.cpp Kernel.cpp
          LastValues.cpp Levels.cpp Messages.cpp Occupants.cpp Plan.cpp Reductions.cpp Replacements.cpp
          Residence.cpp Residents.cpp Routines.cpp RowCopies.cpp Scaffold.cpp Scans.cpp Shape.cpp
          Source.cpp Tiling.cpp Transfers.cpp Updates.cpp Variants.cpp
  USES pwadvise-patterns)
