// Buttons, shots and cars, from the SDK to the world and back.

#include <doctest/doctest.h>

#include <cmath>

#include "client-sdk/src/units.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

// How often the button went down in the world's inputs, and for how many inputs it was down.
std::pair<int, int> presses_of(const Rig& rig, uint32_t button) {
    std::pair<int, int> count;
    bool was_down = false;
    for (const TickInputs& inputs : rig.applied) {
        if (inputs.players.empty()) continue;
        const bool is_down = (inputs.players[0].buttons & button) != 0;
        count.first += is_down && !was_down ? 1 : 0;
        count.second += is_down ? 1 : 0;
        was_down = is_down;
    }
    return count;
}

TEST_CASE("no press is missed or doubled, however short, over a dreadful link with outages") {
    constexpr std::array buttons{sdk::button::fire, sdk::button::talk, sdk::button::first_of_game << 15};
    for (const uint64_t seed : {1U, 2U, 3U}) {
        CAPTURE(seed);
        Rig rig({.seed = seed, .faults = dreadful_link});
        sdk::Session& client = rig.add_client();
        rig.run(seconds(3));
        Random random(seed, 0, {}, "test.presses");
        std::array<int, buttons.size()> pressed{};
        sdk::Input input;
        const auto toggle = [&](size_t which) {
            input.buttons ^= buttons[which];
            pressed[which] += (input.buttons & buttons[which]) != 0 ? 1 : 0;
            client.set_input(input);
        };
        const auto press_about = [&] {
            if (!random.chance(0.02_x)) return;
            const size_t which = random.below(buttons.size());
            // Up to two whole presses between two updates.
            for (uint32_t changes = 1 + random.below(4); changes > 0; --changes) toggle(which);
        };
        for (int round = 0; round < 6; ++round) {
            rig.run(seconds(4), press_about);
            rig.network.set_faults({.loss = 1});
            rig.run(milliseconds(1200), press_about);
            rig.network.set_faults(dreadful_link);
        }
        rig.run(seconds(3));
        for (size_t which = 0; which < buttons.size(); ++which) {
            REQUIRE(pressed[which] > 30);
            CHECK(presses_of(rig, buttons[which]).first == pressed[which]);
        }
        CHECK(presses_of(rig, sdk::button::talk).second == pressed[1]);
    }
}

TEST_CASE("a held button stays down through slow frames, and one that acts once does not act again on reconnecting") {
    Rig rig;
    sdk::Session& client = rig.add_client(sdk::Options{});
    rig.run(seconds(1));
    client.set_input({.buttons = sdk::button::brake | sdk::button::enter});
    for (int frame = 0; frame < 10; ++frame) {
        std::unique_ptr<sdk::Session> paused = std::move(rig.clients.back());
        rig.clients.clear();
        rig.run(milliseconds(150));
        rig.clients.push_back(std::move(paused));
        rig.run(milliseconds(5));
    }
    CHECK(presses_of(rig, sdk::button::brake).first == 1);
    rig.restart_server();
    rig.run(seconds(5));
    CHECK(client.stats().reconnects == 1);
    CHECK(presses_of(rig, sdk::button::enter) == std::pair(1, 1));
}

// Of ten shots at a sprinter 20 m away, each aimed at where it is drawn.
int hits_on_a_sprinter(Time round_trip, uint32_t tick_rate) {
    Rig rig({.faults = {.delay = round_trip / 2}, .tick_rate = tick_rate});
    sdk::Session& shooter = rig.add_client();
    sdk::Session& runner = rig.add_client();
    rig.run(seconds(4));
    const EntityId target = Rig::own(runner);
    rig.move(Rig::own(shooter), {});
    rig.move(target, {20_m, -25_m});
    rig.world.put(target, Health{1000_x});
    runner.set_input({.direction = 1.5708F, .pace = sdk::sprint});
    rig.run(seconds(2));
    int hits = 0;
    for (int shot = 0; shot <= 10; ++shot) {
        const sdk::Entity* seen = drawn_by(shooter, target);
        if (shot < 10) shooter.set_input({.aim = std::atan2(seen->y, seen->x), .buttons = sdk::button::fire});
        shooter.set_input({.aim = 3});
        rig.run(milliseconds(shot < 10 ? 415 : 1000), [&] {
            for (const sdk::Act& act : shooter.acts())
                hits += act.name == "hit" && id_of(find(act.fields, "target")->entity) == target ? 1 : 0;
        });
    }
    CHECK(find(runner.self()->fields, "health.points")->number() == 1000 - 34 * hits);
    return hits;
}

