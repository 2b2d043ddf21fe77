pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl)
find_package(Threads REQUIRED)
borough_library(fleet FOLDERS . PUBLIC borough_ops Threads::Threads PRIVATE PkgConfig::CURL)
