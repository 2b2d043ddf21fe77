#include "sim/city/population.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/content/scenario/loading.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

const std::string plain_scenario = R"(seed = 5
tick_rate = 20
[tuning.person]
walk = 2
[[wall]]
from = [0, 9]
to = [3, 9]
[prefab.heavy_crate]
extends = "crate"
body = { mass = 300, kind = "kinematic" }
[[entity]]
prefab = "heavy_crate"
name = "Käthe"
at = [3, 4]
[[entity]]
prefab = "dog_walker"
at = [-3, 4]
[[event]]
tick = 3
do = "despawn"
entity = "Käthe"
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    size_t at = text.find(from);
    REQUIRE(at != std::string::npos);
    for (; at != std::string::npos; at = text.find(from, at + to.size())) text.replace(at, from.size(), to);
    return text;
}

std::string as_utf16(const std::string& utf8, bool big_endian) {
    std::string wide;
    for (const char c : replaced(utf8, "ä", "\xe4")) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return wide;
}

Body body_named(const scenario::Loaded& loaded, std::string_view name) {
    return loaded.world->get<Body>(loaded.world->find(name).or_throw());
}

}  // namespace

TEST_CASE("a scenario's values reach the world") {
    const scenario::Loaded loaded = sound(load_text(plain_scenario + "[net]\nview_radius = 60.5\nmax_clients = 8\n"));
    CHECK(loaded.setup.seed == 5);
    CHECK(loaded.world->tick_rate() == 20);
    CHECK(loaded.world->single<PersonTuning>().walk == 2_mps);
    CHECK(body_named(loaded, "Käthe").position == Point{3_m, 4_m});
    CHECK(body_named(loaded, "Käthe").mass == 300_x);
    CHECK(body_named(loaded, "Käthe").radius == 0.3_m);
    CHECK(loaded.setup.events == std::vector<Event>{{3, {"despawn", {{"entity", "Käthe"}}}}});
    CHECK(loaded.net.view_radius == 60.5);
    CHECK(loaded.net.max_clients == 8);
    CHECK(loaded.net.kbit_per_client == 256);
}

TEST_CASE("a file as people save or type it gives the same world") {
    const std::string& plain = plain_scenario;
    const uint64_t expected = hash_of(*sound(load_text(plain)).world);
    for (const std::string& variant : {
             "\xef\xbb\xbf" + plain,
             replaced(plain, "\n", "\r\n"),
             replaced(plain, "\n", "\r"),
             replaced(plain, "\n", " \t\r\r\n"),
             plain.substr(0, plain.size() - 1),
             "\xff\xfe" + as_utf16(replaced(plain, "\n", "\r\n"), false),
             "\xfe\xff" + as_utf16(plain, true),
             as_utf16(plain, false),
             "# caf\xe9, saved as Windows-1252\n" + plain,
             replaced(replaced(replaced(plain, "= 5", "= 5.0"), "= 20", "= 2e1"), "tick = 3", "tick = 3.0"),
             replaced(plain, "walk = 2", "Walk = 2.0"),
             replaced(plain, "tick_rate", "Tick-Rate"),
             replaced(plain, "\"dog_walker\"", "\"Dog-Walker\""),
             replaced(replaced(plain, "\"kinematic\"", "\"KINEMATIC\""), "\"despawn\"", "\"Despawn\""),
             replaced(plain, "[[entity]]\nprefab = \"heavy", "[[Entity]]\nprefab = \"Heavy"),
             replaced(plain, "[[wall]]", "[wall]"),
             replaced(plain, "body = { mass = 300, kind = \"kinematic\" }", "body.mass = 300\nBody.kind = 'kinematic'"),
         }) {
        CAPTURE(variant);
        const scenario::Loaded loaded = sound(load_text(variant));
        CHECK(hash_of(*loaded.world) == expected);
        CHECK(loaded.setup.events.at(0).tick == 3);
    }
}

