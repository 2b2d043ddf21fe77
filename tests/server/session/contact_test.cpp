// What a player feels at once, at a round trip of 120 ms: abilities, stamina, and contact with other bodies.

#include <doctest/doctest.h>

#include <cmath>

#include "client-sdk/src/units.hpp"
#include "sim/city/patrol/line_patrol.hpp"
#include "sim/mechanics/abilities.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

RigOptions distant_city(uint32_t tick_rate = 30) {
    return {.faults = {.delay = milliseconds(60)},
            .tick_rate = tick_rate,
            .spread = 400_m,
            .extend =
                [](Registry& registry) {
                    registry.set_up_command(
                        {"ability", {{"name", "dash"}, {"button", 0}, {"speed", 12}, {"cost", 30}, {"cooldown", 1}}});
                },
            .has_city = true};
}

// How far the boxes overlap, along the side on which that is least.
float drawn_overlap(const sdk::Entity& a, const sdk::Entity& b) {
    const auto reach = [](const sdk::Entity& box, float axis) {
        return (std::abs(std::cos(box.facing - axis)) * box.footprint.length +
                std::abs(std::sin(box.facing - axis)) * box.footprint.width) /
               2;
    };
    float least = 99;
    for (const float axis : {a.facing, a.facing + 1.5707963F, b.facing, b.facing + 1.5707963F}) {
        const float apart = std::abs((b.x - a.x) * std::cos(axis) + (b.y - a.y) * std::sin(axis));
        least = std::min(least, reach(a, axis) + reach(b, axis) - apart);
    }
    return least;
}

TEST_CASE("a dash shows in the next frame, and neither it nor a tired sprinter is corrected") {
    for (const uint32_t rate : {20U, 30U, 60U}) {
        CAPTURE(rate);
        Rig rig(distant_city(rate));
        sdk::Session& client = rig.add_player_at({});
        const EntityId self = Rig::own(client);
        rig.world.put(self, Stamina{});
        rig.order({"set", {{"entity", self}, {"field", "character.agility"}, {"value", 8}}});
        const uint64_t corrections = client.stats().corrections;
        REQUIRE(client.abilities().size() == 1);
        CHECK((client.abilities()[0].name == "dash" && client.abilities()[0].button == sdk::button::first_of_game));

        client.set_input({.aim = 0, .buttons = sdk::button::first_of_game});
        rig.run(milliseconds(1000 / rate + 10));
        CHECK(client.self()->x > 0);
        CHECK(client.stamina().value().points < 71);
        CHECK(client.abilities()[0].wait > 0.9F);
        CHECK(rig.world.get<Body>(self).velocity == Velocity{});

        Random random(rate, 0, {}, "test.dash");
        int spells_winded = 0;
        bool was_winded = false;
        rig.run(seconds(30), [&] {
            const bool is_winded = client.stamina().value().is_winded;
            spells_winded += is_winded && !was_winded ? 1 : 0;
            was_winded = is_winded;
            if (!random.chance(0.05_x)) return;
            client.set_input({.direction = sdk::to_radians(random.angle()),
                              .pace = sdk::sprint,
                              .buttons = random.chance(0.3_x) ? sdk::button::first_of_game : 0});
        });
        CHECK(spells_winded > 3);
        CHECK(client.stats().corrections == corrections);
    }
}

TEST_CASE("a dash that the server refuses is taken back") {
    Rig rig(distant_city());
    sdk::Session& client = rig.add_player_at({});
    const uint64_t corrections = client.stats().corrections;
    rig.server->submit({"revoke", {{"entity", Rig::own(client)}, {"ability", "dash"}}});
    client.set_input({.aim = 0, .buttons = sdk::button::first_of_game});
    rig.run(milliseconds(50));
    CHECK(client.self()->x > 0.1F);
    rig.run(seconds(2));
    CHECK(std::abs(client.self()->x) < 1e-3F);
    CHECK(client.abilities().empty());
    CHECK(client.stats().corrections <= corrections + 1);
}

TEST_CASE("walking among parked cars needs no correction") {
    Rig rig(distant_city());
    Random random(1, 0, {}, "test.car park");
    for (int i = 0; i < 16; ++i) rig.park_car({6_m * (i % 4) - 9_m, 6_m * (i / 4) - 9_m}, random.angle());
    sdk::Session& client = rig.add_player_at({});
    const uint64_t corrections = client.stats().corrections;
    int frames_held_up = 0;
    int frame = 0;
    sdk::Entity last = *client.self();
    rig.run(seconds(40), [&] {
        const sdk::Entity& self = *client.self();
        const float speed = std::hypot(self.x - last.x, self.y - last.y) / 0.005F;
        last = self;
        frames_held_up += frame % 400 > 100 && speed < 2.5F ? 1 : 0;
        if (frame++ % 400 != 0) return;
        const float x = sdk::to_float(random.between(-9_m, 9_m));
        const float y = sdk::to_float(random.between(-9_m, 9_m));
        client.set_input({.direction = std::atan2(y - self.y, x - self.x), .pace = sdk::run});
    });
    CHECK(frames_held_up > 200);
    CHECK(client.stats().corrections == corrections);
}

TEST_CASE("riding a platform there and back needs no correction, and the rider is drawn on it") {
    Rig rig(distant_city());
    const EntityId platform = rig.spawn("platform", {});
    rig.world.put(platform, LinePatrol{.speed = 3_mps, .distance = 5_m});
    sdk::Session& client = rig.add_player_at({0_m, 5_m});
    const EntityId self = Rig::own(client);
    const EntityId other = rig.spawn("player", rig.world.get<Body>(platform).position + Offset{0_m, 0.7_m});
    rig.move(self, rig.world.get<Body>(platform).position);
    rig.run(seconds(3));
    const uint64_t corrections = client.stats().corrections;
    float carried = 0;
    float x = client.self()->x;
    rig.run(seconds(20), [&] {
        carried += std::abs(client.self()->x - std::exchange(x, client.self()->x));
        REQUIRE(std::abs(x - drawn_by(client, platform)->x) < 0.2F);
        REQUIRE(std::abs(x - drawn_by(client, other)->x) < 0.2F);
    });
    CHECK(carried > 40);
    CHECK(client.stats().corrections == corrections);
}

