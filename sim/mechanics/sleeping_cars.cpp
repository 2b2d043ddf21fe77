#include "sim/mechanics/sleeping_cars.hpp"

#include <cstring>

#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

constexpr Metres furthest_from_middle = 0.5_m;
constexpr Metres furthest_askew = 0.3_m;

// Round all that a car which stands true in it could cover.
Box bounds_of_place(const ParkingPlace& place) {
    const Offset half = direction_of(place.facing) * (parking_half_length + furthest_from_middle);
    return Box::spanning(place.at - half, place.at + half, parking_half_width + furthest_askew * 2);
}

}  // namespace

bool stands_true(const Body& box, const ParkingPlace& place) {
    const Direction ahead = direction_of(place.facing);
    const Offset off = box.position - place.at;
    if (box.level != place.level || !within(box.position, place.at, furthest_from_middle)) return false;
    if (box.half_length > parking_half_length || box.radius > parking_half_width || box.half_length < box.radius)
        return false;
    return abs(cross(ahead, off)) + abs(cross(ahead, direction_of(box.facing))) * box.half_length < furthest_askew;
}

void SleepingCars::index_places(const Map& map) {
    std::vector<Box> boxes;
    boxes.reserve(map.parking_places.size());
    for (const ParkingPlace& place : map.parking_places) boxes.push_back(bounds_of_place(place));
    places_ = BoxIndex(boxes, 4);
    sleepers_.assign(boxes.size(), no_row);
}

void SleepingCars::find_place(const Map& map, Slot slot, const Body& body) {
    uint32_t found = no_row;
    places_.for_each(Box::around(body.position, 0_m), [&](uint32_t place) {
        if (stands_true(body, map.parking_places[place])) found = std::min(found, place);
    });
    berths_[slot] = {body.position, body.half_length, body.radius, body.facing, body.level, found};
    const Direction along = direction_of(body.facing);
    const Offset half{abs(along.x) * body.half_length + abs(along.y) * body.radius,
                      abs(along.y) * body.half_length + abs(along.x) * body.radius};
    cars_[slot] = {{body.position, {}, slot, body.radius, body.level, body.kind, body.shape, false},
                   shape_of(body),
                   Box::spanning(body.position - half, body.position + half, 0.01_m)};
}

void SleepingCars::refresh(const World& world) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Columns<const Body> bodies = world.table<Body>();
    const Map& map = world.map();
    const bool* settled = vehicles[&Vehicle::settled];
    if (!empty()) std::ranges::fill(sleepers_, no_row);
    slots_.clear();
    largest_half_length_ = {};
    if (map.parking_places.empty() || vehicles.size() == 0 || std::memchr(settled, 1, vehicles.size()) == nullptr)
        return;
    if (sleepers_.empty()) index_places(map);
    berths_.resize(bodies.size());
    cars_.resize(bodies.size());
    slots_.resize(vehicles.size());
    // Copies, as the compiler must take each store to change whatever is behind a member.
    const auto [positions, velocities] = std::pair(bodies[&Body::position], bodies[&Body::velocity]);
    const auto [half_lengths, radii] = std::pair(bodies[&Body::half_length], bodies[&Body::radius]);
    const auto [facings, levels] = std::pair(bodies[&Body::facing], bodies[&Body::level]);
    const auto [kinds, shapes] = std::pair(bodies[&Body::kind], bodies[&Body::shape]);
    const auto [indoors, heights] = std::pair(bodies[&Body::indoors], bodies[&Body::height]);
    const auto [berths, sleepers, slots] = std::tuple(berths_.data(), sleepers_.data(), slots_.data());
    const std::span<const Slot> owners = vehicles.untyped().owners();
    size_t count = 0;
    Metres largest;
    for (size_t row = 0; row < owners.size(); ++row) {
        const Slot slot = owners[row];
        if (!settled[row] || velocities[slot] != Velocity{} || heights[slot] != 0_m) continue;
        if (kinds[slot] != BodyKind::driven || shapes[slot] != Shape::box || indoors[slot]) continue;
        const Berth& berth = berths[slot];
        const bool is_as_it_was = berth.position == positions[slot] && berth.facing == facings[slot] &&
                                  berth.level == levels[slot] && berth.half_length == half_lengths[slot] &&
                                  berth.radius == radii[slot];
        if (!is_as_it_was) find_place(map, slot, bodies.get(slot));
        // Of two in one place, the second stays awake.
        if (berth.place == no_row || sleepers[berth.place] != no_row) continue;
        sleepers[berth.place] = slots[count++] = slot;
        largest = max(largest, berth.half_length);
    }
    slots_.resize(count);
    largest_half_length_ = largest;
}

}  // namespace borough
