borough_library(streaming FOLDERS . PUBLIC borough_snapshot borough_mechanics borough_secure)
