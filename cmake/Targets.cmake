# Every .cpp directly in the given folders, which are relative to the calling CMakeLists.txt.
function(borough_sources out)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# borough_library(NAME FOLDERS dir... [PUBLIC target...] [PRIVATE target...]) makes borough_NAME.
function(borough_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  borough_sources(sources ${arg_FOLDERS})
  add_library(borough_${name} STATIC ${sources})
  target_include_directories(borough_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(borough_${name} PUBLIC cxx_std_20)
  target_compile_options(borough_${name} PRIVATE ${BOROUGH_WARNINGS})
  target_link_libraries(borough_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# borough_test(NAME LINK target...) makes test_NAME from the calling folder, and one ctest entry for it.
function(borough_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK")
  borough_sources(sources .)
  add_executable(test_${name} ${sources})
  target_compile_options(test_${name} PRIVATE ${BOROUGH_WARNINGS} $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
  target_link_libraries(test_${name} PRIVATE borough_test_support ${arg_LINK})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()
