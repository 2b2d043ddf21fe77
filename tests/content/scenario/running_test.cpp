#include <atomic>
#include <nlohmann/json.hpp>

#include "protocol/io/executors/executors.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"
#include "tests/content/scenario/loading.hpp"
#include "tools/bisect/restore_check.hpp"
#include "tools/replay/trace.hpp"

namespace borough::test {
namespace {

// A game's own component, act and table, which no tool has heard of.
struct Cat {
    uint32_t purrs = 0;
    EntityId prey;

    static constexpr std::string_view label = "cat";
    static constexpr auto fields() {
        return field_list(field("purrs", &Cat::purrs).traced_as("purrs"), field("prey", &Cat::prey).traced_as("prey"));
    }
};

struct Purr {
    Metres heard_to;

    static constexpr std::string_view label = "purr";
    static constexpr auto fields() { return field_list(field("heard_to", &Purr::heard_to)); }
};

struct Weather {
    Ratio rain;

    static constexpr std::string_view label = "weather";
    static constexpr auto fields() { return field_list(field("rain", &Weather::rain)); }
};

Registry cat_registry(std::function<void(World&)> mind) {
    Registry registry = city_registry();
    registry.component<Cat>();
    registry.single<Weather>();
    registry.act<Purr>();
    registry.system(Stage::decide, "cats", std::move(mind));
    return registry;
}

const std::string cat_scenario = R"(weather.rain = 0.5
entity = [{ prefab = "crate", name = 'say "hi"', at = [1.25, -2], facing = 90, cat = { purrs = 2, prey = "mouse" } },
          { prefab = "crate", name = "mouse", at = [9, 9] }])";

struct ForgottenCount {
    uint32_t ticks = 0;
};

std::optional<RestoreFailure> first_restore_failure(std::function<void(World&)> mind) {
    const Registry registry = cat_registry(std::move(mind));
    scenario::Loaded loaded = sound(load_text(cat_scenario, {}, registry));
    Bytes saved;
    for (Tick tick = 1; tick <= 5; ++tick) {
        std::optional<RestoreFailure> failure = step_checking_restore(*loaded.world, {}, saved);
        CHECK(loaded.world->tick() == tick);
        if (failure) return failure;
    }
    return std::nullopt;
}

}  // namespace

TEST_CASE("a trace line has a game's own fields and every act since the line before") {
    const Registry registry = cat_registry([](World& world) {
        world.emit(Act::of(Purr{1.5_m}, world.id_of(0), {2_m, 0.5_m}));
    });
    scenario::Loaded loaded = sound(load_text(cat_scenario, {}, registry));
    World& world = *loaded.world;
    CHECK(world.single<Weather>().rain == 0.5_x);
    Tracer tracer(registry);
    const auto line = [&] { return nlohmann::json::parse(tracer.line(world, 0xabc)); };
    CHECK(line()["entities"][1] == nlohmann::json::parse(R"({"id": "1.1", "name": "say \"hi\"", "prefab": "crate",
        "kind": "object", "pos": [1.25, -2, 0], "vel": [0, 0, 0], "facing": 90, "level": 0, "surface": "ground",
        "activity": "idle", "purrs": 2, "prey": "0.1"})"));

    for (const TickInputs& inputs : {TickInputs{}, TickInputs{}, TickInputs{{{"despawn", {{"entity", "mouse"}}}}}}) {
        step(world, inputs);
        tracer.note_acts(world);
    }
    const nlohmann::json later = line();
    CHECK(later["tick"] == 3);
    CHECK(later["time"] == 0.1);
    CHECK(later["hash"] == "0000000000000abc");
    REQUIRE(later["acts"].size() == 3);
    CHECK(later["acts"][1] ==
          nlohmann::json::parse(R"({"act": "purr", "tick": 2, "by": "0.1", "at": [2, 0.5], "heard_to": 1.5})"));
    CHECK(later["acts"][2]["by"].is_null());
    REQUIRE(later["entities"].size() == 1);
    CHECK(later["entities"][0].at("prey").is_null());
    CHECK(line()["acts"].empty());
}

TEST_CASE("the restore check passes state that is kept in tables") {
    CHECK(!first_restore_failure([](World& world) { ++world.table<Cat>()[&Cat::purrs][0]; }));
}

TEST_CASE("the restore check names the tick, the system and the field that a cache changed") {
    const std::optional<RestoreFailure> failure = first_restore_failure(
        [](World& world) { world.table<Cat>()[&Cat::purrs][0] = ++world.cache<ForgottenCount>().ticks / 3; });
    REQUIRE(failure);
    CHECK(failure->tick == 3);
    CHECK(failure->system == "cats");
    REQUIRE(failure->differences.total == 1);
    const Difference& found = failure->differences.listed[0];
    CHECK(found.table + "." + found.field + " " + found.a + " " + found.b == "cat.purrs 1 0");
}

TEST_CASE("the restore check finds acts that differ, and state that does not load") {
    const std::optional<RestoreFailure> acts = first_restore_failure([](World& world) {
        world.emit(Act::of(Purr{1_m * static_cast<int32_t>(++world.cache<ForgottenCount>().ticks)}, {}, {}));
    });
    REQUIRE(acts);
    CHECK(acts->tick == 2);
    CHECK(acts->cause == "the loaded copy's acts differ");

    const std::optional<RestoreFailure> range =
        first_restore_failure([](World& world) { world.table<Body>()[&Body::half_length][0] = 50_m; });
    REQUIRE(range);
    CHECK(!range->system);
    CHECK(range->cause.find("half_length") != std::string::npos);
}

TEST_CASE("every executor runs each job once, also from inside a job") {
    for (const uint32_t threads : {1U, 2U, available_cores() + 3}) {
        const std::unique_ptr<Executor> executor = make_executor(threads);
        for (const uint32_t count : {0U, 1U, 2U, 500U}) {
            std::vector<std::atomic<int>> runs(count);
            executor->run(count, [&](uint32_t i) { executor->run(3, [&](uint32_t) { ++runs[i]; }); });
            CHECK(std::count(runs.begin(), runs.end(), 3) == count);
        }
        CHECK_THROWS_AS(executor->run(9, [](uint32_t) { throw BadInput("from a job"); }), BadInput);
    }
}

}  // namespace borough::test
