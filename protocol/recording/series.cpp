#include "protocol/recording/series.hpp"

#include <algorithm>
#include <filesystem>

#include "protocol/io/text.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

size_t extension_start(const std::string& path) {
    const size_t name = path.rfind('/') + 1;
    const size_t dot = path.rfind('.');
    return dot != std::string::npos && dot > name ? dot : path.size();
}

// The path that was rotated, and the number that this file was given.
std::optional<SeriesFile> parse_rotated(const std::string& path) {
    const size_t extension = extension_start(path);
    for (const size_t end : {extension, path.size()}) {
        const size_t dot = extension_start(path.substr(0, end));
        if (end - dot <= 4) continue;
        const std::optional<uint32_t> number = to_number<uint32_t>(path.substr(dot + 1, end - dot - 1));
        if (!number) continue;
        const std::string first = path.substr(0, dot) + path.substr(end);
        // Rotation puts the number before any extension, so "day.replay.0002" is somebody's copy.
        if (extension_start(first) == dot) return SeriesFile{first, *number};
    }
    return std::nullopt;
}

}  // namespace

std::string rotated_path(const std::string& path, uint32_t number, size_t digits) {
    const size_t at = extension_start(path);
    std::string text = std::to_string(number);
    if (text.size() < digits) text.insert(0, digits - text.size(), '0');
    return path.substr(0, at) + "." + text + path.substr(at);
}

Result<std::vector<SeriesFile>> rotated_files(const std::string& path) {
    namespace fs = std::filesystem;
    const std::string prefix = path.substr(0, path.rfind('/') + 1);
    const std::string folder = prefix.empty() ? "." : prefix;
    std::vector<SeriesFile> files;
    std::error_code failed;
    for (fs::directory_iterator entry(folder, failed); entry != fs::directory_iterator(); entry.increment(failed)) {
        std::string other = prefix + entry->path().filename().string();
        const std::optional<SeriesFile> parsed = parse_rotated(other);
        if (parsed && parsed->path == path) files.push_back({std::move(other), parsed->number});
    }
    if (failed) return Error{"cannot list " + in_quotes(folder) + ": " + failed.message()};
    std::ranges::sort(files, {}, &SeriesFile::number);
    return files;
}

Result<std::vector<SeriesFile>> later_files(const std::string& path) {
    Result<std::vector<SeriesFile>> files = rotated_files(path);
    const std::optional<SeriesFile> place = parse_rotated(path);
    // The name of a first file may look as if it had a number, as "day.2026.replay" does.
    if (!files || !files->empty() || !place) return files;
    files = rotated_files(place->path);
    if (files) std::erase_if(*files, [&](const SeriesFile& file) { return file.number <= place->number; });
    return files;
}

}  // namespace borough
