add_layer(patterns
  SOURCES Forall.cpp Parallelism.cpp Private.cpp Recurrence.cpp Reduction.cpp Update.cpp Verdict.cpp
  USES pwadvise-analysis)
