# Writes OUT, a source file that names this build. An unchanged file is left alone, so nothing is rebuilt.
set(commit "")
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} rev-parse --short=12 HEAD
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit)
  set(commit "commit ${commit}, ")
endif()
file(CONFIGURE OUTPUT ${OUT} CONTENT
  "namespace borough {\nconst char* build_name() { return \"${VERSION} (${commit}${TOOLCHAIN})\"; }\n}\n")
