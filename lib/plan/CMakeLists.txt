add_layer(plan
  SOURCES Aliases.cpp Body.cpp Directives.cpp Failures.cpp Kernel.cpp LastValues.cpp Levels.cpp Plan.cpp
          Reductions.cpp Replacements.cpp Routines.cpp RowCopies.cpp Shape.cpp Source.cpp Transfers.cpp Variants.cpp
  USES pwadvise-patterns)
