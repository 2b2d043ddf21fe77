#include "content/bake/import/fixtures.hpp"

#include "content/bake/import/placement.hpp"

namespace borough::bake {
namespace {

constexpr double thickest_gate = 1;
constexpr double narrowest_gate = 0.5;
constexpr double door_step = 0.5;

// The parts of one thing.
struct MarkedThing {
    std::vector<MeshPart*> parts;
    std::vector<Vec3> points;
    Bounds plan;

    const NodeMark& mark() const { return parts[0]->mark; }
    bool has_triangles() const { return !parts[0]->triangles.empty(); }
};

MarkedThing thing_of(MeshPart& part) {
    MarkedThing thing{{&part}};
    for (const Corners3& triangle : part.triangles)
        thing.points.insert(thing.points.end(), triangle.begin(), triangle.end());
    if (thing.points.empty()) thing.points = {part.origin};
    for (const Vec3 point : thing.points) thing.plan.add(point.plan());
    return thing;
}

// Of what touches the ground, so that a lamp's arm does not move its post.
Vec3 foot_of(const std::vector<Vec3>& points) {
    const double lowest = std::ranges::min(points, {}, &Vec3::z).z;
    Bounds base;
    for (const Vec3 point : points) {
        if (point.z < lowest + 0.3) base.add(point.plan());
    }
    return raised(mix(base.low, base.high, 0.5), lowest);
}

// A trunk is under its crown, and a handle on its door. Another floor's is not.
bool is_one_thing(const MarkedThing& a, const MarkedThing& b) {
    const auto is_over = [](const Bounds& large, const Bounds& small) {
        return large.grown(0.2).contains(mix(small.low, small.high, 0.5));
    };
    if (!is_over(a.plan, b.plan) && !is_over(b.plan, a.plan)) return false;
    const auto [a_low, a_high] = std::ranges::minmax(a.points, {}, &Vec3::z);
    const auto [b_low, b_high] = std::ranges::minmax(b.points, {}, &Vec3::z);
    const bool stand_apart = a.mark().kind == NodeMark::Kind::prop && std::abs(a_low.z - b_low.z) < 1 &&
                             distance(foot_of(a.points).plan(), foot_of(b.points).plan()) > 0.5;
    return !stand_apart && a_low.z < b_high.z + 0.2 && b_low.z < a_high.z + 0.2;
}

// All that a gate's mark covers is one gate. Other marks may cover a row of things.
std::vector<MarkedThing> things_among(const std::vector<MeshPart*>& parts) {
    const bool has_triangles =
        std::ranges::any_of(parts, [](const MeshPart* part) { return !part->triangles.empty(); });
    std::vector<MarkedThing> things;
    for (MeshPart* part : parts) {
        const bool is_gate = part->mark.kind == NodeMark::Kind::gate;
        if (is_gate && has_triangles && part->triangles.empty()) continue;
        MarkedThing piece = thing_of(*part);
        const auto whole = std::ranges::find_if(
            things, [&](const MarkedThing& thing) { return is_gate || is_one_thing(thing, piece); });
        if (whole == things.end()) {
            things.push_back(std::move(piece));
            continue;
        }
        whole->parts.push_back(part);
        whole->points.insert(whole->points.end(), piece.points.begin(), piece.points.end());
        whole->plan.add(piece.plan.low).add(piece.plan.high);
    }
    return things;
}

// The box round a door's or a gate's leaf, seen from above.
struct Leaf {
    Vec middle;
    Vec along;
    double half_width = 0;
    double half_thickness = 0;
};

// It lies along its largest upright face.
Leaf leaf_of(const MarkedThing& thing) {
    Vec largest;
    for (const MeshPart* part : thing.parts) {
        for (const Corners3& triangle : part->triangles) {
            const Vec normal = Facet{triangle}.normal().plan();
            if (length(normal) > length(largest)) largest = normal;
        }
    }
    // But a gate of bars has no large face, and lies along the line between its farthest points.
    const auto farthest_from = [&](Vec from) {
        return std::ranges::max(thing.points, {}, [&](Vec3 p) { return distance(from, p.plan()); }).plan();
    };
    const Vec end = farthest_from(thing.points[0].plan());
    const auto box_along = [&](Vec along) {
        Bounds box;
        for (const Vec3 p : thing.points) box.add({dot(along, p.plan()), cross(along, p.plan())});
        const Vec middle = mix(box.low, box.high, 0.5);
        return Leaf{along * middle.x + left_of(along) * middle.y, along, box.high.x - middle.x, box.high.y - middle.y};
    };
    return std::ranges::min({box_along(unit(left_of(largest))), box_along(unit(farthest_from(end) - end))}, {},
                            &Leaf::half_thickness);
}

std::optional<Fixture> fixture_of(const MarkedThing& thing) {
    const NodeMark& mark = thing.mark();
    const Vec3 foot = foot_of(thing.points);
    if (mark.kind == NodeMark::Kind::prop) return Fixture{Fixture::Kind::prop, mark.detail, foot};
    // An object stays solid, so its foot is on the floor inside it.
    if (mark.kind == NodeMark::Kind::start)
        return Fixture{Fixture::Kind::start, "", raised(foot.plan(), std::ranges::max(thing.points, {}, &Vec3::z).z)};
    if (!thing.has_triangles()) {
        if (mark.kind == NodeMark::Kind::door) return Fixture{Fixture::Kind::door, "", foot};
        const MeshPart& empty = *thing.parts[0];
        if (2 * length(empty.x_axis.plan()) < narrowest_gate) return std::nullopt;
        return Fixture{Fixture::Kind::gate, mark.detail, empty.origin, empty.x_axis.plan()};
    }
    const Leaf leaf = leaf_of(thing);
    const Vec3 middle = raised(leaf.middle, foot.z);
    if (mark.kind == NodeMark::Kind::door)
        return Fixture{Fixture::Kind::door, "", middle, left_of(leaf.along) * (leaf.half_thickness + door_step)};
    const bool is_thin = mark.is_stated || 2 * leaf.half_thickness <= thickest_gate;
    if (!is_thin || 2 * leaf.half_width < narrowest_gate) return std::nullopt;
    return Fixture{Fixture::Kind::gate, mark.detail, middle, leaf.along * leaf.half_width};
}

}  // namespace

Result<std::vector<Fixture>> find_fixtures(std::vector<MeshPart>& parts, std::map<std::string, uint32_t>& skipped) {
    std::map<uint32_t, std::vector<MeshPart*>> by_node;
    size_t count = 0;
    for (MeshPart& part : parts) {
        if (part.mark.kind == NodeMark::Kind::unknown_prop)
            ++skipped["prop of a mesh with an unknown kind, left solid"];
        if (!part.mark.is_fixture()) continue;
        // With room for the number that tells copies apart.
        if (part.mark.detail.size() > Name::capacity - 8 && part.mark.kind == NodeMark::Kind::gate)
            return Error{"the name of its gate " + in_quotes(part.mark.detail) + " has more than 56 bytes"};
        by_node[part.mark.node].push_back(&part);
        if (++count > max_fixtures)
            return Error{"more than 20,000 of its parts are doors, gates or props. Rename or join some"};
    }
    std::vector<Fixture> fixtures;
    for (const auto& [node, marked] : by_node) {
        for (const MarkedThing& thing : things_among(marked)) {
            if (const std::optional<Fixture> fixture = fixture_of(thing)) {
                fixtures.push_back(*fixture);
                continue;
            }
            ++skipped["gate of a mesh that is too thick or too narrow, left solid"];
            for (MeshPart* part : thing.parts) part->mark = {};
        }
    }
    return fixtures;
}

}  // namespace borough::bake
