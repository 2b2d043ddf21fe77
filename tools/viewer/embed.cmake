# Writes OUTPUT, which defines page_files() as the FILES under FOLDER.
set(entries "")
foreach(file ${FILES})
  file(RELATIVE_PATH name ${FOLDER} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "        {\"/${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"tools/viewer/page_files.hpp\"

std::span<const borough::viewer::PageFile> borough::viewer::page_files() {
    static constexpr PageFile files[] = {
${entries}    };
    return files;
}
")
