pkg_check_modules(MAP_ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
borough_library(messages FOLDERS . PUBLIC borough_transport borough_movement PRIVATE PkgConfig::MAP_ZSTD)
borough_schemas(borough_messages messages.fbs)
