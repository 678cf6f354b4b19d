add_layer(plan
  SOURCES Aliases.cpp Body.cpp Directives.cpp Kernel.cpp LastValues.cpp Levels.cpp Plan.cpp Reductions.cpp Source.cpp
    Transfers.cpp
  USES pwadvise-patterns)
