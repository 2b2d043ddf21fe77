borough_library(export FOLDERS . PUBLIC borough_bake PRIVATE borough_io borough_mechanics)
