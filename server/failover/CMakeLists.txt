find_package(nlohmann_json CONFIG REQUIRED)
borough_library(failover FOLDERS . PUBLIC borough_fleet borough_session borough_replicas PRIVATE nlohmann_json::nlohmann_json PkgConfig::SODIUM)
