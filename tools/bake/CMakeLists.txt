borough_library(bake FOLDERS . PUBLIC borough_map)
