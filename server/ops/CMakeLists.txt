find_package(spdlog CONFIG REQUIRED)
borough_library(ops FOLDERS . PUBLIC borough_core PRIVATE spdlog::spdlog)
