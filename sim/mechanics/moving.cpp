#include "sim/mechanics/mechanics.hpp"

#include "sim/mechanics/contacts.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/vector/free_motion.hpp"

namespace borough {
namespace {

Motion move_object(Motion motion, const Body& body, const Map& map, Seconds dt, Offset shove) {
    motion.velocity = clamp_length((motion.velocity + body.force * dt) / (1_x + body.damping * dt), 100_mps);
    if (body.kind == BodyKind::kinematic) {
        motion.position = map.bounds().nearest(motion.position + motion.velocity * dt);
        return motion;
    }
    follow_gravity(motion, 0_mps, false, dt);
    const Offset travel = motion.velocity * dt + shove;
    // What a body runs into takes away the speed that it stopped.
    const Direction away = direction_of(shove);
    motion.velocity += away * std::clamp(-dot(motion.velocity, away), 0_mps, length(shove) / dt);
    slide(motion, travel, body.radius, map);
    return motion;
}

Motion fly(Motion motion, const Character& character, const Map& map, Seconds dt) {
    follow_intent(motion, {character.wish, character.look}, character.agility, dt);
    motion.position = map.bounds().nearest(motion.position + motion.velocity * dt);
    motion.climb = character.rise;
    motion.height = std::clamp(motion.height + motion.climb * dt, 0_m, world_limit);
    return motion;
}

// The circle is centred ahead of the body, so that it lasts while the body walks through the whole of it.
void survey_ground(OpenGround& open, Slot slot, const Motion& motion, Metres radius, const Map& map) {
    const Metres last_room = std::max(open.radius[slot] - radius, 0_m);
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

    for_chunks(world.executor(), bodies.size(), [&](Chunk chunk) {
        std::array<Slot, chunk_rows + row_padding> others;
        const uint32_t count =
            move_freely({bodies, characters, shoves.data(), open, dt}, chunk.begin, chunk.end, others.data());
        for (const Slot slot : std::span(others).first(count)) {
            if (bodies[&Body::kind][slot] >= BodyKind::driven) continue;
            const Body body = bodies.get(slot);
            Motion motion = motion_of(bodies, slot);
            if (characters[&Character::flying][slot]) {
                motion = fly(motion, characters.get(slot), map, dt);
            } else if (characters.has(slot)) {
                const Character character = characters.get(slot);
                const Intent intent{character.wish, character.look, character.jump};
                motion = move_character(motion, intent, build_of(body, character), map, dt, shoves[slot]);
                characters[&Character::jump][slot] = false;
                survey_ground(open, slot, motion, body.radius, map);
            } else {
                motion = move_object(motion, body, map, dt, shoves[slot]);
            }
            set_motion(bodies, slot, motion);
        }
    });
}

}  // namespace borough
