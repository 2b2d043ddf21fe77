#include "sim/city/patrol/line_patrol.hpp"

#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

std::string sentry(const std::string& keys = "") {
    return entity("sentry", "s", 0, 0, "line_patrol = { speed = 1.5, distance = 5 };" + keys);
}

// Ticks from when the sentry, going east, first comes within a millimetre of `contact_x` until it goes west.
int ticks_to_reverse(Town& town, double contact_x) {
    REQUIRE(town.run_until(5, [&] { return town.x("s") >= contact_x - 0.001; }));
    int ticks = 0;
    REQUIRE(town.run_until(5, [&] {
        ++ticks;
        return town.get<Body>("s").velocity.x < 0_mps;
    }));
    return ticks;
}

}  // namespace

TEST_CASE("a beat is centred where it began, sets off along its angle and overshoots by a tick at most") {
    for (const uint32_t rate : {20U, 30U, 60U}) {
        Town town(entity("sentry", "s", 3, 4, "line_patrol = { speed = 2, distance = 3, angle = 90 }"), 1, rate);
        town.tick();
        CHECK(town.y("s") > 4);
        double lowest = 4;
        double highest = 4;
        town.run(20, [&] {
            lowest = std::min(lowest, town.y("s"));
            highest = std::max(highest, town.y("s"));
        });
        CHECK(highest >= 7);
        CHECK(highest <= 7 + 2.001 / rate);
        CHECK(lowest <= 1);
        CHECK(lowest >= 1 - 2.001 / rate);
        CHECK(town.x("s") == 3);
    }
}

TEST_CASE("a diagonal beat has not drifted after an hour") {
    Town town(entity("sentry", "s", -70, 33, "line_patrol = { speed = 1.7, distance = 4, angle = 37 }"));
    const Direction axis = direction_of(37_deg);
    double aside = 0;
    double reach = 0;
    town.run(3600, [&] {
        const Offset offset = town.world().table<Body>()[&Body::position][0] - at(-70, 33);
        aside = std::max(aside, std::abs(real(cross(axis, offset))));
        reach = std::max(reach, std::abs(real(dot(axis, offset))));
    });
    CHECK(aside < 0.002);
    CHECK(reach <= 4 + 1.71 / 30);
}

TEST_CASE("a sideways push or force acts as it would with no patrol") {
    Town town(sentry("body.force = [0, 0.5]") +
              entity("sentry", "plain", 50, 0, "without = [\"line_patrol\"];body.force = [0, 0.5]"));
    for (const char* name : {"s", "plain"})
        town.order("push", {{"entity", name}, {"velocity", Velocity{0_mps, -2_mps}}});
    town.run(12);
    CHECK(town.y("s") == town.y("plain"));
    CHECK(town.y("s") > 10);
}

TEST_CASE("a sentry reverses within two ticks of a wall, a heavier body or an equal one") {
    Town at_wall(wall(2, -5, 2, 5) + sentry());
    CHECK(ticks_to_reverse(at_wall, 1.7) <= 2);
    for (const std::string mass : {"80", "500"}) {
        Town town(sentry() + entity("crate", "c", 2, 0, "body.mass = " + mass));
        CHECK(ticks_to_reverse(town, 1.4) <= 2);
        CHECK(town.x("c") == doctest::Approx(2).epsilon(0.01));
    }
}

TEST_CASE("a sentry shoves a light crate along") {
    Town town(sentry() + entity("crate", "c", 2, 0));
    REQUIRE(town.run_until(5, [&] { return town.get<LinePatrol>("s").backward; }));
    CHECK(town.x("s") >= 4.9);
    CHECK(town.x("c") >= 5.4);
}

TEST_CASE("a kinematic patroller reverses only at the ends, and moves what is in its way") {
    Town town(wall(-3, -5, -3, 5) + sentry("body.kind = \"kinematic\"") +
              entity("crate", "c", 2, 0, "body.mass = 5000"));
    double lowest = 0;
    town.run(12, [&] { lowest = std::min(lowest, town.x("s")); });
    CHECK(lowest <= -5);
    CHECK(town.x("c") >= 5.4);
}

TEST_CASE("speed 0 pauses a patrol and keeps its direction") {
    Town town(sentry());
    town.run(5);
    REQUIRE(town.get<Body>("s").velocity.x < 0_mps);
    const double paused_at = town.x("s");
    town.order("set", {{"entity", "s"}, {"field", "line_patrol.speed"}, {"value", 0}});
    town.run(2);
    CHECK(town.x("s") == paused_at);
    town.order("set", {{"entity", "s"}, {"field", "line_patrol.speed"}, {"value", 1}});
    town.run(1);
    CHECK(town.x("s") == doctest::Approx(paused_at - 1).epsilon(0.001));
}

TEST_CASE("detaching a patrol does not brake, and its working state cannot be set") {
    Town town(sentry());
    town.order("set", {{"entity", "s"}, {"field", "line_patrol.backward"}, {"value", true}});
    town.run(1);
    CHECK(town.acts<Refused>("s").size() == 1);
    town.order("detach", {{"entity", "s"}, {"component", "line_patrol"}});
    town.run(9);
    CHECK(town.x("s") == doctest::Approx(15).epsilon(0.001));
}

TEST_CASE("a player rides a platform") {
    Town town(entity("platform", "deck", 0, 0, "line_patrol = { speed = 1, distance = 4, angle = 90 }") +
              entity("player", "rider", 0.5, -0.3) + entity("player", "bystander", 3, 2));
    town.run(14, [&] { CHECK(town.gap("rider", town.position("deck") + at(0.5, -0.3)) < 0.01); });
    CHECK(town.position("bystander") == at(3, 2));
}

}  // namespace borough::test
