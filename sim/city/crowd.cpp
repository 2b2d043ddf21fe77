#include "sim/city/crowd.hpp"

#include <map>

#include "sim/city/dogs/dog.hpp"
#include "sim/city/mix.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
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

struct CensusScratch {
    std::vector<std::pair<EntityId, CrowdRole>> due;  // to come out of doors
    std::vector<EntityId> leaving;
};

RoleCounts wanted_counts(const Population& population) {
    return {population.pedestrians, population.dog_walkers, population.strays, 0};
}

// Prefabs are fixed after set-up, so their blueprints can be kept.
class CrowdBlueprints {
public:
    Blueprint& of(const World& world, Index<Prefab> prefab, CrowdRole role) {
        Blueprint& blueprint = blueprints_.try_emplace(prefab, world, prefab).first->second;
        blueprint.put(blueprint.get<Body>());
        blueprint.put(CrowdMember{role});
        return blueprint;
    }

private:
    std::map<Index<Prefab>, Blueprint> blueprints_;
};

// For one census.
struct Newcomers {
    explicit Newcomers(World& of, Purpose purpose)
        : world(of), districts(of), densities(of), random(of.random({}, purpose)) {}

    Index<Prefab> draw_prefab(CrowdRole role, Point at) {
        if (role == CrowdRole::dog_walker) return {prefabs_of(world).holding("dog_walker")};
        const MixGroup group = role == CrowdRole::pedestrian ? MixGroup::pedestrians : MixGroup::dogs;
        const Mix& mix = districts.mix_at(group, at);
        return mix.pick(mix.shares.size() > 1 ? random.next() : 0);
    }

    // At `place`, and not yet under way.
    Result<EntityId> add(CrowdRole role, const Place& place) {
        CrowdBlueprints& blueprints = world.cache<CrowdBlueprints>();
        Blueprint& blueprint = blueprints.of(world, draw_prefab(role, place.at), role);
        Body body = blueprint.get<Body>();
        body.position = world.map().bounds().nearest(place.at);
        body.level = place.level;
        body.facing = place.facing;
        blueprint.put(body);
        Result<EntityId> made = blueprint.spawn(world, true);
        if (!made || role != CrowdRole::dog_walker) return made;
        Blueprint pet = blueprints.of(world, draw_prefab(CrowdRole::walked_dog, place.at), CrowdRole::walked_dog);
        Dog dog = pet.get<Dog>();
        dog.owner = *made;
        if (pet.has<Dog>()) pet.put(dog);
        const Result<EntityId> pet_made = pet.spawn(world, false);
        return pet_made ? made : pet_made;
    }

    // The first draw is from the `part`th of `parts` shares of the pavements.
    Pavements::Spot draw_spot(uint32_t part = 0, uint32_t parts = 1) {
        const Map& map = world.map();
        const Pavements& pavements = world.cache<Pavements>();
        const auto draw = [&] { return pavements.draw(map, random, std::exchange(part, 0), std::exchange(parts, 1)); };
        return densities.choose(
            random, draw, [&](Pavements::Spot spot) { return place_on(map, spot.walkway, spot.along, spot.aside).at; });
    }

    World& world;
    Districts districts;
    Densities densities;
    Random random;
};

Status add_on_pavement(Newcomers& newcomers, CrowdRole role, Pavements::Spot spot) {
    World& world = newcomers.world;
    const Map& map = world.map();
    const Place first = place_on(map, spot.walkway, spot.along, spot.aside);
    Motion clear_of_props{.position = first.at, .level = first.level};
    slide(clear_of_props, {}, Build{}.radius, map);
    const Level level = map.has_height() ? clear_of_props.level : first.level;
    const Result<EntityId> made = newcomers.add(role, {clear_of_props.position, level, first.facing});
    if (!made) return made.error();
    if (world.has<Walker>(*made)) Walking(world, 0).set_out(made->slot, spot.walkway);
    return {};
}

std::string key_of_most(const RoleCounts& counts) {
    constexpr std::array keys{"population.pedestrians", "population.dog_walkers", "population.strays"};
    return keys[std::max_element(counts.begin(), counts.begin() + keys.size()) - counts.begin()];
}

Result<void, Problem> place_first_crowd(World& world) {
    if (Result<void, Problem> room = has_room_for_crowd(world, world.single<Population>()); !room) return room;
    RoleCounts left = wanted_counts(world.single<Population>());
    const int64_t total = left[0] + left[1] + left[2];
    const std::string key = key_of_most(left);
    Newcomers newcomers(world, "crowd.first");
    for (int64_t i = 0; i < total; ++i) {
        const int64_t drawn = newcomers.random.below(static_cast<size_t>(total - i));
        size_t role = 0;
        if (drawn >= left[0]) role = drawn < left[0] + left[1] ? 1 : 2;
        --left[role];
        const Pavements::Spot spot = newcomers.draw_spot(static_cast<uint32_t>(i), static_cast<uint32_t>(total));
        if (const Status added = add_on_pavement(newcomers, kept_roles[role], spot); !added)
            return Problem{key, added.error().message};
    }
    return {};
}

void add_at_door(Newcomers& newcomers, CrowdRole role, Index<Door> door) {
    World& world = newcomers.world;
    const Walkway& way = world.map().walkways[world.map().doors[door].walkway];
    const Result<EntityId> made = newcomers.add(role, {world.map().doors[door].at, way.level, angle_of(way.direction)});
    if (!made || !world.has<Pedestrian>(*made)) return;
    world.table<Pedestrian>()[&Pedestrian::door][world.row_of<Pedestrian>(*made)] = door;
    come_out(world, *made);
}

