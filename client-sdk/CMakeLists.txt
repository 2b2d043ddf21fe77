borough_library(client FOLDERS src PRIVATE borough_snapshot borough_secure)
target_include_directories(borough_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
add_library(Borough::client ALIAS borough_client)

add_executable(example_walk examples/walk.cpp)
target_compile_options(example_walk PRIVATE ${BOROUGH_WARNINGS})
target_link_libraries(example_walk PRIVATE Borough::client)
