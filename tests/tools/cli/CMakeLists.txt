borough_test(cli OPTIONAL pid_namespace)
add_dependencies(test_cli borough)
