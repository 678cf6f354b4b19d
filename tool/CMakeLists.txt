add_executable(pwadvise main.cpp Attempt.cpp Options.cpp Output.cpp Selection.cpp)
target_compile_definitions(pwadvise PRIVATE PWADVISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(pwadvise PRIVATE
  mimalloc pwadvise-frontend pwadvise-emit pwadvise-report pwadvise-validate)

add_subdirectory(runner)
add_subdirectory(wrapper)
