add_layer(restructure
  SOURCES Change.cpp Elision.cpp Expansion.cpp Fission.cpp Folding.cpp Gathering.cpp History.cpp
    Interchange.cpp Joining.cpp Partials.cpp Rewriting.cpp Serial.cpp Slots.cpp Ties.cpp
  USES pwadvise-frontend pwadvise-check pwadvise-cuda)
