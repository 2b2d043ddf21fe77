# Run by CPack once the package's files are staged: adds each release's program to the installation's runners.
if(NOT CPACK_BOROUGH_RUNNERS)
  return()
endif()
set(source ${CPACK_BOROUGH_SOURCE_DIR})
if(NOT EXISTS ${source}/.git)
  message(WARNING "The package will have no runners, as they are built from git history and ${source} has none")
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(ENV{BOROUGH_RUNNERS} ${prefix}/lib/borough/runners)
file(STRINGS ${source}/tests/releases/releases.txt releases REGEX "^[0-9]")
list(TRANSFORM releases REPLACE " .*" "")
foreach(version ${releases})
  execute_process(COMMAND ${source}/tools/build-release.sh ${version}
                  OUTPUT_VARIABLE release OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${prefix}/bin/borough runners add ${release}/bin/borough COMMAND_ERROR_IS_FATAL ANY)
endforeach()
