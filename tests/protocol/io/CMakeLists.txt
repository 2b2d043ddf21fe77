borough_test(io LINK borough_io)
