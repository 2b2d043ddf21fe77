borough_library(app FOLDERS .
  PUBLIC borough_failover borough_http borough_secure
  PRIVATE borough_executors borough_metrics borough_runners)
