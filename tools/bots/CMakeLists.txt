borough_library(bots FOLDERS . PRIVATE borough_client)
