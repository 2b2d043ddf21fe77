// Naming a floor by its elevation, and places that are drawn on floors.

#include <set>

#include "content/scenario/scenario.hpp"
#include "sim/city/city.hpp"
#include "sim/city/patrol/route_patrol.hpp"
#include "sim/map/floor_space.hpp"
#include "sim/state/value_text.hpp"
#include "tests/sim/city/storeys.hpp"
#include "tools/replay/trace.hpp"

namespace borough::test {
namespace {

double traced_number(Town& town, const std::string& key) {
    Tracer tracer(town.world().registry());
    const std::string line(tracer.line(town.world(), 0));
    const size_t found = line.find('"' + key + "\": ");
    return found == std::string::npos ? NAN : std::stod(line.substr(found + key.size() + 4));
}

struct OwnElevation {
    int32_t storey = 7;

    static constexpr std::string_view label = "elevation";
    static constexpr auto fields() { return field_list(field("storey", &OwnElevation::storey).traced_as("elevation")); }
};

}  // namespace

TEST_CASE("elevation chooses the nearest floor for spawn, place and move_to") {
    Town town(balcony_map(), entity("player", "p", 5, 5, "elevation = 3") +
                                 entity("player", "low", 6, 5, "elevation = 1") + entity("player", "plain", 7, 5) +
                                 entity("player", "ledge", -8, -8, "elevation = 1"));
    CHECK(std::abs(feet_of(town, "p") - 4) < 0.01);
    CHECK(std::abs(feet_of(town, "low")) < 0.01);
    CHECK(std::abs(feet_of(town, "plain")) < 0.01);
    CHECK(std::abs(feet_of(town, "ledge") - 0.9) < 0.01);

    town.order("place", {{"entity", "low"}, {"at", at(8, 8)}, {"elevation", 100}});
    send_to_floor(town, "p", 5, 5, 0, true);
    CHECK(gets_there(town, 20));
    CHECK(std::abs(feet_of(town, "p")) < 0.01);
    CHECK(town.gap("p", at(5, 5)) < 0.5);
    CHECK(std::abs(feet_of(town, "low") - 4) < 0.01);
}

TEST_CASE("a place with no floor named is on the lowest floor of the largest region") {
    // The deck is the largest floor, so it has level 0. A shed with a roof stands apart from it.
    LevelBuilder level;
    level.slope({0, 0, 3}, {20, 20, 3}).slope({-6, 0, 0}, {0, 4, 3}).slope({-12, -6, 0}, {-6, 4, 0});
    level.slope({-12, -6, 5}, {-8, -2, 5}).slope({-12, -6, -4}, {-8, -2, -4});
    Town town(level.baked(), entity("player", "p", -10, -4));
    CHECK(std::abs(feet_of(town, "p")) < 0.01);
}

TEST_CASE("mistakes with elevation are named") {
    const auto mistakes = [](const std::string& text) { return mistakes_in(text, balcony_map()); };
    CHECK(mentions(mistakes(entity("player", "p", 5, 5, "elevation = 3;level = 0")), "give only one"));
    CHECK(mentions(mistakes_in(entity("player", "p", 5, 5, "elevation = 3;level = 0")), "give only one"));
    CHECK(mentions(mistakes(entity("player", "p", 5, 5, "level = 99")), "level 99 has no ground"));
    CHECK(mentions(mistakes(entity("player", "p", 5, 5, "elevation = \"high\"")), "\"elevation\" must be"));
    CHECK(mentions(mistakes(entity("player", "p", 5, 5, "elevaton = 3")), "elevation"));
    CHECK(mistakes(entity("player", "p", 5, 5, "elevation = 8000")).empty());
    CHECK(mentions(mistakes(entity("player", "p", 5, 5, "elevation = 8001")), "8000"));
    CHECK(mentions(mistakes("[[entity]]\nprefab = \"player\"\nelevation = 3"), "give \"at\""));
    CHECK(mentions(mistakes("route = [{ points = [{ at = \"p\", elevation = 1 }] }]\n" + entity("player", "p", 5, 5)),
                   "leave \"elevation\" out"));

    LevelBuilder islands;
    const auto map = islands.slope({0, 0, 0}, {4, 4, 0}).slope({10, 0, 0}, {14, 4, 0}).baked();
    CHECK(mentions(mistakes_in(entity("player", "p", 7, 2, "elevation = 0"), map), "no ground within 1 m"));
    CHECK(mentions(
        mistakes_in("event = [{ do = \"move_to\", entity = \"p\", to = [7, 2] }]\n" + entity("player", "p", 2, 2), map),
        "no ground within 1 m"));
    Town beside(map, entity("player", "p", 4.5, 2));
    CHECK(has_ground(*map, beside.position("p"), beside.get<Body>("p").level));
}

TEST_CASE("elevation does nothing on a flat map") {
    Town with(entity("pedestrian", "p", 1, 2, "elevation = 30"));
    Town without(entity("pedestrian", "p", 1, 2));
    send_to_floor(with, "p", 5, 5, -7);
    send_to(without, 5, 5);
    with.run(2);
    without.run(2);
    CHECK(hash_of(with.world()) == hash_of(without.world()));
    CHECK(std::isnan(traced_number(with, "elevation")));
}

TEST_CASE("a game's own component named elevation keeps its keys and its place in traces") {
    Registry registry = city_registry();
    registry.component<OwnElevation>();
    const std::string text =
        entity("player", "a", 5, 5, "elevation = {}") + entity("player", "b", 6, 5, "elevation = { storey = 2 }");
    const scenario::Loaded loaded =
        scenario::load_scenario(registry, {.text = "map = \"open\"\n" + text, .baked = balcony_map()});
    const World& world = loaded.world.value();
    CHECK(world.get<OwnElevation>(world.find("a").or_throw()).storey == 7);
    CHECK(world.get<OwnElevation>(world.find("b").or_throw()).storey == 2);
    Tracer tracer(registry);
    const std::string line(tracer.line(world, 0));
    CHECK(mentions(line, "\"elevation\": 7"));
    CHECK(!mentions(line, "\"elevation\": 0"));
}

TEST_CASE("a trace gives a car's elevation, size, pitch and roll") {
    LevelBuilder level;
    const auto hill = level.slope({-10, -10, 0}, {10, 10, 4}).baked();
    const double grade = std::atan(0.2) * 180 / 3.14159265;
    Town uphill(hill, parked_car("car", 0, 0));
    CHECK(std::abs(traced_number(uphill, "elevation") - 2) < 0.01);
    CHECK(std::abs(traced_number(uphill, "length") - 4.4) < 0.01);
    CHECK(std::abs(traced_number(uphill, "width") - 1.8) < 0.01);
    CHECK(std::abs(traced_number(uphill, "pitch") - grade) < 0.2);
    CHECK(std::abs(traced_number(uphill, "roll")) < 0.2);
    Town northward(hill, parked_car("car", 0, 0, 90));
    CHECK(std::abs(traced_number(northward, "roll") + grade) < 0.2);
    Town flat(parked_car("car", 0, 0));
    CHECK(std::abs(traced_number(flat, "length") - 4.4) < 0.01);
    CHECK(std::isnan(traced_number(flat, "pitch")));
}

TEST_CASE("entities with no place are spread by area over the floors that can be reached") {
    constexpr int count = 300;
    std::string text;
    for (int i = 0; i < count; ++i) text += "[[entity]]\nprefab = \"player\"\nname = \"p" + std::to_string(i) + "\"\n";
    Town town(balcony_map(), text);
    const Map& map = town.world().map();
    int upstairs = 0;
    for (int i = 0; i < count; ++i) {
        const std::string name = "p" + std::to_string(i);
        const Body body = town.get<Body>(name);
        const Index<NavCell> cell = cell_at(map, body.position, body.level);
        REQUIRE(map.nav_cells.has(cell));
        CHECK(map.nav_cells[cell].region == 0);
        upstairs += feet_of(town, name) > 3.9 ? 1 : 0;
    }
    // The balcony has 70 m2 of about 780.
    CHECK(upstairs > 12);
    CHECK(upstairs < 45);
}

TEST_CASE("with no scenario, guards patrol the floors of a level") {
    const Registry registry = city_registry();
    const scenario::Loaded loaded = scenario::load_scenario(registry, {.map = "open", .baked = balcony_map()});
    CHECK(loaded.world.value().table<RoutePatrol>().size() == 4);

    Town town(balcony_map(), "population = { patrollers = 12 }");
    std::set<uint32_t> went_upstairs;
    const Columns<RoutePatrol> patrols = town.world().table<RoutePatrol>();
    town.run(60, [&] {
        for (uint32_t row = 0; row < patrols.size() && town.world().tick() % 30 == 0; ++row) {
            if (feet_of(town, entity_text(town.world().id_of(patrols.slot_of(row)))) > 3.9) went_upstairs.insert(row);
        }
    });
    CHECK(town.refusals().empty());
    CHECK(!went_upstairs.empty());
    for (uint32_t row = 0; row < patrols.size(); ++row)
        CHECK(town.acts<Arrive>(entity_text(town.world().id_of(patrols.slot_of(row)))).size() >= 2);

    const int64_t most = FloorSpace(*balcony_map()).area_m2() / 2;
    const auto with_guards = [](int64_t guards) {
        return mistakes_in("population = { patrollers = " + std::to_string(guards) + " }", balcony_map());
    };
    CHECK(with_guards(most).empty());
    CHECK(mentions(with_guards(most + 1), "m2 of floor"));
}

}  // namespace borough::test
