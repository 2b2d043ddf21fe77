borough_library(pinned_runs FOLDERS . PUBLIC borough_city)
set_source_files_properties(runs.cpp PROPERTIES COMPILE_DEFINITIONS "BOROUGH_PINS_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

# It needs the sim alone, so it is what the cross build and the other builds of the matrix make.
add_executable(pins main/pins.cpp)
target_compile_options(pins PRIVATE ${BOROUGH_WARNINGS})
target_link_libraries(pins PRIVATE borough_pinned_runs borough_executors)
add_test(NAME pins COMMAND pins)
