borough_test(traffic LINK borough_city borough_bake borough_executors OPTIONAL long real_maps)
