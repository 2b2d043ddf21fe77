#include "sim/city/patrol/route_patrol.hpp"

#include "sim/map/queries.hpp"
#include "sim/mechanics/players.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string square_points = "{ at = [0, 0] }, { at = [6, 0] }, { at = [6, 6] }, { at = [0, 6] }";

std::string route(const std::string& points, std::string keys = "", const std::string& name = "r") {
    std::replace(keys.begin(), keys.end(), ';', '\n');
    return "[[route]]\nname = \"" + name + "\"\n" + keys + "\npoints = [" + points + "]\n";
}

std::string guard(const std::string& name, double x, double y, const std::string& keys = "") {
    return entity("guard", name, x, y, "route_patrol.route = \"r\";" + keys);
}

std::string arrivals(const Town& town, std::string_view name) {
    std::string points;
    for (const auto& arrival : town.acts<Arrive>(name)) points += static_cast<char>('0' + arrival.what.point);
    return points;
}

}  // namespace

TEST_CASE("a guard reaches each point within its radius, waits there and takes up its facing") {
    for (const uint32_t rate : {20U, 30U, 60U}) {
        Town town(route("{ at = [0, 0], facing = 90 }, { at = [10, 0], wait = 4, radius = 2 }", "wait = 1.5") +
                      guard("g", -3, 0),
                  1, rate);
        REQUIRE(town.run_until(10, [&] { return arrivals(town, "g") == "0"; }));
        CHECK(town.gap("g", at(0, 0)) <= 0.5);
        town.run(1.4);
        CHECK(town.get<Body>("g").facing == 90_deg);
        CHECK(ticks_at_point(town.world(), town.id("g")) == town.world().ticks(1.4_s));
        REQUIRE(town.run_until(10, [&] { return arrivals(town, "g") == "01"; }));
        CHECK(town.gap("g", at(10, 0)) == doctest::Approx(1.9).epsilon(0.05));
        const double arrived = town.time();
        REQUIRE(town.run_until(10, [&] { return town.activity("g") == "patrol"; }));
        CHECK(town.time() - arrived == doctest::Approx(4).epsilon(0.03));
    }
}

TEST_CASE("a fixed post is held for ever") {
    Town town(route("{ at = [0, 0], wait = \"forever\" }, { at = [5, 0] }") + guard("g", -3, 0), 1, 10);
    town.run(16100);
    CHECK(arrivals(town, "g") == "0");
}

TEST_CASE("a conditional stop is waited at only while its flag is set, or by chance") {
    Town town(route("{ at = [0, 0] }, { at = [4, 0], wait = \"forever\", stop_if = \"alarm\" }") + guard("g", 0, 0));
    town.run(12, [&] { CHECK(town.activity("g") != "wait"); });
    town.order("flag", {{"name", "alarm"}, {"value", true}});
    town.run(20);
    CHECK(town.gap("g", at(4, 0)) < 0.5);
    CHECK(town.activity("g") == "wait");
    town.order("flag", {{"name", "alarm"}, {"value", false}});
    town.run(1);
    CHECK(town.activity("g") == "patrol");

    Town chancy(route("{ at = [0, 0] }, { at = [2, 0], wait = 0.5, stop_chance = 0.25 }") + guard("g", 0, 0));
    int stops = 0;
    chancy.run(900, [&] { stops += ticks_at_point(chancy.world(), chancy.id("g")) == 1 ? 1 : 0; });
    CHECK(stops / (static_cast<double>(arrivals(chancy, "g").size()) / 2) == doctest::Approx(0.25).epsilon(0.06));
}

TEST_CASE("a route with no loop completes once, and the guard stays at its last point") {
    Town town(route(square_points, "mode = \"Ping-Pong\";loop = false") + guard("g", -2, 0));
    town.run(60);
    CHECK(arrivals(town, "g") == "0123210");
    CHECK(town.acts<Complete>("g").size() == 1);
    CHECK(town.activity("g") == "complete");
    CHECK(town.gap("g", at(0, 0)) < 0.5);
}

