borough_test(cli)
add_dependencies(test_cli borough)
