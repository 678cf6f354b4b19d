add_executable(pwadvise main.cpp Attempt.cpp Blame.cpp Checking.cpp Options.cpp Output.cpp
                        Retargeting.cpp Selection.cpp Validation.cpp)
target_compile_definitions(pwadvise PRIVATE PWADVISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(pwadvise PRIVATE
  mimalloc pwadvise-frontend pwadvise-emit pwadvise-report pwadvise-instrument)

add_subdirectory(runner)
add_subdirectory(wrapper)
