borough_library(export FOLDERS . PUBLIC borough_bake PRIVATE borough_output)
