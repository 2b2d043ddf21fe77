find_package(ZLIB REQUIRED)
borough_test(height OPTIONAL real_maps
  LINK borough_city borough_export borough_scenario ZLIB::ZLIB ${BOROUGH_GEOTIFF_LIBRARY} ${BOROUGH_TIFF_LIBRARY})
target_include_directories(test_height SYSTEM PRIVATE ${BOROUGH_GEOTIFF_INCLUDE})
