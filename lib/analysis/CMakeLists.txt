add_layer(analysis
  SOURCES Arithmetic.cpp Facts.cpp Formula.cpp FormulaText.cpp Isl.cpp Liveness.cpp PointsTo.cpp
    Solver.cpp Symbol.cpp Usage.cpp
  USES pwadvise-model PkgConfig::isl)
