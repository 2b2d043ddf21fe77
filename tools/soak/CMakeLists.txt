borough_library(soak FOLDERS . PUBLIC borough_io)
