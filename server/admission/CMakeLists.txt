borough_library(admission FOLDERS . PUBLIC borough_messages borough_mechanics PRIVATE PkgConfig::SODIUM)
