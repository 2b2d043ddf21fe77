#include "content/bake/open_building.hpp"

#include "content/bake/geometry/cover.hpp"

namespace borough::bake {
namespace {

constexpr double outer_wall = 0.25;
constexpr double slab_depth = 0.2;
constexpr double door_width = 1.6;
constexpr double door_height = 2.3;
constexpr double door_snap = 1;  // how far from the outline a door may be written
constexpr double flight_width = 1.5;
constexpr double landing_depth = 1.5;
constexpr double partition = 0.12;
constexpr double highest_riser = 0.19;
constexpr double tread_depth = 0.28;

// Along a wall, and into the building from it.
struct WallFrame {
    Vec origin;
    Vec along;

    Vec place(Vec local) const { return origin + along * local.x + left_of(along) * local.y; }
    Line ring(const Bounds& local) const {
        Line corners = local.ring();
        for (Vec& corner : corners) corner = place(corner);
        return corners;
    }
};

// With the shape on their left, longest first.
std::vector<Segment> sides_of(const Shape& shape) {
    std::vector<Segment> sides;
    for (const Line& ring : shape) {
        for (size_t i = 0; i < ring.size(); ++i) sides.push_back({ring[i], ring[(i + 1) % ring.size()]});
    }
    std::ranges::stable_sort(sides, std::greater{}, [](const Segment& side) { return distance(side.from, side.to); });
    return sides;
}

double gap_to(const Segment& side, Vec at) { return distance(at, nearest_on_segment(at, side.from, side.to)); }

double gap_to_ways(Vec at, const Layout& layout) {
    double least = HUGE_VAL;
    for (const Street& street : layout.streets) least = std::min(least, Polyline(street.points).project(at).gap);
    for (const Footpath& path : layout.footpaths) least = std::min(least, Polyline(path.points).project(at).gap);
    return least;
}

class InsideBuilder {
public:
    InsideBuilder(const OpenBuilding& building, const Layout& layout, const Land* land)
        : building_(building),
          layout_(layout),
          land_(land),
          outline_(shape_of(building.points, building.courtyards)),
          room_(grown(outline_, -outer_wall, Corners::sharp)),
          steps_(static_cast<int>(std::ceil(building.floor_height / 2 / highest_riser))) {
        model_.name = "building at " + place_text(building.points[0]);
    }

    Result<Model> build() {
        find_doors();
        if (doors_.empty() || room_.empty())
            return Error{"the " + model_.name + " is too small for an inside. A door needs a wall of 2.2 m"};
        const std::optional<WallFrame> stair = building_.floors > 1 ? find_stair() : std::nullopt;
        if (building_.floors > 1 && !stair)
            return Error{"the " + model_.name + " has no room for a stair, which takes " +
                         std::to_string(std::lround(std::ceil(stair_size().x))) +
                         " by 4 m along a wall, clear of doors"};
        base_ = building_.elevation.value_or(land_at(doors_[0].place({0, -door_width / 2})));

        add_prism(outline_, lowest_land() - 2 * slab_depth, base_);
        add_outer_walls();
        for (int floor = 1; stair && floor < building_.floors; ++floor) add_storey(*stair, floor);
        add_prism(room_, top() - slab_depth, top());
        for (const WallFrame& door : doors_) {
            add_doorsteps(door);
            model_.fixtures.push_back(
                {Fixture::Kind::door, "", raised(door.origin, base_), left_of(door.along) * -0.5});
        }
        model_.plot = outline_;
        return std::move(model_);
    }

private:
    double land_at(Vec at) const {
        return land_ != nullptr ? land_->elevation(at, 0) : building_.elevation.value_or(0);
    }
    double top() const { return base_ + building_.floors * building_.floor_height; }
    Vec stair_size() const {
        return {2 * landing_depth + steps_ * tread_depth + partition, 2 * (flight_width + partition)};
    }

    double lowest_land() const {
        double lowest = base_;
        for (const Line& ring : outline_) {
            for (const Vec at : Polyline(closed(ring)).samples(1)) lowest = std::min(lowest, land_at(at));
        }
        return lowest;
    }

    // With none written, it has one in the wall that is nearest to a street or a path.
    void find_doors() {
        constexpr double jamb = door_width / 2 + outer_wall + 0.05;
        std::vector<Segment> sides = sides_of(outline_);
        std::erase_if(sides, [](const Segment& side) { return distance(side.from, side.to) < 2 * jamb; });
        if (sides.empty()) return;
        for (const DoorPlace& door : layout_.doors) {
            if (!opens_into(door, building_)) continue;
            const Segment side =
                std::ranges::min(sides, {}, [&](const Segment& each) { return gap_to(each, door.at); });
            const Vec along = unit(side.to - side.from);
            doors_.push_back({nearest_on_segment(door.at, side.from + along * jamb, side.to - along * jamb), along});
        }
        if (!doors_.empty()) return;
        const auto remoteness = [&](const Segment& side) { return gap_to_ways(mix(side.from, side.to, 0.5), layout_); };
        const Segment front = std::ranges::min(sides, {}, remoteness);
        doors_.push_back({mix(front.from, front.to, 0.5), unit(front.to - front.from)});
    }

