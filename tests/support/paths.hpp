#pragma once

#include <filesystem>
#include <string_view>

namespace borough::test {

std::filesystem::path source_dir();

// A program of this build, such as "borough".
std::filesystem::path program(std::string_view name);

// A file of the optional folder of real maps beside the checkout, for the suite "real_maps".
std::filesystem::path real_map_file(std::string_view name);
bool has_real_maps();

// A new folder that is removed with its contents at the end of the scope.
class ScratchDir {
public:
    ScratchDir();
    ~ScratchDir();
    ScratchDir(const ScratchDir&) = delete;
    ScratchDir& operator=(const ScratchDir&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    std::filesystem::path write(std::string_view name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

}  // namespace borough::test
