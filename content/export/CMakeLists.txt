find_library(BOROUGH_TINYGLTF_LIBRARY tinygltf REQUIRED)
borough_library(export FOLDERS . PUBLIC borough_bake ${BOROUGH_TINYGLTF_LIBRARY} PRIVATE borough_io borough_mechanics)
