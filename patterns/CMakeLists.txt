add_layer(patterns
  SOURCES Fixes.cpp Forall.cpp Induction.cpp Overlaps.cpp Parallelism.cpp Private.cpp Recurrence.cpp
          Reduction.cpp Scatter.cpp Selection.cpp Update.cpp Verdict.cpp
  USES pwadvise-analysis)
