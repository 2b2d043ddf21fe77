#pragma once

// The land as it is before any road is built on it.

#include "content/bake/layout.hpp"
#include "content/bake/terrain/samples.hpp"

namespace borough::bake {

class Terrain {
public:
    // Flat, at elevation 0.
    Terrain() = default;
    // The files must cover `world`. Their edge is carried on over the rest of `area`, whose sides are multiples of 32
    // m.
    static Result<Terrain> read(const TerrainSource& source, const MapFacts& facts, const Bounds& world,
                                const Bounds& area);

    double elevation(Vec at) const { return is_flat() ? 0 : grid_.at((at - origin_) * (1 / step_)); }
    bool is_flat() const { return grid_.values.empty(); }
    // How far apart its own samples are, which is a power of two, and those of its files.
    double step() const { return step_; }
    double source_step() const { return source_step_; }
    // Of voids under the world, in square metres.
    double filled_area() const { return filled_area_; }

private:
    Line lattice_places() const;
    Status take_from(const std::string& path, const TerrainSource& source, Line places, std::vector<bool>& is_covered);
    void fill_gaps();

    SampleGrid grid_;
    Vec origin_;
    double step_ = 1;
    double source_step_ = 0;
    double filled_area_ = 0;
};

}  // namespace borough::bake
