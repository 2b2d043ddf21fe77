#pragma once

// The files of a rotated recording: "day.replay", "day.0002.replay", and so on.

#include <string>
#include <vector>

#include "sim/core/result.hpp"

namespace borough {

struct SeriesFile {
    std::string path;
    uint32_t number = 0;  // 0 if its name has none
};

std::string rotated_path(const std::string& path, uint32_t number, size_t digits = 4);

// Those that exist of the files which rotation names after `path`, by number.
Result<std::vector<SeriesFile>> rotated_files(const std::string& path);

// The files that come after this one, which may be anywhere in its series.
Result<std::vector<SeriesFile>> later_files(const std::string& path);

}  // namespace borough
