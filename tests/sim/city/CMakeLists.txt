borough_test(city LINK borough_city borough_scenario borough_bisect OPTIONAL long)