TEST_CASE("a shot is judged against what the shooter saw, up to 250 ms back") {
    // By the time that the shot arrives, the sprinter is over a metre from where it was seen.
    for (const uint32_t tick_rate : {30U, 60U}) {
        CAPTURE(tick_rate);
        CHECK(hits_on_a_sprinter(milliseconds(100), tick_rate) == 10);
        CHECK(hits_on_a_sprinter(milliseconds(400), tick_rate) == 0);
    }
}

RigOptions yard_with_cars() {
    return {.faults = {.delay = milliseconds(50)},
            .spread = 25_m,
            .walls = {{{8_m, 5_m}, {15_m, -9_m}}},
            .extend = [](Registry& registry) {
                registry.prefab("van", {{"kind", "car"},
                                        {"body.kind", "driven"},
                                        {"body.shape", "box"},
                                        {"body.radius", 1},
                                        {"body.half_length", 2.5_m},
                                        {"vehicle.engine", 6}});
            }};
}

TEST_CASE("a player gets in, drives among walls at 100 ms round trip with no correction, and gets out") {
    Rig rig(yard_with_cars());
    sdk::Session& driver = rig.add_client();
    sdk::Session& passenger = rig.add_client();
    rig.run(seconds(2));
    const EntityId van = rig.spawn("van", {});
    rig.move(Rig::own(driver), {0_m, 2_m});
    rig.move(Rig::own(passenger), {0_m, -2_m});
    rig.run(seconds(1));
    const uint64_t corrections = driver.stats().corrections;
    const EntityId self = Rig::own(driver);
    rig.tap(passenger, sdk::button::ride);
    rig.tap(driver, sdk::button::enter);
    REQUIRE((driver.is_driving() && passenger.vehicle() != nullptr && !passenger.is_driving()));
    CHECK(id_of(driver.vehicle()->id) == van);
    CHECK((driver.vehicle()->footprint.is_box && driver.vehicle()->footprint.length == 5));
    CHECK((Rig::own(driver) == self && drawn_by(driver, self) == nullptr));
    CHECK(find(driver.self()->fields, "health.points")->number() == 100);

    driver.set_input({.throttle = 1});
    rig.run(milliseconds(70));
    CHECK(driver.vehicle()->vx > 0);
    CHECK(rig.world.get<Body>(van).velocity == Velocity{});

    Random random(1, 0, {}, "test.drive");
    float metres = 0;
    sdk::Entity last = *driver.vehicle();
    rig.run(seconds(20), [&] {
        const sdk::Entity& now = *driver.vehicle();
        metres += std::hypot(now.x - last.x, now.y - last.y);
        last = now;
        REQUIRE((driver.self()->x == now.x && passenger.self()->x == passenger.vehicle()->x));
        if (!random.chance(0.005_x)) return;
        driver.set_input({.buttons = random.chance(0.1_x) ? sdk::button::brake : 0,
                          .throttle = random.chance(0.6_x) ? 0.7F : -1,
                          .steering = sdk::to_float(random.between(-1_x, 1_x))});
    });
    CHECK(metres > 30);
    CHECK(driver.stats().corrections == corrections);

    driver.set_input({.buttons = sdk::button::brake});
    rig.run(seconds(3));
    rig.tap(driver, sdk::button::enter);
    CHECK((driver.vehicle() == nullptr && drawn_by(driver, self) == driver.self()));
}

}  // namespace
}  // namespace borough::test
