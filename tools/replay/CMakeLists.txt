borough_library(replay FOLDERS .
  PUBLIC borough_recording borough_output
  PRIVATE borough_mechanics borough_ops borough_trace)
