find_package(nlohmann_json CONFIG REQUIRED)
borough_test(scenario LINK borough_city borough_executors borough_export borough_restore borough_scenario borough_trace
                           nlohmann_json::nlohmann_json)
