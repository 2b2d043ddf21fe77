#include "content/bake/bake.hpp"

#include <filesystem>

#include "content/bake/cache.hpp"
#include "content/bake/city.hpp"
#include "content/bake/osm/import.hpp"
#include "protocol/io/file.hpp"

namespace borough::bake {
namespace {

using MapResult = Result<std::shared_ptr<const Map>>;

MapResult load_baked(const std::string& path, const Layout& extra, const BakeOptions& options) {
    if (!extra.empty())
        return Error{"it is baked already, so no geometry can be added; use the file that it was baked from"};
    if (options.bbox) return Error{"it is baked already, so --bbox cannot cut it; use the file that it was baked from"};
    Result<Bytes> bytes = read_file<Bytes>(path, max_map_bytes + 1);
    if (!bytes) return bytes.error();
    if (bytes->size() > max_map_bytes) return Error{"it is larger than 1 GiB"};
    MapResult map = Map::decode(std::move(*bytes));
    if (map && options.drive_on && *options.drive_on != (*map)->facts.drive_on)
        return Error{"it is baked already, for driving on the " + std::string(name_of((*map)->facts.drive_on))};
    return map;
}

MapResult load_file(const std::string& path, const Layout& extra, const BakeOptions& options) {
    // A map is read more than once, which a pipe does not allow.
    if (std::error_code absent; std::filesystem::is_other(path, absent)) return Error{"it is not an ordinary file"};
    const Result<Bytes> start = read_file<Bytes>(path, map_header_size);
    if (!start) return start.error();
    if (is_baked_map(*start)) return load_baked(path, extra, options);

    const std::string name = options.cache_folder.empty() ? "" : cache_name(path, extra, options);
    if (auto cached = name.empty() ? nullptr : read_cached(options.cache_folder, name)) return cached;
    if (options.progress) options.progress("reading the file");
    Result<Layout> layout = import_osm(path, options.bbox);
    if (!layout) return layout.error();
    layout->add(extra);
    MapResult map = bake_map(*layout, options);
    if (map && !name.empty()) write_cached(options.cache_folder, name, **map);
    return map;
}

}  // namespace

MapResult load_map(const MapSource& source, const Layout& extra, const BakeOptions& options) {
    if (const Status sound = check(extra); !sound) return sound.error();
    if (const auto& box = options.bbox) {
        const bool on_earth =
            std::abs(box->west) <= 180 && std::abs(box->east) <= 180 && box->south >= -90 && box->north <= 90;
        if (!on_earth || box->south >= box->north || box->west == box->east ||
            (box->west > box->east && box->west - box->east < 180))
            return Error{"--bbox must be west, south, east and north in degrees, in that order"};
        if (source.kind != MapSource::Kind::file) return Error{"--bbox is for OpenStreetMap files"};
    }
    if (source.kind == MapSource::Kind::file) {
        MapResult map = load_file(source.path, extra, options);
        return map ? map : Error{"cannot use the map " + in_quotes(source.path) + ": " + map.error().message};
    }
    if (source.kind == MapSource::Kind::open) return bake_map(extra, options);
    if (std::min(source.blocks_x, source.blocks_y) < 1 || std::max(source.blocks_x, source.blocks_y) > max_city_blocks)
        return Error{"a city has from 1 to " + std::to_string(max_city_blocks) + " blocks each way"};
    Layout city = generate_city(source.blocks_x, source.blocks_y, source.seed);
    city.add(extra);
    return bake_map(city, options);
}

}  // namespace borough::bake
