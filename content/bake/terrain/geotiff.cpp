// GeoTIFF elevation models, in any coordinate system that PROJ knows. Only the part under the map is read.

#include <geo_normalize.h>
#include <geotiffio.h>
#include <proj.h>
#include <xtiffio.h>

#include <array>
#include <cfloat>
#include <cstring>

#include "content/bake/terrain/samples.hpp"

namespace borough::bake {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Beyond any land, so it marks a void even where no tag says so.
constexpr float absurd_elevation = 9000;

void ignore_complaint(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}

Error not_placed() {
    return {"it does not say where on the earth it lies. Export it as GeoTIFF, or as a 16-bit PNG heightmap"};
}

std::string coordinate_system(GTIFDefn& definition) {
    const bool has_code = definition.PCS > 0 && definition.PCS != KvUserDefined;
    if (has_code) return "EPSG:" + std::to_string(definition.PCS);
    const Owned<char> text(GTIFGetProj4Defn(&definition), GTIFFreeMemory);
    return std::string(text ? text.get() : "") + " +type=crs";
}

Status project(GTIFDefn& definition, Line& places) {
    const Owned<PJ_CONTEXT> context(proj_context_create(), [](PJ_CONTEXT* done) { proj_context_destroy(done); });
    proj_log_level(context.get(), PJ_LOG_NONE);
    proj_context_set_enable_network(context.get(), 0);
    const auto destroy = [](PJ* done) { proj_destroy(done); };
    const std::string system = coordinate_system(definition);
    const Owned<PJ> official(proj_create_crs_to_crs(context.get(), "EPSG:4326", system.c_str(), nullptr), destroy);
    if (!official) return Error{"its coordinate system is unknown. Convert it with \"gdalwarp -t_srs EPSG:4326\""};
    const Owned<PJ> east_first(proj_normalize_for_visualization(context.get(), official.get()), destroy);
    if (!east_first) return not_placed();
    proj_trans_generic(east_first.get(), PJ_FWD, &places[0].x, sizeof(Vec), places.size(), &places[0].y, sizeof(Vec),
                       places.size(), nullptr, 0, 0, nullptr, 0, 0);
    return {};
}

uint16_t short_key(GTIF* keys, geokey_t key) {
    uint16_t value = 0;
    GTIFKeyGetSHORT(keys, key, &value, 0, 1);
    return value;
}

Status find_pixels(GTIF* keys, Line& places) {
    GTIFDefn definition;
    if (GTIFGetDefn(keys, &definition) == 0) return not_placed();
    if (definition.Model != ModelTypeGeographic) {
        if (Status projected = project(definition, places); !projected) return projected;
    }
    std::array<Vec, 3> frame{{{0, 0}, {1, 0}, {0, 1}}};
    for (Vec& pixel : frame) {
        if (GTIFImageToPCS(keys, &pixel.x, &pixel.y) == 0) return not_placed();
    }
    const Vec across = frame[1] - frame[0];
    const Vec down = frame[2] - frame[0];
    if (!std::isnormal(cross(across, down))) return not_placed();
    const double centre = short_key(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint ? 0 : 0.5;
    for (Vec& place : places) {
        const Vec offset = place - frame[0];
        place = Vec{cross(offset, down), cross(across, offset)} * (1 / cross(across, down)) - Vec{centre, centre};
    }
    return {};
}

template <class T>
T tag_of(TIFF* file, uint32_t tag) {
    T value = 0;
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

std::string gdal_tag(TIFF* file, uint32_t tag) {
    const TIFFField* field = TIFFFindField(file, tag, TIFF_ANY);
    if (field == nullptr || TIFFFieldDataType(field) != TIFF_ASCII) return {};
    uint32_t length = 0;
    const char* text = nullptr;
    // Older versions of libtiff do not know GDAL's tags, and give their lengths too.
    if (TIFFFieldPassCount(field) != 0)
        return TIFFGetField(file, tag, &length, &text) != 0 ? std::string(text, length) : "";
    return TIFFGetField(file, tag, &text) != 0 ? text : "";
}

// As in <Item name="SCALE" sample="0" role="scale">0.1</Item>.
float band_number(const std::string& metadata, const std::string& role, float usual) {
    const std::string opening = "role=\"" + role + "\">";
    const size_t found = metadata.find(opening);
    return found != std::string::npos ? std::strtof(metadata.c_str() + found + opening.size(), nullptr) : usual;
}

using SampleReader = float (*)(const uint8_t* block, size_t index);

template <class T>
float sample_as(const uint8_t* block, size_t index) {
    T value;
    std::memcpy(&value, block + index * sizeof(T), sizeof(T));
    return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
}

SampleReader reader_for(uint16_t format, uint16_t bits) {
    if (format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64))
        return bits == 32 ? sample_as<float> : sample_as<double>;
    if (format == SAMPLEFORMAT_INT && bits == 16) return sample_as<int16_t>;
    if (format == SAMPLEFORMAT_UINT && bits == 16) return sample_as<uint16_t>;
    return format <= SAMPLEFORMAT_INT && bits == 32 ? sample_as<int32_t> : nullptr;
}

struct PixelWindow {
    uint32_t left = 0;
    uint32_t top = 0;
    uint32_t right = 0;  // these two are just beyond it
    uint32_t bottom = 0;
};

PixelWindow window_round(const Line& places, uint32_t width, uint32_t height) {
    const Bounds image = Bounds{{}, {1.0 * width, 1.0 * height}};
    Bounds wanted;
    for (const Vec place : places) {
        if (image.grown(1).contains(place)) wanted.add(place);
    }
    if (wanted.empty()) return {};
    const auto within = [](double pixel, uint32_t size) {
        return static_cast<uint32_t>(std::clamp<double>(pixel, 0, size));
    };
    return {within(wanted.low.x, width), within(wanted.low.y, height), within(wanted.high.x + 2, width),
            within(wanted.high.y + 2, height)};
}

// A strip is read as a tile that is as wide as the image.
Result<SampleGrid> read_window(TIFF* file, const PixelWindow& window) {
    const auto bits = tag_of<uint16_t>(file, TIFFTAG_BITSPERSAMPLE);
    const SampleReader sample = reader_for(tag_of<uint16_t>(file, TIFFTAG_SAMPLEFORMAT), bits);
    if (sample == nullptr || tag_of<uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL) != 1)
        return Error{"it is a picture, and not one band of 16, 32 or 64-bit elevations. Use an elevation model"};
    const bool is_tiled = TIFFIsTiled(file) != 0;
    const size_t across = tag_of<uint32_t>(file, is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH);
    const size_t down =
        is_tiled ? tag_of<uint32_t>(file, TIFFTAG_TILELENGTH)
                 : std::min(tag_of<uint32_t>(file, TIFFTAG_ROWSPERSTRIP), tag_of<uint32_t>(file, TIFFTAG_IMAGELENGTH));
    const size_t columns = window.right - window.left;
    const size_t rows = window.bottom - window.top;
    if (std::max(columns * rows, across * down) > max_terrain_samples)
        return Error{"over 134 million of its samples would be read. Make a coarser one with \"gdalwarp -tr\""};

    SampleGrid grid{static_cast<int>(columns), static_cast<int>(rows), std::vector<float>(columns * rows)};
    std::vector<uint8_t> block(across * down * bits / 8);
    for (size_t top = window.top / down * down; top < window.bottom; top += down) {
        for (size_t left = window.left / across * across; left < window.right; left += across) {
            const auto x = static_cast<uint32_t>(left);
            const auto y = static_cast<uint32_t>(top);
            const tmsize_t size =
                is_tiled ? TIFFReadEncodedTile(file, TIFFComputeTile(file, x, y, 0, 0), block.data(), std::ssize(block))
                         : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, 0), block.data(), std::ssize(block));
            if (size < 0) return Error{"it is damaged, or its compression is unknown. Save it with \"gdal_translate\""};
            for (size_t row = std::max(y, window.top); row < std::min<size_t>(top + down, window.bottom); ++row) {
                const size_t end = std::min<size_t>(left + across, window.right);
                for (size_t column = std::max(x, window.left); column < end; ++column)
                    grid.values[(row - window.top) * columns + column - window.left] =
                        sample(block.data(), (row - top) * across + column - left);
            }
        }
    }
    return grid;
}

}  // namespace

