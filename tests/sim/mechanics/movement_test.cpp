#include <doctest/doctest.h>

#include <set>

#include "sim/mechanics/body_scan.hpp"
#include "sim/mechanics/mechanics.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/neighbours.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/mechanics/steering.hpp"
#include "sim/mechanics/vector/free_motion.hpp"
#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

// A yard of 40 m with a wall along x = 5, a sharp wedge, a post and a ramp.
std::shared_ptr<const Map> walled_yard(Point centre = {}) {
    MapData data;
    data.facts.low = centre - Offset{20_m, 20_m};
    data.facts.high = centre + Offset{20_m, 20_m};
    const auto add_wall = [&](Offset from, Offset to, Metres radius = {}) {
        data.walls.push_back({centre + from, centre + to, radius});
    };
    add_wall({5_m, -20_m}, {5_m, 20_m});
    add_wall({-15_m, 10_m}, {-5_m, 11_m});
    add_wall({-15_m, 10_m}, {-5_m, 9.5_m});
    add_wall({-3_m, -3_m}, {-3_m, -3_m}, 0.4_m);
    data.ramps.push_back({centre + Offset{-12_m, -10_m}, centre + Offset{-8_m, -10_m}, 0, 1});
    return Map::decode(Map::encode(data)).or_throw();
}

Motion walked(const Map& map, Point from, Velocity velocity, int ticks) {
    Motion motion{from};
    for (int i = 0; i < ticks; ++i) motion = move_character(motion, {velocity}, {}, map, 1_s / 30);
    return motion;
}

struct Yard {
    explicit Yard(std::shared_ptr<const Map> map = walled_yard()) : world(registry, std::move(map)) {
        REQUIRE(set_up(world, {}).empty());
    }

    Registry registry = [] {
        Registry made;
        register_mechanics(made);
        return made;
    }();
    World world;
};

}  // namespace

TEST_CASE("a character stops at a wall, slides along it and is held by the world's edge") {
    const auto map = walled_yard();
    const Motion slid = walked(*map, {}, {3_mps, 1_mps}, 150);
    CHECK(slid.position.x == 4.75_m);
    CHECK(slid.position.y > 4.7_m);
    CHECK(walked(*map, {}, {0_mps, -5_mps}, 200).position.y == -19.75_m);
}

TEST_CASE("no speed takes a body through a wall or out of a wedge") {
    const auto map = walled_yard();
    Random random(1, 0, {}, "test");
    for (int trial = 0; trial < 60; ++trial) {
        Motion motion{trial % 2 == 0 ? Point{} : Point{-7_m, 10.2_m}};
        for (int tick = 0; tick < 30; ++tick) {
            const Angle heading = trial % 2 == 0 ? random.angle() : 178_deg + Angle::from_steps(random.below(1000));
            slide(motion, direction_of(heading) * random.between(0_m, 10_m), 0.25_m, *map);
            if (motion.level != 0) break;
            REQUIRE(motion.position.x < 5_m);
            if (trial % 2 == 1) REQUIRE(!wall_between(*map, {-7_m, 10.2_m}, motion.position, 0));
        }
    }
}

TEST_CASE("a ramp changes the level, and walls hold their own level only") {
    const auto map = walled_yard();
    Motion motion = walked(*map, {-10_m, -8_m}, {0_mps, -2_mps}, 60);
    REQUIRE(motion.level == 1);
    slide(motion, {20_m, 0_m}, 0.25_m, *map);
    CHECK(motion.position.x == 10_m);
}

TEST_CASE("a body that cuts across the end of a ramp is never left on a bridge's level, outside its parapets") {
    MapData data;
    data.facts.low = {-20_m, -20_m};
    data.facts.high = {20_m, 20_m};
    for (const Metres x : {-1_m, 1_m}) data.walls.push_back({.from = {x, 3_m}, .to = {x, -20_m}, .level = 1});
    data.ramps.push_back({{-1.02_m, 0_m}, {1.02_m, 0_m}, 0, 1});
    const auto map = Map::decode(Map::encode(data)).or_throw();
    Random random(1, 0, {}, "test.ramp_ends");
    std::array<int, 2> on_level{};
    for (int trial = 0; trial < 4000; ++trial) {
        Motion motion{{random.between(0.7_m, 1.2_m), random.between(0.01_m, 0.1_m)}};
        slide(motion, {random.between(-0.3_m, 0.3_m), random.between(-0.2_m, -0.1_m)}, 0.3_m, *map);
        ++on_level[motion.level];
        if (motion.level == 1) REQUIRE(motion.position.x < 0.99_m);
    }
    CHECK(std::min(on_level[0], on_level[1]) > 1000);
}

TEST_CASE("movement is the same in every direction and at the world's edge") {
    const auto map = walled_yard();
    const Velocity velocity{0.7_mps, 0.3_mps};
    const Point reached = walked(*map, {}, velocity, 60).position;
    CHECK(walked(*map, {}, -velocity, 60).position == -reached);
    const Point corner{20_m - world_limit, world_limit - 20_m};
    CHECK(walked(*walled_yard(corner), corner, {3_mps, 1_mps}, 150).position - corner ==
          walked(*map, {}, {3_mps, 1_mps}, 150).position);
}

