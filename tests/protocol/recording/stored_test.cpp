// format-1.replay was written by the first release, from the game with planted bugs. It is never made again.

#include <doctest/doctest.h>

#include "protocol/recording/playback.hpp"
#include "sim/city/city.hpp"
#include "sim/mechanics/body.hpp"
#include "tests/support/paths.hpp"

using namespace borough;

TEST_CASE("a stored recording of format 1 opens whole") {
    Replayed<Recording> recording = Recording::open(test::source_dir() / "tests/protocol/recording/format-1.replay");
    REQUIRE_MESSAGE(recording, recording.error().message);
    const auto& [origin, setup, map] = recording->header();
    CHECK(rules_text(origin.rules) == "borough 1, planted 1");
    CHECK(setup.events.at(0).command.find("at")->numbers == std::vector<int64_t>{1'500'000, -2'000'000});
    CHECK_FALSE(map->lanes.empty());
    CHECK_FALSE(recording->truncated());
    CHECK(*recording->hash_at(90) == 0x7f54d2bf31d422c1);

    std::vector<std::string> commands;
    size_t moving = 0;
    for (Tick tick = 1; tick <= 90; ++tick) {
        const TickInputs& inputs = recording->ticks_from(tick)->front().inputs;
        for (const Command& command : inputs.commands) commands.push_back(command.name);
        for (const PlayerInput& input : inputs.players) moving += input.pace > 0 ? 1 : 0;
    }
    CHECK(commands == std::vector<std::string>{"join", "join", "gunshot", "leave", "leave"});
    CHECK(moving > 0);

    const Registry registry = city_registry();
    CHECK(verify(*recording, {registry}).fault.value().kind == Fault::Kind::other_rules);
    CHECK(recording->checkpoint_ticks() == std::vector<Tick>{0, 60, 90});
    for (const Tick tick : recording->checkpoint_ticks()) {
        const Replayed<World> world = world_at(*recording, tick, {registry});
        REQUIRE_MESSAGE(world, world.error().message);
        CHECK(world->get<Body>(*world->find("Zoë")).mass == 80_x);
        CHECK(world->slot_count() >= 15);
    }
}
