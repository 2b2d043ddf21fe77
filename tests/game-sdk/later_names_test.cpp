// A game and a scenario take names that a later release builds in. The built-ins here stand in for that release's.

#include <doctest/doctest.h>

#include "content/scenario/scenario.hpp"
#include "game-sdk/src/game_definition.hpp"
#include "server/snapshots/replicated_schema.hpp"
#include "sim/mechanics/weapons.hpp"
#include "sim/world/blueprint.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/prefabs.hpp"
#include "sim/world/step.hpp"
#include "tools/replay/trace.hpp"

namespace later_names_test {

using namespace borough;

template <bool BuiltIn>
struct Klaxon {
    int32_t volume = BuiltIn ? 1 : 100;

    static constexpr std::string_view label = "klaxon";
    static constexpr auto fields() { return field_list(field("volume", &Klaxon::volume).seen_by(Audience::everyone)); }
};

template <bool BuiltIn>
struct Toot {
    int32_t volume = 0;

    static constexpr std::string_view label = "toot";
    static constexpr auto fields() { return field_list(field("volume", &Toot::volume).seen_by(Audience::everyone)); }
};

template <bool BuiltIn>
struct Tolls {
    int32_t price = 0;

    static constexpr std::string_view label = "tolls";
    static constexpr auto fields() { return field_list(field("price", &Tolls::price)); }
};

struct Hail {
    static constexpr std::string_view label = "hail";
    static constexpr auto fields() { return field_list(); }
};

Status hail_built_in_cart(World& world, const Hail& /*command*/) {
    const Result<Index<Prefab>> prefab = built_in_prefab(world, "cart");
    if (!prefab) return prefab.error();
    const Result<EntityId> cart = Blueprint(world, *prefab).spawn(world, false);
    return cart ? Status{} : cart.error();
}

// Written as any built-in is, with no thought for games.
void register_later_release(Registry& registry) {
    registry.component<Klaxon<true>>();
    registry.single<Tolls<true>>();
    registry.act<Toot<true>>();
    registry.command<Hail>(hail_built_in_cart);
    registry.system(Stage::react, "tooting", [](World& world) {
        const Columns<const Klaxon<true>> klaxons = world.table<Klaxon<true>>();
        for (uint32_t row = 0; row < klaxons.size(); ++row)
            world.emit(Act::of(Toot<true>{klaxons.get(row).volume}, world.id_of(klaxons.slot_of(row)), {}));
    });
    registry.set_up_command({"weapon", {{"name", "whip"}, {"damage", 1}}});
    registry.prefab("cart", {{"body", {}}, {"klaxon.volume", 2}});
    registry.prefab("wagon", {{"extends", "cart"}, {"klaxon.volume", 3}});
    registry.prefab("carter", {{"extends", "mage"}, {"ranged.weapon", "whip"}});
}

// What its on_act() handlers hear is added to `heard`.
game::Game game_of_first_release(std::vector<std::string>& heard) {
    game::Game made("carts", 1);
    made.component<Klaxon<false>>();
    made.single<Tolls<false>>();
    made.act<Toot<false>>();
    made.weapon("whip", {{"damage", 50}});
    // Before its base, so it has to wait.
    made.prefab("dray", {{"extends", "cart"}});
    made.prefab("cart", {{"body", {}}, {"klaxon.volume", 200}});
    made.command<Hail>([](game::World& world, const Hail&) -> Status {
        const Result<EntityId> cart = world.spawn("cart");
        return cart ? Status{} : cart.error();
    });
    made.system(game::Stage::react, "tooting", [](game::World& world) {
        for (const EntityId entity : world.all<Klaxon<false>>())
            world.emit(Toot<false>{world.read<int32_t>(entity, "klaxon.volume").value_or(0)}, entity);
    });
    made.on_act("toot", [&heard](game::World&, const game::Act& act) {
        heard.push_back("own " + std::to_string(act.read<int32_t>("volume")));
    });
    return made;
}

Registry later_registry(const game::Game& of) {
    return game::Access::definition(of).registry([](Registry& registry) { register_later_release(registry); });
}

World world_of(const Registry& registry, const std::string& text) {
    scenario::Loaded loaded = scenario::load_scenario(registry, {.path = "scenario", .text = text});
    for (const scenario::Diagnostic& mistake : loaded.mistakes) FAIL_CHECK(mistake.message);
    REQUIRE(loaded.world);
    return std::move(*loaded.world);
}

World reloaded(const World& world, const Registry& registry) {
    Bytes saved;
    save(world, saved);
    return load(registry, world.shared_map(), saved).or_throw();
}

// Such as "cart klaxon 200", for a new entity of the prefab.
std::string spawned(World& inner, const std::string& prefab) {
    game::World world = game::Access::world(inner);
    const EntityId entity = world.spawn(prefab).or_throw();
    std::string text = world.prefab(entity);
    for (const TableInfo& table : inner.registry().tables()) {
        const std::string name(table.schema->name);
        if (!name.ends_with("klaxon") || !world.has(entity, name)) continue;
        text += " " + name + " " + std::to_string(world.read<int32_t>(entity, name + ".volume").value_or(0));
    }
    world.run("despawn", {{"entity", entity}}).or_throw();
    return text;
}

struct Carts {
    std::vector<std::string> heard;
    game::Game carts = game_of_first_release(heard);
    const TickInputs no_inputs;
};

TEST_CASE_FIXTURE(Carts, "later names: a game's and a scenario's own win, beside the built-in ones, saved or not") {
    carts.on_act("borough_toot", [&](game::World&, const game::Act& act) {
        heard.push_back(std::string(act.name()) + " " + std::to_string(act.read<int32_t>("volume")));
    });
    const Registry registry = later_registry(carts);
    World first = world_of(registry, R"(
        tolls.price = 7
        borough_tolls.price = 8
        prefab.wagon = { body = {}, klaxon = { volume = 300 } }
        prefab.dog.klaxon.volume = 400
    )");
    World second = reloaded(first, registry);
    CHECK(hash_of(first) == hash_of(second));
    for (World* inner : {&first, &second}) {
        game::World world = game::Access::world(*inner);
        CHECK(spawned(*inner, "cart") == "cart klaxon 200");
        CHECK(spawned(*inner, "dray") == "dray klaxon 200");
        CHECK(spawned(*inner, "wagon") == "wagon klaxon 300");
        CHECK(spawned(*inner, "dog") == "dog klaxon 400");
        CHECK(spawned(*inner, "borough_cart") == "borough_cart borough_klaxon 2");
        CHECK(spawned(*inner, "borough_wagon") == "borough_wagon borough_klaxon 3");
        CHECK(world.single<Tolls<false>>().price == 7);
        CHECK(inner->single<Tolls<true>>().price == 8);
        CHECK(find_weapon(*inner, "whip")->damage == 50_x);
        const EntityId carter = world.spawn("carter").or_throw();
        CHECK(find_weapon(*inner, world.read<std::string>(carter, "ranged.weapon").value_or(""))->damage == 1_x);

        REQUIRE(world.run("hail"));
        REQUIRE(world.run("borough_hail"));
        const EntityId built_in = world.all("borough_klaxon").at(0);
        REQUIRE(world.run("set", {{"entity", built_in}, {"field", "borough_klaxon.volume"}, {"value", 5}}));
        CHECK(!world.run("set", {{"entity", built_in}, {"field", "klaxon.volume"}, {"value", 5}}));
        *inner = reloaded(*inner, registry);
        heard.clear();
        step(*inner, no_inputs);
        CHECK(heard == std::vector<std::string>{"borough_toot 5", "own 200"});
        CHECK(std::ranges::count_if(inner->acts(), [](const Act& act) { return act.as<Toot<true>>().has_value(); }) ==
              1);
    }
}

TEST_CASE_FIXTURE(Carts, "later names: traces and the Welcome tell the two apart") {
    const Registry registry = later_registry(carts);
    World world =
        world_of(registry, R"(entity = [{ prefab = "cart" }, { prefab = "borough_cart" }, { prefab = "wagon" }])");
    step(world, no_inputs);
    Tracer tracer(registry);
    tracer.note_acts(world);
    const std::string_view trace = tracer.line(world, 0);
    for (const std::string name : {"cart", "borough_cart", "wagon", "toot", "borough_toot"})
        CHECK_MESSAGE(trace.find('"' + name + '"') != std::string::npos, name);

    Welcome welcome;
    ReplicatedSchema(world).describe(welcome);
    const auto count = [](const auto& list, std::string_view name) {
        return std::ranges::count_if(list, [name](const auto& item) { return item.name == name; });
    };
    for (const std::string prefix : {"", "borough_"}) {
        CHECK(count(welcome.prefabs, prefix + "cart") == 1);
        CHECK(count(welcome.fields, prefix + "klaxon.volume") == 1);
        CHECK(std::ranges::count(welcome.acts, prefix + "toot") == 1);
        CHECK(std::ranges::count(welcome.weapons, prefix + "whip") == 1);
    }
    CHECK(count(welcome.prefabs, "wagon") == 1);
}

TEST_CASE("later names: a built-in that nothing displaces goes by its plain name, and answers to both") {
    game::Game plain("plain", 1);
    const Registry registry = later_registry(plain);
    World world = world_of(registry, "prefab.borough_cart.borough_klaxon.volume = 9\nborough_tolls.price = 8");
    CHECK(world.single<Tolls<true>>().price == 8);
    for (const std::string prefix : {"", "borough_"}) {
        CHECK(spawned(world, prefix + "cart") == "cart klaxon 9");
        CHECK(find_weapon(world, prefix + "whip")->name.view() == "whip");
        CHECK(registry.find_act(prefix + "toot").or_throw()->name == "toot");
        CHECK(run_command_now(world, {prefix + "hail"}).empty());
        Registry copy = registry;
        CHECK_NOTHROW(copy.replace_system(prefix + "tooting", {}));
    }
    CHECK(!find_prefab(world, "borough_dog"));
}

TEST_CASE("later names: it does not matter which came first, or whether the built-in's feature is left out") {
    Registry registry;
    registry.add_built_ins([](Registry& city) {
        city.component<Klaxon<true>>();
        city.leave_out([](Registry& feature) { feature.single<Tolls<true>>(); });
    });
    registry.component<Klaxon<false>>();
    registry.single<Tolls<false>>();
    CHECK(registry.find_component("klaxon")->declared == &schema_of<Klaxon<false>>());
    CHECK(registry.find_component("borough_klaxon")->declared == &schema_of<Klaxon<true>>());
    CHECK(!registry.find_table("tolls")->dormant);
    CHECK(registry.find_table("borough_tolls")->dormant);
}

TEST_CASE_FIXTURE(Carts, "later names: a checkpoint from before the built-ins loads with the game's meaning") {
    const Registry earlier = game::Access::definition(carts).registry();
    const Registry later = later_registry(carts);
    World world = reloaded(world_of(earlier, "tolls.price = 7\nentity = [{ prefab = \"cart\" }]"), later);
    CHECK(spawned(world, "cart") == "cart klaxon 200");
    CHECK(game::Access::world(world).single<Tolls<false>>().price == 7);
    CHECK(world.single<Tolls<true>>().price == 0);
    CHECK(world.table<Klaxon<true>>().size() == 0);
    CHECK(!built_in_prefab(world, "cart"));
    step(world, no_inputs);
    CHECK(heard == std::vector<std::string>{"own 200"});
}

TEST_CASE_FIXTURE(Carts, "later names: state stays with its owner when a game takes a name or gives it up") {
    const Registry without = later_registry(game::Game("carts", 1));
    const Registry with = later_registry(carts);
    const std::string one_cart = R"(entity = [{ prefab = "cart" }])";

    World taken = reloaded(world_of(without, one_cart), with);
    CHECK(taken.table<Klaxon<true>>().size() == 1);
    CHECK(game::Access::world(taken).all("klaxon").empty());

    World given_up = reloaded(world_of(with, one_cart), without);
    CHECK(given_up.table<Klaxon<true>>().size() == 0);
    CHECK(spawned(given_up, "cart") == "cart");
}

}  // namespace later_names_test
