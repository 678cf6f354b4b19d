add_unit_test(analysis FormulaTest.cpp SolverTest.cpp)
