find_package(nlohmann_json CONFIG REQUIRED)
borough_test(serve LINK borough_app borough_c borough_city borough_client borough_failover borough_http borough_soak nlohmann_json::nlohmann_json
  OPTIONAL python)
add_dependencies(test_serve bench_streaming borough example_shoot example_walk)
# A comma would split the generator expression.
string(REPLACE "," "+" sanitizers "${BOROUGH_SANITIZE}")
target_compile_definitions(test_serve PRIVATE BOROUGH_C_LIBRARY="$<TARGET_FILE:borough_c>"
  $<$<BOOL:${sanitizers}>:BOROUGH_SANITIZED>)

foreach(version 1 2)
  add_executable(quest_${version} versioned_game/main.cpp)
  target_compile_definitions(quest_${version} PRIVATE QUEST_VERSION=${version})
  target_compile_options(quest_${version} PRIVATE ${BOROUGH_WARNINGS})
  target_link_libraries(quest_${version} PRIVATE borough_game)
  add_dependencies(test_serve quest_${version})
endforeach()
