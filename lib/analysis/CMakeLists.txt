add_layer(analysis
  SOURCES Arithmetic.cpp Constants.cpp Coverage.cpp Dependence.cpp Footprint.cpp Guard.cpp Overlap.cpp
    Extremes.cpp Facts.cpp Formula.cpp FormulaText.cpp Isl.cpp Liveness.cpp
    Nest.cpp PointerFlow.cpp PointsTo.cpp Solver.cpp Survey.cpp Symbol.cpp Usage.cpp WalkEntry.cpp WalkExpr.cpp WalkLoop.cpp WalkPlace.cpp
    WalkStmt.cpp
  USES pwadvise-model PkgConfig::isl)
