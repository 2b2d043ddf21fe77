find_package(CLI11 CONFIG REQUIRED)

borough_library(cli FOLDERS .
  PUBLIC borough_world
  PRIVATE CLI11::CLI11 borough_app borough_bisect borough_bots borough_executors borough_export borough_rules
          borough_runners borough_scenario borough_soak borough_viewer)
target_compile_definitions(borough_cli PRIVATE BOROUGH_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time, and optimising CLI11 takes plenty.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(borough main/main.cpp)
target_compile_options(borough PRIVATE ${BOROUGH_WARNINGS})
target_link_libraries(borough PRIVATE borough_cli borough_rules borough_scenario)

# run_program(), which is the only part of a game that links the command line.
borough_library(game FOLDERS game PUBLIC borough_rules PRIVATE borough_cli borough_scenario)
