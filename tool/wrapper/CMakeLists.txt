# What a project's own build calls in place of its compiler.
add_executable(pwadvise-cc main.cpp)
target_link_libraries(pwadvise-cc PRIVATE pwadvise-validate-run deps::llvm)
set_target_properties(pwadvise-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PWADVISE_SUPPORT_DIR})
