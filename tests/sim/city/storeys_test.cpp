// Bodies, tasks and patrols where floors lie over each other.

#include "tests/sim/city/storeys.hpp"

#include "sim/city/patrol/route_patrol.hpp"
#include "sim/city/pedestrians/walker.hpp"
#include "sim/mechanics/vehicles.hpp"

namespace borough::test {

TEST_CASE("bodies on either side of a seam push each other apart") {
    const double seam = stair_seam_x();
    Town town(balcony_map(), entity("player", "a", seam - 0.1, 9, on_stairs(seam - 0.1)) +
                                 entity("player", "b", seam + 0.1, 9, on_stairs(seam + 0.1)));
    REQUIRE(town.get<Body>("a").level != town.get<Body>("b").level);
    town.run(1);
    CHECK(town.gap("a", "b") > 0.49);
}

TEST_CASE("bodies that are over each other do not touch") {
    Town town(balcony_map(),
              entity("player", "low", 5, 5) + entity("player", "high", 5.1, 5, "elevation = 4") +
                  entity("obstacle", "box", 8, 5) + entity("player", "over_box", 8, 5, "elevation = 4") +
                  entity("platform", "lift", 3, 7) + entity("player", "over_lift", 3, 7, "elevation = 4") +
                  entity("player", "on_canopy", -2, -2, "elevation = 2.1") + entity("player", "under", -2.1, -2) +
                  entity("platform", "raft", -10, 0, "body.height = 4") + entity("player", "under_raft", -10, 0));
    // In a jump, its head is at the canopy.
    town.world().table<Character>()[&Character::jump][town.id("under").slot] = true;
    town.run(0.8);
    CHECK(town.position("low") == at(5, 5));
    CHECK(town.position("high") == at(5.1, 5));
    CHECK(town.position("over_box") == at(8, 5));
    CHECK(town.position("over_lift") == at(3, 7));
    CHECK(town.position("on_canopy") == at(-2, -2));
    CHECK(town.position("under_raft") == at(-10, 0));
}

TEST_CASE("one who jumps up beside a ledge touches one who stands on its edge") {
    Town town(balcony_map(), entity("player", "on", -7.2, -8.5, "elevation = 0.9") +
                                 entity("player", "jumper", -6.7, -8.5, "body.height = 0.8;body.radius = 0.35"));
    REQUIRE(town.get<Body>("on").level != town.get<Body>("jumper").level);
    town.run(0.1);
    CHECK(town.x("on") < -7.22);
}

TEST_CASE("a path goes round an obstacle that reaches over a seam") {
    const double seam = stair_seam_x();
    for (const double x : {seam - 0.2, seam + 0.2}) {
        Town town(balcony_map(), entity("pedestrian", "p", -10, 8.5) +
                                     entity("obstacle", "box", x, 8.5, on_stairs(x) + box_keys(2, 0.9)));
        send_to_floor(town, "p", 3, 8.5, 4);
        double least_room = 100;
        town.run_until(14, [&] {
            const bool is_abreast = std::abs(town.x("p") - x) < 0.95;
            if (is_abreast) least_room = std::min(least_room, town.y("p") - 8.95);
            return task_has_ended(town);
        });
        CHECK(town.acts<TaskDone>("p").size() == 1);
        CHECK(least_room > 0.2);
    }
}

TEST_CASE("a goal at a seam is reached from either side, and one can set out from it") {
    const double seam = stair_seam_x();
    for (const double x : {seam - 0.05, seam, seam + 0.05}) {
        for (const double from : {-10.0, 3.0}) {
            CAPTURE(x);
            CAPTURE(from);
            Town town(balcony_map(), entity("pedestrian", "p", from, 9, on_stairs(from)));
            send_to_floor(town, "p", x, 9, (x + 6) * 4 / 6);
            CHECK(gets_there(town, 9));
            CHECK(town.gap("p", at(x, 9)) < 0.3);

            Town back(balcony_map(), entity("pedestrian", "p", x, 9, on_stairs(x)));
            send_to_floor(back, "p", from, 9, from < 0 ? 0 : 4);
            CHECK(gets_there(back, 9));
            CHECK(std::abs(feet_of(back, "p") - (from < 0 ? 0 : 4)) < 0.01);
        }
    }
}

TEST_CASE("a runner does not take the stairs to a goal that is beneath them") {
    Town town(balcony_map(), entity("pedestrian", "p", -8, 9));
    send_to_floor(town, "p", 2, 9, 0, true);
    double highest = 0;
    town.run(5, [&] { highest = std::max(highest, feet_of(town, "p")); });
    CHECK(town.acts<TaskDone>("p").size() == 1);
    CHECK(highest < 1);
}

TEST_CASE("a follower keeps its distance across a seam, and goes round to one who is overhead") {
    const double seam = stair_seam_x();
    Town town(balcony_map(),
              entity("pedestrian", "p", -12, 9) + entity("player", "lead", seam + 0.3, 9, on_stairs(seam + 0.3)));
    town.order("follow", {{"entity", "p"}, {"target", "lead"}});
    town.run(10);
    CHECK(town.gap("p", "lead") > 1.3);
    CHECK(town.gap("p", "lead") < 2);

    town.order("place", {{"entity", "p"}, {"at", at(5, 5)}, {"elevation", 0}});
    town.order("place", {{"entity", "lead"}, {"at", at(5, 5)}, {"elevation", 4}});
    town.run(25);
    CHECK(feet_of(town, "p") > 3.9);
    CHECK(town.gap("p", "lead") < 2);
    CHECK(town.acts<TaskFailed>().empty());
}

TEST_CASE("a task waits while its walker or its target is in the air") {
    // Both come down in the yard, from over the ledge, which no path leads to.
    const std::string flung = "elevation = 0.9;body.height = 6;body.velocity = [20, 0];character.agility = 5";
    Town town(balcony_map(), entity("player", "p", -9.5, -8, flung) + entity("player", "lead", -9.5, -9, flung) +
                                 entity("pedestrian", "follower", 0, -12));
    send_to_floor(town, "p", 0, -6, 0);
    town.order("follow", {{"entity", "follower"}, {"target", "lead"}});
    CHECK(gets_there(town, 12));
    town.run(3);
    CHECK(town.acts<TaskFailed>().empty());
    CHECK(town.gap("follower", "lead") < 2);
}

TEST_CASE("a guard patrols points that are over each other") {
    for (const std::string spline : {"false", "true"}) {
        Town town(balcony_map(), "route = [{ name = \"r\", spline = " + spline +
                                     ", points = [{ at = [5, 5], elevation = 0 }, { at = [5, 5], elevation = 4 }, "
                                     "{ at = [-10, 0] }] }]\n" +
                                     entity("guard", "g", 4, 5, "elevation = 4;route_patrol.speed = 3"));
        std::vector<double> arrivals;
        town.run(28, [&] {
            if (town.acts<Arrive>().size() > arrivals.size()) arrivals.push_back(feet_of(town, "g"));
        });
        REQUIRE(arrivals.size() >= 4);
        CHECK(town.acts<Arrive>()[0].what.point == 1);
        for (size_t i = 0; i < 4; ++i) CHECK(std::abs(arrivals[i] - (i % 3 == 0 ? 4 : 0)) < 0.01);
        CHECK(town.refusals().empty());
    }
}

TEST_CASE("a guard does not queue beneath a point that another holds") {
    Town town(balcony_map(),
              "route = [{ name = \"r\", points = [{ at = [5, 5], elevation = 4, wait = \"forever\" }] }]\n" +
                  entity("guard", "holder", 5, 5, "elevation = 4") +
                  entity("guard", "g", 5, 4, "route_patrol.speed = 3"));
    town.run(11);
    CHECK(feet_of(town, "g") > 3.9);
}

TEST_CASE("a flying patroller keeps its height over each floor, and reaches points under and over a balcony") {
    Town town(
        balcony_map(),
        "route = [{ name = \"r\", loop = false, points = [{ at = [5, -12, 1.5] }, { at = [5, 8, 1.5], elevation = 4 },"
        "{ at = [8, 4, 1.5], elevation = 0 }, { at = [-12, 0, 0] }] }]\n" +
            entity("guard", "g", 5, -12, "route_patrol = { route = \"r\", flying = true, speed = 3 }"));
    std::vector<double> arrivals;
    town.run(25, [&] {
        if (town.acts<Arrive>().size() > arrivals.size()) arrivals.push_back(feet_of(town, "g"));
        const bool is_on_the_way_up = arrivals.size() == 1 && town.y("g") > 2.5;
        if (!is_on_the_way_up) return;
        CHECK(feet_of(town, "g") > 5);
        CHECK(real(town.get<Body>("g").height) < 2);
    });
    const std::array wanted{1.5, 5.5, 1.5, 0.0};
    REQUIRE(arrivals.size() == wanted.size());
    for (size_t i = 0; i < wanted.size(); ++i) CHECK(std::abs(arrivals[i] - wanted[i]) < 0.6);
}

TEST_CASE("one gets out of a car onto the slope, and not over an edge") {
    LevelBuilder level;
    Town town(level.slope({-10, -1.2, 0}, {10, 10, 6}).slope({-10, -10, -4}, {10, 10, -4}).baked(),
              entity("car", "car", 0, 0, "driver.parked = true;elevation = 3") +
                  entity("pedestrian", "p", 0, 3, "elevation = 3") +
                  entity("pedestrian", "below", 0, 1.5, "elevation = -4"));
    town.order("enter", {{"entity", "p"}, {"target", "car"}});
    town.order("enter", {{"entity", "below"}, {"target", "car"}});
    REQUIRE(gets_there(town, 5));
    CHECK(town.acts<TaskDone>("below").empty());
    town.order("exit", {{"entity", "p"}});
    town.run(1);
    CHECK(!town.get<Body>("p").indoors);
    CHECK(town.y("p") > 1);
    CHECK(std::abs(feet_of(town, "p") - (3 + town.x("p") * 0.3)) < 0.02);
}

TEST_CASE("a pedestrian who is left upstairs finds the way down to a footpath") {
    bake::Layout layout = balcony_level().layout();
    layout.footpaths.emplace_back().points = {{-12, 12}, {-12, -12}, {12, -12}};
    Town town(bake::bake_map(layout).or_throw(), entity("pedestrian", "p", 5, 5, "elevation = 4"));
    CHECK(town.run_until(40, [&] { return town.world().map().walkways.has(town.get<Walker>("p").way); }));
    CHECK(town.get<Body>("p").level == town.world().map().walkways[town.get<Walker>("p").way].level);
}

TEST_CASE("a crowd on a level with no streets walks all over its floors") {
    Town town(balcony_map(), "population = { pedestrians = 8, dog_walkers = 2 }");
    std::set<Slot> were_upstairs;
    std::set<Slot> came_down;
    town.run(240, [&] {
        const Columns<const Body> bodies = town.world().table<Body>();
        for (Slot slot = 0; slot < bodies.size(); ++slot) {
            const Body body = bodies.get(slot);
            REQUIRE(body.height == 0_m);
            const Metres elevation = elevation_at(town.world().map(), body.position, body.level);
            if (elevation == 4_m) were_upstairs.insert(slot);
            if (elevation == 0_m && were_upstairs.contains(slot)) came_down.insert(slot);
        }
    });
    CHECK(came_down.size() >= 3);
}

}  // namespace borough::test
