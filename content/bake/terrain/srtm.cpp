// SRTM tiles: a square degree of big-endian 16-bit metres, from the north-west. Only the name says where.

#include <zip.h>

#include <cstdio>
#include <filesystem>

#include "content/bake/terrain/samples.hpp"
#include "protocol/io/file.hpp"
#include "sim/core/text.hpp"

namespace borough::bake {
namespace {

constexpr size_t largest_tile_bytes = size_t{2} * 3601 * 3601;

struct NamedTile {
    std::string name;
    Bytes bytes;
};

Result<NamedTile> unzip_tile(const std::string& path) {
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive) return Error{"it is not a whole zip file. Download it again"};
    std::vector<zip_stat_t> tiles;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
        zip_stat_t entry;
        if (zip_stat_index(archive.get(), static_cast<zip_uint64_t>(i), 0, &entry) != 0) continue;
        const std::string name = as_keyword(entry.name);
        // The Finder adds a file of attributes with the same name.
        if (name.ends_with(".hgt") && !name.starts_with("__macosx/")) tiles.push_back(entry);
    }
    if (tiles.size() != 1) return Error{"a zip file must hold one .hgt file. Unpack it, and name the tiles"};

    using Entry = std::unique_ptr<zip_file_t, int (*)(zip_file_t*)>;
    const Entry entry(zip_fopen_index(archive.get(), tiles[0].index, 0), zip_fclose);
    Bytes bytes(std::min<size_t>(tiles[0].size, largest_tile_bytes) + 1);
    const zip_int64_t size = entry ? zip_fread(entry.get(), bytes.data(), bytes.size()) : -1;
    // The checksum is tested by the read that finds the end.
    uint8_t beyond = 0;
    if (size < 0 || zip_fread(entry.get(), &beyond, 1) < 0)
        return Error{"it is damaged or has a password. Download it again"};
    bytes.resize(static_cast<size_t>(size));
    return NamedTile{tiles[0].name, std::move(bytes)};
}

Result<NamedTile> load_tile(const std::string& path) {
    if (as_keyword(path).ends_with(".zip")) return unzip_tile(path);
    Result<Bytes> bytes = read_file<Bytes>(path, largest_tile_bytes + 1);
    if (!bytes) return bytes.error();
    return NamedTile{path, std::move(*bytes)};
}

// The south-west one.
std::optional<Vec> corner_named(const std::string& path) {
    const std::string name = as_keyword(std::filesystem::path(path).filename().string());
    constexpr std::string_view pattern = "n00e000";
    if (name.size() < pattern.size()) return std::nullopt;
    for (size_t i = 0; i < pattern.size(); ++i) {
        const std::string_view allowed = pattern[i] == 'n' ? "ns" : (pattern[i] == 'e' ? "ew" : "0123456789");
        if (allowed.find(name[i]) == std::string_view::npos) return std::nullopt;
    }
    return Vec{std::stoi(name.substr(4, 3)) * (name[3] == 'w' ? -1.0 : 1.0),
               std::stoi(name.substr(1, 2)) * (name[0] == 's' ? -1.0 : 1.0)};
}

}  // namespace

Result<SampleGrid> read_srtm(const std::string& path, Line& places) {
    const Result<NamedTile> tile = load_tile(path);
    if (!tile) return tile.error();
    const std::optional<Vec> corner = corner_named(tile->name);
    if (!corner) return Error{"only its name says where a tile lies. Name it as in \"N43E007.hgt\""};
    const int side = tile->bytes.size() == largest_tile_bytes ? 3601 : 1201;
    SampleGrid grid{side, side, std::vector<float>(static_cast<size_t>(side) * static_cast<size_t>(side))};
    if (tile->bytes.size() != 2 * grid.values.size())
        return Error{"an SRTM tile has 1,201 or 3,601 samples each way, and it has not. Download it again"};

    for (size_t i = 0; i < grid.values.size(); ++i) {
        const auto metres = static_cast<int16_t>(tile->bytes[2 * i] << 8U | tile->bytes[2 * i + 1]);
        grid.values[i] = metres == INT16_MIN ? NAN : static_cast<float>(metres);
    }
    for (Vec& place : places) place = Vec{place.x - corner->x, corner->y + 1 - place.y} * (side - 1);
    return grid;
}

std::string srtm_tile_name(Vec place) {
    const auto whole = [](double degrees) { return std::abs(static_cast<int>(std::floor(degrees))); };
    std::array<char, 32> name{};
    std::snprintf(name.data(), name.size(), "%c%02d%c%03d", place.y < 0 ? 'S' : 'N', whole(place.y),
                  place.x < 0 ? 'W' : 'E', whole(place.x));
    return name.data();
}

}  // namespace borough::bake