TEST_CASE("in every mode a guard stands at a route's one point, and where it is with none") {
    for (const std::string mode : {"sequential", "reverse", "ping_pong", "random"}) {
        Town town(route("{ at = [4, 0] }", "mode = \"" + mode + "\"") + route("", "mode = \"" + mode + "\"", "empty") +
                  guard("one", 0, 0) + entity("guard", "none", 0, 9, "route_patrol.route = \"empty\""));
        town.run(20);
        CHECK(arrivals(town, "one") == "0");
        CHECK(town.gap("one", at(4, 0)) < 0.5);
        CHECK(town.position("none") == at(0, 9));
    }
}

TEST_CASE("a guard finds its way to a point behind a U-shaped building") {
    Town town(u_shaped_building + route("{ at = [8, 0] }, { at = [15, 0] }") + guard("g", 5, 0));
    town.run(80, [&] { CHECK(town.surface("g") != Surface::indoors); });
    CHECK(arrivals(town, "g").starts_with("010"));
}

TEST_CASE("a spline passes through its points in a curve") {
    const auto widest_and_slowest = [](const std::string& keys) {
        Town town(route("{ at = [0, 0] }, { at = [12, 0] }, { at = [12, 12] }, { at = [0, 12] }", keys) +
                  guard("g", 0, 0));
        town.run(40);
        std::pair found{0.0, 9.0};
        town.run(40, [&] { found = {std::max(found.first, town.x("g")), std::min(found.second, town.speed("g"))}; });
        CHECK(arrivals(town, "g").starts_with("01230123"));
        return found;
    };
    CHECK(widest_and_slowest("").first < 12.2);
    const auto [widest, slowest] = widest_and_slowest("spline = true");
    CHECK(widest > 13);
    CHECK(slowest > 1.2);
}

TEST_CASE("a flyer climbs to its points and ignores the mesh") {
    Town town(u_shaped_building +
              route("{ at = [5, 0, 15] }, { at = [11, 0, 15] }, { at = [20, 0, 2] }", "loop = false") +
              guard("g", 0, 0, "route_patrol.flying = true"));
    town.run(40, [&] { CHECK(std::abs(town.y("g")) < 0.01); });
    CHECK(arrivals(town, "g") == "012");
    CHECK(real(town.get<Body>("g").height) == doctest::Approx(2).epsilon(0.05));
}

TEST_CASE("a point near the mesh is moved onto it, and one far from it is an error") {
    const std::string block = "[[building]]\npoints = [[0, 0], [10, 0], [10, 10], [0, 10]]\n";
    Town town(block + route("{ at = [1, 5] }"));
    CHECK(real(point_of(town.world(), route_at(town.world(), {0}), 0).at.x) == doctest::Approx(-0.3).epsilon(0.02));
    CHECK(mistakes_in(block + route("{ at = [-5, 0] }, { at = [5, 5] }"))
              .find("point 1 of route \"r\" is more than 2 m") != std::string::npos);
}

TEST_CASE("a point on an entity moves with it, and keeps its place in the order") {
    Town town(route("{ at = \"box\" }, { at = [0, 0] }") + guard("g", 0, 0) + entity("crate", "box", 8, 0));
    REQUIRE(town.run_until(10, [&] { return arrivals(town, "g") == "0"; }));
    CHECK(town.gap("g", "box") < 1.1);
    town.order("place", {{"entity", "box"}, {"at", at(0, -9)}});
    REQUIRE(town.run_until(20, [&] { return arrivals(town, "g") == "010"; }));
    CHECK(town.gap("g", at(0, -9)) < 1.1);
}

TEST_CASE("a point that cannot be reached is reported and skipped, and searching stops") {
    const std::string pen = wall(10, 10, 16, 10) + wall(16, 10, 16, 16) + wall(16, 16, 10, 16) + wall(10, 16, 10, 10);
    Town town(pen + route("{ at = [0, 0] }, { at = [13, 13] }, { at = [6, 0] }") +
              route("{ at = [12, 12] }, { at = [14, 14] }", "", "penned") + guard("g", 0, 0) +
              entity("guard", "out", 0, 30, "route_patrol.route = \"penned\""));
    town.run(59);
    CHECK(arrivals(town, "g").starts_with("02020"));
    CHECK(town.acts<Refused>("g").at(0).what.reason.view() == "cannot reach point 1 of route \"r\"");
    CHECK(town.acts<Refused>("out").size() == 2);
}

