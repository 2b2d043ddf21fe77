#include "sim/mechanics/rewind.hpp"

#include "sim/mechanics/body.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/weapons.hpp"

namespace borough {
namespace {

constexpr int64_t parts_per_tick = 256;
// Each player looks round this often, and the margin is for what closes in meanwhile.
constexpr Seconds trail_survey = 0.25_s;
constexpr Metres trail_margin = 15_m;
// Between two samples. A body that went further was put there, and was never in between.
constexpr Metres longest_stride = 12_m;

uint32_t ticks_per_sample(const World& world) { return (world.tick_rate() + 31) / 32; }

Metres reach_of_weapons(const World& world) {
    const Columns<const Weapon> weapons = world.table<Weapon>();
    Metres reach;
    for (uint32_t row = 0; row < weapons.size(); ++row) {
        const Weapon weapon = weapons.get(row);
        if (weapon.carried && lands_at_once(weapon)) reach = std::max(reach, weapon.range);
    }
    return reach;
}

void start_trails_near_players(World& world) {
    const Columns<const Player> players = world.table<Player>();
    if (players.size() == 0) return;
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<Trail> trails = world.table<Trail>();
    const Tick period = world.ticks(trail_survey);
    const Tick kept_until = world.tick() + period + 1;
    const Metres reach = reach_of_weapons(world) + trail_margin;
    for (uint32_t row = 0; row < players.size(); ++row) {
        const EntityId player = players[&Player::entity][row];
        if ((players[&Player::id][row] + world.tick()) % period != 0 || !world.has<Body>(player)) continue;
        const Body body = bodies.get(player.slot);
        neighbours_of(world).for_each(Box::around(body.position, reach), body.level, [&](const Neighbour& other) {
            if (const uint32_t trail = trails.row_of(other.slot); trail != no_row) {
                trails[&Trail::kept_until][trail] = kept_until;
            } else if (bodies.has(other.slot)) {
                Trail fresh{.kept_until = kept_until};
                fresh.places.fill(bodies[&Body::position][other.slot]);
                fresh.facings.fill(bodies[&Body::facing][other.slot]);
                world.put(world.id_of(other.slot), fresh);
            }
        });
    }
}

void keep_trails(World& world) {
    start_trails_near_players(world);
    const uint32_t stride = ticks_per_sample(world);
    const Tick now = world.tick();
    if (now % stride != 0) return;
    const Columns<Trail> trails = world.table<Trail>();
    const Columns<const Body> bodies = world.table<Body>();
    const uint32_t sample = now / stride % trail_samples;
    // Backward, as removing a row moves the last one.
    for (uint32_t row = trails.size(); row-- > 0;) {
        const Slot slot = trails.slot_of(row);
        trails[&Trail::places][row][sample] = bodies[&Body::position][slot];
        trails[&Trail::facings][row][sample] = bodies[&Body::facing][slot];
        if (now >= trails[&Trail::kept_until][row]) trails.untyped().detach(slot);
    }
}

}  // namespace

Seconds rewind_of(const World& world, const PlayerInput& input) {
    // A client that names no tick is judged by the present.
    if (input.seen_tick == 0 || input.seen_tick >= world.tick()) return {};
    const int64_t parts = int64_t{world.tick() - input.seen_tick} * parts_per_tick - input.seen_fraction;
    return std::min(Seconds{saturate(divide_rounded(parts * (fixed_one / parts_per_tick), world.tick_rate()))},
                    longest_rewind);
}

Body body_before(const World& world, Slot slot, Seconds rewind) {
    Body body = world.table<Body>().get(slot);
    const Columns<const Trail> trails = world.table<Trail>();
    const uint32_t row = trails.row_of(slot);
    const int64_t now = int64_t{world.tick()} * parts_per_tick;
    const int64_t back = divide_rounded(int64_t{rewind.raw} * world.tick_rate(), fixed_one / parts_per_tick);
    if (row == no_row || back <= 0 || back > now) return body;

    const int64_t stride = ticks_per_sample(world) * parts_per_tick;
    const int64_t earlier = (now - back) / stride;
    const int64_t later_at = std::min((earlier + 1) * stride, now);
    const auto& places = trails[&Trail::places][row];
    const auto& facings = trails[&Trail::facings][row];
    const auto first = static_cast<size_t>(earlier % trail_samples);
    const size_t second = (first + 1) % trail_samples;
    const Point later = later_at == now ? body.position : places[second];
    const int64_t part = now - back - earlier * stride;
    const int64_t whole = later_at - earlier * stride;
    const bool is_nearer_the_first = part * 2 < whole;
    const Angle later_facing = later_at == now ? body.facing : facings[second];
    body.facing = is_nearer_the_first ? facings[first] : later_facing;
    body.position = within(places[first], later, longest_stride) ? between(places[first], later, part, whole)
                                                                 : (is_nearer_the_first ? places[first] : later);
    return body;
}

void register_rewind(Registry& registry) {
    registry.component<Trail, Body>();
    registry.system(Stage::upkeep, "trails", keep_trails);
}

}  // namespace borough
