find_package(spdlog CONFIG REQUIRED)
# Its CMake package also wants the HTTP server and client, which are not used.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
borough_library(ops FOLDERS . PUBLIC borough_core PRIVATE borough_state spdlog::spdlog PkgConfig::PROMETHEUS)
