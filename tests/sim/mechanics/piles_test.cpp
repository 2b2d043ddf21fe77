#include "sim/mechanics/piles.hpp"

#include <doctest/doctest.h>

#include "sim/mechanics/mechanics.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough::piles_test {
namespace {

std::shared_ptr<const Map> open_ground() {
    MapData data;
    data.facts.low = {-200_m, -200_m};
    data.facts.high = {200_m, 200_m};
    return Map::decode(Map::encode(data)).or_throw();
}

struct Pile {
    Pile(uint32_t count, const Body& body, bool are_characters, const Executor& executor = World::serial())
        : world(registry, open_ground(), executor) {
        REQUIRE(set_up(world, {}).empty());
        for (uint32_t i = 0; i < count; ++i) {
            const EntityId entity = world.create();
            world.put(entity, body);
            if (are_characters) world.put(entity, Character{});
        }
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) step(world, {});
    }

    // What all of them find, when each looks this far round itself.
    size_t finds(Metres reach) const {
        size_t found = 0;
        for (Slot slot = 0; slot < world.slot_count(); ++slot) {
            const Box area = Box::around(world.table<Body>()[&Body::position][slot], reach);
            neighbours_of(world).for_each(area, 0, [&](const Neighbour&) { ++found; });
        }
        return found;
    }

    Registry registry = [] {
        Registry made;
        register_mechanics(made);
        return made;
    }();
    World world;
};

// Runs the jobs in another order, as threads might.
struct Backwards : Executor {
    void run(uint32_t count, FunctionRef<void(uint32_t)> job) const override {
        while (count-- > 0) job(count);
    }
};

}  // namespace

TEST_CASE("what one of a pile finds does not grow with the pile") {
    for (const uint32_t count : {500U, 4000U}) {
        Pile pile(count, {}, true);
        for (int tick = 0; tick < 30; ++tick) {
            pile.run(1);
            // The box touches at most four cells, or four square metres of cells that are full.
            REQUIRE(pile.finds(0.5_m) <= size_t{count} * most_in_plain_cell);
        }
    }
}

TEST_CASE("bodies at one point spread in all directions, and come apart") {
    const Body person;
    const Body barrel{.radius = 0.5_m, .damping = 5_hz};
    const Body crate{.shape = Shape::box, .radius = 0.4_m, .half_length = 0.4_m, .damping = 5_hz};
    for (const auto& [count, body] : {std::pair(60U, person), {600U, person}, {200U, barrel}, {200U, crate}}) {
        CAPTURE(count);
        CAPTURE(body.radius.raw);
        Pile pile(count, body, body.radius == person.radius);
        pile.run(300);
        std::array<uint32_t, 8> in_sector{};
        for (const Neighbour& each : neighbours_of(pile.world).all()) {
            const Angle bearing = angle_of(each.position) + 22_deg;
            ++in_sector[static_cast<uint16_t>(bearing.signed_steps()) * in_sector.size() / steps_per_turn];
        }
        CHECK(std::ranges::min(in_sector) >= count / 20);
        CHECK(neighbours_of(pile.world).surplus().empty());
        // Each finds itself.
        CHECK(pile.finds(body.radius) < count + count / 10);
    }
}

TEST_CASE("a pile hides neither a player nor a bystander, and a whole search misses nobody") {
    Pile pile(1000, {}, true);
    const EntityId player = pile.world.id_of(999);
    const EntityId beside = pile.world.id_of(998);
    const EntityId above = pile.world.id_of(997);
    pile.world.table<Playable>().untyped().attach(player.slot);
    pile.world.put(beside, Body{.position = {1.5_m, 0_m}});
    pile.world.put(above, Body{.level = 1});
    pile.run(1);
    const Neighbours& neighbours = neighbours_of(pile.world);
    std::set<Slot> seen;
    neighbours.for_each(Box::around({}, 3_m), [&](const Neighbour& body) { seen.insert(body.slot); });
    CHECK(seen.size() == room_in_square_metre + 2);
    for (const EntityId entity : {player, beside, above}) CHECK(seen.contains(entity.slot));
    size_t on_the_ground = 0;
    const auto count = [&](const Neighbour& other) { on_the_ground += other.level == 0 ? 1 : 0; };
    neighbours.for_each(Box::around({}, 3_m), count);
    neighbours.for_each_surplus(Box::around({}, 3_m), count);
    CHECK(on_the_ground == 999);
}

TEST_CASE("a pile spreads alike on any vector target, and in any order of work") {
    const Backwards backwards;
    std::set<uint64_t> hashes;
    for (const std::string_view target : vector_targets()) {
        use_vector_target(target);
        for (const Executor* executor : {&World::serial(), static_cast<const Executor*>(&backwards)}) {
            Pile pile(2500, {}, true, *executor);
            pile.world.put(pile.world.create(), Body{.kind = BodyKind::kinematic, .radius = 1_m});
            pile.run(20);
            hashes.insert(hash_of(pile.world));
        }
    }
    use_vector_target("");
    CHECK(hashes.size() == 1);
}

}  // namespace borough::piles_test
