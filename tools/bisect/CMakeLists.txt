borough_library(bisect FOLDERS . PUBLIC borough_replay borough_replicas PRIVATE borough_io)
