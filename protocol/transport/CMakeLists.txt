pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
borough_library(transport FOLDERS . PUBLIC borough_state PRIVATE PkgConfig::ENET)
