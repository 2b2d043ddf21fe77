#include "content/bake/terrain/solids.hpp"

#include "content/bake/geometry/cover.hpp"
#include "sim/map/elevation.hpp"

namespace borough::bake {
namespace {

// A wall goes this far into the ground, so that nothing passes under it where the ground is uneven.
constexpr double wall_footing = 0.3;
constexpr double ground_sampling = 2;

class SolidRaiser {
public:
    SolidRaiser(const MapData& map, const Land* land, const Map* floors) : map_(map), land_(land), floors_(floors) {}

    Facets raise() {
        for (const Wall& wall : map_.walls) levels_.insert(wall.level);
        for (const Outline& outline : map_.outlines) {
            if (outline.cover == Cover::building) add_building(outline);
        }
        for (const Wall& wall : map_.walls) {
            if (wall.kind != WallKind::wall || wall.height == 0_m) continue;
            if (!building_sides_.contains({spot_of(to_vec(wall.from)), spot_of(to_vec(wall.to)), wall.level}))
                add_wall(wall);
        }
        return std::move(facets_);
    }

private:
    double ground_at(Vec at, Level level) const {
        if (floors_ == nullptr) return land_->elevation(at, level);
        const Metres floor = elevation_at(*floors_, to_point(at), level);
        return floor == floors_->bottom() && land_ != nullptr ? land_->elevation(at, level) : to_double(floor);
    }

    // Its roof is level. Its height counts from the middle of the slope, but the uphill side keeps a storey.
    void add_building(const Outline& outline) {
        constexpr double storey = 3;
        const Shape shape = shape_of(map_, outline);
        double lowest = HUGE_VAL;
        double highest = -HUGE_VAL;
        for (const Line& ring : shape) {
            for (const Vec at : Polyline(closed(ring)).samples(ground_sampling)) {
                lowest = std::min(lowest, ground_at(at, outline.level));
                highest = std::max(highest, ground_at(at, outline.level));
            }
        }
        const double height = to_double(outline.height);
        const double roof = std::max((lowest + highest) / 2 + height, highest + std::min(height, storey));
        std::vector<Vec3> eaves;
        for (const Line& ring : shape) {
            for (size_t i = 0; i < ring.size(); ++i) {
                const Vec next = ring[(i + 1) % ring.size()];
                building_sides_.insert({spot_of(ring[i]), spot_of(next), outline.level});
                // Each side ends in its own ground, so that a tall block on a hill stays out of the tunnels beneath.
                const std::array feet = feet_of(ring[i], next, outline.level);
                add_upright(feet[0], feet[1], roof, roof, Face::building, facets_, outline.level);
                eaves.push_back(raised(ring[i], roof));
            }
        }
        for (const auto& [a, b, c] : cover_with_triangles(shape))
            facets_.push_back({{eaves[a], eaves[b], eaves[c]}, Face::building, outline.level});
    }

    // The ends of a straight line that is nowhere above the ground.
    std::array<Vec3, 2> feet_of(Vec from, Vec to, Level level) const {
        const Vec3 start = raised(from, ground_at(from, level));
        const Vec3 end = raised(to, ground_at(to, level));
        const int parts = 1 + static_cast<int>(distance(from, to) / ground_sampling);
        double sag = 0;
        for (int i = 1; i < parts; ++i) {
            const Vec3 on_line = mix(start, end, 1.0 * i / parts);
            sag = std::max(sag, on_line.z - ground_at(on_line.plan(), level));
        }
        const Vec3 down{0, 0, sag + wall_footing};
        return {start - down, end - down};
    }

    // A deck's wall also closes its end, which lies across the road that leads on to it.
    bool lies_on_another_level(Vec3 foot, Level own) const {
        const auto is_paved = [&](Level level) { return level != own && land_->is_paved(foot, level); };
        return own != 0 && land_ != nullptr && std::ranges::any_of(levels_, is_paved);
    }

    void add_wall(const Wall& wall) {
        constexpr double straightness = 0.1;
        const double height = to_double(wall.height);
        std::vector<Vec3> run;
        const auto finish_run = [&] {
            if (run.size() < 2) return;
            const Vec3 down{0, 0, wall_footing};
            add_upright(run.front() - down, run.back() - down, run.front().z + height, run.back().z + height,
                        Face::wall, facets_, wall.level);
            run.erase(run.begin(), run.end() - 1);
        };
        for (const Vec at : Polyline({to_vec(wall.from), to_vec(wall.to)}).samples(ground_sampling)) {
            const Vec3 foot = raised(at, ground_at(at, wall.level));
            const auto is_off_line = [&](Vec3 passed) {
                const double share = distance(run[0].plan(), passed.plan()) / distance(run[0].plan(), at);
                return std::abs(mix(run[0], foot, share).z - passed.z) > straightness;
            };
            const bool is_left_out = !run.empty() && lies_on_another_level(mix(run.back(), foot, 0.5), wall.level);
            if (is_left_out || std::ranges::any_of(run, is_off_line)) finish_run();
            if (is_left_out) run.clear();
            run.push_back(foot);
        }
        finish_run();
    }

    const MapData& map_;
    const Land* land_;
    const Map* floors_;
    std::set<Level> levels_{0};
    std::set<std::tuple<Spot, Spot, Level>> building_sides_;
    Facets facets_;
};

}  // namespace

Facets raise_solids(const MapData& map, const Land* land, const Map* floors) {
    return SolidRaiser(map, land, floors).raise();
}

}  // namespace borough::bake
