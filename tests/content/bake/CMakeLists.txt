borough_test(bake LINK borough_bake)
