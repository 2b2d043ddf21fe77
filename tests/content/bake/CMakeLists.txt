borough_test(bake LINK borough_bake OPTIONAL real_maps)