// People come out of a door. Strays, and people on a map with no doors, turn up where no player is looking.
void add_newcomer(Newcomers& newcomers, CrowdRole role) {
    const World& world = newcomers.world;
    const Map& map = world.map();
    if (role != CrowdRole::stray && !map.doors.empty()) {
        const auto draw = [&] { return Index<Door>{newcomers.random.below(map.doors.size())}; };
        const Index<Door> door =
            newcomers.densities.choose(newcomers.random, draw, [&](Index<Door> one) { return map.doors[one].at; });
        if (map.walk_nodes[map.walkways[map.doors[door].walkway].from].network == 0)
            return add_at_door(newcomers, role, door);
    }
    if (world.cache<Pavements>().empty()) return;
    const Pavements::Spot spot = newcomers.draw_spot();
    const Place place = place_on(map, spot.walkway, spot.along, spot.aside);
    // A world that is full gets no more, and the next census tries again.
    if (!in_sight_of_a_player(world, place.at, place.level)) (void)add_on_pavement(newcomers, role, spot);
}

// Whoever comes out is of that door's mix, so a change of mix takes hold as people go in and out.
void send_out(Newcomers& newcomers, EntityId person, CrowdRole role) {
    World& world = newcomers.world;
    const Index<Door> door = world.get<Pedestrian>(person).door;
    const Mix& mix = newcomers.districts.mix_at(MixGroup::pedestrians, world.get<Body>(person).position);
    const Index<Prefab> prefab = world.table<SlotState>()[&SlotState::prefab][person.slot];
    const bool is_the_only_kind = mix.shares.size() == 1 && mix.shares[0].prefab == prefab;
    if (role != CrowdRole::pedestrian || is_the_only_kind || world.has<DogWalker>(person) ||
        !world.map().doors.has(door))
        return come_out(world, person);
    world.destroy(person);
    add_at_door(newcomers, role, door);
}

// A walker takes its dog along, and so stays if that is not the crowd's to remove.
void remove_member(World& world, EntityId id) {
    const EntityId pet = world.has<DogWalker>(id) ? world.get<DogWalker>(id).pet : EntityId{};
    if (world.alive(pet) && !world.has<CrowdMember>(pet)) return;
    if (world.alive(pet)) world.destroy(pet);
    world.destroy(id);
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
    const auto is_busy = [&](Slot slot) { return world.table<Task>().has(slot) || world.table<Rider>().has(slot); };

    const RoleCounts wanted = wanted_counts(world.single<Population>());
    RoleCounts lacking = wanted;
    for (uint32_t row = 0; row < members.size(); ++row) lacking[role_of(row)] -= is_about(members.slot_of(row)) ? 1 : 0;
    const int64_t most_at_once = 4 + members.size() / 256;
    auto& [due, leaving] = world.cache<CensusScratch>();
    due.clear();
    leaving.clear();
    int64_t removals = 0;
    for (uint32_t row = 0; row < members.size(); ++row) {
        const Slot slot = members.slot_of(row);
        const CrowdRole role = members[&CrowdMember::role][row];
        int64_t& lack = lacking[role_of(row)];
        if (bodies[&Body::indoors][slot]) {
            const uint32_t person = people.row_of(slot);
            if (is_busy(slot) || person == no_row || world.tick() < people[&Pedestrian::until][person]) continue;
            if (lack > 0) {
                --lack;
                due.emplace_back(world.id_of(slot), role);
            } else if (world.tick() - people[&Pedestrian::until][person] > world.ticks(60_s)) {
                leaving.push_back(world.id_of(slot));
            }
            continue;
        }
        // A few people too many are left to go indoors.
        const int64_t spare = role == CrowdRole::stray ? 0 : wanted[role_of(row)] / 16;
        const bool is_surplus = lack < -spare && role != CrowdRole::walked_dog && removals < most_at_once;
        if (!is_surplus || !is_about(slot) || is_busy(slot) || is_afraid(world, slot)) continue;
        if (in_sight_of_a_player(world, bodies[&Body::position][slot], bodies[&Body::level][slot])) continue;
        ++lack;
        ++removals;
        leaving.push_back(world.id_of(slot));
    }
    for (const EntityId id : leaving) remove_member(world, id);
    if (due.empty() && std::ranges::max(std::span(lacking).first(kept_roles.size())) <= 0) return;
    Newcomers newcomers(world, "crowd.newcomers");
    for (const auto& [id, role] : due) send_out(newcomers, id, role);
    for (const CrowdRole role : kept_roles) {
        const int64_t lack = lacking[static_cast<size_t>(role)];
        for (int64_t i = 0; i < std::min(lack, most_at_once + lack / 64); ++i) add_newcomer(newcomers, role);
    }
}

}  // namespace

Result<void, Problem> has_room_for_crowd(const World& world, const Population& wanted) {
    const RoleCounts counts = wanted_counts(wanted);
    const int64_t total = counts[0] + counts[1] * 2 + counts[2];
    if (total == 0) return {};
    const Pavements& pavements = world.cache<Pavements>();
    const std::string key = key_of_most(counts);
    if (pavements.empty()) return Problem{key, key + " needs streets with pavements or paths, and the map has none"};
    if (total <= pavements.area_m2() * most_per_square_metre) return {};
    return Problem{key, key + " does not fit: there are " + std::to_string(total) +
                            " people and dogs in all, and the map's " + std::to_string(pavements.area_m2()) +
                            " m2 of pavement hold " + std::to_string(pavements.area_m2() * most_per_square_metre) +
                            " at most"};
}

void join_crowd(World& world, EntityId person) {
    if (world.has<Pedestrian>(person)) world.put(person, CrowdMember{});
}

void register_crowd(Registry& registry) {
    registry.component<CrowdMember, Body>();
    registry.on_set_up(place_first_crowd);
    registry.system(Stage::upkeep, "crowd", keep_crowd);
}

}  // namespace borough