TEST_CASE("a point has one occupant, and others wait for it, give up or skip") {
    const std::string post = route("{ at = [0, 0], wait = 30 }, { at = [0, 20], wait = 30 }") + guard("first", -1, 0);
    Town town(post + guard("waiter", -5, 0) + guard("skipper", 5, 0, "route_patrol.when_occupied = \"skip\""));
    town.run(6);
    CHECK(occupant_of(town.world(), {0}, 0) == town.id("first"));
    CHECK(users_of(town.world(), {0}).size() == 3);
    CHECK(town.activity("waiter") == "queue");
    CHECK(town.gap("waiter", "first") < 3);
    CHECK(town.get<RoutePatrol>("skipper").point == 1);
    REQUIRE(town.run_until(10, [&] { return town.get<RoutePatrol>("waiter").point == 1; }));
    CHECK(town.time() == doctest::Approx(12.4).epsilon(0.04));
    CHECK(arrivals(town, "waiter").empty());

    for (const Command& leaving :
         {Command{"despawn", {{"entity", "first"}}}, Command{"hit", {{"entity", "first"}, {"damage", 100}}},
          Command{"route_assign", {{"entity", "first"}, {"route", "none"}}}}) {
        Town freed(post + guard("waiter", -5, 0));
        freed.run(4);
        freed.order(leaving.name, leaving.arguments);
        freed.run(5);
        CHECK(occupant_of(freed.world(), {0}, 0) == freed.id("waiter"));
    }
}

TEST_CASE("two guards that meet head-on in ping_pong pass each other") {
    Town town(wall(-2, 0.8, 14, 0.8) + wall(-2, -0.8, 14, -0.8) +
              route("{ at = [0, 0] }, { at = [6, 0] }, { at = [12, 0] }", "mode = \"ping_pong\";wait = 1") +
              entity("guard", "a", -1, 0) + entity("guard", "b", 13, 0));
    town.run(120, [&] { CHECK(town.gap("a", "b") > 0.4); });
    CHECK(arrivals(town, "a").size() >= 16);
    CHECK(arrivals(town, "b").size() >= 16);
    CHECK(town.acts<Refused>().empty());
}

TEST_CASE("more guards than points never deadlock or share a point") {
    for (uint64_t seed = 1; seed <= 3; ++seed) {
        std::string scenario = route("{ at = [0, 0] }, { at = [8, 0] }, { at = [4, 6] }",
                                     seed == 2 ? "wait = 3;mode = \"random\"" : "wait = 3");
        const std::string letters = "abcdefg";
        for (const char name : letters)
            scenario += guard({name}, name - 'a', -4, seed == 3 ? "route_patrol.when_occupied = \"skip\"" : "");
        Town town(scenario, seed);
        town.run(300, [&] {
            std::array<int, 3> standing{};
            for (const char name : letters) {
                const auto patrol = town.get<RoutePatrol>({&name, 1});
                CHECK((standing.at(patrol.point) += patrol.is_at_point() ? 1 : 0) <= 1);
            }
        });
        for (const char name : letters) CHECK(town.acts<Arrive>({&name, 1}).back().time > 200);
    }
}

TEST_CASE(
    "nearest starts at the closest point of any route, a name at the first in order, and a prefab carries either") {
    Town town(route(square_points, "mode = \"reverse\"") + route("{ at = [50, 0] }, { at = [60, 0] }", "", "far") +
              "[prefab.yard_guard]\nextends = \"guard\"\nroute_patrol = { route = \"r\" }\n" +
              entity("guard", "near", 62, 0) + entity("yard_guard", "named", 8, 0));
    CHECK(town.get<RoutePatrol>("near").route.view() == "far");
    town.order("spawn", {{"prefab", "guard"}, {"name", "late"}, {"at", at(8, 8)}});
    town.run(9);
    CHECK(arrivals(town, "near").starts_with("1"));
    CHECK(arrivals(town, "named").starts_with("3"));
    CHECK(arrivals(town, "late").starts_with("21"));
    CHECK(mistakes_in(route(square_points, "", "yard") + entity("guard", "g", 0, 0, "route_patrol.route = \"yerd\""))
              .find("the nearest is \"yard\"") != std::string::npos);
}

