add_unit_test(validate CompareTest.cpp JudgeTest.cpp OutcomeTest.cpp ProcessTest.cpp
  StandingsTest.cpp TokensTest.cpp)
