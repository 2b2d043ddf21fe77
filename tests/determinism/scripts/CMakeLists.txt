# It needs only the sim and Lua, so that the cross build can make it.
add_executable(script_pins main.cpp)
target_compile_options(script_pins PRIVATE ${BOROUGH_WARNINGS})
target_compile_definitions(script_pins PRIVATE BOROUGH_PINS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(script_pins PRIVATE borough_lua)
add_test(NAME script_pins COMMAND script_pins)
