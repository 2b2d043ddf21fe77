find_package(tomlplusplus CONFIG REQUIRED)
borough_library(scenario FOLDERS . PUBLIC borough_world borough_bake PRIVATE tomlplusplus::tomlplusplus)