TEST_CASE("a jump is as high at any tick rate") {
    for (const int32_t rate : {20, 30, 60}) {
        Motion motion;
        Metres highest;
        for (int tick = 0; tick < rate; ++tick) {
            follow_gravity(motion, 3.5_mps, tick == 0, 1_s / rate);
            highest = std::max(highest, motion.height);
        }
        CHECK(abs(highest - 0.624_m) < 0.005_m);
        CHECK(motion.height == 0_m);
    }
}

TEST_CASE("on every vector target the world moves characters exactly as move_character does") {
    for (const std::string_view target : vector_targets()) {
        INFO(target);
        REQUIRE(use_vector_target(target));
        Yard yard;
        World& world = yard.world;
        Random random(2, 0, {}, "test");
        // Each has a level of its own, or else is the one on level 0, so that none shoves another.
        constexpr Slot count = 43;
        for (Slot slot = 0; slot < count; ++slot) {
            const EntityId entity = world.create();
            world.put(entity, Body{.level = static_cast<Level>(slot == 17 ? 0 : slot + 2)});
            world.put(entity, Character{.agility = random.between(0.5_hz, 60_hz)});
        }
        for (int tick = 0; tick < 1500; ++tick) {
            std::vector<Motion> expected;
            for (Slot slot = 0; slot < count; ++slot) {
                Character character = world.table<Character>().get(slot);
                if (random.chance(0.05_x))
                    character.wish = direction_of(character.look = random.angle()) * random.between(0_mps, 9_mps);
                character.jump = random.chance(0.005_x);
                world.table<Character>().set(slot, character);
                expected.push_back(move_character(
                    motion_of(world.table<Body>(), slot), {character.wish, character.look, character.jump},
                    build_of(world.table<Body>().get(slot), character), world.map(), world.dt()));
            }
            step(world, {});
            for (Slot slot = 0; slot < count; ++slot) REQUIRE(motion_of(world.table<Body>(), slot) == expected[slot]);
        }
    }
    use_vector_target("");
}

TEST_CASE("on every vector target the grid finds just the bodies that a plain search does, in one order") {
    Yard yard;
    World& world = yard.world;
    Random random(3, 0, {}, "test");
    const auto anywhere = [&](Metres reach) {
        return Point{random.between(-reach, reach), random.between(-reach, reach)};
    };
    for (int i = 0; i < 900; ++i) {
        world.put(world.create(), Body{.position = anywhere(i % 3 == 0   ? 2_m
                                                            : i % 3 == 1 ? 200_m
                                                                         : world_limit),
                                       .level = static_cast<Level>(i % 7 == 0),
                                       .indoors = i % 11 == 0,
                                       .kind = i % 5 == 0 ? BodyKind::driven : BodyKind::dynamic});
    }
    Neighbours neighbours;
    neighbours.rebuild(world);
    for (int trial = 0; trial < 200; ++trial) {
        const Box area =
            Box::around(anywhere(trial % 2 == 0 ? 5_m : 200_m), random.between(0_m, trial % 10 == 0 ? 600_m : 12_m));
        std::multiset<Slot> bodies;
        std::multiset<Slot> vehicles;
        for (Slot slot = 0; slot < world.slot_count(); ++slot) {
            const Body body = world.table<Body>().get(slot);
            if (!area.contains(body.position) || body.level != 0 || body.indoors) continue;
            bodies.insert(slot);
            if (body.kind == BodyKind::driven) vehicles.insert(slot);
        }
        std::set<std::vector<Slot>> orders;
        for (const std::string_view target : vector_targets()) {
            use_vector_target(target);
            std::vector<Slot> found;
            neighbours.for_each(area, 0, [&](const Neighbour& body) { found.push_back(body.slot); });
            REQUIRE(std::multiset(found.begin(), found.end()) == bodies);
            orders.insert(std::exchange(found, {}));
            neighbours.for_each_vehicle(area, 0, [&](const Neighbour& body) { found.push_back(body.slot); });
            REQUIRE(std::multiset(found.begin(), found.end()) == vehicles);
        }
        REQUIRE(orders.size() == 1);
    }
    use_vector_target("");
}

