#include "tools/bisect/bisect.hpp"

#include <doctest/doctest.h>

#include "sim/city/city.hpp"
#include "sim/world/step.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"
#include "tools/replay/perturb.hpp"

using namespace borough;
using namespace borough::test;

namespace {

Registry flipping(std::initializer_list<std::string_view> flips) {
    Registry registry = city_registry();
    for (const std::string_view flip : flips) perturb(registry, flip).or_throw();
    return registry;
}

struct TwoRuns {
    ScratchDir folder;
    Registry clean = city_registry();
    Playback playback{clean};
    int files = 0;
    Recording plain = record(clean);

    Recording record(const Registry& registry, const Setup& setup = two_people(),
                     const InputScript& script = busy_inputs) {
        const std::string path = folder / std::to_string(++files);
        record_run(registry, setup, 100, {.path = path, .checkpoint_seconds = 1}, script);
        return Recording::open(path).or_throw();
    }
    Findings compared_with(Recording other) { return bisect_recordings({"a", plain}, {"b", other}, playback); }
    Findings against(const Registry& registry) {
        return bisect_against(plain, *local_simulator(registry, World::serial()), playback);
    }
};

}  // namespace

TEST_CASE_FIXTURE(TwoRuns, "runs that agree are said to") {
    CHECK_FALSE(compared_with(record(clean)).diverged());
    CHECK_FALSE(against(clean).diverged());
    CHECK_FALSE(bisect_restoring(plain, playback).diverged());
}

TEST_CASE_FIXTURE(TwoRuns, "a flip after any system is traced to that system, entity and field") {
    for (const SystemInfo& system : clean.systems()) {
        const Findings found = against(flipping({"47:bob:body.mass:" + system.name}));
        CHECK(found.tick == 47);
        CHECK(found.system == system.name);
        REQUIRE(found.causes.total == 1);
        const FieldDifference& cause = found.causes.listed[0];
        CHECK(cause.name == "bob");
        CHECK(cause.entity == "1.1");
        CHECK(cause.field == "body.mass");
        CHECK(cause.a == "80");
        CHECK(cause.b == "80.00002");
        CHECK(found.repeats_from.value().tick == 46);
    }
}

TEST_CASE_FIXTURE(TwoRuns, "the cause comes ahead of its effects") {
    const auto moved = against(flipping({"21:bob:character.jump:players"}));
    REQUIRE(moved.causes.total == 1);
    CHECK(moved.causes.listed[0].field == "character.jump");
    REQUIRE(moved.effects.total > 0);
    CHECK(moved.effects.listed[0].field.starts_with("body."));
}

TEST_CASE_FIXTURE(TwoRuns, "the first difference is found though the runs agree again") {
    const Registry heals = flipping({"33:ann:character.jump_speed", "34:ann:character.jump_speed"});
    CHECK(against(heals).tick == 33);
    Recording healed = record(heals);
    REQUIRE(*healed.hash_at(100) == *plain.hash_at(100));
    const Findings found = compared_with(std::move(healed));
    CHECK(found.tick == 33);
    CHECK(mentions(report_text(found), "by tick 60 the two agree again"));
}

TEST_CASE_FIXTURE(TwoRuns, "a state that cannot be reproduced is not guessed at") {
    const Findings found = compared_with(record(flipping({"47:bob:body.mass"})));
    CHECK(found.tick == 47);
    CHECK_FALSE(found.system);
    CHECK(found.causes.total + found.effects.total == 0);
    CHECK(mentions(report_text(found), "tick 47 of b cannot be reproduced"));
    CHECK(found.later_tick == 60);
    REQUIRE(found.later.total == 1);
    CHECK(found.later.listed[0].field == "body.mass");

    const Findings at_checkpoint = compared_with(record(flipping({"60:bob:body.mass"})));
    CHECK_FALSE(at_checkpoint.system);
    CHECK(at_checkpoint.effects.listed.at(0).field == "body.mass");
}

TEST_CASE_FIXTURE(TwoRuns, "a counter that no repetition reaches gives a system that is said to be inferred") {
    const auto counting_from = [](int32_t first) {
        Registry registry = city_registry();
        registry.extend_system(0, [count = std::make_shared<int32_t>(first)](World& world) {
            if (world.tick() != 31) return;
            const Command set{"set", {{"entity", "bob"}, {"field", "body.mass"}, {"value", ++*count}}};
            REQUIRE(run_command_now(world, set).empty());
        });
        return registry;
    };
    Recording a = record(counting_from(5000));
    Recording b = record(counting_from(6000));
    const Findings found = bisect_recordings({"a", a}, {"b", b}, {counting_from(100)});
    CHECK(found.tick == 31);
    CHECK(found.system == "inputs");
    CHECK(found.inferred);
    CHECK(found.causes.listed.at(0).field == "body.mass");
    CHECK(mentions(report_text(found), "Inferred cause"));
}

TEST_CASE_FIXTURE(TwoRuns, "two builds that agree with each other are still held to the recording") {
    plain = record(flipping({"47:bob:body.mass"}));
    const Findings found = against(clean);
    CHECK(found.tick == 47);
    CHECK(found.a == "the recording");
}

TEST_CASE_FIXTURE(TwoRuns, "other inputs and another set-up are reported as that") {
    const Findings inputs = compared_with(record(clean, two_people(), [](const Setup& setup, Tick tick) {
        TickInputs made = busy_inputs(setup, tick);
        if (tick == 52) made.commands.push_back({"despawn", {{"entity", "ann"}}});
        return made;
    }));
    CHECK(inputs.cause == Findings::Cause::inputs);
    CHECK(inputs.tick == 52);
    CHECK(inputs.causes.listed.at(0).b == R"({"do": "despawn", "entity": "ann"})");

    const Findings setup = compared_with(record(clean, two_people(2)));
    CHECK(setup.cause == Findings::Cause::setup);
    CHECK(setup.causes.listed.at(0).field == "setup.seed");
}

TEST_CASE("--perturb names what is wrong with it") {
    Registry registry = city_registry();
    const auto error_of = [&](std::string_view typed) { return perturb(registry, typed).error().message; };
    CHECK(mentions(error_of("5:ann"), "must be TICK:ENTITY"));
    CHECK(mentions(error_of("0:ann:body.mass"), "from 1 up"));
    CHECK(mentions(error_of("99999999999:ann:body.mass"), "from 1 up"));
    CHECK(mentions(error_of("5:ann:bdy.mass"), "nearest is \"body\""));
    CHECK(mentions(error_of("5:ann:body.mas"), "nearest is \"mass\""));
    CHECK(mentions(error_of("5:ann:body.mass:bodys"), "nearest is \"bodies\""));
    std::string miss;
    REQUIRE(perturb(registry, "1:anne:Body.Mass", [&](const std::string& why) { miss = why; }));
    World world = world_of(registry, two_people());
    step(world, {});
    CHECK(mentions(miss, "nearest is \"ann\""));
}
