find_path(BOROUGH_DETOUR_INCLUDE DetourCrowd.h PATH_SUFFIXES recastnavigation)
find_library(BOROUGH_DETOUR_LIBRARY Detour)
find_library(BOROUGH_DETOUR_CROWD_LIBRARY DetourCrowd)
# The program does not need the peer, so a machine without it just has no benchmark.
if(NOT BOROUGH_DETOUR_INCLUDE OR NOT BOROUGH_DETOUR_LIBRARY OR NOT BOROUGH_DETOUR_CROWD_LIBRARY)
  return()
endif()

borough_sources(sources .)
add_executable(borough_bench ${sources})
target_compile_options(borough_bench PRIVATE ${BOROUGH_WARNINGS})
target_include_directories(borough_bench SYSTEM PRIVATE ${BOROUGH_DETOUR_INCLUDE})
target_link_libraries(borough_bench PRIVATE borough_city borough_executors borough_rules borough_scenario
  ${BOROUGH_DETOUR_CROWD_LIBRARY} ${BOROUGH_DETOUR_LIBRARY})