TEST_CASE("a guard takes its route up again after a chase, a sleep or a respawn") {
    const std::vector<Command> endings{{"place", {{"entity", "p"}, {"at", at(150, 0)}}},
                                       {"hit", {{"entity", "p"}, {"damage", 100}}},
                                       {"despawn", {{"entity", "p"}}},
                                       {"fire", {{"entity", "p"}, {"weapon", "dart"}, {"target", "g"}}},
                                       {"hit", {{"entity", "g"}, {"damage", 100}}}};
    for (const Command& ending : endings) {
        Town town(route(square_points) + guard("g", 0, 0, "perception.hostile = true") +
                  entity("player", "p", -150, 0));
        town.run(5);
        town.order("place", {{"entity", "p"}, {"at", at(20, 0)}});
        REQUIRE(town.run_until(4, [&] { return town.x("g") > 14; }));
        CHECK(town.activity("g") == "chase");
        town.order(ending.name, ending.arguments);
        town.run(1);
        town.order("despawn", {{"entity", "p"}});
        town.run(65);
        CHECK(arrivals(town, "g").starts_with("012301"));
    }
}

TEST_CASE("a guard goes back to its route when its quarry disconnects") {
    Town town(route(square_points) + guard("g", 0, 0, "perception = { hostile = true, detect = 60, lose = 60 }"));
    const Command join = join_command(1, "quarry");
    town.order(join.name, join.arguments);
    town.run(1);
    REQUIRE(town.activity("g") == "chase");
    const Command leave = leave_command(1);
    town.order(leave.name, leave.arguments);
    town.run(30);
    CHECK(arrivals(town, "g").starts_with("0123"));
}

TEST_CASE("points can be added, removed and cleared under a guard") {
    Town town(route(square_points, "wait = 2") + guard("g", 0, 0));
    REQUIRE(town.run_until(20, [&] { return arrivals(town, "g") == "01"; }));
    SUBCASE("the one that it occupies") {
        town.order("route_remove", {{"route", "r"}, {"index", 1}});
        REQUIRE(town.run_until(8, [&] { return arrivals(town, "g") == "011"; }));
        CHECK(town.gap("g", at(6, 6)) <= 0.5);
    }
    SUBCASE("its target") {
        town.run(3);
        town.order("route_remove", {{"route", "r"}, {"index", 2}});
        REQUIRE(town.run_until(8, [&] { return arrivals(town, "g") == "012"; }));
        CHECK(town.gap("g", at(0, 6)) <= 0.5);
    }
    SUBCASE("others, which leaves it where it is") {
        town.order("route_remove", {{"route", "r"}, {"index", 0}});
        town.tick();
        CHECK(occupant_of(town.world(), {0}, 0) == town.id("g"));
        town.order("route_add", {{"route", "r"}, {"index", 0}, {"at", at(9, -9)}});
        town.order("route_mode", {{"route", "r"}, {"mode", "reverse"}});
        REQUIRE(town.run_until(12, [&] { return arrivals(town, "g") == "010"; }));
        CHECK(town.gap("g", at(9, -9)) <= 0.5);
    }
    SUBCASE("all of them") {
        town.run(3);
        town.order("route_clear", {{"route", "r"}});
        town.run(2);
        CHECK(town.speed("g") == 0);
        town.order("route_add", {{"route", "r"}, {"at", at(-4, 0)}});
        town.run(12);
        CHECK(town.gap("g", at(-4, 0)) <= 0.5);
    }
    SUBCASE("one that is not there") {
        town.order("route_remove", {{"route", "r"}, {"index", 4}});
        town.tick();
        CHECK(town.acts<Refused>().size() == 1);
        CHECK(route_at(town.world(), {0}).points.count == 4);
    }
}

TEST_CASE("the population's patrollers walk routes of their own, off the carriageway") {
    for (const std::string map : {"map = \"city\"\n[city]\nblocks = [2, 2]\n", "map = \"open\"\n"}) {
        Town town(map + "[population]\npatrollers = 20\n");
        int on_the_road = 0;
        town.run(150, [&] {
            for (Slot slot = 0; slot < 20; ++slot) {
                on_the_road += surface_at(town.world().map(), town.world().table<Body>()[&Body::position][slot], 0) ==
                                       Surface::carriageway
                                   ? 1
                                   : 0;
            }
        });
        CHECK(on_the_road < 20 * 150 * 30 / 500);
        CHECK(town.acts<Refused>().empty());
        for (Slot slot = 0; slot < 20; ++slot) CHECK(arrivals(town, std::to_string(slot) + ".1").starts_with("12301"));
    }
}

}  // namespace borough::test
