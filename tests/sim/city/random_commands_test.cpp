#include <set>

#include "sim/city/dogs/dog.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "tests/sim/city/town.hpp"
#include "tools/bisect/restore_check.hpp"

namespace borough::test {
namespace {

constexpr uint32_t meddling_players = 6;

Command any_command(const World& world, Random& random) {
    const auto anyone = [&] {
        return EntityId{random.below(world.slot_count()), 1 + random.below(2) * random.below(2)};
    };
    const auto one_of = [&](auto... words) { return Value(std::array{words...}[random.below(sizeof...(words))]); };
    const EntityId entity = anyone();
    const Columns<const Vehicle> vehicles = world.table<Vehicle>();
    const EntityId car = vehicles.size() > 0 ? world.id_of(vehicles.slot_of(random.below(vehicles.size()))) : anyone();
    const Point near = (world.has<Body>(entity) ? world.get<Body>(entity).position : Point{}) +
                       Offset{random.between(-6_m, 6_m), random.between(-6_m, 6_m)};
    const std::vector<Command> commands{
        {"despawn", {{"entity", entity}}},
        {"spawn", {{"prefab", one_of("dog_walker", "crate", "mage", "car")}}},
        {"spawn", {{"prefab", "dog"}, {"owner", entity}}},
        {"set", {{"entity", entity}, {"field", "dog.owner"}, {"value", anyone()}}},
        {"detach",
         {{"entity", entity},
          {"component", one_of("dog", "dog_walker", "driver", "vehicle", "pedestrian", "task", "rider")}}},
        {"place", {{"entity", entity}, {"at", near}}},
        {"push",
         {{"entity", entity},
          {"velocity", Velocity{random.between(-70_mps, 70_mps), random.between(-70_mps, 70_mps)}}}},
        {"gunshot", {{"at", near}}},
        {"blast", {{"at", near}, {"radius", 4}, {"damage", 60}}},
        {"hit", {{"entity", entity}, {"damage", random.between(0_x, 150_x)}}},
        {"fire",
         {{"entity", entity}, {"weapon", one_of("pistol", "dart", "grenade", "fireball")}, {"target", anyone()}}},
        {"interact", {{"entity", entity}, {"target", anyone()}, {"how", one_of("talk", "knock_out", "wake")}}},
        {"move_to", {{"entity", random.chance(0.3_x) ? car : entity}, {"to", near}, {"urgent", random.chance(0.5_x)}}},
        {"follow", {{"entity", random.chance(0.3_x) ? car : entity}, {"target", anyone()}, {"urgent", true}}},
        {"enter", {{"entity", entity}, {"target", car}, {"urgent", true}}},
        {"drive", {{"entity", car}, {"speed", random.between(-5_mps, 30_mps)}}},
        {"control",
         {{"entity", car},
          {"throttle", random.between(-1_x, 1_x)},
          {"steering", random.between(-1_x, 1_x)},
          {"handbrake", random.chance(0.2_x)}}},
        {"pull_out", {{"entity", entity}, {"target", car}}},
        {"adopt", {{"entity", entity}, {"owner", anyone()}, {"lead", random.chance(0.5_x)}}},
        {"disown", {{"entity", entity}}},
        {"give", {{"entity", entity}, {"weapon", one_of("pistol", "grenade")}, {"rounds", 2}}},
        {"timer", {{"entity", entity}, {"name", "pulse"}, {"every", 1}}},
        {"spawn", {{"prefab", "region"}, {"at", near}, {"region.notices", "all"}}},
        {"stand", {{"entity", car}}},
        {"exit", {{"entity", entity}}},
        {"go_indoors", {{"entity", entity}}},
        {"resume", {{"entity", random.chance(0.5_x) ? car : entity}}},
    };
    return commands[random.below(commands.size())];
}

PlayerInput any_input(uint32_t player, const World& world, Random& random) {
    Random mood(player, world.tick() / 30, {}, "test.mood");
    const auto byte = [&] { return static_cast<uint8_t>(mood.next()); };
    return {player,
            world.tick(),
            world.tick() - random.below(12),
            mood.angle(),
            byte(),
            random.angle(),
            random.chance(0.03_x) ? random.next() : 0,
            byte(),
            static_cast<uint8_t>(byte() % 6),
            byte(),
            static_cast<int8_t>(byte()),
            static_cast<int8_t>(byte())};
}

void require_sound(const World& world, EntityId id, std::set<EntityId>& dead) {
    const Body body = world.get<Body>(id);
    if (!body.indoors && body.kind != BodyKind::kinematic && body.kind != BodyKind::intangible)
        REQUIRE(surface_at(world.map(), body.position, body.level) != Surface::indoors);
    REQUIRE((!dead.contains(id) || !is_living(world, id)));
    if (!is_living(world, id) && !world.has<Respawn>(id)) dead.insert(id);
    const Dog dog = world.has<Dog>(id) ? world.get<Dog>(id) : Dog{};
    REQUIRE((dog.owner ? is_owned(world, id, dog.owner) : !dog.on_lead));
    if (dog.on_lead) REQUIRE(within(body.position, world.get<Body>(dog.owner).position, 2.75_m));
    if (const EntityId pet = world.has<DogWalker>(id) ? world.get<DogWalker>(id).pet : EntityId{}; world.alive(pet))
        REQUIRE(world.get<Dog>(pet).owner == id);
    if (world.has<Rider>(id)) REQUIRE((body.indoors && vehicle_of(world, id)));
}

}  // namespace

TEST_CASE(
    "under random commands and inputs links are mutual, leads hold, nobody is in a building and the dead stay dead") {
    size_t rides = 0;
    for (const auto& [seed, rate] : trials) {
        INFO("seed ", seed);
        Town town(
            "map = \"city\"\n[city]\nblocks = [1, 1]\n[population]\npedestrians = 20\ndog_walkers = 30\nstrays = 5\n"
            "patrollers = 3\ncars = 10\n[ability.dash]\nbutton = 0\nspeed = 30\nlift = 5\n",
            seed, rate);
        World& world = town.world();
        Random random(seed, 0, {}, "test");
        std::set<EntityId> dead;
        Bytes saved;
        for (uint32_t tick = 0; tick < 2400; ++tick) {
            TickInputs inputs;
            if (tick % 6 == 0) inputs.commands.push_back(any_command(world, random));
            for (uint32_t player = 1; player <= meddling_players; ++player) {
                if (tick == player) inputs.commands.push_back(join_command(player, "meddler"));
                inputs.players.push_back(any_input(player, world, random));
            }
            if (tick % 12 < 2) {
                REQUIRE(!step_checking_restore(world, inputs, saved));
            } else {
                step(world, inputs);
            }
            INFO("tick ", world.tick());
            for (Slot slot = 0; slot < world.slot_count(); ++slot) {
                if (world.has<Body>(world.id_of(slot))) require_sound(world, world.id_of(slot), dead);
            }
            rides += world.table<Rider>().size();
        }
        CHECK(!dead.empty());
    }
    CHECK(rides > 0);
}

}  // namespace borough::test
