find_package(doctest REQUIRED)

borough_library(test_support FOLDERS support PUBLIC doctest::doctest borough_core)
target_compile_definitions(borough_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "BOROUGH_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOROUGH_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# Each folder with a CMakeLists.txt is one test program.
borough_add_parts()

borough_check_local_names()
