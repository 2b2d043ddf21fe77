# A game's rules, scripts, host and sandbox. Its program is in tools/cli.
borough_library(game_rules FOLDERS src PUBLIC borough_city)
target_include_directories(borough_game_rules PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# The C++ build of Lua, whose errors unwind the stack.
find_path(BOROUGH_LUA_INCLUDE lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_library(BOROUGH_LUA_LIBRARY lua5.4-c++ REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lua/library.lua)
file(READ lua/library.lua library)
file(CONFIGURE OUTPUT generated/library_source.hpp
  CONTENT "#pragma once\ninline constexpr const char* library_source = R\"lua(@library@)lua\";\n" @ONLY)
borough_library(lua FOLDERS lua PUBLIC borough_game_rules PRIVATE ${BOROUGH_LUA_LIBRARY})
# Debian keeps one of its headers by the processor's name.
target_include_directories(borough_lua SYSTEM
  PUBLIC ${BOROUGH_LUA_INCLUDE} ${BOROUGH_LUA_INCLUDE}/../${CMAKE_LIBRARY_ARCHITECTURE}
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# A fused multiply and add rounds otherwise than the two.
target_compile_options(borough_lua PRIVATE -ffp-contract=off)

if(NOT BOROUGH_SIM_ONLY AND NOT BOROUGH_SDK_ONLY)
  borough_library(rules FOLDERS host PUBLIC borough_lua PRIVATE borough_scenario borough_session)
endif()
