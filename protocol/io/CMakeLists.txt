find_package(spdlog CONFIG REQUIRED)
find_package(Threads REQUIRED)
borough_library(io FOLDERS . PUBLIC borough_state Threads::Threads PRIVATE spdlog::spdlog)
