# Every build runs the targets on seeded mutations, so that they stay in working order between runs of libFuzzer.
borough_test(fuzz LINK borough_city borough_recording)

if(BOROUGH_SANITIZE MATCHES "fuzzer-no-link")
  foreach(reader recording checkpoint map)
    add_executable(fuzz_${reader} libfuzzer/entry.cpp readers.cpp)
    target_compile_definitions(fuzz_${reader} PRIVATE BOROUGH_FUZZ_READER="${reader}")
    target_link_libraries(fuzz_${reader} PRIVATE borough_city borough_recording borough_test_support)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
