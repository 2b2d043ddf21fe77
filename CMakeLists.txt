cmake_minimum_required(VERSION 3.25)
project(Borough VERSION 0.2.0 LANGUAGES C CXX)

option(BOROUGH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BOROUGH_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(BOROUGH_WERROR "Treat warnings as errors" OFF)
option(BOROUGH_SIM_ONLY "Build only the sim, Lua and their pinned hashes, as for another processor" OFF)
option(BOROUGH_SDK_ONLY "Build only the client SDK and its examples" OFF)
set(BOROUGH_SPLIT "" CACHE STRING "Targets to compile file by file in a unity build, such as city;test_city")
set(BOROUGH_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

if(BOROUGH_SIM_ONLY)
  enable_testing()
  foreach(part sim protocol/io/executors game-sdk tests/determinism tests/determinism/scripts)
    add_subdirectory(${part})
  endforeach()
  return()
endif()

find_package(PkgConfig REQUIRED)

if(BOROUGH_SDK_ONLY)
  include(cmake/Schemas.cmake)
  set(parts sim protocol/transport protocol/messages protocol/snapshot protocol/secure client-sdk)
else()
  # Each layer may include only the ones before it.
  set(parts sim protocol content server client-sdk game-sdk tools)
endif()
foreach(part ${parts})
  add_subdirectory(${part})
endforeach()
include(cmake/PublicHeaders.cmake)

if(BOROUGH_INSTALL)
  include(cmake/Install.cmake)
elseif(NOT PROJECT_IS_TOP_LEVEL AND NOT BOROUGH_TESTS)
  # Inside a game's build, only what the game links is built.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(BOROUGH_TESTS AND NOT BOROUGH_SDK_ONLY)
  enable_testing()
  add_subdirectory(tests)
endif()
