borough_test(io LINK borough_executors borough_io)
