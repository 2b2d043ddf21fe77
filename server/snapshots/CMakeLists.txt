borough_library(snapshots FOLDERS . PUBLIC borough_snapshot borough_mechanics borough_secure PRIVATE borough_city)
