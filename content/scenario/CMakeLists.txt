find_package(tomlplusplus CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
borough_library(scenario FOLDERS .
  PUBLIC borough_world borough_bake
  PRIVATE borough_io nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
