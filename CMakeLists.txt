cmake_minimum_required(VERSION 3.25)
project(Borough VERSION 0.1.0 LANGUAGES C CXX)

option(BOROUGH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BOROUGH_WERROR "Treat warnings as errors" OFF)
option(BOROUGH_SIM_ONLY "Build only the sim and its pinned hashes, as for another processor" OFF)
option(BOROUGH_SDK_ONLY "Build only the client SDK and its examples" OFF)
set(BOROUGH_SPLIT "" CACHE STRING "Targets to compile file by file in a unity build, such as city;test_city")
set(BOROUGH_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

if(BOROUGH_SIM_ONLY)
  enable_testing()
  foreach(part sim tools/executors tests/determinism)
    add_subdirectory(${part})
  endforeach()
  return()
endif()

find_package(PkgConfig REQUIRED)

if(BOROUGH_SDK_ONLY)
  include(cmake/Schemas.cmake)
  foreach(part sim protocol/transport protocol/schema protocol/snapshot protocol/secure client-sdk)
    add_subdirectory(${part})
  endforeach()
  return()
endif()

# Each layer may include only the ones before it.
foreach(layer sim protocol server client-sdk tools)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

if(BOROUGH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
