add_layer(patterns
  SOURCES Band.cpp Fixes.cpp Forall.cpp Induction.cpp Overlaps.cpp Parallelism.cpp Private.cpp Recurrence.cpp
          Reduction.cpp Scan.cpp Scatter.cpp Selection.cpp Split.cpp Update.cpp Verdict.cpp
          Wavefront.cpp
  USES pwadvise-analysis)
