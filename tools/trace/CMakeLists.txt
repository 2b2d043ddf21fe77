borough_library(trace FOLDERS . PUBLIC borough_world PRIVATE borough_mechanics)
