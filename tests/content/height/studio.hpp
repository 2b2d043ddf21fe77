#pragma once

// A folder with a studio's files, and the maps that they make.

#include <zlib.h>

#include "content/bake/geometry/polyline.hpp"
#include "content/scenario/scenario.hpp"
#include "protocol/io/log.hpp"
#include "tests/content/height/walking.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {

class Studio : public ScratchDir {
public:
    scenario::Loaded load(const std::string& toml) const {
        return scenario::load_level({.path = write("level.toml", toml)});
    }

    std::string mistakes(const std::string& toml) const {
        std::string all;
        for (const scenario::Diagnostic& mistake : load(toml).mistakes) all += mistake.message + "\n";
        return all;
    }

    std::shared_ptr<const Map> bake(const std::string& toml) const {
        const scenario::Loaded loaded = load(toml);
        REQUIRE_MESSAGE(loaded.mistakes.empty(), loaded.mistakes[0].message);
        return loaded.map;
    }

    // The keys for a raw heightmap of 256 m each way, from -100 to 300 m high.
    template <class F>
    std::string hills(F elevation) const {
        std::string bytes;
        for (int y = 128; y >= -128; y -= 2) {
            for (int x = -128; x <= 128; x += 2) {
                const auto sample = static_cast<uint16_t>(std::lround((elevation(x, y) + 100.0) / 400 * 65535));
                bytes += {static_cast<char>(sample), static_cast<char>(sample >> 8U)};
            }
        }
        write("hills.r16", bytes);
        return "map = 'open'\nterrain = { file = 'hills.r16', size = 256, range = [-100, 300] }\n";
    }
};

inline double ground_at(const Map& map, double x, double y, Level level = 0) {
    return bake::to_double(elevation_at(map, bake::to_point({x, y}), level));
}

inline uint32_t skipped_count(const Map& map, std::string_view part_of_reason) {
    uint32_t count = 0;
    for (const Skipped& row : map.skipped)
        count += row.reason.view().find(part_of_reason) != std::string::npos ? row.count : 0;
    return count;
}

inline std::string obj_of(const LevelBuilder& level, const std::string& name = "level", double scale = 1) {
    std::string text = "o " + name + "\n";
    for (const bake::Facet& facet : level.model.facets) {
        for (const bake::Vec3 p : facet.corners)
            text += "v " + std::to_string(p.x * scale) + " " + std::to_string(p.z * scale) + " " +
                    std::to_string(-p.y * scale) + "\n";
        text += "f -3 -2 -1\n";
    }
    return text;
}

inline std::string number_bytes(uint64_t number, int count, bool is_big_endian) {
    std::string bytes;
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(number >> (8 * (is_big_endian ? count - 1 - i : i)));
    return bytes;
}

inline uint64_t checksum_of(const std::string& bytes) {
    return crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uInt>(bytes.size()));
}

#define CHECK_SAYS(text, part)                                     \
    do {                                                           \
        const std::string said = (text);                           \
        CHECK_MESSAGE(said.find(part) != std::string::npos, said); \
    } while (false)

}  // namespace borough::test
