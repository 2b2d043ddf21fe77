borough_library(replicas FOLDERS . PUBLIC borough_replication PRIVATE borough_io)
