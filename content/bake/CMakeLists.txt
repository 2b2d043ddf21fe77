find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(EXPAT REQUIRED)
find_library(BOROUGH_CLIPPER_LIBRARY polyclipping REQUIRED)
find_library(BOROUGH_LZ4_LIBRARY lz4 REQUIRED)
find_library(BOROUGH_RECAST_LIBRARY Recast REQUIRED)
find_library(BOROUGH_TINYGLTF_LIBRARY tinygltf REQUIRED)
find_library(BOROUGH_TINYOBJ_LIBRARY tinyobjloader REQUIRED)
find_library(BOROUGH_GEOTIFF_LIBRARY geotiff REQUIRED)
find_library(BOROUGH_PROJ_LIBRARY proj REQUIRED)
find_library(BOROUGH_STB_LIBRARY stb REQUIRED)
find_library(BOROUGH_TIFF_LIBRARY tiff REQUIRED)
find_library(BOROUGH_ZIP_LIBRARY zip REQUIRED)
find_path(BOROUGH_GEOTIFF_INCLUDE geotiffio.h PATH_SUFFIXES geotiff REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(BOROUGH_RECAST_INCLUDE Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_path(BOROUGH_OSMIUM_INCLUDE osmium/version.hpp REQUIRED)

borough_library(bake FOLDERS . floors geometry ground kerbside import mesh osm picture roads terrain walks
  PUBLIC borough_map
  PRIVATE borough_executors borough_io borough_movement TBB::tbb Threads::Threads ZLIB::ZLIB BZip2::BZip2 EXPAT::EXPAT ${BOROUGH_CLIPPER_LIBRARY} ${BOROUGH_LZ4_LIBRARY}
    ${BOROUGH_RECAST_LIBRARY} ${BOROUGH_TINYGLTF_LIBRARY} ${BOROUGH_TINYOBJ_LIBRARY} nlohmann_json::nlohmann_json
    ${BOROUGH_GEOTIFF_LIBRARY} ${BOROUGH_PROJ_LIBRARY} ${BOROUGH_STB_LIBRARY} ${BOROUGH_TIFF_LIBRARY} ${BOROUGH_ZIP_LIBRARY})
target_include_directories(borough_bake SYSTEM PRIVATE ${BOROUGH_OSMIUM_INCLUDE} ${BOROUGH_RECAST_INCLUDE} ${BOROUGH_GEOTIFF_INCLUDE})
# As one unit it would take two minutes on one core.
set_target_properties(borough_bake PROPERTIES UNITY_BUILD_BATCH_SIZE 18)
set_source_files_properties(osm/osmium.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(import/gltf.cpp import/gltf_document.cpp import/obj.cpp terrain/geotiff.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(import/gltf_document.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Cached maps are keyed by a hash of the baker's source, so that no change to it leaves a stale one in use.
file(GLOB_RECURSE baker_files *.cpp *.hpp ${PROJECT_SOURCE_DIR}/sim/map/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${baker_files})
set(baker_version "")
foreach(file ${baker_files})
  file(SHA1 ${file} hash)
  string(SHA1 baker_version "${baker_version}${hash}")
endforeach()
set_source_files_properties(cache.cpp PROPERTIES COMPILE_DEFINITIONS BOROUGH_BAKER_VERSION="${baker_version}")
