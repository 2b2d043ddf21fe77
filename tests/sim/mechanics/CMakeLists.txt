borough_test(mechanics LINK borough_mechanics)
