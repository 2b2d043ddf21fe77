borough_test(lua LINK borough_rules borough_scenario)
foreach(example first-rule getaway)
  add_test(NAME ${example} COMMAND borough test town.toml tests.lua
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/${example})
  set_tests_properties(${example} PROPERTIES ENVIRONMENT BOROUGH_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()
