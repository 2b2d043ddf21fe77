// The order of a scenario's tables, and of the built-in ones before them, changes nothing.

#include "sim/city/patrol/route.hpp"
#include "sim/mechanics/body.hpp"
#include "sim/world/prefabs.hpp"
#include "tests/content/scenario/loading.hpp"

namespace borough::test {

TEST_CASE("a change to a built-in prefab reaches its descendants, except in what they set themselves") {
    Registry registry = city_registry();
    registry.prefab("porter", {{"extends", "dog_walker"}, {"body.mass", 80}});
    const scenario::Loaded loaded = sound(load_text(R"(prefab.dog_walker = { body.damping = 3 }
        prefab.pedestrian = { kind = "citizen", body = { mass = 55, radius = 0.4, damping = 1 } }
        entity = [{ prefab = "dog_walker", at = [0, 0] }, { prefab = "porter", at = [5, 0] }])",
                                                    {}, registry));
    const Columns<const Body> bodies = loaded.world->table<Body>();
    for (const Slot slot : {0, 1}) {
        CHECK(bodies.get(slot).radius == 0.4_m);
        CHECK(bodies.get(slot).damping == 3_hz);
        CHECK(bodies.get(slot).mass == (slot == 0 ? 55_x : 80_x));
        CHECK(prefab_of(*loaded.world, slot).kind.view() == "citizen");
    }
    CHECK(mistakes_of(load_text("prefab.pedestrian.extends = 'dog_walker'")) ==
          "1:19 \"dog_walker\" already extends this prefab\n");
}

TEST_CASE("a route's points keep their order when their entities have to wait for others") {
    const std::string entities = R"(entity = [{ prefab = "dog", name = "late", at = [0, 0], owner = "walker" },
        { prefab = "crate", name = "early", at = [5, 0] }, { prefab = "dog_walker", name = "walker", at = [1, 0] }]
        )";
    const scenario::Loaded loaded = sound(load_text(
        entities + R"(route.points = [{ at = "late" }, { at = "early" }, { at = [9, 9] }, { at = "walker" }])"));
    const World& world = *loaded.world;
    const EntityId* anchors = world.table<RoutePoint>()[&RoutePoint::anchor];
    CHECK(std::vector(anchors, anchors + world.table<RoutePoint>().size()) ==
          std::vector{*world.find("late"), *world.find("early"), EntityId{}, *world.find("walker")});
    CHECK(load_text(entities + R"(route.points = [{ at = "nobody" }, { at = "late" }, { at = "nothing" }])")
              .mistakes.size() == 2);
}

}  // namespace borough::test
