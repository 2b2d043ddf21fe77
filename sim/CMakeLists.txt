borough_library(core FOLDERS core)
borough_library(state FOLDERS state PUBLIC borough_core)
borough_library(map FOLDERS map PUBLIC borough_state)
# All that the SDK links of the sim: no world, no threads and no vector library.
borough_library(movement FOLDERS mechanics/movement PUBLIC borough_map)

# xxHash is used as a header, so a cross build needs no library for it.
find_path(BOROUGH_XXHASH_INCLUDE xxhash.h REQUIRED)
target_include_directories(borough_state SYSTEM PRIVATE ${BOROUGH_XXHASH_INCLUDE})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(borough_state PRIVATE BOROUGH_DIGEST_WIDE)
  set_source_files_properties(state/digest_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-O3" SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(state/digest_avx512.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-O3" SKIP_UNITY_BUILD_INCLUSION ON)
endif()

if(BOROUGH_SDK_ONLY AND NOT BOROUGH_PORTABLE_TESTS)
  return()
endif()

borough_library(world FOLDERS world PUBLIC borough_map)

borough_library(vector FOLDERS mechanics/vector PUBLIC borough_movement)
if(CMAKE_CROSSCOMPILING)
  # With the processor's baseline target alone, Highway is only headers.
  target_compile_definitions(borough_vector PRIVATE HWY_COMPILE_ONLY_STATIC)
else()
  find_package(hwy CONFIG REQUIRED)
  target_link_libraries(borough_vector PRIVATE hwy::hwy)
  # The scalar target is kept so that tests and benchmarks can compare with it. SSSE3 only lengthens the build.
  # SVE's vectors have no size, so they cannot be members of a struct.
  target_compile_definitions(borough_vector PRIVATE HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  # Highway has no vectors of doubles for WebAssembly or 32-bit ARM.
  target_compile_definitions(borough_vector PRIVATE "HWY_BASELINE_TARGETS=HWY_SCALAR")
endif()
set_target_properties(borough_vector PROPERTIES UNITY_BUILD OFF)

borough_library(mechanics FOLDERS mechanics PUBLIC borough_world borough_vector)
borough_library(city FOLDERS city city/pedestrians city/dogs city/traffic city/patrol city/enemies
  PUBLIC borough_mechanics)
