borough_test(floors LINK borough_bake borough_mechanics)
