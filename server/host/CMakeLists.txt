borough_library(host FOLDERS . PUBLIC borough_world borough_messages PRIVATE borough_admission borough_streaming borough_ops)
