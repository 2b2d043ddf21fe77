borough_library(replay FOLDERS .
  PUBLIC borough_recording borough_io
  PRIVATE borough_mechanics)
