find_package(nlohmann_json CONFIG REQUIRED)
borough_library(soak FOLDERS . PUBLIC borough_output PRIVATE borough_ops nlohmann_json::nlohmann_json)
