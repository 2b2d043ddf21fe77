include(${PROJECT_SOURCE_DIR}/cmake/Schemas.cmake)

borough_add_parts()
