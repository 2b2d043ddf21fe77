find_package(nlohmann_json CONFIG REQUIRED)
borough_test(game LINK borough_city borough_client borough_rules borough_session borough_replay borough_scenario
                       borough_snapshots nlohmann_json::nlohmann_json)
add_dependencies(test_game borough)

# What is installed is promised, so a change to it must be made on purpose, in that list too.
add_test(NAME installed_headers
  COMMAND diff -u ${PROJECT_SOURCE_DIR}/cmake/installed-headers.txt ${PROJECT_BINARY_DIR}/installed-headers.txt)

add_compile_options(${BOROUGH_WARNINGS})
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/dog-catcher dog-catcher)
