borough_library(game FOLDERS src PRIVATE borough_city borough_cli borough_host borough_ops borough_replay borough_scenario)
target_include_directories(borough_game PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
