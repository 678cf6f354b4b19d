add_layer(analysis
  SOURCES Allocation.cpp Arithmetic.cpp BlockIndex.cpp Constants.cpp Context.cpp Coverage.cpp Dependence.cpp
          Distances.cpp Estimate.cpp Execution.cpp Extremes.cpp Facts.cpp FactSources.cpp Failure.cpp
          Footprint.cpp Formula.cpp FormulaText.cpp Guard.cpp Inequalities.cpp Isl.cpp Liveness.cpp Nest.cpp Overlap.cpp
          PointerFlow.cpp PointsTo.cpp Precedents.cpp RowLists.cpp Slice.cpp Solver.cpp Survey.cpp Symbol.cpp Tangle.cpp Trace.cpp
          Usage.cpp WalkCall.cpp WalkClause.cpp WalkDirective.cpp WalkEntry.cpp WalkExpr.cpp
          WalkInduction.cpp WalkLoop.cpp WalkMemory.cpp WalkPlace.cpp WalkLibrary.cpp WalkStmt.cpp WalkStretch.cpp Witness.cpp
  USES pwadvise-model PkgConfig::isl)
