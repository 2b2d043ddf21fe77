#include "content/bake/relief.hpp"

#include <unordered_map>

#include "content/bake/geometry/graphs.hpp"

namespace borough::bake {
namespace {

// Well under the sim's limit, as small triangles make a better tree.
constexpr double longest_side = 64;

class ReliefWriter {
public:
    explicit ReliefWriter(MapData& map) : map_(map) {}

    // A side is halved whenever it is too long, so two facets that share it cut it at the same places.
    void add(const Facet& whole) {
        waiting_.assign(1, whole);
        while (!waiting_.empty()) {
            Facet facet = waiting_.back();
            waiting_.pop_back();
            const auto side = [&](size_t i) { return length(facet.corners[(i + 1) % 3] - facet.corners[i]); };
            const size_t longest = std::ranges::max({size_t{0}, size_t{1}, size_t{2}}, {}, side);
            if (side(longest) <= longest_side) {
                add_small(facet);
                continue;
            }
            const Vec3 middle = (facet.corners[longest] + facet.corners[(longest + 1) % 3]) * 0.5;
            for (const size_t moved : {longest, (longest + 1) % 3})
                waiting_.emplace_back(facet).corners[moved] = middle;
        }
    }

private:
    using Key = std::array<int32_t, 3>;
    struct KeyHash {
        size_t operator()(const Key& key) const {
            uint64_t hash = 0;
            for (const int32_t part : key) hash = (hash ^ static_cast<uint32_t>(part)) * 0x9e3779b97f4a7c15U;
            return static_cast<size_t>(hash >> 20U);
        }
    };

    Index<Vertex> vertex_at(Vec3 place) {
        constexpr int32_t step = 1 << relief_shift;
        const auto rounded = [](double metres) {
            return static_cast<int32_t>(std::lround(metres * fixed_one / step)) * step;
        };
        const Key key{rounded(place.x), rounded(place.y), rounded(place.z)};
        const auto [found, is_new] = rows_.try_emplace(key, count_of(map_.vertices));
        if (is_new) map_.vertices.push_back({{{key[0]}, {key[1]}}, {key[2]}});
        return {found->second};
    }

    void add_small(const Facet& facet) {
        const std::array corners{vertex_at(facet.corners[0]), vertex_at(facet.corners[1]), vertex_at(facet.corners[2])};
        const bool has_area = corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
        if (has_area) map_.triangles.push_back({corners, facet.face, facet.level, facet.surface});
    }

    MapData& map_;
    Facets waiting_;
    std::unordered_map<Key, uint32_t, KeyHash> rows_;
};

}  // namespace

Vec3 nearest_in_plan(const Facet& facet, Vec at) {
    Vec3 nearest = facet.corners[0];
    bool is_inside = true;
    for (size_t side = 0; side < 3; ++side) {
        const Vec3 from = facet.corners[side];
        const Vec3 to = facet.corners[(side + 1) % 3];
        const Vec run = (to - from).plan();
        is_inside = is_inside && cross(run, at - from.plan()) >= 0;
        const double share = dot(run, run) > 0 ? dot(at - from.plan(), run) / dot(run, run) : 0;
        const Vec3 on_side = mix(from, to, std::clamp(share, 0.0, 1.0));
        if (distance(on_side.plan(), at) < distance(nearest.plan(), at)) nearest = on_side;
    }
    const Vec3 normal = facet.normal();
    if (!is_inside || normal.z < 1e-9) return nearest;
    return raised(at, facet.corners[0].z - dot(normal.plan(), at - facet.corners[0].plan()) / normal.z);
}

void add_upright(Vec3 from, Vec3 to, double from_top, double to_top, Face face, Facets& facets, Level level) {
    facets.push_back({{from, to, raised(to.plan(), to_top)}, face, level});
    facets.push_back({{from, raised(to.plan(), to_top), raised(from.plan(), from_top)}, face, level});
}

std::string place_text(Vec at) { return std::to_string(std::lround(at.x)) + ", " + std::to_string(std::lround(at.y)); }

void add_relief(const Facets& facets, MapData& map) {
    ReliefWriter writer(map);
    for (const Facet& facet : facets) writer.add(facet);
}

}  // namespace borough::bake
