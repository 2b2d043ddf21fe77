#include "sim/mechanics/impacts.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/rewind.hpp"

namespace borough {
namespace {

// Enough for a body's size, and for how far it has moved since the grid was made.
constexpr Metres search_margin = 4_m;
constexpr Speed fastest_target = 45_mps;

// How far along the line it first touches the body.
std::optional<Metres> meeting_distance(const Body& body, Point from, Direction along, Metres reach, Metres thickness) {
    const Metres ahead = dot(body.position - from, along);
    const Metres aside = abs(cross(along, body.position - from));
    const Metres bound = thickness + (body.shape == Shape::box ? body.radius + body.half_length : body.radius);
    if (aside >= bound || ahead < -bound || ahead - bound > reach) return std::nullopt;
    if (body.shape == Shape::circle) {
        const Metres entry = ahead - sqrt(bound * bound - aside * aside);
        return ahead >= 0_m && entry <= reach ? std::optional(std::max(entry, 0_m)) : std::nullopt;
    }
    for (Metres at = std::max(ahead - bound, 0_m); at <= std::min(ahead + bound, reach); at += 0.1_m) {
        if (way_out(body, from + along * at, thickness + 0.05_m) != Offset{}) return at;
    }
    return std::nullopt;
}

// Calls visit(id, body) for those that could be on the line, as they were.
template <class F>
void for_each_near(const World& world, const Line& line, Point end, F visit) {
    const Box area = Box::spanning(line.from, end, search_margin + fastest_target * line.rewind);
    neighbours_of(world).for_each(area, line.level, [&](const Neighbour& other) {
        const EntityId id = world.id_of(other.slot);
        // A platform is a floor.
        if (!world.has<Body>(id) || !is_living(world, id) || world.has<Platform>(id)) return;
        if (const Body body = body_before(world, other.slot, line.rewind); !body.indoors) visit(id, body);
    });
}

}  // namespace

Impact trace_line(const World& world, const Line& line, EntityId skipped, EntityId also_skipped) {
    Impact impact{Barriers(world).ray_end(line.from, line.to, line.level)};
    impact.stopped = impact.at != line.to;
    const Direction along = direction_of(line.to - line.from);
    const Metres reach = distance(line.from, impact.at);
    std::pair<Metres, EntityId> first{reach, {}};
    for_each_near(world, line, impact.at, [&](EntityId id, const Body& body) {
        if (id == skipped || id == also_skipped) return;
        const std::optional<Metres> met = meeting_distance(body, line.from, along, reach, line.thickness);
        // A thick line must not reach round or through a wall.
        if (met && (line.thickness == 0_m || Barriers(world).can_see(line.from, body.position, line.level)))
            first = std::min(first, {*met, id});
    });
    return first.second ? Impact{line.from + along * first.first, true, first.second} : impact;
}

void show_rewound(World& world, const Line& line, Point end, EntityId shooter) {
    constexpr Metres close = 1.5_m;
    if (line.rewind == 0_s) return;
    for_each_near(world, line, end, [&](EntityId id, const Body& was) {
        const Metres size = was.shape == Shape::box ? was.half_length : was.radius;
        if (id != shooter && within(was.position, nearest_on_segment(was.position, line.from, end), size + close))
            world.emit(Act::of(Rewound{id, world.get<Body>(id).position, line.rewind}, shooter, was.position));
    });
}

void strike(World& world, EntityId by, const Weapon& weapon, EntityId target, Point from) {
    const bool is_only_a_drug = weapon.sleep > 0_s && weapon.damage == 0_x;
    if (!world.has<Body>(target) || (is_only_a_drug && world.has<Animal>(target))) return;
    if (!hurt(world, by, {target, weapon.name, weapon.damage, from})) return;
    if (weapon.sleep > 0_s) put_to_sleep(world, target, weapon.sleep);
    const Body body = world.get<Body>(target);
    if (is_living(world, target) && body.kind == BodyKind::dynamic)
        shove(world, target, direction_of(body.position - from) * weapon.strength);
}

void burst(World& world, EntityId by, const Weapon& weapon, Point at, Level level) {
    world.emit(Act::of(Shot{weapon.name, true, at}, by, at));
    // By slot and not by the grid, as a command may burst before this tick's grid is made.
    const Columns<const Body> bodies = world.table<Body>();
    for (Slot slot = 0; slot < bodies.size(); ++slot) {
        const Body body = bodies.get(slot);
        if (!bodies.has(slot) || body.indoors || body.level != level || !within(body.position, at, weapon.blast))
            continue;
        const Ratio share = 1_x - distance(body.position, at) / weapon.blast;
        if (share <= 0_x || !Barriers(world).can_see(at, body.position, level)) continue;
        Weapon felt = weapon;
        felt.damage = weapon.damage * share;
        felt.strength = weapon.strength * share;
        strike(world, by, felt, world.id_of(slot), at);
    }
}

}  // namespace borough
