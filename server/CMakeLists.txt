find_package(spdlog CONFIG REQUIRED)
borough_library(ops FOLDERS ops PUBLIC borough_core PRIVATE spdlog::spdlog)
