add_layer(analysis
  SOURCES Formula.cpp FormulaText.cpp Isl.cpp Solver.cpp Symbol.cpp
  USES pwadvise-model PkgConfig::isl)
