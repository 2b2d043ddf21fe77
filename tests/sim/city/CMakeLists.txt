borough_test(city LINK borough_city borough_scenario borough_bisect borough_replay OPTIONAL long)
