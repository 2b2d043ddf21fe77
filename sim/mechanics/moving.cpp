#include "sim/mechanics/mechanics.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/falls.hpp"
#include "sim/mechanics/knockback.hpp"
#include "sim/mechanics/movement/airborne.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vector/free_motion.hpp"

namespace borough {
namespace {

// For what nothing stops. It follows the lie of the land, and changes level where its own has no ground.
void pass_over_walls(Motion& motion, const Map& map, Seconds dt) {
    const Motion start = motion;
    motion.position = map.bounds().nearest(motion.position + motion.velocity * dt);
    if (motion.position == start.position || has_ground(map, motion.position, motion.level)) return;
    const Metres feet = elevation_at(map, start.position, start.level) + start.height;
    if (find_footing(motion, feet, map)) return;
    motion.level = no_floor;
    motion.height = clamp(feet - map.bottom(), 0_m, world_limit);
}

Motion move_object(Motion motion, const Body& body, const Map& map, Seconds dt, Offset shove) {
    motion.velocity = clamp_length((motion.velocity + body.force * dt) / (1_x + body.damping * dt), 100_mps);
    if (body.kind == BodyKind::kinematic) {
        pass_over_walls(motion, map, dt);
        return motion;
    }
    rise_or_fall(motion, 0_mps, false, map, dt);
    const Offset travel = motion.velocity * dt + shove;
    // What a body runs into takes away the speed that it stopped.
    const Direction away = direction_of(shove);
    motion.velocity += away * clamp(-dot(motion.velocity, away), 0_mps, length(shove) / dt);
    slide(motion, travel, body.radius, map, AtDrop::falls);
    return motion;
}

// Floors hold a flyer no more than walls do, so it does not step up onto one.
void take_floor_beneath(Motion& motion, const Map& map) {
    const Metres feet = elevation_at(map, motion.position, motion.level) + motion.height;
    const std::optional<Footing> floor = ground_beneath(map, {motion.position, feet - step_height}, motion.level);
    if (!floor) return;
    motion.level = floor->level;
    motion.height = feet - floor->elevation;
}

Motion fly(Motion motion, const Character& character, const Map& map, Seconds dt) {
    follow_intent(motion, {character.wish, character.look}, character.agility, dt);
    pass_over_walls(motion, map, dt);
    motion.climb = character.rise;
    motion.height += motion.climb * dt;
    if (map.has_height()) take_floor_beneath(motion, map);
    motion.height = clamp(motion.height, 0_m, world_limit);
    return motion;
}

// A crowd's jostling sends nobody over an edge, but a blow does, and a player may step off.
AtDrop conduct_at_drop(const World& world, Slot slot, Velocity velocity, const Character& character) {
    if (!world.map().has_height() || world.table<Playable>().has(slot)) return AtDrop::falls;
    const Columns<const Knockback> knocks = world.table<Knockback>();
    const uint32_t row = knocks.row_of(slot);
    const bool is_knocked = row != no_row && length(knocks[&Knockback::velocity][row]) > 1_mps;
    const bool is_flung = length(velocity) > max(length(character.wish) + 1_mps, Paces{}.sprint);
    return is_knocked || is_flung ? AtDrop::falls : AtDrop::stops;
}

// The circle is centred ahead of the body, so that it lasts while the body walks through the whole of it.
void survey_ground(OpenGround& open, Slot slot, const Motion& motion, Metres radius, const Map& map) {
    const Metres last_room = max(open.radius[slot] - radius, 0_m);
    const bool was_useful = within(motion.position, open.centre[slot], last_room + 0.3_m);
    const Offset ahead = was_useful ? clamp_length(motion.velocity * 2_s, last_room * 0.7_x) : Offset{};
    const OpenPatch patch = survey_patch(map, motion.position, world_box.nearest(motion.position + ahead), motion.level,
                                         widest_open_ground);
    open.centre[slot] = patch.centre;
    open.radius[slot] = patch.radius;
    open.away[slot] = patch.away;
    open.cut[slot] = patch.cut;
    open.level[slot] = motion.level;
}

// These few lie far apart, in the tables and on the map.
void fetch_surroundings(const Map& map, Columns<const Body> bodies, std::span<const Slot> slots) {
    const auto area_of = [&](Slot slot) { return Box::around(bodies[&Body::position][slot], widest_open_ground); };
    for (const Slot slot : slots) map.wall_index().prefetch_buckets(area_of(slot));
    for (const Slot slot : slots) map.wall_index().prefetch_entries(area_of(slot));
    for (const Slot slot : slots)
        map.wall_index().for_each(area_of(slot), [&](uint32_t wall) { prefetch(&map.walls[wall]); });
}

}  // namespace

void move_bodies(World& world) {
    const Columns<Body> bodies = world.table<Body>();
    const Columns<Character> characters = world.table<Character>();
    const Map& map = world.map();
    const Seconds dt = world.dt();
    const size_t padded = bodies.size() + row_padding;
    std::vector<Offset>& shoves = world.cache<Shoves>().by_slot;
    shoves.resize(padded);
    // Only a short cut: whatever it holds, the result is that of move_character().
    OpenGround& open = world.cache<OpenGround>();
    open.centre.resize(padded);
    open.radius.resize(padded);
    open.away.resize(padded);
    open.cut.resize(padded);
    open.level.resize(padded);
    Landings& landings = world.cache<Landings>();
    if (map.has_height()) landings.reset(chunk_count(bodies.size()));

    for_chunks(world.executor(), bodies.size(), [&](Chunk chunk) {
        std::array<Slot, chunk_rows + row_padding> others;
        const uint32_t count =
            move_freely({bodies, characters, shoves.data(), open, dt}, chunk.begin, chunk.end, others.data());
        fetch_surroundings(map, bodies, std::span(others).first(count));
        for (const Slot slot : std::span(others).first(count)) {
            const Body body = bodies.get(slot);
            Motion motion = motion_of(bodies, slot);
            if (characters[&Character::flying][slot]) {
                motion = fly(motion, characters.get(slot), map, dt);
            } else if (characters.has(slot)) {
                const Character character = characters.get(slot);
                const Intent intent{character.wish, character.look, character.jump};
                Build build = build_of(body, character);
                build.at_drop = conduct_at_drop(world, slot, body.velocity, character);
                motion = move_character(motion, intent, build, map, dt, shoves[slot]);
                characters[&Character::jump][slot] = false;
                survey_ground(open, slot, motion, body.radius, map);
            } else {
                // Not `body`, or all of its columns would be read for characters too.
                motion = move_object(motion, bodies.get(slot), map, dt, shoves[slot]);
            }
            const bool has_landed =
                body.climb < 0_mps && motion.climb >= 0_mps && !characters[&Character::flying][slot];
            if (has_landed && map.has_height()) landings.of(chunk).push_back({slot, -body.climb});
            set_motion(bodies, slot, motion);
        }
    });
}

}  // namespace borough
