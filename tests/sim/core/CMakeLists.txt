borough_test(core LINK borough_world)
