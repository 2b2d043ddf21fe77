#include "sim/mechanics/rewind.hpp"

#include "sim/map/elevation.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "sim/mechanics/figures.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/sifting.hpp"

namespace borough {
namespace {

constexpr int64_t parts_per_tick = 256;
// Each player looks round this often, and the margin is for what closes in meanwhile.
constexpr Seconds trail_survey = 0.25_s;
constexpr Metres trail_margin = 15_m;
// Between two samples. A body that went further was put there, and was never in between.
constexpr Metres longest_stride = 12_m;

uint32_t ticks_per_sample(const World& world) { return (world.tick_rate() + 31) / 32; }

Metres reach_of_weapons(const World& world, EntityId player) {
    Metres reach;
    for_each_held(world, player, [&](uint32_t row, uint16_t) {
        const Weapon weapon = world.table<Weapon>().get(row);
        if (lands_at_once(weapon)) reach = max(reach, weapon.range);
    });
    return reach;
}

void start_trail(World& world, EntityId entity, Tick kept_until) {
    const Body body = world.get<Body>(entity);
    Trail trail{.kept_until = kept_until};
    trail.places.fill(body.position);
    trail.facings.fill(body.facing);
    world.put(entity, trail);
    if (!world.map().has_height()) return;
    TrailHeights rest;
    rest.heights.fill(body.height);
    rest.levels.fill(body.level);
    world.put(entity, rest);
}

struct TrailScratch {
    Effects<Slot> wanted;
    std::vector<Slot> expired;
};

void start_trails_near_players(World& world) {
    constexpr uint32_t players_per_job = 64;
    const Columns<const Player> players = world.table<Player>();
    if (players.size() == 0) return;
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<Trail> trails = world.table<Trail>();
    const Neighbours& neighbours = neighbours_of(world);
    const Tick period = world.ticks(trail_survey);
    const Tick kept_until = world.tick() + period + 1;
    Effects<Slot>& wanted = world.cache<TrailScratch>().wanted;
    wanted.reset(chunk_count(players.size(), players_per_job));
    const auto survey = [&](Chunk chunk) {
        for (uint32_t row = chunk.begin; row < chunk.end; ++row) {
            const EntityId player = players[&Player::entity][row];
            if ((players[&Player::id][row] + world.tick()) % period != 0 || !world.has<Body>(player)) continue;
            const Body body = bodies.get(player.slot);
            const Box area = Box::around(body.position, reach_of_weapons(world, player) + trail_margin);
            for_each_in_space(world.map(), neighbours, area, body.level,
                              [&](const Neighbour& other) { wanted.of(chunk).push_back(other.slot); });
        }
    };
    for_chunks(world.executor(), players.size(), survey, players_per_job);
    wanted.for_each([&](Slot slot) {
        if (const uint32_t trail = trails.row_of(slot); trail != no_row) {
            trails[&Trail::kept_until][trail] = kept_until;
        } else if (bodies.has(slot)) {
            start_trail(world, world.id_of(slot), kept_until);
        }
    });
}

// `write_sample(row)` says whether the row's trail has ended.
template <class F>
void sample_and_prune(World& world, Table& table, F write_sample) {
    if (table.size() == 0) return;
    std::vector<Slot>& expired = world.cache<TrailScratch>().expired;
    expired.clear();
    sift_rows(world, table.size(), write_sample, [&](uint32_t row) { expired.push_back(table.slot_of(row)); });
    // The order decides which rows take their places, and so the hash.
    std::ranges::reverse(expired);
    for (const Slot slot : expired) table.detach(slot);
}

void keep_trails(World& world) {
    constexpr uint32_t fetched_ahead = 24;
    start_trails_near_players(world);
    const uint32_t stride = ticks_per_sample(world);
    const Tick now = world.tick();
    if (now % stride != 0) return;
    const Columns<Trail> trails = world.table<Trail>();
    const Columns<const Body> bodies = world.table<Body>();
    const uint32_t sample = now / stride % trail_samples;
    sample_and_prune(world, trails.untyped(), [&](uint32_t row) {
        const uint32_t later = std::min(row + fetched_ahead, trails.size() - 1);
        bodies.prefetch(trails.slot_of(later), &Body::position, &Body::facing);
        prefetch(&trails[&Trail::places][later][sample]);
        const Slot slot = trails.slot_of(row);
        trails[&Trail::places][row][sample] = bodies[&Body::position][slot];
        trails[&Trail::facings][row][sample] = bodies[&Body::facing][slot];
        return now >= trails[&Trail::kept_until][row];
    });
    const Columns<TrailHeights> rests = world.table<TrailHeights>();
    sample_and_prune(world, rests.untyped(), [&](uint32_t row) {
        const Slot slot = rests.slot_of(row);
        rests[&TrailHeights::heights][row][sample] = bodies[&Body::height][slot];
        rests[&TrailHeights::levels][row][sample] = bodies[&Body::level][slot];
        return !trails.has(slot);
    });
}

// The body as it was at one sample of its trail.
Body sampled(const World& world, Slot slot, Body body, size_t sample) {
    const Columns<const Trail> trails = world.table<Trail>();
    body.position = trails[&Trail::places][trails.row_of(slot)][sample];
    body.facing = trails[&Trail::facings][trails.row_of(slot)][sample];
    const Columns<const TrailHeights> rests = world.table<TrailHeights>();
    if (const uint32_t row = rests.row_of(slot); row != no_row) {
        body.height = rests[&TrailHeights::heights][row][sample];
        body.level = rests[&TrailHeights::levels][row][sample];
    }
    return body;
}

Body blended(const Map& map, const Body& first, const Body& second, int64_t part, int64_t whole) {
    Body body = part * 2 < whole ? first : second;
    if (!within(first.position, second.position, longest_stride)) return body;
    // Heights above two different grounds cannot be blended, but elevations can.
    const auto ground_of = [&](const Body& one) {
        return first.level == second.level ? 0_m : elevation_at(map, one.position, one.level);
    };
    const Point3 feet = between(Point3{first.position, ground_of(first) + first.height},
                                Point3{second.position, ground_of(second) + second.height}, part, whole);
    body.position = feet.at;
    body.height = feet.elevation - ground_of(body);
    return body;
}

}  // namespace

Seconds rewind_of(const World& world, const PlayerInput& input) {
    // A client that names no tick is judged by the present.
    if (input.seen_tick == 0 || input.seen_tick >= world.tick()) return {};
    const int64_t parts = int64_t{world.tick() - input.seen_tick} * parts_per_tick - input.seen_fraction;
    return min(Seconds{saturate(divide_rounded(parts * (fixed_one / parts_per_tick), world.tick_rate()))},
               longest_rewind);
}

Body body_before(const World& world, Slot slot, Seconds rewind) {
    const Body body = world.table<Body>().get(slot);
    const int64_t now = int64_t{world.tick()} * parts_per_tick;
    const int64_t back = divide_rounded(int64_t{rewind.raw} * world.tick_rate(), fixed_one / parts_per_tick);
    if (!world.table<Trail>().has(slot) || back <= 0 || back > now) return body;

    const int64_t stride = ticks_per_sample(world) * parts_per_tick;
    const int64_t earlier = (now - back) / stride;
    const int64_t later_at = std::min((earlier + 1) * stride, now);
    const auto first = static_cast<size_t>(earlier % trail_samples);
    const Body later = later_at == now ? body : sampled(world, slot, body, (first + 1) % trail_samples);
    return blended(world.map(), sampled(world, slot, body, first), later, now - back - earlier * stride,
                   later_at - earlier * stride);
}

void register_rewind(Registry& registry) {
    registry.component<Trail, Body>();
    registry.component<TrailHeights, Body>();
    registry.system(Stage::upkeep, "trails", keep_trails);
}

}  // namespace borough
