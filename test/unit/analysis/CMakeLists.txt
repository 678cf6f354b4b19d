add_unit_test(analysis FormulaTest.cpp)
