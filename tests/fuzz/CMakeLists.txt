borough_library(fuzz_readers FOLDERS readers PUBLIC borough_city borough_recording)
target_compile_definitions(borough_fuzz_readers PRIVATE BOROUGH_SEED_MAP="${PROJECT_SOURCE_DIR}/tests/determinism/town.map")

# Every build runs the targets on seeded mutations, so that they stay in working order between runs of libFuzzer.
borough_test(fuzz LINK borough_fuzz_readers)

if(BOROUGH_SANITIZE MATCHES "fuzzer-no-link")
  foreach(reader recording checkpoint map)
    add_executable(fuzz_${reader} libfuzzer/entry.cpp)
    target_compile_definitions(fuzz_${reader} PRIVATE BOROUGH_FUZZ_READER="${reader}")
    target_link_libraries(fuzz_${reader} PRIVATE borough_fuzz_readers)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
