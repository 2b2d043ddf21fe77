borough_library(restore FOLDERS . PUBLIC borough_world)
