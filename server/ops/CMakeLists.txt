# Its CMake package also wants the HTTP server and client, which are not used.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
borough_library(metrics FOLDERS . PUBLIC PkgConfig::PROMETHEUS)
