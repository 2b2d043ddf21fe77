#include "content/bake/terrain/terrain.hpp"

#include <filesystem>

#include "content/bake/osm/earth.hpp"
#include "sim/core/text.hpp"

namespace borough::bake {
namespace {

constexpr double most_land_samples = 2'000'000;
constexpr double most_void_share = 0.02;
// The world's edge is rounded outward, and keeps clear of what is built.
constexpr double uncovered_slack = 3;

Line on_the_earth(Line places, const MapFacts& facts) {
    const TangentPlane plane({facts.longitude / 1e7, facts.latitude / 1e7});
    for (Vec& place : places) {
        const Vec miss = plane.place(plane.roughly_at(place)) - place;
        const GeoPoint exact = plane.roughly_at(place - miss);
        place = {exact.longitude, exact.latitude};
    }
    return places;
}

Result<SampleGrid> read_samples(const std::string& path, const TerrainSource& source, Line& places) {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(path, failure))
        return Error{failure ? failure.message() : "it is not an ordinary file"};
    if (is_heightmap_file(path) != source.heightmap.has_value())
        return Error{source.heightmap
                         ? "\"size\" and \"range\" are for a heightmap, which is .png, .raw or .r16"
                         : "a heightmap needs a scenario, whose [terrain] gives its \"size\" and \"range\""};
    if (source.heightmap) return read_heightmap(path, *source.heightmap, places);
    const std::string name = as_keyword(path);
    if (name.ends_with(".hgt") || name.ends_with(".zip")) return read_srtm(path, places);
    if (name.ends_with(".tif") || name.ends_with(".tiff")) return read_geotiff(path, places);
    return Error{"its name must end in .hgt, .hgt.zip, .tif, .png, .raw or .r16"};
}

struct MissingLand {
    size_t count = 0;
    size_t first = 0;

    void add(size_t sample) { first = count++ == 0 ? sample : first; }
    std::string share_of(size_t all) const { return std::to_string((100 * count + all - 1) / all) + "% of the map"; }
};

}  // namespace

Line Terrain::lattice_places() const {
    Line places;
    for (int row = 0; row < grid_.rows; ++row) {
        for (int column = 0; column < grid_.columns; ++column)
            places.push_back(origin_ + Vec{column * step_, row * step_});
    }
    return places;
}

// Where files overlap, the first that has no void wins.
Status Terrain::take_from(const std::string& path, const TerrainSource& source, Line places,
                          std::vector<bool>& is_covered) {
    const Result<SampleGrid> file = read_samples(path, source, places);
    if (!file) return Error{"cannot use the terrain " + in_quotes(path) + ": " + file.error().message};
    for (size_t i = 0; i < places.size(); ++i) {
        if (!std::isnan(grid_.values[i]) || !file->covers(places[i])) continue;
        if (source_step_ == 0) source_step_ = step_ / distance(places[0], places[1]);
        is_covered[i] = true;
        grid_.values[i] = static_cast<float>(file->at(places[i]));
    }
    return {};
}

// Ring by ring, each sample takes the mean of its known neighbours.
void Terrain::fill_gaps() {
    std::vector<float>& values = grid_.values;
    const auto columns = static_cast<size_t>(grid_.columns);
    const auto neighbours = [&](size_t i) {
        return std::array{i % columns > 0 ? i - 1 : i, i % columns + 1 < columns ? i + 1 : i,
                          i >= columns ? i - columns : i, i + columns < values.size() ? i + columns : i};
    };
    std::vector<bool> is_reached(values.size());
    std::vector<size_t> queue;
    const auto spread_from = [&](size_t i) {
        for (const size_t next : neighbours(i)) {
            if (std::isnan(values[next]) && !is_reached[next]) queue.push_back(next);
            is_reached[next] = true;
        }
    };
    for (size_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(values[i])) spread_from(i);
    }
    for (size_t done = 0; done < queue.size(); ++done) {  // NOLINT(modernize-loop-convert): it grows
        float sum = 0;
        float count = 0;
        for (const size_t other : neighbours(queue[done])) {
            if (std::isnan(values[other])) continue;
            sum += values[other];
            ++count;
        }
        values[queue[done]] = sum / count;
        spread_from(queue[done]);
    }
}

Result<Terrain> Terrain::read(const TerrainSource& source, const MapFacts& facts, const Bounds& world,
                              const Bounds& area) {
    if (!facts.on_earth && !source.heightmap && !is_heightmap_file(source.files[0]))
        return Error{
            "the map has no place on the earth, so SRTM and GeoTIFF cannot be laid under it. Use a "
            "heightmap, or a map from OpenStreetMap or GeoJSON"};
    Terrain terrain;
    const Vec size = area.high - area.low;
    while (size.x * size.y > most_land_samples * terrain.step_ * terrain.step_) terrain.step_ *= 2;
    terrain.origin_ = area.low;
    terrain.grid_ = {static_cast<int>(size.x / terrain.step_) + 1, static_cast<int>(size.y / terrain.step_) + 1};
    const Line lattice = terrain.lattice_places();
    const Line places = source.heightmap ? lattice : on_the_earth(lattice, facts);
    terrain.grid_.values.assign(places.size(), NAN);
    std::vector<bool> is_covered(places.size());
    for (const std::string& path : source.files) {
        if (const Status taken = terrain.take_from(path, source, places, is_covered); !taken) return taken.error();
    }

    size_t count = 0;
    MissingLand uncovered;
    MissingLand voids;
    for (size_t i = 0; i < places.size(); ++i) {
        if (!world.grown(-uncovered_slack).contains(lattice[i])) continue;
        ++count;
        if (std::isnan(terrain.grid_.values[i])) (is_covered[i] ? voids : uncovered).add(i);
    }
    if (uncovered.count > 0) {
        const std::string cure =
            source.heightmap ? "Give the heightmap a larger \"size\", or move it with \"at\""
                             : "Add a file that covers it, such as " + srtm_tile_name(places[uncovered.first]) + ".hgt";
        return Error{"the terrain misses " + uncovered.share_of(count) + ", as at " +
                     place_text(lattice[uncovered.first]) + ". " + cure};
    }
    if (static_cast<double>(voids.count) > most_void_share * static_cast<double>(count))
        return Error{"the terrain has voids under " + voids.share_of(count) + ", as at " +
                     place_text(lattice[voids.first]) + ", and only 2% are filled. Use void-filled data, such as " +
                     "NASADEM, or run \"gdal_fillnodata\" on it"};
    terrain.filled_area_ = static_cast<double>(voids.count) * terrain.step_ * terrain.step_;
    terrain.fill_gaps();
    const auto is_in_range = [](float metres) { return std::abs(metres) < to_double(max_elevation) - 100; };
    if (!std::ranges::all_of(terrain.grid_.values, is_in_range))
        return Error{"the terrain must lie under the map, and within 7,900 m of elevation 0"};
    return terrain;
}

}  // namespace borough::bake