Result<SampleGrid> read_geotiff(const std::string& path, Line& places) {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    const Owned<TIFF> file(XTIFFOpen(path.c_str(), "rm"), XTIFFClose);
    if (!file) return Error{"it is not a whole TIFF file. Download it again"};
    const Owned<GTIF> keys(GTIFNewEx(file.get(), ignore_complaint, nullptr), GTIFFree);
    if (!keys) return not_placed();
    if (const Status found = find_pixels(keys.get(), places); !found) return found.error();

    const PixelWindow window = window_round(places, tag_of<uint32_t>(file.get(), TIFFTAG_IMAGEWIDTH),
                                            tag_of<uint32_t>(file.get(), TIFFTAG_IMAGELENGTH));
    Result<SampleGrid> grid = read_window(file.get(), window);
    if (!grid) return grid;
    for (Vec& place : places) place = place - Vec{1.0 * window.left, 1.0 * window.top};

    const uint16_t unit = short_key(keys.get(), VerticalUnitsGeoKey);
    const float metres = unit == Linear_Foot || unit == Linear_Foot_US_Survey ? 0.3048F : 1;
    const std::string no_data = gdal_tag(file.get(), TIFFTAG_GDAL_NODATA);
    const float void_value = no_data.empty() ? NAN : std::strtof(no_data.c_str(), nullptr);
    const std::string metadata = gdal_tag(file.get(), TIFFTAG_GDAL_METADATA);
    const float scale = band_number(metadata, "scale", 1);
    const float offset = band_number(metadata, "offset", 0);
    for (float& value : grid->values) {
        const float elevation = (value * scale + offset) * metres;
        value = value != void_value && std::abs(elevation) < absurd_elevation ? elevation : NAN;
    }
    return grid;
}

}  // namespace borough::bake
