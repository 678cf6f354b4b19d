add_unit_test(validate CompareTest.cpp JudgeTest.cpp OutcomeTest.cpp ProcessTest.cpp
  LauncherTest.cpp StandingsTest.cpp TokensTest.cpp)
target_compile_definitions(validate-test PRIVATE RUNNER="$<TARGET_FILE:pwadvise-run>")
