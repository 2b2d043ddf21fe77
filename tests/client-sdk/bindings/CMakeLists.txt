add_test(NAME bindings COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_bindings.py)
set_tests_properties(bindings PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
