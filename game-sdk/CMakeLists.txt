# A game's rules, host and sandbox. Its program is in tools/cli.
borough_library(rules FOLDERS src PRIVATE borough_city borough_scenario borough_session)
target_include_directories(borough_rules PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
