pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl)
borough_library(fleet FOLDERS . PUBLIC borough_io PRIVATE PkgConfig::CURL)
