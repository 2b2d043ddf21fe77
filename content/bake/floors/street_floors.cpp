#include "content/bake/floors/street_floors.hpp"

#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {
namespace {

constexpr double street_sampling = 1;

// A place on a centre line, with the floors there.
struct StreetSample {
    Vec at;
    std::vector<uint32_t> floors;
    uint32_t chosen = nothing;
};

struct CentreLine {
    std::string what;
    const Line& points;
    Level level;
};

std::vector<CentreLine> centre_lines_of(const Layout& layout) {
    std::vector<CentreLine> lines;
    lines.reserve(layout.streets.size() + layout.footpaths.size());
    for (const Street& street : layout.streets) lines.push_back({"street", street.points, street.level});
    for (const Footpath& path : layout.footpaths) lines.push_back({"footpath", path.points, path.level});
    return lines;
}

class StreetLayer {
public:
    StreetLayer(const FloorPolygons& polygons, const Ranking& ranking) : polygons_(polygons), ranking_(ranking) {
        for (uint32_t i = 0; i < polygons.size(); ++i) floor_grid_.add(i, Bounds::of(polygons[i].ring()), 0);
    }

    // With land, a line goes on beyond the floors, and other levels are bridges and tunnels.
    Status sample(const CentreLine& line, bool has_land) {
        if (line.level != 0)
            return has_land ? Status{} : Error{"a " + line.what + " that is laid over it must be on level 0"};
        for (const Vec at : Polyline(line.points).samples(street_sampling)) {
            std::vector<uint32_t> floors = floors_at(at);
            if (floors.empty() && has_land) continue;
            if (floors.empty()) return Error{"it has no floor under the " + line.what + " at " + place_text(at)};
            sample_grid_.add(count_of(samples_), {at, at}, 0);
            samples_.push_back({at, std::move(floors)});
        }
        return {};
    }

    StreetFloors lay() {
        spread_from_the_land();
        StreetFloors laid;
        for (const StreetSample& sample : samples_) {
            const uint32_t floor = sample.chosen != nothing ? sample.chosen : best_mesh_floor(sample);
            laid.all.push_back(floor);
            const auto is_land_beneath = [&](uint32_t other) {
                return polygons_[other].is_land && elevation(other, sample) < elevation(floor, sample) - 1;
            };
            if (std::ranges::any_of(sample.floors, is_land_beneath)) laid.over_land.push_back(floor);
        }
        return laid;
    }

private:
    double elevation(uint32_t floor, const StreetSample& sample) const { return polygons_[floor].elevation(sample.at); }

    std::vector<uint32_t> floors_at(Vec at) const {
        std::vector<uint32_t> floors = floor_grid_.near(Bounds::around(at, 0.01), 0);
        const auto holds_it = [&](const Facet& facet) {
            return distance(nearest_in_plan(facet, at).plan(), at) < 0.01;
        };
        std::erase_if(floors, [&](uint32_t i) { return std::ranges::none_of(polygons_[i].facets, holds_it); });
        return floors;
    }

    uint32_t best_mesh_floor(const StreetSample& sample) const {
        return std::ranges::min(sample.floors, {}, [&](uint32_t i) {
            return std::tuple(polygons_[i].is_land, ranking_.rank[i], elevation(i, sample), i);
        });
    }

    void spread_from_the_land() {
        std::vector<uint32_t> reached;
        for (uint32_t i = 0; i < samples_.size(); ++i) {
            StreetSample& sample = samples_[i];
            if (!std::ranges::all_of(sample.floors, [&](uint32_t floor) { return polygons_[floor].is_land; })) continue;
            sample.chosen = sample.floors.front();
            reached.push_back(i);
        }
        for (size_t next = 0; next < reached.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
            const StreetSample& from = samples_[reached[next]];
            const double arrives_at = elevation(from.chosen, from);
            for (const uint32_t i : sample_grid_.near(Bounds::around(from.at, 2 * street_sampling), 0)) {
                StreetSample& to = samples_[i];
                if (to.chosen != nothing || distance(from.at, to.at) > 2 * street_sampling) continue;
                const auto step_to = [&](uint32_t floor) { return std::abs(elevation(floor, to) - arrives_at); };
                to.chosen = std::ranges::min(to.floors, {}, step_to);
                reached.push_back(i);
            }
        }
    }

    const FloorPolygons& polygons_;
    const Ranking& ranking_;
    SpatialGrid floor_grid_{4};
    SpatialGrid sample_grid_{4};
    std::vector<StreetSample> samples_;
};

}  // namespace

bool has_street_over_a_model(const Layout& layout) {
    std::vector<Bounds> plans;
    plans.reserve(layout.models.size());
    for (const std::shared_ptr<const Model>& model : layout.models) plans.push_back(model->plan());
    const auto is_in_a_plan = [&](Vec at) {
        return std::ranges::any_of(plans, [&](const Bounds& plan) { return plan.contains(at); });
    };
    return std::ranges::any_of(centre_lines_of(layout), [&](const CentreLine& line) {
        return std::ranges::any_of(Polyline(line.points).samples(4), is_in_a_plan);
    });
}

Result<StreetFloors> find_street_floors(const FloorPolygons& polygons, const Ranking& ranking, const Layout& layout) {
    StreetLayer layer(polygons, ranking);
    for (const CentreLine& line : centre_lines_of(layout)) {
        if (const Status sampled = layer.sample(line, layout.has_land); !sampled) return sampled.error();
    }
    return layer.lay();
}

}  // namespace borough::bake
