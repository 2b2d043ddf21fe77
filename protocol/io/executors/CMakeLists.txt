find_package(Threads REQUIRED)
borough_library(executors FOLDERS . PUBLIC borough_core PRIVATE Threads::Threads)

# oneTBB floods ThreadSanitizer with false reports, and a cross build seldom has it.
if(NOT CMAKE_CROSSCOMPILING AND NOT BOROUGH_SANITIZE MATCHES "thread")
  find_package(TBB CONFIG REQUIRED)
  target_compile_definitions(borough_executors PRIVATE BOROUGH_WITH_TBB)
  target_link_libraries(borough_executors PRIVATE TBB::tbb)
endif()
