#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "client-sdk/src/units.hpp"
#include "server/session/input_queue.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/mechanics/health.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

std::vector<Wall> thicket_of_walls() {
    Random random(5, 0, {}, "test.walls");
    std::vector<Wall> walls;
    for (int i = 0; i < 60; ++i) {
        const Point from{random.between(-12_m, 12_m), random.between(-12_m, 12_m)};
        walls.push_back({from, from + direction_of(random.angle()) * 2.5_m});
    }
    return walls;
}

// A new input in one frame of ten.
void play_wildly(Rig& rig, sdk::Session& client, Time duration) {
    Random random(rig.options.seed, rig.world.tick(), {}, "test.play");
    rig.run(duration, [&] {
        if (!random.chance(0.1_x)) return;
        client.set_input({sdk::to_radians(random.angle()) / 2, sdk::to_float(random.between(0_x, 3_x)),
                          sdk::to_radians(random.angle()), random.chance(0.1_x) ? sdk::button::jump : 0});
    });
}

TEST_CASE("running and jumping among walls at 100 ms round trip needs no correction") {
    for (const uint32_t rate : {10U, 30U, 120U}) {
        CAPTURE(rate);
        Rig rig({.seed = rate,
                 .faults = {.delay = milliseconds(50)},
                 .tick_rate = rate,
                 .spread = 15_m,
                 .walls = thicket_of_walls()});
        sdk::Session& client = rig.add_client();
        play_wildly(rig, client, seconds(20));
        CHECK(client.stats().snapshots > 19 * rate);
        CHECK(client.stats().corrections == 0);
        // Each tick has its own input, and they wait no longer than they must.
        const PlayerInput last = rig.applied.back().players.at(0);
        CHECK(last.sequence == rig.world.tick());
        CHECK(rig.world.tick() - last.seen_tick <= rate / 10 + 6);
    }
}

TEST_CASE("an input moves the player at once, long before the server has heard") {
    Rig rig({.faults = {.delay = milliseconds(200)}});
    sdk::Session& client = rig.add_client();
    rig.run(seconds(3));
    const sdk::Entity before = *client.self();
    client.set_input({.direction = 0, .pace = sdk::sprint});
    rig.run(milliseconds(180));
    CHECK(client.self()->x > before.x + 0.3F);
    CHECK(rig.world.get<Body>(id_of(before.id)).velocity == Velocity{});
}

TEST_CASE("a push that the client could not know of is corrected, smoothly and exactly") {
    Rig rig({.faults = {.delay = milliseconds(50)}});
    sdk::Session& client = rig.add_client();
    rig.run(seconds(2));
    const EntityId own = id_of(client.self()->id);
    rig.world.table<Body>()[&Body::position][own.slot].x += 1_m;
    float x = client.self()->x;
    rig.run(seconds(2), [&] { REQUIRE(std::abs(client.self()->x - std::exchange(x, client.self()->x)) < 0.1F); });
    CHECK(client.stats().corrections == 1);
    CHECK(std::abs(x - sdk::to_float(rig.world.get<Body>(own).position.x)) < 1e-4F);
}

TEST_CASE("prediction follows a change of build, and stops while there is no character") {
    Rig rig({.faults = {.delay = milliseconds(50)}});
    sdk::Session& client = rig.add_client();
    rig.run(seconds(1));
    const EntityId own = id_of(client.self()->id);
    rig.world.table<Character>()[&Character::agility][own.slot] = 2_hz;
    rig.run(seconds(1));
    play_wildly(rig, client, seconds(3));
    CHECK(client.stats().corrections == 0);
    rig.world.destroy(own);
    play_wildly(rig, client, seconds(1));
    CHECK(client.state() == sdk::State::playing);
    CHECK(client.self() == nullptr);
}

TEST_CASE("a dead player is not predicted, and is again on coming back") {
    Rig rig({.faults = {.delay = milliseconds(50)}});
    sdk::Session& client = rig.add_client();
    rig.run(seconds(1));
    rig.world.put(id_of(client.self()->id), Health{0_x, Condition::dead, rig.world.after(3_s)});
    rig.run(milliseconds(500));
    const float x = client.self()->x;
    client.set_input({.pace = sdk::sprint});
    rig.run(seconds(2));
    CHECK(client.self()->activity == "dead");
    CHECK(client.self()->x == x);
    CHECK(client.stats().corrections == 0);
    rig.run(seconds(2));
    client.set_input({});
    rig.run(milliseconds(150));
    CHECK(client.self()->vx < sdk::to_float(rig.world.get<Body>(id_of(client.self()->id)).velocity.x) - 1);
}

TEST_CASE("over a dreadful link nearly every input is still in time") {
    Rig rig({.faults = dreadful_link});
    sdk::Session& client = rig.add_client();
    play_wildly(rig, client, seconds(5));
    rig.applied.clear();
    const Tick first = rig.world.tick() + 1;
    play_wildly(rig, client, seconds(30));
    size_t in_time = 0;
    for (size_t i = 0; i < rig.applied.size(); ++i) {
        in_time += rig.applied[i].players.size() == 1 && rig.applied[i].players[0].sequence == first + i ? 1 : 0;
    }
    CHECK(in_time > rig.applied.size() * 98 / 100);
}

