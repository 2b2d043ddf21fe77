borough_library(snapshot FOLDERS . PUBLIC borough_messages)
