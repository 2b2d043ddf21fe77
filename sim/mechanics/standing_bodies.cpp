#include "sim/mechanics/standing_bodies.hpp"

#include <cstring>

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/ramps.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough {
namespace {

constexpr Metres overhead = 1.8_m;
constexpr Metres view_when_held_up = 30_m;
constexpr Metres longest_half_diagonal = 14.2_m;

StandingBody standing_body(const Body& body, Slot slot) {
    return {shape_of(body), body.kind == BodyKind::dynamic ? body.mass : Ratio::max(), slot, body.level};
}

// Half its longer side. A corner reaches further, which counts for a body that is wider than a car.
Metres half_size_of(Metres half_length, Metres radius) {
    const Metres extra_width = min(half_length, radius) - Chassis{}.half_width;
    return max(half_length, radius) + (extra_width > 0_m ? extra_width / 2 : 0_m);
}

bool is_in_traffic(Columns<const Vehicle> vehicles, Slot slot) {
    const uint32_t row = vehicles.row_of(slot);
    return row != no_row && vehicles[&Vehicle::in_traffic][row];
}

// The largest half size of those that have the component, if all are bodies of that kind and none is a character.
std::optional<Metres> largest_if_all(BodyKind kind, const Table& component, const World& world) {
    const Columns<const Body> bodies = world.table<Body>();
    const uint8_t* is_character = world.table<Character>().untyped().present();
    const BodyKind* kinds = bodies[&Body::kind];
    const Metres* half_lengths = bodies[&Body::half_length];
    const Metres* radii = bodies[&Body::radius];
    int32_t longest = 0;
    int32_t widest = 0;
    for (const Slot slot : component.owners()) {
        if (kinds[slot] != kind || is_character[slot] != 0) return std::nullopt;
        longest = std::max(longest, half_lengths[slot].raw);
        widest = std::max(widest, radii[slot].raw);
    }
    return half_size_of({longest}, {widest});
}

// The largest half size, if every body is a character, a gate or a car that is in traffic or asleep, as in an ordinary
// town.
std::optional<Metres> largest_if_ordinary(const World& world) {
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Table& gates = world.table<Gate>().untyped();
    const uint32_t ordinary = world.table<Character>().untyped().owner_count() + gates.size() + vehicles.size();
    if (world.table<Body>().untyped().owner_count() != ordinary) return std::nullopt;
    const bool* in_traffic = vehicles[&Vehicle::in_traffic];
    const std::span<const Slot> sleeping = neighbours_of(world).sleeping().slots();
    // A game may have removed one since the tick began.
    if (!std::ranges::all_of(sleeping, [&](Slot slot) { return vehicles.has(slot); })) return std::nullopt;
    const auto is_set_aside = [&](Slot slot) { return !in_traffic[vehicles.row_of(slot)]; };
    if (std::count(in_traffic, in_traffic + vehicles.size(), false) != std::ranges::count_if(sleeping, is_set_aside))
        return std::nullopt;
    const std::optional<Metres> of_cars = largest_if_all(BodyKind::driven, vehicles.untyped(), world);
    const std::optional<Metres> of_gates = largest_if_all(BodyKind::intangible, gates, world);
    return of_cars && of_gates ? std::max(of_cars, of_gates) : std::nullopt;
}

// Calls visit(body) for the waiting cars and the characters at rest that reach into the area and cannot be shoved.
template <class F>
void for_each_waiting(const World& world, const Neighbours& neighbours, const Body& walker, const Box& area, F visit) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Box near = Box::around(walker.position, view_when_held_up);
    const Box centres = Box::spanning(area.low, area.high, longest_half_diagonal);
    if (!boxes_overlap(near, centres)) return;
    neighbours.for_each_awake({near.nearest(centres.low), near.nearest(centres.high)}, [&](const Neighbour& other) {
        const bool is_walker = other.position == walker.position;
        if (!is_at_rest(other.velocity) || is_walker) return;
        if (!other.is_character && !is_in_traffic(vehicles, other.slot)) return;
        const StandingBody body = standing_body(bodies.get(other.slot), other.slot);
        if (body.mass > walker.mass && boxes_overlap(body.shape.bounds(), area)) visit(body);
    });
}

}  // namespace

RoundedBox shape_of(const Body& body) {
    if (body.shape == Shape::circle) return {.from = body.position, .to = body.position, .rounding = body.radius};
    const Direction along = direction_of(body.facing);
    return {body.position - along * body.half_length, body.position + along * body.half_length, along, body.radius};
}

bool StandingBody::is_in_the_way(const Map& map, Point from, Point to, Level on, Metres radius) const {
    if (!map.has_height()) return level == on && shape.touches(from, to, radius);
    if (!shape.touches(from, to, radius)) return false;
    const Point centre = between(shape.from, shape.to, 1, 2);
    const Point abreast = nearest_on_segment(centre, from, to);
    return Seams(map).join(centre, level, abreast, level_after(map, from, abreast, on));
}

