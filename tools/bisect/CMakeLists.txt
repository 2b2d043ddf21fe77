borough_library(bisect FOLDERS . PUBLIC borough_replay PRIVATE borough_ops borough_replication)
