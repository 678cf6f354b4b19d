# add_unit_test(LAYER file...) makes a GoogleTest program, which lit finds by its suffix.
function(add_unit_test layer)
  add_executable(${layer}-test ${ARGN})
  target_link_libraries(${layer}-test PRIVATE pwadvise-${layer} GTest::gtest_main)
  set_target_properties(${layer}-test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit)
endfunction()

configure_file(../lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(analysis)
add_subdirectory(validate)
