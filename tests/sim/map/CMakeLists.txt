borough_test(map LINK borough_map)
