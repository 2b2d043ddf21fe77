// The limits of docs/scenarios.md, docs/levels.md, docs/patrols.md and the world that they make.

#include "tests/support/limits.hpp"

#include "sim/world/blueprint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"
#include "tests/content/scenario/loading.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

// Baking is left out, as the largest city takes minutes.
std::string scenario_error(const std::string& text) {
    static const std::shared_ptr<const Map> ground = sound(load_text("")).map;
    return mistakes_of(scenario::load_scenario(city(), {.text = text, .baked = ground}));
}

auto scenario_with_number(const std::string& pattern) {
    return [pattern](int64_t number) { return scenario_error(with_number(pattern, number)); };
}

auto scenario_with_list(const std::string& start, const std::string& item, const std::string& end = "]") {
    return [=](int64_t count) { return scenario_error(start + numbered_copies(item + ",\n", count) + end); };
}

scenario::Loaded load_level_text(const std::string& text) {
    const ScratchDir folder;
    return scenario::load_level(scenario::level_request(folder.write("level.geojson", text)));
}

std::string first_mistake(const scenario::Loaded& level) {
    return level.mistakes.empty() ? "" : level.mistakes[0].message;
}

// It has 13 values, and those of `extra`.
std::string level_with_member(const std::string& extra) {
    return R"({"type": "FeatureCollection", "units": "metres", "extra": )" + extra +
           R"(, "features": [{"type": "Feature",
        "properties": {"type": "prop"}, "geometry": {"type": "Point", "coordinates": [1, 2]}}]})";
}

std::string list_of_zeros(int64_t count) {
    std::string list = "[0";
    while (--count > 0) list.append(",0", 2);
    return list + "]";
}

