#pragma once

// The floors of meshes as they are seen from above, where one hides another whatever the numbers of their levels.

#include "content/bake/drawing.hpp"
#include "content/bake/picture/canvas.hpp"

namespace borough::bake {

inline constexpr std::string_view cut_off_colour = "#c9c9c9";
inline constexpr std::string_view rim_colour = "#26221f";
inline constexpr std::string_view drop_colour = "#e0301e";
inline constexpr std::string_view seam_colour = "#00c853";

// Floors between two elevations have one colour.
struct TintScale {
    double lowest = 0;
    double interval = 1;
    int bands = 0;

    double bottom_of(int band) const { return lowest + band * interval; }
    std::string colour(int band) const;
};

struct LevelView {
    Shape visible;
    std::map<std::string, Shape> tints;  // by colour
};

struct FloorPlan {
    bool has_land = false;
    TintScale scale;
    std::map<Level, LevelView> levels;  // the others are drawn whole, as on a flat map
};

FloorPlan plan_floors(const Map& map, const DrawOptions& options, const Canvas& canvas);

void paint_tints(const LevelView& level, Canvas& canvas);
// Rims, drops and seams.
void paint_floor_edges(const Map& map, Level level, Canvas& canvas);

}  // namespace borough::bake
