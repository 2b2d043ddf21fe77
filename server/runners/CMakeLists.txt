borough_library(runners FOLDERS . PUBLIC borough_recording)
