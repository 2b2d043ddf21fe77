# The two differ only in the version of their rules.
function(add_planted_game name rules_version)
  add_executable(${name} game/main.cpp)
  target_compile_definitions(${name} PRIVATE PLANTED_RULES_VERSION=${rules_version})
  target_compile_options(${name} PRIVATE ${BOROUGH_WARNINGS})
  target_link_libraries(${name} PRIVATE borough_cli borough_city)
endfunction()
add_planted_game(planted_game 1)
add_planted_game(planted_game_2 2)

borough_test(bisect LINK borough_bisect borough_city)
add_dependencies(test_bisect planted_game planted_game_2 borough)
