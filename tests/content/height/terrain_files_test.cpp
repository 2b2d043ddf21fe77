#include <geotiffio.h>
#include <xtiffio.h>

#include "content/bake/osm/earth.hpp"
#include "tests/content/height/studio.hpp"
#include "tests/support/limits.hpp"

namespace borough::test {
namespace {

// About 200 m across, on the line between two tiles.
std::string place_on_earth(const Studio& studio, double longitude = -3) {
    studio.write("place.geojson", R"({"type": "FeatureCollection", "origin": [)" + std::to_string(longitude) +
                                      R"(, 40.5], "features": [{"type": "Feature", "properties": {"type": "prop"},
        "geometry": {"type": "Point", "coordinates": [)" +
                                      std::to_string(longitude) + ", 40.5]}}]}");
    return "map = 'place.geojson'\n";
}

// It rises by 2 m a sample to the east and by 1 m to the north, and is 500 m high at 3 W, 40.5 N.
std::string srtm_tile(int west, int void_radius = -1) {
    std::string bytes;
    for (int row = 0; row <= 1200; ++row) {
        for (int column = 0; column <= 1200; ++column) {
            const int east = column + (west + 3) * 1200;
            const bool is_void = std::max(std::abs(east - 3), std::abs(row - 598)) <= void_radius;
            bytes += number_bytes(is_void ? 0x8000 : static_cast<uint16_t>(500 + 2 * east + 600 - row), 2, true);
        }
    }
    return bytes;
}

double srtm_slope(double longitude, double latitude) { return 500 + 2400 * (longitude + 3) + 1200 * (latitude - 40.5); }

void check_slope(const Map& map) {
    const bake::TangentPlane plane({-3, 40.5});
    for (const auto& [east, north] : {std::pair(0.0, 0.0), {0.002, 0.001}, {-0.0015, 0.0012}, {-0.001, -0.0016}}) {
        const bake::Vec at = plane.place({-3 + east, 40.5 + north});
        CHECK(std::abs(ground_at(map, at.x, at.y) - srtm_slope(-3 + east, 40.5 + north)) < 0.05);
    }
}

std::string stored_zip(const std::string& name, const std::string& contents) {
    const auto little = [](uint64_t number, int count) { return number_bytes(number, count, false); };
    const std::string facts = little(10, 2) + little(0, 8) + little(checksum_of(contents), 4) +
                              little(contents.size(), 4) + little(contents.size(), 4) + little(name.size(), 4);
    const std::string local = "PK\3\4" + facts + name + contents;
    const std::string central = "PK\1\2" + little(10, 2) + facts + little(0, 6) + little(0, 8) + name;
    return local + central + "PK\5\6" + little(0, 4) + little(1, 2) + little(1, 2) + little(central.size(), 4) +
           little(local.size(), 4) + little(0, 2);
}

std::string grey_png(uint32_t width, uint32_t height, int bits, const std::vector<uint16_t>& samples) {
    const auto chunk = [](const std::string& body) {
        return number_bytes(body.size() - 4, 4, true) + body + number_bytes(checksum_of(body), 4, true);
    };
    std::string rows;
    for (size_t i = 0; i < samples.size(); ++i)
        rows += std::string(i % width == 0 ? 1 : 0, '\0') + number_bytes(samples[i], bits / 8, true);
    std::string packed(compressBound(rows.size()), '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()), rows.size());
    const std::string header =
        number_bytes(width, 4, true) + number_bytes(height, 4, true) + number_bytes(bits, 5, false);
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR" + header) + chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

struct TiffForm {
    uint16_t system = 0;  // in EPSG, or 0 for a plain TIFF
    bake::Vec corner;     // north-west
    double step = 0;
    bool is_tiled = false;
    bool is_point = false;
    const char* gdal_metadata = nullptr;
};

// 64 samples each way.
template <class F>
void write_tiff(const std::string& path, const TiffForm& form, F elevation) {
    constexpr uint32_t side = 64;
    constexpr uint32_t block = 16;
    TIFF* file = XTIFFOpen(path.c_str(), "w");
    for (const auto& [tag, value] :
         std::map<uint32_t, uint32_t>{{TIFFTAG_IMAGEWIDTH, side},
                                      {TIFFTAG_IMAGELENGTH, side},
                                      {TIFFTAG_BITSPERSAMPLE, 32},
                                      {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                      {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                      {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                      {form.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block}})
        TIFFSetField(file, tag, value);
    if (form.is_tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, block);
    if (form.gdal_metadata != nullptr) {
        static std::string name = "GDALMetadata";
        const TIFFFieldInfo field{TIFFTAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
        TIFFMergeFieldInfo(file, &field, 1);
        TIFFSetField(file, TIFFTAG_GDAL_METADATA, form.gdal_metadata);
    }
    if (form.system != 0) {
        const std::array tie{0.0, 0.0, 0.0, form.corner.x, form.corner.y, 0.0};
        const std::array scale{form.step, form.step, 0.0};
        TIFFSetField(file, TIFFTAG_GEOTIEPOINTS, 6, tie.data());
        TIFFSetField(file, TIFFTAG_GEOPIXELSCALE, 3, scale.data());
        GTIF* keys = GTIFNew(file);
        const bool is_projected = form.system != 4326;
        GTIFKeySet(keys, GTModelTypeGeoKey, TYPE_SHORT, 1, is_projected ? ModelTypeProjected : ModelTypeGeographic);
        GTIFKeySet(keys, GTRasterTypeGeoKey, TYPE_SHORT, 1, form.is_point ? RasterPixelIsPoint : RasterPixelIsArea);
        GTIFKeySet(keys, is_projected ? ProjectedCSTypeGeoKey : GeographicTypeGeoKey, TYPE_SHORT, 1, form.system);
        GTIFWriteKeys(keys);
        GTIFFree(keys);
    }
    const uint32_t width = form.is_tiled ? block : side;
    for (uint32_t number = 0; number < side * side / (width * block); ++number) {
        std::vector<float> samples;
        for (uint32_t i = 0; i < width * block; ++i) {
            const uint32_t column = number % (side / width) * width + i % width;
            const uint32_t row = number / (side / width) * block + i / width;
            const double centre = form.is_point ? 0 : 0.5;
            samples.push_back(static_cast<float>(
                elevation(form.corner.x + (column + centre) * form.step, form.corner.y - (row + centre) * form.step)));
        }
        (form.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, number, samples.data(),
                                                                       4 * std::ssize(samples));
    }
    XTIFFClose(file);
}

}  // namespace

TEST_CASE("SRTM tiles lie where their names say, plain or zipped, and a map may span two") {
    const Studio studio;
    const std::string map = place_on_earth(studio);
    studio.write("N40W004.hgt", srtm_tile(-4));
    std::string zipped = stored_zip("tiles/n40w003.HGT", srtm_tile(-3));
    studio.write("download (1).zip", zipped);
    check_slope(*studio.bake(map + "terrain.file = ['N40W004.hgt', 'download (1).zip']"));
    CHECK_SAYS(studio.mistakes(map + "terrain.file = 'N40W004.hgt'"), "such as N40W003.hgt");
    CHECK_SAYS(studio.mistakes("map = 'open'\nterrain.file = 'N40W004.hgt'"), "no place on the earth");

    zipped[1000] ^= 1;
    const std::map<std::string, std::pair<std::string, std::string>> bad{
        {"flipped.zip", {zipped, "damaged"}},
        {"cut.zip", {zipped.substr(0, 9000), "not a whole zip"}},
        {"empty.zip", {stored_zip("readme.txt", "hello"), "one .hgt file"}},
        {"hills.hgt", {srtm_tile(-3), "Name it as in"}},
        {"N40W003.hgt", {"short", "1,201 or 3,601"}},
        {"land.dem", {"", "must end in"}},
        {"land.tif", {"II", "not a whole TIFF"}}};
    for (const auto& [name, file] : bad) {
        studio.write(name, file.first);
        CHECK_SAYS(studio.mistakes(joined(map, "terrain.file = '", name, "'")), file.second);
    }
}

TEST_CASE("a small void is filled and counted, a large one is refused, and a second file may cover it") {
    const Studio studio;
    const std::string map = place_on_earth(studio);
    studio.write("N40W004.hgt", srtm_tile(-4));
    studio.write("N40W003.hgt", srtm_tile(-3));
    studio.write("N40W003.holed.hgt", srtm_tile(-3, 2));
    CHECK_SAYS(studio.mistakes(map + "terrain.file = ['N40W004.hgt', 'N40W003.holed.hgt']"), "voids under");
    check_slope(*studio.bake(map + "terrain.file = ['N40W004.hgt', 'N40W003.holed.hgt', 'N40W003.hgt']"));

    write_tiff(studio / "spot.tif", {4326, {-3.0032, 40.5032}, 0.0001}, [](double longitude, double latitude) {
        return std::hypot(longitude + 3, latitude - 40.5) < 0.0001 ? -9999 : 70;
    });
    const auto filled = studio.bake(map + "terrain.file = 'spot.tif'");
    CHECK(ground_at(*filled, 0, 0) == about(70));
    CHECK(skipped_count(*filled, "void") > 400);
}

TEST_CASE("a GeoTIFF is read in strips or tiles, by areas or points, in degrees or projected") {
    const Studio studio;
    const std::string level = place_on_earth(studio) + "terrain.file = 'land.tif'";
    for (const bool is_tiled : {false, true}) {
        write_tiff(studio / "land.tif", {4326, {-3.02, 40.51}, 0.0005, is_tiled, is_tiled}, srtm_slope);
        check_slope(*studio.bake(level));
    }
    // In UTM zone 30, 3 W is at 500,000 m east, and the scale there is 0.9996.
    write_tiff(studio / "land.tif", {32630, {499'400, 4'483'900}, 20},
               [](double east, double) { return (east - 499'000) / 10; });
    CHECK(ground_at(*studio.bake(level), 150, 40) == doctest::Approx(100 + 15 * 0.9996).epsilon(0.0002));

    // In decimetres above 100 m.
    const char* scaled = R"(<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item>)"
                         R"(<Item name="OFFSET" sample="0" role="offset">100</Item></GDALMetadata>)";
    write_tiff(studio / "land.tif", {4326, {-3.02, 40.51}, 0.0005, false, false, scaled},
               [](double, double) { return 250; });
    CHECK(ground_at(*studio.bake(level), 150, 40) == about(125));

    write_tiff(studio / "land.tif", {4326, {7, 44}, 0.001}, srtm_slope);
    CHECK_SAYS(studio.mistakes(level), "misses 100% of the map");
    write_tiff(studio / "land.tif", {}, srtm_slope);
    CHECK_SAYS(studio.mistakes(level), "does not say where on the earth");
}

TEST_CASE("a heightmap spans its size and its range, from the north unless it says otherwise") {
    const Studio studio;
    studio.write("land.png", grey_png(3, 2, 16, {0xffff, 0xffff, 0xffff, 0, 0, 0}));
    studio.write("land.raw", std::string(6, '\xff') + std::string(6, '\0'));
    for (const std::string file : {"land.png", "land.raw"}) {
        const std::string level =
            "map = 'open'\n[terrain]\nfile = '" + file + "'\nsize = [200, 100]\nrange = [10, 30]\n";
        const auto map = studio.bake(level);
        CHECK(map->facts.high == Point{100_m, 50_m});
        CHECK(ground_at(*map, 70, 25) == about(25));
        CHECK(ground_at(*studio.bake(level + "first_row = 'south'\nat = [1000, 0]"), 1070, 25) == about(15));
        CHECK_SAYS(studio.mistakes(level + "[[street]]\npoints = [[0, 0], [300, 0]]"), "larger \"size\"");
    }
    const auto mistakes_for = [&](const std::string& name, const std::string& bytes) {
        studio.write(name, bytes);
        return studio.mistakes("map = 'open'\nterrain = { file = '" + name + "', size = 32, range = [0, 1] }");
    };
    CHECK_SAYS(mistakes_for("coarse.png", grey_png(2, 2, 8, {1, 2, 3, 4})), "16-bit grey");
    std::string big_endian;
    for (uint64_t i = 0; i < 100; ++i) big_endian += number_bytes(30'000 + i * 77, 2, true);
    CHECK_SAYS(mistakes_for("mac.raw", big_endian), "big-endian");
    CHECK_SAYS(mistakes_for("odd.r16", std::string(14, 'x')), "no square");
    CHECK_SAYS(mistakes_for("vast.png", grey_png(12'000, 12'000, 16, {})), "134 million");
    CHECK_SAYS(studio.mistakes("map = 'open'\nterrain.file = 'land.png'"), "\"size\"");
    const auto with_width = [&](int64_t width) {
        return mistakes_for("wide.png",
                            grey_png(static_cast<uint32_t>(width), 2, 16, std::vector<uint16_t>(2 * width)));
    };
    const auto with_files = [&](int64_t count) {
        return studio.mistakes(place_on_earth(studio) + "terrain.file = [" + numbered_copies("'flat.tif',", count) +
                               "]");
    };
    write_tiff(studio / "flat.tif", {4326, {-3.02, 40.51}, 0.0005}, [](double, double) { return 1; });
    check_limits(
        {{"samples across a heightmap", 16'384, with_width, "16,384"}, {"terrain files", 64, with_files, "up to 64"}});
}

}  // namespace borough::test
