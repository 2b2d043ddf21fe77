find_package(nlohmann_json CONFIG REQUIRED)
borough_test(game LINK borough_city borough_client borough_rules borough_session borough_replay borough_scenario
                       borough_snapshots nlohmann_json::nlohmann_json)
add_dependencies(test_game borough)

# What is installed is promised, so a change to it must be made on purpose, in that list too.
add_test(NAME installed_headers
  COMMAND diff -u ${PROJECT_SOURCE_DIR}/cmake/installed-headers.txt ${PROJECT_BINARY_DIR}/installed-headers.txt)

foreach(bytes 128 129)
  add_test(NAME act_of_${bytes}_bytes COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DACT_BYTES=${bytes}
    -I${PROJECT_BINARY_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/act_size/act_size.cpp)
endforeach()
set_tests_properties(act_of_129_bytes PROPERTIES PASS_REGULAR_EXPRESSION "an act has 128 bytes at most")

add_compile_options(${BOROUGH_WARNINGS})
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/dog-catcher dog-catcher)
