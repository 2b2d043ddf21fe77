#include "tests/determinism/runs.hpp"

#include <fstream>

#include "sim/mechanics/players.hpp"

namespace borough::test {
namespace {

std::shared_ptr<const Map> stored_map(std::string_view name) {
    std::ifstream file(pins_path(name), std::ios::binary);
    return Map::decode({std::istreambuf_iterator<char>(file), {}}).or_throw();
}

std::shared_ptr<const Map> ground_to_the_edge() {
    MapData data;
    data.facts.low = world_box.low;
    data.facts.high = world_box.high;
    return Map::decode(Map::encode(data)).or_throw();
}

// A 2 by 2 generated city, with its crowd and one of each prefab, named after it.
PinnedRun town(const Registry& registry) {
    PinnedRun run{"town", stored_map("town.map"), {.seed = 7}, 1800};
    run.setup.commands.push_back({"tune",
                                  {{"population.pedestrians", 120},
                                   {"population.dog_walkers", 25},
                                   {"population.strays", 10},
                                   {"population.cars", 45},
                                   {"population.patrollers", 4},
                                   {"tuning.car.give_up", 10}}});
    for (const Command& prefab : registry.set_up_commands()) {
        const Value& name = *prefab.find("name");
        if (prefab.name == "prefab" && name != Value("missile") && name != Value("gate"))
            run.setup.commands.push_back({"spawn", {{"prefab", name}, {"name", name}}});
    }
    run.setup.events = {
        {30, {"follow", {{"entity", "player"}, {"target", "dog_walker"}}}},
        {200, {"gunshot", {{"at", Point{}}}}},
        {300, {"go_indoors", {{"entity", "pedestrian"}}}},
        {310, {"follow", {{"entity", "car"}, {"target", "player"}, {"urgent", true}}}},
        {700, {"blast", {{"at", Point{}}, {"radius", 20}, {"damage", 150}}}},
        {900, {"stand", {{"entity", "car"}}}},
        {901, {"enter", {{"entity", "guard"}, {"target", "car"}, {"urgent", true}}}},
        {1200, {"despawn", {{"entity", "dog_walker"}}}},
        {1500, {"drive", {{"entity", "car"}, {"speed", 12}}}},
    };
    return run;
}

// Guards, enemies and players within reach of each other on bare ground.
PinnedRun yard() {
    MapData ground = *stored_map("open.map");
    ground.gateways.push_back({Name::of("gate"), {4_m, -23_m}, {4_m, -17_m}});
    PinnedRun run{"yard", Map::decode(Map::encode(ground)).or_throw(), {.seed = 3, .tick_rate = 20}, 900};
    const auto spawn = [&run](const char* prefab, const char* name, Point at, std::vector<Argument> more = {}) {
        more.insert(more.end(), {{"prefab", prefab}, {"name", name}, {"at", at}});
        run.setup.commands.push_back({"spawn", std::move(more)});
    };
    run.setup.commands.push_back({"route", {{"name", "round"}, {"mode", "random"}, {"wait", 1}}});
    for (const Point at : {Point{0_m, 0_m}, Point{12_m, 0_m}, Point{12_m, 12_m}, Point{0_m, 12_m}}) {
        run.setup.commands.push_back({"route_add", {{"route", "round"}, {"at", at}, {"stop_if", "alarm"}}});
    }
    spawn("guard", "first", {-2_m, 0_m}, {{"route_patrol.route", "round"}});
    spawn("guard", "second", {14_m, 12_m}, {{"route_patrol.route", "round"}});
    spawn("player", "ann", {5_m, 5_m});
    spawn("player", "bob", {36_m, 0_m});
    spawn("player", "cat", {-36_m, 0_m});
    spawn("mage", "mage", {43_m, 0_m});
    spawn("fire_elemental", "elemental", {-43_m, 0_m});
    spawn("dog", "rex", {6_m, 6_m}, {{"owner", "ann"}});
    spawn("sentry", "sentry", {0_m, -20_m});
    spawn("crate", "crate", {2_m, -20_m});
    spawn("platform", "platform", {10_m, -20_m});
    for (const Metres y : {-8_m, 0_m, 8_m, 16_m})
        run.setup.commands.push_back({"spawn", {{"prefab", "car"}, {"at", Point{-8_m, y}}}});
    spawn("car", "runaway", {-70_m, 5_m});
    spawn("player", "wide", {-8_m, -6_m}, {{"body.radius", 0.45_m}});
    spawn("obstacle", "screen", {39.5_m, 0_m}, {{"body.half_length", 0.2_m}, {"body.radius", 2_m}});
    run.setup.events = {
        {20, {"move_to", {{"entity", "ann"}, {"to", Point{5_m, -8_m}}, {"urgent", true}}}},
        {30, {"move_to", {{"entity", "wide"}, {"to", Point{-8_m, 20_m}}}}},
        {60, {"spawn", {{"prefab", "obstacle"}, {"name", "bar"}, {"at", Point{-8_m, 4_m}}, {"body.half_length", 6}}}},
        {100, {"push", {{"entity", "crate"}, {"velocity", Velocity{4_mps, 0_mps}}}}},
        {150, {"fire", {{"entity", "ann"}, {"weapon", "pistol"}, {"target", "first"}}}},
        {160, {"despawn", {{"entity", "bar"}}}},
        {200, {"drive", {{"entity", "runaway"}, {"speed", 8}}}},
        {250, {"hit", {{"entity", "second"}, {"damage", 500}, {"from", Point{}}}}},
        {300, {"flag", {{"name", "alarm"}, {"value", true}}}},
        {400, {"route_mode", {{"route", "round"}, {"mode", "ping_pong"}}}},
        {500, {"route_remove", {{"route", "round"}, {"index", 1}}}},
    };
    return run;
}

// Cars come and go at the edge, obey signs and a restriction, and get round those left in their way.
PinnedRun village() {
    PinnedRun run{"village", stored_map("village.map"), {.seed = 9, .tick_rate = 10}, 1800};
    run.setup.commands.push_back({"tune", {{"population.pedestrians", 20}, {"population.cars", 24}}});
    const auto leave_car = [&run](Tick tick, Point at, int facing) {
        const Command spawn{"spawn", {{"prefab", "car"}, {"without", "driver"}, {"at", at}, {"facing", facing}}};
        run.setup.events.push_back({tick, spawn});
    };
    leave_car(300, {-35_m, 0_m}, 90);
    leave_car(600, {135_m, 39_m}, 45);
    leave_car(900, {55_m, 44_m}, 0);
    return run;
}

// Cars on a hill, guards and a dog on stairs, and falls and shots from a deck.
PinnedRun heights() {
    PinnedRun run{"heights", stored_map("heights.map"), {.seed = 13}, 1800};
    run.setup.commands.push_back({"tune", {{"population.pedestrians", 15}, {"population.cars", 5}}});
    const auto spawn = [&run](const char* prefab, const char* name, Point at, int elevation,
                              std::vector<Argument> more = {}) {
        more.insert(more.end(), {{"prefab", prefab}, {"name", name}, {"at", at}, {"elevation", elevation}});
        run.setup.commands.push_back({"spawn", std::move(more)});
    };
    const Point room{-20_m, -5_m};
    const Point deck{19_m, 12_m};
    run.setup.commands.push_back({"route", {{"name", "round"}}});
    for (const int elevation : {4, 7})
        run.setup.commands.push_back({"route_add", {{"route", "round"}, {"at", room}, {"elevation", elevation}}});
    spawn("guard", "guard", {-14_m, -20_m}, 3, {{"route_patrol.route", "round"}});
    spawn("player", "ann", {0_m, 12_m}, 5);
    spawn("dog", "rex", {0_m, 13_m}, 5, {{"owner", "ann"}});
    spawn("player", "bob", deck, 13);
    spawn("player", "cat", {19_m, 2_m}, 5);
    spawn("crate", "crate", {22_m, 12_m}, 13);
    run.setup.events = {
        {10, {"move_to", {{"entity", "ann"}, {"to", Point{17_m, 13_m}}, {"elevation", 13}}}},
        {60, {"fire", {{"entity", "bob"}, {"weapon", "pistol"}, {"target", "cat"}}}},
        {120, {"fire", {{"entity", "bob"}, {"weapon", "grenade"}, {"target", "cat"}}}},
        {150, {"push", {{"entity", "crate"}, {"velocity", Velocity{8_mps, 0_mps}}}}},
        {300, {"place", {{"entity", "bob"}, {"at", Point{19_m, 10.4_m}}, {"elevation", 13}}}},
        {301, {"push", {{"entity", "bob"}, {"velocity", Velocity{0_mps, -20_mps}}}}},
        {700, {"move_to", {{"entity", "ann"}, {"to", room}, {"elevation", 7}, {"urgent", true}}}},
    };
    return run;
}

// Cars skid and pile up in a region, among players who dash, tire and run out of rounds.
PinnedRun crashes() {
    PinnedRun run{"crashes", stored_map("town.map"), {.seed = 17}, 900};
    run.setup.commands = {
        {"tune", {{"population.pedestrians", 30}, {"population.cars", 30}}},
        {"ability", {{"name", "dash"}, {"button", 0}, {"speed", 12}, {"duration", 0.2_s}, {"cost", 30}}},
        {"ability", {{"name", "leap"}, {"button", 1}, {"lift", 6}, {"toward", "aim"}, {"speed", 3}}},
        {"weapon", {{"name", "pistol"}, {"issue", 4}}},
        {"prefab", {{"name", "player"}, {"stamina.most", 60}, {"paces.sprint", 8}, {"arsenal", {}}}},
        {"spawn", {{"prefab", "region"}, {"at", Point{}}, {"region.radius", 30}, {"region.notices", "all"}}},
        {"spawn", {{"prefab", "player"}, {"name", "ann"}, {"team.name", "red"}, {"appearance.seed", 7}}},
        {"expose", {{"field", "health.points"}, {"to", "team"}}},
        {"reveal", {{"entity", "ann"}, {"team", "red"}}},
        {"spawn", {{"prefab", "dog"}, {"name", "rex"}}},
        {"adopt", {{"entity", "rex"}, {"owner", "ann"}, {"lead", false}}},
        {"timer", {{"name", "bell"}, {"every", 7}}},
    };
    Random random(run.setup.seed, 0, {}, "test.crashes");
    constexpr uint32_t wild_cars = 12;
    for (uint32_t car = 0; car < wild_cars; ++car)
        run.setup.commands.push_back({"spawn", {{"prefab", "car"}, {"name", "wild" + std::to_string(car)}}});
    for (Tick tick = 100; tick < run.ticks; tick += 4) {
        const bool is_wild = random.chance(0.3_x);
        const std::string car = "wild" + std::to_string(random.below(wild_cars));
        // A wreck would refuse the controls.
        run.setup.events.push_back({tick, {"set", {{"entity", car}, {"field", "vehicle.damage"}, {"value", 0.8_x}}}});
        const Command control{"control",
                              {{"entity", car},
                               {"throttle", random.chance(0.8_x) ? 1 : -1},
                               {"steering", is_wild ? random.between(-1_x, 1_x) : 0_x},
                               {"handbrake", is_wild && random.chance(0.3_x)}}};
        run.setup.events.push_back({tick, control});
    }
    return run;
}

// Cars park and are fetched, buses call, a police car rams a van, and a game changes the crowd.
PinnedRun kerbside() {
    PinnedRun run{"kerbside", stored_map("kerbside.map"), {.seed = 19, .tick_rate = 10}, 1800};
    run.setup.commands = {
        {"tune", {{"population.pedestrians", 120}, {"population.cars", 12}, {"population.parked_cars", 40}}},
        {"spawn",
         {{"prefab", "region"},
          {"name", "east"},
          {"at", Point{90_m, 0_m}},
          {"region.radius", 70},
          {"region.density", 2}}},
        {"mix", {{"cars.car", 6}, {"cars.van", 2}, {"cars.lorry", 1}, {"cars.bus", 1}}},
        {"mix", {{"region", "east"}, {"cars.van", 1}}},
        {"spawn", {{"prefab", "car"}, {"name", "police"}}},
        {"spawn", {{"prefab", "van"}, {"name", "van"}}},
    };
    run.setup.events = {
        {10, {"park", {{"entity", "van"}}}},
        {400, {"resume", {{"entity", "van"}}}},
        {450, {"pursue", {{"entity", "police"}, {"target", "van"}, {"ram", true}}}},
        {800, {"resume", {{"entity", "police"}}}},
        {900, {"gunshot", {{"at", Point{0_m, -60_m}}}}},
        {1000, {"tune", {{"key", "car.trip"}, {"value", 200}}}},
        {1200, {"population", {{"pedestrians", 60}, {"cars", 8}, {"parked_cars", 50}, {"patrollers", 2}}}},
    };
    return run;
}

// Enough of each kind that their systems run in several pieces at once.
PinnedRun rush_hour() {
    PinnedRun run{"rush_hour", stored_map("town.map"), {.seed = 5}, 90};
    run.setup.commands.push_back({"tune",
                                  {{"population.pedestrians", 1200},
                                   {"population.dog_walkers", 600},
                                   {"population.strays", 600},
                                   {"population.cars", 60}}});
    run.setup.events = {{30, {"gunshot", {{"at", Point{}}}}}};
    return run;
}

// More rows than a thread takes at once, pressed together in the corner where coordinates are largest.
PinnedRun crush() {
    PinnedRun run{"crush", ground_to_the_edge(), {.seed = 11, .tick_rate = 60}, 120};
    Random random(run.setup.seed, 0, {}, "test.crush");
    for (int i = 0; i < 3100; ++i) {
        const Point at{world_box.high.x - random.between(1_m, 50_m), world_box.low.y + random.between(1_m, 50_m)};
        const Velocity velocity{random.between(-6_mps, 9_mps), random.between(-9_mps, 6_mps)};
        Command spawn{"spawn", {{"prefab", "player"}, {"at", at}, {"body.velocity", velocity}}};
        spawn.arguments.push_back({"body.mass", random.between(5_x, 200_x)});
        if (i % 2 == 0) spawn.arguments.push_back({"without", "character"});
        if (i % 3 == 0) spawn.arguments.push_back({"body.damping", random.between(0_hz, 2_hz)});
        if (i % 50 == 0)
            spawn.arguments.insert(spawn.arguments.end(), {{"body.shape", "box"}, {"body.kind", "kinematic"}});
        run.setup.commands.push_back(std::move(spawn));
    }
    return run;
}

}  // namespace

std::string pins_path(std::string_view name) { return BOROUGH_PINS_DIR "/" + std::string(name); }

World PinnedRun::first_world(const Registry& registry, const Executor& executor) const {
    World world(registry, map, executor);
    const std::vector<SetupProblem> problems = set_up(world, setup);
    if (!problems.empty()) throw BadInput("the set-up of " + name + " fails: " + problems[0].problem.message);
    return world;
}

TickInputs PinnedRun::inputs(Tick tick) const {
    constexpr uint32_t players = 6;
    constexpr Tick stay_ticks = 400;
    TickInputs made;
    add_events(setup, tick, made);
    for (uint32_t player = 1; player <= players; ++player) {
        if (tick % (stay_ticks + 50) == player) made.commands.push_back(join_command(player, "visitor"));
        if (tick % (stay_ticks + 50) == player + stay_ticks) made.commands.push_back(leave_command(player));
        Random course(setup.seed, tick / 40, {player, 1}, "test.course");
        Random link(setup.seed, tick, {player, 1}, "test.link");
        const auto byte = [&course] { return static_cast<uint8_t>(course.next()); };
        const PlayerInput input{player,
                                tick,
                                tick - 1 - player,
                                course.angle(),
                                byte(),
                                link.angle(),
                                link.chance(0.08_x) ? link.next() : 0,
                                byte(),
                                static_cast<uint8_t>(byte() % 6),
                                byte(),
                                static_cast<int8_t>(byte()),
                                static_cast<int8_t>(byte()),
                                map->has_height() ? link.angle() : Angle{},
                                map->has_height() && player % 2 == 0};
        // Lost, delivered or repeated.
        made.players.insert(made.players.end(), link.below(3), input);
    }
    return made;
}

std::vector<PinnedRun> pinned_runs(const Registry& registry) {
    return {town(registry), yard(), village(), heights(), crashes(), kerbside(), rush_hour(), crush()};
}

}  // namespace borough::test
