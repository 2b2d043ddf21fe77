borough_library(messages FOLDERS . PUBLIC borough_transport)
borough_schemas(borough_messages messages.fbs)