TEST_CASE("a car that hits a parked one at 20 m/s is never drawn 0.3 m inside it, and never snaps back") {
    for (const Angle facing : {90_deg, 60_deg, 0_deg}) {
        for (const Metres aside : {0_m, 0.8_m}) {
            INFO(facing.signed_steps(), " ", aside.raw);
            Rig rig(distant_city());
            const EntityId own = rig.park_car({-100_m, 0_m}, 0_deg);
            sdk::Session& client = rig.add_player_at({-100_m, 2_m});
            rig.tap(client, sdk::button::enter);
            client.set_input({.throttle = 1});
            while (rig.world.get<Body>(own).velocity.x < 20_mps) rig.run(milliseconds(5));
            client.set_input({});
            const Point ahead = rig.world.get<Body>(own).position + Offset{30_m, aside};
            const EntityId parked = rig.park_car(ahead, facing);
            const uint64_t corrections = client.stats().corrections;
            float deepest = -9;
            float x = client.vehicle()->x;
            size_t crashes = 0;
            rig.run(seconds(4), [&] {
                REQUIRE(client.vehicle()->x > std::exchange(x, client.vehicle()->x) - 0.05F);
                if (const sdk::Entity* other = drawn_by(client, parked))
                    deepest = std::max(deepest, drawn_overlap(*client.vehicle(), *other));
                crashes += static_cast<size_t>(std::ranges::count(client.acts(), "crash", &sdk::Act::name));
            });
            CHECK(std::abs(deepest) < 0.3F);
            CHECK(crashes > 0);
            CHECK(drawn_by(client, parked)->x > sdk::to_float(ahead.x) + 3);
            CHECK(client.stats().corrections == corrections);
        }
    }
}

TEST_CASE("two players who meet head-on are never drawn inside each other's car") {
    Rig rig(distant_city());
    const std::array cars{rig.park_car({-40_m, 0_m}, 0_deg), rig.park_car({40_m, 0.5_m}, 180_deg)};
    const std::array drivers{&rig.add_player_at({-40_m, 2_m}), &rig.add_player_at({40_m, 2.5_m})};
    for (sdk::Session* driver : drivers) rig.tap(*driver, sdk::button::enter);
    for (sdk::Session* driver : drivers) driver->set_input({.throttle = 1});
    rig.run(seconds(8), [&] {
        for (size_t i = 0; i < 2; ++i) {
            if (const sdk::Entity* other = drawn_by(*drivers[i], cars[1 - i]))
                REQUIRE(drawn_overlap(*drivers[i]->vehicle(), *other) < 0.3F);
        }
    });
    CHECK(rig.world.get<Vehicle>(cars[0]).damage > 0.1_x);
}

TEST_CASE("a driver and a passenger hit what they aim at from 20 m/s") {
    for (const size_t seat : {0U, 1U}) {
        CAPTURE(seat);
        RigOptions options = distant_city();
        options.faults.delay = milliseconds(40);
        Rig rig(options);
        const EntityId car = rig.park_car({-300_m, 0_m}, 0_deg);
        const std::array riders{&rig.add_player_at({-300_m, 2_m}), &rig.add_player_at({-300_m, -2_m})};
        for (sdk::Session* rider : riders) rig.tap(*rider, sdk::button::enter);
        riders[0]->set_input({.throttle = 1});
        while (rig.world.get<Body>(car).velocity.x < 20_mps) rig.run(milliseconds(5));
        riders[0]->set_input({});
        sdk::Session& gunner = *riders[seat];
        size_t hits = 0;
        for (int shot = 0; shot < 10; ++shot) {
            const Point mark = rig.world.get<Body>(car).position + Offset{10_m, 10_m};
            rig.spawn("player", mark);
            rig.run(seconds(1), [&] {
                const sdk::Entity& own = gunner.occupants()[seat];
                const float ahead = sdk::to_float(mark.x) - own.x;
                gunner.set_input({.aim = std::atan2(sdk::to_float(mark.y) - own.y, ahead),
                                  .buttons = std::abs(ahead) < 1 ? sdk::button::fire : 0});
                hits += static_cast<size_t>(std::ranges::count(gunner.acts(), "hit", &sdk::Act::name));
            });
        }
        CHECK(hits == 10);
    }
}

TEST_CASE("skids and handbrake turns need no correction") {
    Rig rig(distant_city());
    rig.park_car({}, 0_deg);
    sdk::Session& client = rig.add_player_at({0_m, 2_m}, {.animation = true});
    rig.tap(client, sdk::button::enter);
    const uint64_t corrections = client.stats().corrections;
    client.set_input({.throttle = 1});
    rig.run(seconds(4));
    Random random(1, 0, {}, "test.skid");
    int frames_skidding = 0;
    rig.run(seconds(20), [&] {
        frames_skidding += (client.vehicle()->cues & sdk::cue::skidding) != 0 ? 1 : 0;
        if (!random.chance(0.01_x)) return;
        client.set_input({.buttons = random.chance(0.2_x) ? sdk::button::handbrake : 0,
                          .throttle = 1,
                          .steering = sdk::to_float(random.between(-1_x, 1_x))});
    });
    CHECK(frames_skidding > 400);
    CHECK(client.stats().corrections == corrections);
}

}  // namespace
}  // namespace borough::test
