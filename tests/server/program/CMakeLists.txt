find_package(nlohmann_json CONFIG REQUIRED)
borough_test(serve LINK borough_client nlohmann_json::nlohmann_json)
add_dependencies(test_serve bench_streaming borough example_walk)
