add_executable(pwadvise
  main.cpp Attempt.cpp Barring.cpp Blame.cpp Checking.cpp Compiling.cpp Configuration.cpp Flags.cpp Help.cpp
  Includers.cpp Inputs.cpp Options.cpp Output.cpp Profiling.cpp Progress.cpp Reporting.cpp
  Retargeting.cpp Saving.cpp Selection.cpp Serving.cpp Validation.cpp)
set_property(SOURCE Help.cpp PROPERTY COMPILE_DEFINITIONS PWADVISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(pwadvise PRIVATE mimalloc pwadvise-frontend pwadvise-lsp pwadvise-instrument)
target_precompile_headers(pwadvise REUSE_FROM pwadvise-model)

add_subdirectory(runner)
add_subdirectory(wrapper)
