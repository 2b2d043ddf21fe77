pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
borough_library(secure FOLDERS . PUBLIC borough_messages PRIVATE PkgConfig::SODIUM)