bool StandingBody::reaches(const Map& map, Level other, Metres berth) const {
    if (level == other || !map.has_height()) return level == other;
    bool found = false;
    map.ramp_index().for_each(shape.grown(berth).bounds(), [&](uint32_t index) {
        const Ramp& seam = map.ramps[index];
        const bool is_between = std::minmax(seam.left_level, seam.right_level) == std::minmax(level, other);
        found = found || (is_between && shape.touches(seam.from, seam.to, berth));
    });
    return found;
}

void StandingBodies::search(const World& world) {
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const Velocity* velocities = bodies[&Body::velocity];
    const uint8_t* is_character = world.table<Character>().untyped().present();
    const uint32_t slots = bodies.size();
    for (Slot slot = 0; slot < slots; ++slot) {
        if (is_character[slot] != 0) {
            // Nearly all are characters, and memchr() passes over many at once.
            const void* other = std::memchr(is_character + slot, 0, slots - slot);
            if (other == nullptr) break;
            slot = static_cast<Slot>(static_cast<const uint8_t*>(other) - is_character);
        }
        if (!bodies.has(slot)) continue;
        if (sleeping_->has(slot) && sleeping_->at(slot).body.position == bodies[&Body::position][slot]) continue;
        const Metres half_size = half_size_of(bodies[&Body::half_length][slot], bodies[&Body::radius][slot]);
        largest_half_size_ = max(largest_half_size_, half_size);
        if (!is_at_rest(velocities[slot])) continue;
        if (is_in_traffic(vehicles, slot) && bodies[&Body::kind][slot] == BodyKind::driven) continue;
        const Body body = bodies.get(slot);
        if (body.kind == BodyKind::intangible || body.indoors || body.height > overhead) continue;
        if (world.table<Platform>().has(slot) || condition_of(world.table<Health>(), slot) == Condition::dead) continue;
        latest_.push_back(standing_body(body, slot));
    }
}

void StandingBodies::refresh(const World& world) {
    const std::optional<Metres> ordinary = largest_if_ordinary(world);
    map_ = &world.map();
    sleeping_ = &neighbours_of(world).sleeping();
    largest_half_size_ =
        ordinary.value_or(half_size_of(sleeping_->largest_half_length(), has_sleeping() ? parking_half_width : 0_m));
    is_ordinary_town_ = ordinary.has_value();
    latest_.clear();
    if (!ordinary) search(world);
    if (latest_ == bodies_) return;
    bodies_ = latest_;
    std::vector<Box> boxes;
    boxes.reserve(bodies_.size());
    for (const StandingBody& body : bodies_) boxes.push_back(body.shape.bounds());
    index_ = BoxIndex(boxes, 4);
}

bool StandingBodies::any_touches(Point from, Point to, Level level, Metres radius) const {
    bool found = false;
    for_each(Box::spanning(from, to, radius),
             [&](const StandingBody& body) { found = found || body.is_in_the_way(*map_, from, to, level, radius); });
    return found;
}

void Obstructions::for_each(const Box& area, FunctionRef<void(const StandingBody&)> visit) const {
    standing.for_each(area, [&](const StandingBody& body) {
        // What is on the very goal is shoved aside, if it can be.
        const bool is_shoved = can_shove(body) && (shoves || body.shape.touches(goal, goal, walker.radius));
        if (!is_shoved) visit(body);
    });
    if (neighbours != nullptr) for_each_waiting(world, *neighbours, walker, area, visit);
}

bool Obstructions::stand_between(Point from, Point to, Level level, Metres radius) const {
    if (are_none()) return false;
    bool found = false;
    for_each(Box::spanning(from, to, radius), [&](const StandingBody& body) {
        found = found || body.is_in_the_way(world.map(), from, to, level, radius);
    });
    return found;
}

uint32_t Obstructions::digest(const Box& area) const {
    // To a quarter of a metre, and summed so that the order does not matter.
    constexpr int ignored_bits = fraction_bits - 2;
    uint64_t sum = 0;
    for_each(area, [&](const StandingBody& body) {
        const RoundedBox& shape = body.shape;
        uint64_t mixed = body.level + 1U;
        for (const Metres part :
             {shape.from.x, shape.from.y, shape.to.x, shape.to.y, shape.half_width, shape.rounding}) {
            mixed = (mixed + static_cast<uint32_t>(part.raw >> ignored_bits)) * 0x9e3779b97f4a7c15U;
            mixed ^= mixed >> 29;
        }
        sum += mixed;
    });
    return static_cast<uint32_t>(sum >> 32) | 1U;
}

bool is_held_up(const World& world, const Neighbours& neighbours, const Body& walker) {
    const Metres reach = walker.radius + 1.5_m;
    bool found = false;
    for_each_waiting(world, neighbours, walker, Box::around(walker.position, reach), [&](const StandingBody& body) {
        found = found || body.is_in_the_way(world.map(), walker.position, walker.position, walker.level, reach);
    });
    return found;
}

void register_obstacles(Registry& registry) {
    registry.prefab(
        "obstacle",
        {{"body.kind", "kinematic"}, {"body.shape", "box"}, {"body.radius", 0.5_m}, {"body.half_length", 0.5_m}});
}

}  // namespace borough