    std::optional<WallFrame> find_stair() const {
        constexpr double search_step = 0.25;
        const Vec size = stair_size();
        Shape free = room_;
        for (const WallFrame& door : doors_) free = without(free, {door.ring({{-1, 0}, {1, 1.5}})});
        for (const Segment& side : sides_of(room_)) {
            const Vec along = unit(side.to - side.from);
            for (int step = 0; step * search_step + size.x <= distance(side.from, side.to); ++step) {
                const WallFrame frame{side.to - along * (size.x + step * search_step), along};
                // Its foot opens to the side, where there must be room to step off.
                const Shape taken{frame.ring(Bounds{{}, size}.grown(-0.01))};
                const Shape approach{frame.ring({{0.01, 0.01}, {landing_depth, size.y + 1}})};
                if (without(taken, free).empty() && without(approach, room_).empty()) return frame;
            }
        }
        return std::nullopt;
    }

    void add_prism(const Shape& shape, double low, double high) {
        for (const Shape& piece : pieces(shape)) {
            Line points;
            for (const Line& ring : piece) points.insert(points.end(), ring.begin(), ring.end());
            for (const auto& [a, b, c] : cover_with_triangles(piece)) {
                model_.facets.push_back({{raised(points[a], high), raised(points[b], high), raised(points[c], high)}});
                model_.facets.push_back({{raised(points[a], low), raised(points[c], low), raised(points[b], low)}});
            }
            for (const Segment& side : sides_of(piece))
                add_upright(raised(side.from, low), raised(side.to, low), high, high, Face::mesh, model_.facets);
        }
    }

    void add_outer_walls() {
        const Shape walls = without(outline_, room_);
        Shape doorways;
        for (const WallFrame& door : doors_)
            doorways.push_back(door.ring({{-door_width / 2, -0.1}, {door_width / 2, 0.4}}));
        add_prism(without(walls, doorways), base_, base_ + door_height);
        add_prism(walls, base_ + door_height, top());
    }

    // Down to the land, where that falls away.
    void add_doorsteps(const WallFrame& door) {
        constexpr int most_steps = 30;
        for (int step = 1; step <= most_steps; ++step) {
            const Bounds tread{{-door_width / 2, -step * tread_depth}, {door_width / 2, (1 - step) * tread_depth}};
            const double land = land_at(door.place({0, tread.low.y}));
            const double level = base_ - step * highest_riser;
            if (level <= land) return;
            add_prism({door.ring(tread)}, land - slab_depth, level);
        }
    }

    // Two flights and a landing between them lead up to this floor.
    void add_storey(const WallFrame& stair, int floor) {
        const Vec size = stair_size();
        const double high = base_ + floor * building_.floor_height;
        const double low = high - building_.floor_height;
        const double riser = building_.floor_height / (2 * steps_);
        const double turn = landing_depth + steps_ * tread_depth;
        const auto add_tread = [&](const Bounds& local, double level) {
            add_prism({stair.ring(local)}, level - riser - slab_depth / 2, level);
        };
        for (int step = 0; step < steps_; ++step) {
            const double out = landing_depth + step * tread_depth;
            const double back = turn - (step + 1) * tread_depth;
            add_tread({{out, 0}, {out + tread_depth, flight_width}}, low + (step + 1) * riser);
            add_tread({{back, size.y / 2}, {back + tread_depth, size.y}}, low + (steps_ + step + 1) * riser);
        }
        add_tread({{turn, 0}, size}, low + steps_ * riser);
        add_prism(without(room_, {stair.ring({{landing_depth, -0.1}, size})}), high - slab_depth, high);

        constexpr double railing = 1.1;
        const double wall_top = floor + 1 < building_.floors ? high : high + railing;
        Shape walls{stair.ring({{landing_depth, flight_width}, {turn, size.y / 2}}),
                    stair.ring({{landing_depth, size.y - partition}, size}),
                    stair.ring({{size.x - partition, 0}, size})};
        if (wall_top > high)
            add_prism({stair.ring({{landing_depth - partition, 0}, {landing_depth, size.y / 2}})}, high, wall_top);
        add_prism(united(walls), low, wall_top);
    }

    const OpenBuilding& building_;
    const Layout& layout_;
    const Land* land_;
    Shape outline_;
    Shape room_;
    int steps_;  // in each flight
    std::vector<WallFrame> doors_;
    double base_ = 0;
    Model model_;
};

}  // namespace

bool opens_into(const DoorPlace& door, const OpenBuilding& building) {
    const auto is_on = [&](const Line& ring) { return Polyline(closed(ring)).project(door.at).gap <= door_snap; };
    return door.level == 0 && !door.yields &&
           (is_on(building.points) || std::ranges::any_of(building.courtyards, is_on));
}

Result<Model> build_inside(const OpenBuilding& building, const Layout& layout, const Land* land) {
    return InsideBuilder(building, layout, land).build();
}

}  // namespace borough::bake