TEST_CASE("the client's clock recovers from a longer round trip and from a server that stalled") {
    Rig rig;
    sdk::Session& client = rig.add_client();
    play_wildly(rig, client, seconds(2));
    const auto settles = [&] {
        play_wildly(rig, client, seconds(8));
        const uint64_t corrections = client.stats().corrections;
        play_wildly(rig, client, seconds(3));
        CHECK(client.stats().corrections == corrections);
        const PlayerInput last = rig.applied.back().players.at(0);
        CHECK(last.sequence == rig.world.tick());
        return rig.world.tick() - last.seen_tick;
    };
    rig.network.set_faults({.delay = milliseconds(250)});
    CHECK(settles() > 15);
    rig.network.set_faults({});
    rig.server_runs = false;
    play_wildly(rig, client, seconds(6));
    rig.server_runs = true;
    play_wildly(rig, client, seconds(4));
    float delay_ms = 0;
    rig.run(milliseconds(100), [&] { delay_ms = std::max(delay_ms, client.stats().interpolation_delay_ms); });
    CHECK(delay_ms > 0);
    CHECK(settles() < 7);
}

TEST_CASE("a jump between two ticks is not missed") {
    Rig rig;
    sdk::Session& client = rig.add_client();
    rig.run(seconds(1));
    client.set_input({.buttons = sdk::button::jump});
    client.set_input({});
    rig.run(milliseconds(300));
    CHECK(rig.world.get<Body>(id_of(client.self()->id)).height > 0.3_m);
    rig.run(seconds(1));
    CHECK(client.self()->z == 0);
}

TEST_CASE("input that is not a number stands still") {
    Rig rig;
    sdk::Session& client = rig.add_client();
    client.set_input({NAN, NAN, INFINITY});
    rig.run(seconds(1));
    CHECK(rig.applied.back().players.at(0).pace == 0);
}

TEST_CASE("others move smoothly, and the delay grows only with a worse link") {
    const auto delay_over = [](const LinkFaults& faults) {
        Rig rig({.faults = faults, .settings = {.view_radius = 500_m}});
        sdk::Session& runner = rig.add_client();
        const sdk::Session& watcher = rig.add_client();
        rig.run(seconds(5));
        float angle = 0;
        std::optional<sdk::Entity> last;
        double delay_ms = 0;
        rig.run(seconds(10), [&] {
            runner.set_input({.direction = angle += 0.005F, .pace = sdk::run});
            const sdk::Entity drawn = watcher.entities()[watcher.entities()[0].id == runner.self()->id ? 0 : 1];
            // A run covers 2.5 cm in a frame, and 17 cm in a tick.
            if (last && angle > 1)
                REQUIRE(std::abs(std::hypot(drawn.x - last->x, drawn.y - last->y) - 0.025F) < 0.015F);
            last = drawn;
            delay_ms += watcher.stats().interpolation_delay_ms / 2000;
        });
        return delay_ms;
    };
    const double on_a_good_link = delay_over({.delay = milliseconds(50)});
    CHECK(on_a_good_link < 34);
    CHECK(delay_over({0.05, 0.05, milliseconds(50), milliseconds(40)}) > on_a_good_link + 20);
}

InputsDatagram paces_ending_at(uint32_t newest, std::initializer_list<uint8_t> paces, uint32_t buttons = 0) {
    InputsDatagram datagram{newest};
    for (const uint8_t pace : paces)
        datagram.frames.push_back({.seen_tick = UINT32_MAX, .buttons = buttons, .pace = pace});
    return datagram;
}

TEST_CASE("an input applies once, at its own tick") {
    InputQueue queue;
    queue.add(paces_ending_at(12, {1, 2}), 10);
    queue.add(paces_ending_at(12, {1, 2}), 10);
    const PlayerInput first = *queue.take(7, 11);
    CHECK(first == PlayerInput{.player = 7, .sequence = 11, .seen_tick = 10, .pace = 1});
    queue.add(paces_ending_at(12, {1, 2}), 11);
    CHECK(queue.take(7, 12)->pace == 2);
    queue.add(paces_ending_at(12, {1, 2}), 12);
    CHECK_FALSE(queue.take(7, 13));
    queue.add(paces_ending_at(14 + max_input_lead, {3}), 13);
    CHECK(queue.newest() == 12);
}

TEST_CASE("of inputs that came too late the newest applies, with any jump") {
    InputQueue queue;
    queue.add(paces_ending_at(8, {1}, button_jump | 1U << 12), 10);
    queue.add(paces_ending_at(9, {1, 2}), 10);
    const PlayerInput late = *queue.take(7, 11);
    CHECK(late.sequence == 9);
    CHECK(late.pace == 2);
    CHECK(late.buttons == button_jump);
    CHECK_FALSE(queue.take(7, 12));
}

}  // namespace
}  // namespace borough::test
