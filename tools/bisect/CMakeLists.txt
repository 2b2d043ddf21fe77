borough_library(bisect FOLDERS . PUBLIC borough_replay PRIVATE borough_io borough_replicas)
