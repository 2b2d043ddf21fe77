// A car park's own aisles are seldom joined to the streets in a way that cars could use, so it gets straight ones.

#include "content/bake/kerbside/kerbside.hpp"
#include "content/bake/kerbside/roadside.hpp"

namespace borough::bake {
namespace {

constexpr double aisle_half_width = 3;
constexpr double row_reach = aisle_half_width + across_depth;
constexpr double aisle_pitch = 2 * row_reach + 5;
constexpr double longest_drive = 30;  // from a street to the car park
constexpr double turning_room = 9;    // round the far end
constexpr double shortest_aisle = 34;
constexpr double clear_of_junction = 22;
constexpr double largest_car_park = 400;

struct Aisle {
    Vec from;  // on a street
    Vec to;
    double inside = 0;
};

class AisleFinder {
public:
    explicit AisleFinder(Layout& layout) : layout_(layout), obstructions_(layout) {
        for (uint32_t i = 0; i < layout.streets.size(); ++i) note(i);
    }

    void serve(const CarPark& park) {
        const Shape inner = grown(united(shape_of(park.points)), -aisle_half_width - 1);
        if (inner.empty() || park.level != 0) return;
        const Line ring = closed(park.points);
        Vec axis;
        for (size_t i = 1; i < ring.size(); ++i)
            axis = length(ring[i] - ring[i - 1]) > length(axis) ? ring[i] - ring[i - 1] : axis;
        axis = unit(axis);
        std::vector<Aisle> found;
        for (const Vec onward : {axis, -axis, left_of(axis), -left_of(axis)}) list_aisles(inner, onward, found);
        std::ranges::stable_sort(found, std::greater<>(), &Aisle::inside);
        for (const Aisle& aisle : found) {
            if (!is_clear(aisle)) continue;
            const Kerbside bare{KerbParking::none};
            layout_.streets.push_back({.points = {aisle.from, aisle.to},
                                       .lane_width = aisle_half_width,
                                       .speed_limit_kmh = 15,
                                       .pavement_left = 0,
                                       .pavement_right = 0,
                                       .rank = Rank::service,
                                       .left = bare,
                                       .right = bare});
            note(count_of(layout_.streets) - 1);
            aisles_.add(aisle.from, aisle.to, 0);
        }
    }

private:
    void note(uint32_t index) {
        const Street& street = layout_.streets[index];
        streets_.add(street.points, street.level, index);
        for (const Vec end : {street.points.front(), street.points.back()}) ends_.add(end, end, 0);
    }

    // Where the line from `from` first meets a street that an aisle may leave.
    std::optional<Vec> way_in(Vec from, Vec outward) const {
        const Vec far = from + outward * longest_drive;
        std::optional<std::pair<double, Segment>> first;
        for (const Segment& other : streets_.near(Bounds::of(from, far), 0)) {
            const std::optional<double> share = crossing_share(from, far, other.from, other.to);
            if (share && (!first || *share < first->first)) first = {*share, other};
        }
        if (!first) return std::nullopt;
        const Street& street = layout_.streets[first->second.owner];
        const bool is_square = std::abs(dot(unit(first->second.to - first->second.from), outward)) < 0.5;
        if (!is_square || street.rank > Rank::secondary || street.roundabout) return std::nullopt;
        return mix(from, far, first->first);
    }

    void list_aisles(const Shape& inner, Vec onward, std::vector<Aisle>& found) const {
        const Bounds bounds = bounds_of(inner);
        const Vec middle = mix(bounds.low, bounds.high, 0.5);
        const double reach = std::min(distance(middle, bounds.high) + 1, largest_car_park);
        for (int i = -static_cast<int>(reach / 2); i * 2 <= reach; ++i) {
            const Vec through = middle + left_of(onward) * (i * 2.0);
            for (const Line& part : inside({through - onward * reach, through + onward * reach}, inner)) {
                const auto [near, far] =
                    std::minmax(part.front(), part.back(), [&](Vec a, Vec b) { return dot(b - a, onward) > 0; });
                const std::optional<Vec> from = way_in(near, -onward);
                const Vec to = far - onward * 2;
                if (!from || distance(*from, to) < shortest_aisle) continue;
                double rows = 0;
                for (const int side : {1, -1})
                    rows +=
                        contains(inner, mix(near, far, 0.5) + left_of(onward) * (side * (across_depth - 2))) ? 1 : 0;
                if (rows > 0) found.push_back({*from, to, rows * distance(near, far)});
            }
        }
    }

    bool is_clear(const Aisle& aisle) const {
        if (ends_.nearest(aisle.from, 0, clear_of_junction) ||
            aisles_.clearance(aisle.from, aisle.to, 0, aisle_pitch) < aisle_pitch)
            return false;
        const Vec onward = unit(aisle.to - aisle.from);
        const Vec start = aisle.from + onward * 12;
        if (streets_.clearance(start, aisle.to, 0, 10) < 10 || streets_.nearest(aisle.to, 0, turning_room + 8))
            return false;
        const LinePose middle{mix(aisle.from, aisle.to, 0.5), onward};
        return std::ranges::all_of(std::array{1, -1}, [&](int side) {
            return obstructions_.leave_room_for({middle, side, distance(aisle.from, aisle.to) / 2, aisle_half_width},
                                                2.3, 1) &&
                   obstructions_.leave_room_for({{aisle.to, onward}, side, turning_room - 1, turning_room - 2}, 2, 1);
        });
    }

    Layout& layout_;
    Obstructions obstructions_;
    Segments streets_;
    Segments ends_;
    Segments aisles_;
};

}  // namespace

void lay_aisles(Layout& layout) {
    if (layout.car_parks.empty()) return;
    AisleFinder finder(layout);
    for (const CarPark& park : layout.car_parks) finder.serve(park);
}

}  // namespace borough::bake
