add_executable(planted_game game/main.cpp)
target_compile_options(planted_game PRIVATE ${BOROUGH_WARNINGS})
target_link_libraries(planted_game PRIVATE borough_cli borough_city)

borough_test(bisect LINK borough_bisect borough_city)
add_dependencies(test_bisect planted_game borough)
