find_package(nlohmann_json CONFIG REQUIRED)
borough_library(soak FOLDERS . PUBLIC borough_io PRIVATE nlohmann_json::nlohmann_json)
