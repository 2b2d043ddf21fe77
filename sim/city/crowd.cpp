#include "sim/city/crowd.hpp"

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/population.hpp"
#include "sim/city/tasks.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"

namespace borough {
namespace {

constexpr Seconds census_interval = 0.5_s;
constexpr int64_t most_per_square_metre = 2;
constexpr std::array kept_roles{CrowdRole::pedestrian, CrowdRole::dog_walker, CrowdRole::stray};
using RoleCounts = std::array<int64_t, 4>;

RoleCounts wanted_counts(const World& world) {
    const Population population = world.single<Population>();
    return {population.pedestrians, population.dog_walkers, population.strays, 0};
}

// Prefabs are fixed after set-up, so their blueprints can be kept.
class Newcomers {
public:
    explicit Newcomers(const World& world) {
        for (const std::string_view name : {"pedestrian", "dog_walker", "dog", "dog"}) {
            const Result<Index<Prefab>> prefab = built_in_prefab(world, name);
            Blueprint& blueprint = blueprints_.emplace_back(world, prefab ? *prefab : Index<Prefab>{});
            blueprint.put(blueprint.get<Body>());
            blueprint.put(CrowdMember{static_cast<CrowdRole>(blueprints_.size() - 1)});
        }
    }

    // At `place`, and not yet under way.
    Result<EntityId> add(World& world, CrowdRole role, const Place& place) {
        Blueprint& blueprint = blueprints_[static_cast<size_t>(role)];
        Body body = blueprint.get<Body>();
        body.position = world.map().bounds().nearest(place.at);
        body.level = place.level;
        body.facing = place.facing;
        blueprint.put(body);
        Result<EntityId> made = blueprint.spawn(world, true);
        if (!made || role != CrowdRole::dog_walker) return made;
        Blueprint& pet = blueprints_.back();
        Dog dog = pet.get<Dog>();
        dog.owner = *made;
        if (pet.has<Dog>()) pet.put(dog);
        const Result<EntityId> pet_made = pet.spawn(world, false);
        return pet_made ? made : pet_made;
    }

private:
    std::vector<Blueprint> blueprints_;  // by role
};

Status add_on_pavement(World& world, CrowdRole role, Pavements::Spot spot) {
    const Map& map = world.map();
    const Place first = place_on(map, spot.walkway, spot.along, spot.aside);
    Motion clear_of_props{.position = first.at, .level = first.level};
    slide(clear_of_props, {}, Build{}.radius, map);
    const Level level = map.has_height() ? clear_of_props.level : first.level;
    const Result<EntityId> made =
        world.cache<Newcomers>().add(world, role, {clear_of_props.position, level, first.facing});
    if (!made) return made.error();
    if (world.has<Walker>(*made)) Walking(world, 0).set_out(made->slot, spot.walkway);
    return {};
}

std::string key_of_most(const RoleCounts& counts) {
    constexpr std::array keys{"population.pedestrians", "population.dog_walkers", "population.strays"};
    return keys[std::max_element(counts.begin(), counts.begin() + keys.size()) - counts.begin()];
}

Result<void, Problem> place_first_crowd(World& world) {
    RoleCounts left = wanted_counts(world);
    const int64_t total = left[0] + left[1] + left[2];
    if (total == 0) return {};
    const Pavements& pavements = world.cache<Pavements>();
    const std::string key = key_of_most(left);
    if (pavements.empty()) return Problem{key, key + " needs streets with pavements or paths, and the map has none"};
    if (total + left[1] > pavements.area_m2() * most_per_square_metre) {
        return Problem{key, key + " does not fit: there are " + std::to_string(total + left[1]) +
                                " people and dogs in all, and the map's " + std::to_string(pavements.area_m2()) +
                                " m2 of pavement hold " + std::to_string(pavements.area_m2() * most_per_square_metre) +
                                " at most"};
    }
    Random random = world.random({}, "crowd.first");
    for (int64_t i = 0; i < total; ++i) {
        const int64_t drawn = random.below(static_cast<size_t>(total - i));
        size_t role = 0;
        if (drawn >= left[0]) role = drawn < left[0] + left[1] ? 1 : 2;
        --left[role];
        const Pavements::Spot spot =
            pavements.draw(world.map(), random, static_cast<uint32_t>(i), static_cast<uint32_t>(total));
        if (const Status added = add_on_pavement(world, kept_roles[role], spot); !added)
            return Problem{key, added.error().message};
    }
    return {};
}

// People come out of a door. Strays, and people on a map with no doors, turn up where no player is looking.
void add_newcomer(World& world, CrowdRole role, Random& random) {
    const Map& map = world.map();
    if (role != CrowdRole::stray && !map.doors.empty()) {
        const Index<Door> door{random.below(map.doors.size())};
        const Walkway& way = map.walkways[map.doors[door].walkway];
        if (map.walk_nodes[way.from].network == 0) {
            const Result<EntityId> made =
                world.cache<Newcomers>().add(world, role, {map.doors[door].at, way.level, angle_of(way.direction)});
            if (!made || !world.has<Pedestrian>(*made)) return;
            world.table<Pedestrian>()[&Pedestrian::door][world.row_of<Pedestrian>(*made)] = door;
            return come_out(world, *made);
        }
    }
    const Pavements& pavements = world.cache<Pavements>();
    if (pavements.empty()) return;
    const Pavements::Spot spot = pavements.draw(map, random);
    const Place place = place_on(map, spot.walkway, spot.along, spot.aside);
    // A world that is full gets no more, and the next census tries again.
    if (!in_sight_of_a_player(world, place.at, place.level)) (void)add_on_pavement(world, role, spot);
}

void keep_crowd(World& world) {
    if (world.tick() % world.ticks(census_interval) != 0) return;
    const Columns<CrowdMember> members = world.table<CrowdMember>();
    const Columns<Body> bodies = world.table<Body>();
    const Columns<Pedestrian> people = world.table<Pedestrian>();
    const Columns<Health> healths = world.table<Health>();
    const auto role_of = [&](uint32_t row) { return static_cast<size_t>(members[&CrowdMember::role][row]) % 4; };
    const auto is_about = [&](Slot slot) {
        return !bodies[&Body::indoors][slot] && condition_of(healths, slot) != Condition::dead;
    };

    RoleCounts lacking = wanted_counts(world);
    for (uint32_t row = 0; row < members.size(); ++row) lacking[role_of(row)] -= is_about(members.slot_of(row)) ? 1 : 0;
    // Backward, as removing a row moves the last one.
    for (uint32_t row = members.size(); row-- > 0;) {
        const Slot slot = members.slot_of(row);
        int64_t& lack = lacking[role_of(row)];
        if (bodies[&Body::indoors][slot]) {
            if (world.table<Task>().has(slot) || world.table<Rider>().has(slot)) continue;
            const uint32_t person = people.row_of(slot);
            if (person == no_row || world.tick() < people[&Pedestrian::until][person]) continue;
            if (lack > 0) {
                --lack;
                come_out(world, world.id_of(slot));
            } else if (members[&CrowdMember::role][row] == CrowdRole::pedestrian &&
                       world.tick() - people[&Pedestrian::until][person] > world.ticks(60_s)) {
                world.destroy(world.id_of(slot));
            }
        } else if (lack < 0 && members[&CrowdMember::role][row] == CrowdRole::stray && is_about(slot) &&
                   !in_sight_of_a_player(world, bodies[&Body::position][slot], bodies[&Body::level][slot])) {
            ++lack;
            world.destroy(world.id_of(slot));
        }
    }
    Random random = world.random({}, "crowd.newcomers");
    for (const CrowdRole role : kept_roles) {
        const int64_t most_at_once = 4 + members.size() / 256;
        for (int64_t i = 0; i < std::min(lacking[static_cast<size_t>(role)], most_at_once); ++i)
            add_newcomer(world, role, random);
    }
}

}  // namespace

void register_crowd(Registry& registry) {
    registry.component<CrowdMember, Body>();
    registry.on_set_up(place_first_crowd);
    registry.system(Stage::upkeep, "crowd", keep_crowd);
}

}  // namespace borough
