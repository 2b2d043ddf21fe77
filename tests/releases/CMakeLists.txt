find_package(nlohmann_json CONFIG REQUIRED)
borough_test(releases LINK borough_city borough_recording nlohmann_json::nlohmann_json)
add_dependencies(test_releases borough example_shoot)
