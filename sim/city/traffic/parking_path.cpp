#include "sim/city/traffic/parking_path.hpp"

namespace borough {

// A cubic Bézier curve. At a kerb it turns at once, to clear the car in front. From a row it first runs straight, to
// clear those beside it.
ParkingPath::ParkingPath(const ParkingPlace& place, const Place& on_lane, const Chassis& chassis) : chassis_(chassis) {
    const Direction outward = direction_of(place.facing);
    const Direction onward = direction_of(on_lane.facing);
    const bool is_at_kerb = dot(outward, onward) > 0.7_x;
    const Point first = place.at - outward * chassis.pivot();
    const Point last = on_lane.at - onward * chassis.pivot();
    const Point second = first + outward * (is_at_kerb ? 2_m : 4_m);
    const Point third = last - onward * (is_at_kerb ? 4.5_m : 3.5_m);
    for (int32_t i = 0; i <= pieces; ++i) {
        const auto part = [i](Point from, Point to) { return between(from, to, i, pieces); };
        const Point earlier = part(part(first, second), part(second, third));
        const Point later = part(part(second, third), part(third, last));
        points_[i] = part(earlier, later);
        facings_[i] = angle_of(later - earlier);
    }
}

// The line's own curvature, corrected for how far the car is beside it and askew to it.
ParkingPath::Guidance ParkingPath::guide(const Place& car, Gear gear) const {
    constexpr Quantity<-1, 0> response = 1.2_x / 1_m;
    const Point pivot = car.at - direction_of(car.facing) * chassis_.pivot();
    const auto miss = [&](int32_t i) {
        return length_squared(nearest_on_segment(pivot, points_[i], points_[i + 1]) - pivot);
    };
    int32_t piece = 0;
    for (int32_t i = 1; i < pieces; ++i) piece = miss(i) < miss(piece) ? i : piece;
    const Offset chord = points_[piece + 1] - points_[piece];
    const Metres size = max(length(chord), 0.01_m);
    const Metres along = dot(direction_of(chord), pivot - points_[piece]);
    const Metres beside = clamp(cross(direction_of(chord), pivot - points_[piece]), -1_m, 1_m);

    const Ratio bend = radians_of(facings_[piece + 1] - facings_[piece]);
    const Ratio askew = radians_of(car.facing - facings_[piece]) - bend * clamp(along / size, 0_x, 1_x);
    const bool is_on_it = along >= 0_m && along <= size + 0.05_m;
    const auto curvature =
        (is_on_it ? bend : 0_x) / size - response * (response * beside + askew * (2 * static_cast<int32_t>(gear)));

    const bool goes_forward = gear == Gear::forward;
    Metres left = goes_forward ? -along : along;
    for (int32_t i = goes_forward ? piece : 0; i < (goes_forward ? pieces : piece); ++i)
        left += distance(points_[i], points_[i + 1]);
    return {left, clamp(curvature * chassis_.turning_radius, -1_x, 1_x)};
}

}  // namespace borough
