# The page becomes string literals, which take no time to compile.
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS embed.cmake ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page "-DFILES=${page_files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

borough_library(viewer FOLDERS .
  PUBLIC borough_http borough_io borough_secure borough_world
  PRIVATE borough_app borough_bisect borough_client borough_executors borough_io borough_replicas borough_scenario)
target_sources(borough_viewer PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