TEST_CASE("a # or a bracket in a text is part of it") {
    const scenario::Loaded loaded = sound(load_text(R"(entity = [{ prefab = "crate", name = "a\"#[", at = [1, 0] },
        { prefab = "crate", name = '''b'#'''', at = [2, 0] }, { prefab = "crate", name = 'c\', at = [3, 0] }] # it's)"));
    CHECK(body_named(loaded, "a\"#[").position.x == 1_m);
    CHECK(body_named(loaded, "b'#'").position.x == 2_m);
    CHECK(body_named(loaded, "c\\").position.x == 3_m);
}

TEST_CASE("events are ordered by tick, and within a tick as they were written") {
    const scenario::Loaded loaded = sound(load_text(R"(event = [{ tick = 9, do = "despawn", entity = "1.1" },
        { tick = 2, do = "despawn", entity = "2.1" }, { tick = 9, do = "despawn", entity = "3.1" }])"));
    std::string order;
    for (const Event& event : loaded.setup.events) order += event.command.find("entity")->texts[0] + " ";
    CHECK(order == "2.1 1.1 3.1 ");
}

TEST_CASE("a change to a built-in prefab reaches one that extends it, wherever it is written") {
    const scenario::Loaded loaded = sound(load_text(R"(entity = [{ prefab = "big", name = "it", at = [0, 0] }]
        prefab.big = { extends = "crate", body.radius = 2 }
        prefab.crate = { body.mass = 55 })"));
    CHECK(body_named(loaded, "it").mass == 55_x);
    CHECK(body_named(loaded, "it").radius == 2_m);
}

TEST_CASE("--set takes any key, and a bare word as text") {
    const scenario::Loaded loaded = sound(load_text(
        plain_scenario, {"Tick-Rate = 60", "tuning.person.run=4.5", "entity.Käthe.at=7,-8", "entity.1.name=the walker",
                         "entity.1.at=[1, 2]", "prefab.heavy_crate.body.kind=dynamic", "net.max_clients=3"}));
    CHECK(loaded.world->tick_rate() == 60);
    CHECK(loaded.world->single<PersonTuning>().walk == 2_mps);
    CHECK(loaded.world->single<PersonTuning>().run == 4.5_mps);
    CHECK(body_named(loaded, "Käthe").position == Point{7_m, -8_m});
    CHECK(body_named(loaded, "Käthe").kind == BodyKind::dynamic);
    CHECK(body_named(loaded, "the walker").position == Point{1_m, 2_m});
    CHECK(loaded.net.max_clients == 3);
}

TEST_CASE("a map's path is relative to the file, and geometry reaches the map") {
    const scenario::Loaded baked = sound(load_text(R"(gate = [{ name = "west", from = [0, 0], to = [0, 3], level = 1 }]
        building = [{ points = [[9, 9], [19, 9], [19, 19], [19, 19], [9, 9]], height = 7 }])"));
    REQUIRE(baked.world->map().gateways.size() == 1);
    CHECK(baked.world->map().gateways.begin()->level == 1);
    CHECK(baked.world->map().outlines.begin()->height == 7_m);

    const ScratchDir folder;
    std::filesystem::create_directory(folder / "maps");
    const ByteView bytes = baked.world->map().bytes();
    folder.write("maps/level.map", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    for (const char* text : {"map = 'maps/level.map'", "map = 'maps\\level.map'"}) {
        const scenario::Loaded loaded = sound(scenario::load_scenario(city(), {folder.write("a.toml", text)}));
        CHECK(loaded.world->map().gateways.size() == 1);
    }
}

TEST_CASE("with no scenario the crowd fits the map, and --set changes only what it names") {
    const auto crowd = [](const scenario::LoadRequest& request) {
        return sound(scenario::load_scenario(city(), request)).world->single<Population>();
    };
    const Population bare = crowd({.map = "open"});
    CHECK(bare.pedestrians + bare.cars == 0);
    const Population small = crowd({.settings = {"city.blocks=2,2", "population.cars=3"}});
    CHECK(small.cars == 3);
    CHECK((small.pedestrians > 50 && small.pedestrians < 400));
}

TEST_CASE("the examples have no mistakes") {
    for (const char* name : {"street.toml", "depot.toml", "rush-hour.toml"}) {
        CAPTURE(name);
        CHECK(sound(scenario::load_scenario(city(), {source_dir() / "examples" / name})).world->slot_count() > 3);
    }
}

}  // namespace borough::test
