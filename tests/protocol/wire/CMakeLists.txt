borough_test(wire LINK borough_snapshot)
add_test(NAME wire_manual
  COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/from_the_manual.py ${PROJECT_SOURCE_DIR}/tests/server/session/protocol-1.txt)
