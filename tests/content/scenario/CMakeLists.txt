find_package(nlohmann_json CONFIG REQUIRED)
borough_test(scenario LINK borough_city borough_executors borough_export borough_bisect borough_scenario borough_replay
                           nlohmann_json::nlohmann_json)
