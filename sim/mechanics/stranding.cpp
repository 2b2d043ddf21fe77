#include "sim/mechanics/stranding.hpp"

#include <set>

#include "sim/map/elevation.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/movement/airborne.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/space.hpp"

namespace borough {
namespace {

constexpr uint32_t seconds_between_rescues = 3;

// A leap from a bridge can end in water. A beam may be a floor and have no navigation mesh.
bool stands_out_of_bounds(const Map& map, const Body& body) {
    if (body.height != 0_m || cell_at(map, body.position, body.level)) return false;
    bool is_shut_in = false;
    map.outline_index().for_each({body.position, body.position}, [&](uint32_t index) {
        const Outline& outline = map.outlines[index];
        const bool has_walls = outline.cover == Cover::water || outline.cover == Cover::building;
        is_shut_in = is_shut_in || (has_walls && outline.level == body.level && contains(map, outline, body.position));
    });
    if (is_shut_in) return true;
    if (nearest_on_mesh(map, body.position, body.level, 2_m)) return false;
    bool is_by_a_floor = false;
    map.for_each_underfoot(Box::around(body.position, widest_floor_gap), [&](const GroundTriangle& triangle) {
        is_by_a_floor = is_by_a_floor || (triangle.level == body.level && triangle.face == Face::floor);
    });
    return !is_by_a_floor;
}

// The main region comes first, and then what is in sight, so that nobody is put in a sealed room or a locked yard.
std::optional<Place> nearest_floor(const Map& map, const Body& body) {
    const Point3 feet{body.position, elevation_at(map, body.position, body.level) + body.height};
    std::optional<Place> best;
    std::tuple<bool, bool, Metres> least{true, true, Metres::max()};
    for (const Metres reach : {4_m, 30_m, 250_m}) {
        std::set<Level> levels;
        map.cell_index().for_each(Box::around(feet.at, reach),
                                  [&](uint32_t i) { levels.insert(map.nav_cells[i].level); });
        for (const Level level : levels) {
            const std::optional<MeshPoint> found = nearest_on_mesh(map, feet.at, level, reach);
            if (!found) continue;
            const Point3 there{found->at, elevation_at(map, found->at, level)};
            const Offset3 up{{}, standing_height};
            const bool is_hidden = map.solids().cast(feet + up, there + up).has_value();
            const std::tuple rank{map.nav_cells[found->cell].region != 0, is_hidden, distance(feet, there)};
            if (rank >= least) continue;
            least = rank;
            best = {found->at, level, body.facing};
        }
        if (best && !std::get<0>(least)) break;
    }
    return best;
}

}  // namespace

void rescue_the_stranded(World& world) {
    const Map& map = world.map();
    if (!map.has_height() || world.tick() % (seconds_between_rescues * world.tick_rate()) != 0) return;
    const Columns<const Body> bodies = world.table<Body>();
    const Columns<const Character> characters = world.table<Character>();
    for (Slot slot = 0; slot < bodies.size(); ++slot) {
        const bool is_player = world.table<Playable>().has(slot);
        if (!characters.has(slot) || (bodies[&Body::height][slot] == 0_m && !is_player)) continue;
        const Body body = bodies.get(slot);
        if (body.indoors || characters[&Character::flying][slot]) continue;
        if (!is_wedged(motion_of(bodies, slot), map) && !stands_out_of_bounds(map, body)) continue;
        if (const std::optional<Place> place = nearest_floor(map, body)) put_at(world, world.id_of(slot), *place);
    }
}

}  // namespace borough
