find_package(TBB REQUIRED)
find_library(BOROUGH_CLIPPER_LIBRARY polyclipping REQUIRED)

borough_library(bake FOLDERS . geometry roads ground walks mesh
  PUBLIC borough_map
  PRIVATE TBB::tbb ${BOROUGH_CLIPPER_LIBRARY})
