find_package(nlohmann_json CONFIG REQUIRED)
borough_test(game LINK borough_city borough_replay nlohmann_json::nlohmann_json)
add_dependencies(test_game borough)
