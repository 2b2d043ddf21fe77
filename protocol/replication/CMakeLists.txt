borough_library(replication FOLDERS . PUBLIC borough_messages borough_recording)