std::string nested_lists(int64_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST_CASE("limits: a scenario's file") {
    // No key takes so deep a value, so one that is read is an unknown key.
    const auto nested = [](int64_t depth) {
        const std::string mistakes = scenario_error("a = " + nested_lists(depth));
        return mistakes.starts_with("1:1 unknown key") && std::ranges::count(mistakes, '\n') == 1 ? "" : mistakes;
    };
    const auto outline = scenario_with_list("building.points = [[0, 9], ", "[@, 0]");
    check_limits({
        {"bytes", 8 << 20, [](int64_t n) { return scenario_error(padded_to("seed = 1", n)); }, "8 MiB at most"},
        {"depth", 16, nested, "16 deep at most"},
        {"entities", 20'000, scenario_with_list("entity = [", "{ prefab = 'crate', at = [0, 0] }"), "20000 at most"},
        {"other tables", 100'000, scenario_with_list("door = [", "{ at = [0, 0] }"), "100000 at most"},
        {"kinds of prop", 200, scenario_with_list("prop_kind = [", "{ name = 'kind@' }"), "200 at most"},
        {"points of a street", 10'000, scenario_with_list("street.points = [", "[@, 0]"), "up to 10000 points"},
        {"points of an outline", 10'000, [&](int64_t n) { return outline(n - 1); }, "up to 10000 points"},
        {"points of a route", 1024, scenario_with_list("route.points = [", "{ at = [1, 1] }"), "1024 points"},
        {"bytes of a name", 64,
         [](int64_t n) {
             return scenario_error("entity = { prefab = 'crate', at = [0, 0], name = '" + std::string(n, 'a') + "' }");
         },
         "64 bytes"},
    });
}

TEST_CASE("limits: a scenario's numbers") {
    check_limits({
        {"tick rate", 120, scenario_with_number("tick_rate = @"), "from 10 to 120"},
        {"tick rate", 10, scenario_with_number("tick_rate = @"), "from 10 to 120", -1},
        {"blocks across", 128, scenario_with_number("city.blocks = [@, 1]"), "from 1 to 128"},
        {"blocks up", 128, scenario_with_number("city.blocks = [1, @]"), "from 1 to 128"},
        {"clients", 3900, scenario_with_number("net.max_clients = @"), "from 1 to 3900"},
        {"view radius", 1000, scenario_with_number("net.view_radius = @"), "from 1 to 1000"},
        {"east", 15'950, scenario_with_number("prop.at = [@, 0]"), "to 15950"},
        {"south", -15'950, scenario_with_number("prop.at = [0, @]"), "from -15950", -1},
        {"level", 15, scenario_with_number("prop = { at = [0, 0], level = @ }"), "from -15 to 15"},
        {"level", -15, scenario_with_number("prop = { at = [0, 0], level = @ }"), "from -15 to 15", -1},
        {"lanes", 8, scenario_with_number("street = { points = [[0, 0], [90, 0]], lanes = @ }"), "from 1 to 8"},
        {"position", 16'000, scenario_with_number("event = { tick = 1, do = 'gunshot', at = [@, 0] }"), "16000"},
        {"an event's tick", 2'147'483'647, scenario_with_number("event = { tick = @, do = 'flag', name = 'a' }"),
         "to 2147483647"},
        {"a number in a command", 1'000'000'000'000,
         scenario_with_number("entity = { prefab = 'crate', at = [0, 0], facing = @ }"), "1e12 at most"},
    });
}

TEST_CASE("limits: a route's point is snapped from 2 m away") {
    // The mesh ends 0.3 m outside the wall.
    const auto from_mesh = [](int64_t centimetres) {
        return mistakes_of(load_text(
            with_number("building.points = [[0, 0], [10, 0], [10, 10], [0, 10]]\nroute.points = [{ at = [@e-2, 5] }]",
                        centimetres - 30)));
    };
    check_limits({{"centimetres", 199, from_mesh, "more than 2 m", 2}});
}

TEST_CASE("limits: GeoJSON") {
    const auto error = [](const std::string& text) { return first_mistake(load_level_text(text)); };
    const auto with_values = [&](int64_t n) { return error(level_with_member(list_of_zeros(n - 14))); };
    check_limits({
        {"bytes", 32 << 20, [&](int64_t n) { return error(padded_to(level_with_member("0"), n)); }, "32 MiB at most"},
        {"values", 2'000'000, with_values, "2000000 values at most"},
        {"depth", 16, [&](int64_t n) { return error(level_with_member(nested_lists(n - 1))); }, "16 deep at most"},
    });
}

TEST_CASE("a level of 1,500 houses loads") {
    std::string houses;
    for (int house = 0; house < 1500; ++house) {
        const auto corner = [&](int east, int north) {
            return "[" + std::to_string(house % 40 * 12 + east) + ", " + std::to_string(house / 40 * 12 + north) + "]";
        };
        houses += house == 0 ? "" : ",\n";
        houses += R"({"type": "Feature", "properties": {"type": "building", "height": 6}, )";
        houses += R"("geometry": {"type": "Polygon", "coordinates": [[)";
        houses +=
            corner(0, 0) + "," + corner(8, 0) + "," + corner(8, 8) + "," + corner(0, 8) + "," + corner(0, 0) + "]]}}";
    }
    const scenario::Loaded level = load_level_text(R"({"units": "metres", "features": [)" + houses + "]}");
    REQUIRE(first_mistake(level) == "");
    CHECK(level.map->outlines.size() == 1500);
}

TEST_CASE("limits: a world's flags") {
    const auto refusal = [](int64_t count) {
        scenario::Loaded loaded = sound(load_text(""));
        TickInputs inputs;
        for (int64_t i = 0; i < count; ++i) inputs.commands.push_back({"flag", {{"name", with_number("flag@", i)}}});
        step(*loaded.world, inputs);
        for (const Act& act : loaded.world->acts()) {
            if (const std::optional<Refused> refused = act.as<Refused>()) return std::string(refused->reason.view());
        }
        return std::string();
    };
    check_limits({{"flags", 4096, refusal, "4096 flags"}});
}

TEST_CASE("limits: a world's entities and prefabs" * doctest::test_suite("slow") * doctest::skip()) {
    scenario::Loaded loaded = sound(load_text(""));
    World& world = *loaded.world;
    const auto spawning = [&](int64_t count) {
        Blueprint crate(world, find_prefab(world, "crate").or_throw());
        while (world.slot_count() < count - 1) crate.spawn(world, true).or_throw();
        return error_in(crate.spawn(world, true));
    };
    const auto defining = [built_in = world.table<Prefab>().size()](int64_t count) {
        return scenario_error(numbered_copies("prefab.p@ = {}\n", count - built_in) + "prefab.crate.body.mass = 3");
    };
    check_limits({
        {"entities", 1'048'576, spawning, "1048576 entities"},
        {"prefabs", 4096, defining, "the limit is 4096"},
    });
}

}  // namespace
}  // namespace borough::test
