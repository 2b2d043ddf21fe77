borough_library(admission FOLDERS . PUBLIC borough_messages borough_world)