TEST_CASE_FIXTURE(Yard, "on every vector target, steering together and finding the crowded give the plain answers") {
    Random random(4, 0, {}, "test");
    for (int i = 0; i < 600; ++i) {
        const Metres reach = i % 3 == 0 ? 3_m : 40_m;
        const EntityId entity = world.create();
        world.put(entity, Body{.position = {random.between(-reach, reach), random.between(-reach, reach)},
                               .velocity = direction_of(random.angle()) * 1_mps,
                               .level = static_cast<Level>(i % 7 == 0),
                               .shape = i % 20 == 0 ? Shape::box : Shape::circle});
        if (i % 5 != 0) world.put(entity, Character{});
    }
    for (const std::string_view target : vector_targets()) {
        INFO(target);
        use_vector_target(target);
        Neighbours neighbours;
        neighbours.rebuild(world);
        for (const uint32_t count : {0U, 1U, 7U, most_steered_together}) {
            std::vector<Steering> all;
            for (Slot slot = 0; slot < count; ++slot) {
                all.push_back(
                    {slot, {.ahead = direction_of(random.angle()), .speed = 1.3_mps, .among_cars = slot % 4 == 0}});
            }
            steer(neighbours, world.table<Body>(), all);
            for (const Steering& one : all) {
                Steering alone{one.slot, one.course};
                steer(neighbours, world.table<Body>(), {&alone, 1});
                REQUIRE(one.velocity == alone.velocity);
            }
        }

        const std::span<const Neighbour> bodies = neighbours.all();
        std::vector<uint32_t> expected;
        for (uint32_t i = 0; i < bodies.size(); ++i) {
            const Box near = Box::around(bodies[i].position, 0.7_m);
            if (std::ranges::count_if(bodies, [&](const Neighbour& body) { return near.contains(body.position); }) > 1)
                expected.push_back(i);
        }
        std::vector<uint32_t> found;
        neighbours.find_crowded(0, static_cast<uint32_t>(bodies.size()), 0.7_m, found);
        CHECK(std::ranges::includes(found, expected));
        CHECK(found.size() < expected.size() + bodies.size() / 10);
    }
    use_vector_target("");
}

TEST_CASE("a scan finds just the bodies within reach, up to the world's edge") {
    Yard yard;
    World& world = yard.world;
    Random random(8, 0, {}, "test");
    const auto anywhere = [&] {
        const auto on_axis = [&] { return world_limit / 4 * (static_cast<int32_t>(random.below(9)) - 4); };
        return Point{on_axis(), on_axis()};
    };
    for (int i = 0; i < 200; ++i) {
        const EntityId entity = world.create();
        if (i % 9 != 0) world.put(entity, Body{.position = anywhere(), .indoors = i % 2 == 0});
    }
    const Columns<const Body> bodies = world.table<Body>();
    for (const Metres reach : {0_m, world_limit / 4 - Metres{1}, world_limit / 4, world_limit * 2}) {
        for (int i = 0; i < 50; ++i) {
            const Point at = anywhere();
            std::vector<Slot> expected;
            for (Slot slot = 0; slot < bodies.size(); ++slot) {
                if (bodies.has(slot) && within(at, bodies.get(slot).position, reach)) expected.push_back(slot);
            }
            REQUIRE(bodies_within(bodies, at, reach) == expected);
        }
    }
}

TEST_CASE("a patch of open ground vouches only for ways that are clear") {
    const auto map = walled_yard();
    Random random(5, 0, {}, "test");
    const auto near = [&](Point at, Metres reach) {
        return at + Offset{random.between(-reach, reach), random.between(-reach, reach)};
    };
    int vouched = 0;
    for (int trial = 0; trial < 20000; ++trial) {
        const Point at = near({}, 16_m);
        const OpenPatch patch = survey_patch(*map, at, near(at, 2_m), 0, widest_open_ground);
        const OpenGround open{{patch.centre}, {patch.radius}, {patch.away}, {patch.cut}, {0}};
        const Point from = near(at, 1_m);
        const Point to = near(at, 3_m);
        const Metres radius = trial % 2 == 0 ? 0_m : 0.22_m;
        if (!open.vouches_for(0, from, to, 0, radius)) continue;
        ++vouched;
        REQUIRE(way_is_clear(*map, from, to, 0, radius));
        REQUIRE_FALSE(open.vouches_for(0, from, to, 1, radius));
    }
    CHECK(vouched > 5000);
}

TEST_CASE_FIXTURE(Yard, "a player gets a character, one input a tick, and stands when inputs stop") {
    const PlayerInput north{.player = 7, .sequence = 1, .direction = 90_deg, .pace = pace_sprint};
    const PlayerInput south{.player = 7, .sequence = 2, .direction = 270_deg, .pace = pace_sprint};
    step(world, {{join_command(7, "seven")}});
    const EntityId entity = world.table<Player>().get(player_row(world, 7)).entity;
    step(world, {{{"place", {{"entity", entity}, {"at", Point{}}}}}});
    for (int tick = 0; tick < 30; ++tick) step(world, {{}, {north, south, north}});
    CHECK(world.get<Body>(entity).velocity == Velocity{0_mps, 6.5_mps});
    CHECK(world.table<Player>().get(0).sequence == 1);
    for (int tick = 0; tick < 30; ++tick) step(world, {});
    CHECK(world.get<Body>(entity).velocity == Velocity{});
    step(world, {{leave_command(7)}});
    CHECK(!world.alive(entity));
    CHECK(player_row(world, 7) == no_row);
}

}  // namespace borough
