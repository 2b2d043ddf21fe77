// Engines' heightmaps: 16-bit grey PNG, or bare little-endian samples.

#include <stb/stb_image.h>

#include "content/bake/terrain/samples.hpp"
#include "protocol/io/file.hpp"
#include "sim/core/text.hpp"

namespace borough::bake {
namespace {

constexpr std::string_view heightmap_limit =
    "a heightmap may have 16,384 samples each way, and 134 million in all. Export a coarser one";

Result<SampleGrid> decode_png(const Bytes& bytes) {
    const Error damaged{"it is not a whole PNG file. Export it again"};
    const auto size = static_cast<int>(bytes.size());
    SampleGrid grid;
    if (stbi_info_from_memory(bytes.data(), size, &grid.columns, &grid.rows, nullptr) == 0) return damaged;
    const size_t count = static_cast<size_t>(grid.columns) * static_cast<size_t>(grid.rows);
    if (std::max(grid.columns, grid.rows) > max_terrain_side || count > max_terrain_samples)
        return Error{std::string(heightmap_limit)};
    if (stbi_is_16_bit_from_memory(bytes.data(), size) == 0)
        return Error{"it has 8 bits to a sample, which would make terraces. Export it as 16-bit grey"};
    int channels = 0;
    const std::unique_ptr<stbi_us, void (*)(void*)> grey(
        stbi_load_16_from_memory(bytes.data(), size, &grid.columns, &grid.rows, &channels, 1), stbi_image_free);
    if (!grey) return damaged;
    grid.values.assign(grey.get(), grey.get() + count);
    return grid;
}

// Land is smooth, so its high bytes change less than its low ones.
bool seems_big_endian(const Bytes& bytes) {
    std::array<int64_t, 2> change{};
    for (size_t i = 2; i < bytes.size(); ++i) change[i % 2] += std::abs(bytes[i] - bytes[i - 2]);
    return change[1] > 8 * change[0] && change[1] > 16 * std::ssize(bytes);
}

// It is square, or else its samples are as far apart one way as the other.
Result<SampleGrid> decode_raw(const Bytes& bytes, Vec size) {
    const size_t count = bytes.size() / 2;
    SampleGrid grid;
    for (size_t columns = 2; columns <= max_terrain_side && bytes.size() % 2 == 0; ++columns) {
        const size_t rows = count / columns;
        if (rows * columns != count || rows < 2 || rows > max_terrain_side) continue;
        const double rows_in_proportion = 1 + static_cast<double>(columns - 1) * size.y / size.x;
        const bool is_in_proportion = std::abs(rows_in_proportion / static_cast<double>(rows) - 1) < 0.005;
        if (columns == rows || (is_in_proportion && grid.columns == 0))
            grid = {static_cast<int>(columns), static_cast<int>(rows)};
    }
    if (grid.columns == 0)
        return Error{"its " + std::to_string(bytes.size()) + " bytes are no square of 16-bit samples, nor a " +
                     "rectangle in the proportions of \"size\". Export it with 16 bits and no header"};
    if (seems_big_endian(bytes))
        return Error{"its samples seem to be big-endian. Export it little-endian, which Unity calls \"Windows\""};
    grid.values.resize(count);
    for (size_t i = 0; i < count; ++i) grid.values[i] = static_cast<float>(bytes[2 * i] | bytes[2 * i + 1] << 8U);
    return grid;
}

}  // namespace

bool is_heightmap_file(std::string_view path) {
    const std::string lower = as_keyword(path);
    return lower.ends_with(".png") || lower.ends_with(".raw") || lower.ends_with(".r16");
}

Result<SampleGrid> read_heightmap(const std::string& path, const HeightmapPlace& heightmap, Line& places) {
    const Result<Bytes> bytes = read_file<Bytes>(path, 2 * max_terrain_samples + 1);
    if (!bytes) return bytes.error();
    if (bytes->size() > 2 * max_terrain_samples) return Error{std::string(heightmap_limit)};
    Result<SampleGrid> grid =
        as_keyword(path).ends_with(".png") ? decode_png(*bytes) : decode_raw(*bytes, heightmap.size);
    if (!grid) return grid;

    for (float& value : grid->values)
        value = static_cast<float>(std::lerp(heightmap.lowest, heightmap.highest, value / double{UINT16_MAX}));
    for (Vec& place : places) {
        const Vec offset = place - heightmap.bounds().low;
        const double northward = offset.y / heightmap.size.y;
        place = {offset.x / heightmap.size.x * (grid->columns - 1),
                 (heightmap.starts_south ? northward : 1 - northward) * (grid->rows - 1)};
    }
    return grid;
}

}  // namespace borough::bake
