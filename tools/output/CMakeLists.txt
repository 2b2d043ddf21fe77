borough_library(output FOLDERS . PUBLIC borough_state)
