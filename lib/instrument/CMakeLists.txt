add_layer(instrument
  SOURCES Instrument.cpp Pairing.cpp Pragmas.cpp Reference.cpp Rounding.cpp Words.cpp
  USES pwadvise-restructure pwadvise-validate)
