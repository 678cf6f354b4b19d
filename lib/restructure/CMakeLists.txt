add_layer(restructure
  SOURCES Change.cpp Expansion.cpp Fission.cpp History.cpp Interchange.cpp Joining.cpp
    Rewriting.cpp Ties.cpp
  USES pwadvise-frontend pwadvise-emit)
