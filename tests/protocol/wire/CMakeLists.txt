borough_test(wire LINK borough_snapshot)
