#include "sim/city/enemies/perception.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

// It stands at the origin, and looks east.
std::string watchman(const std::string& keys) { return entity("player", "eye", 0, 0, "facing = 0;" + keys); }

}  // namespace

TEST_CASE("nobody is seen outside the field of view") {
    for (const int degrees : {0, 44, -44, 46, -46, 180}) {
        const double radians = degrees * M_PI / 180;
        Town town(watchman("perception.field_of_view = 90") +
                  entity("player", "thief", 10 * std::cos(radians), 10 * std::sin(radians)));
        town.run(0.5);
        CHECK_MESSAGE(static_cast<bool>(town.get<Perception>("eye").target) == (std::abs(degrees) < 45), degrees);
    }
}

TEST_CASE("a runner is heard from behind and through a wall, and a walker is not") {
    for (const uint8_t pace : {pace_walk, pace_run}) {
        Town town(wall(-2, -30, -2, 30) + watchman("perception = { field_of_view = 90, footsteps = 8 }"));
        town.join(1, -5, -20);
        town.hold({.player = 1, .direction = 90_deg, .pace = pace});
        const bool is_heard = town.run_until(25, [&] { return static_cast<bool>(town.get<Perception>("eye").target); });
        CHECK(is_heard == (pace == pace_run));
        CHECK(!town.get<Perception>("eye").sees_target);
    }
}

TEST_CASE("a loud shot is heard within `hearing`, and a dart is not") {
    struct Case {
        uint8_t weapon;
        double away;
        bool is_heard;
    };
    for (const Case& c : {Case{0, 79, true}, Case{0, 81, false}, Case{1, 30, false}}) {
        Town town(watchman("perception.hearing = 80"));
        town.join(1, -c.away, 0);
        town.hold({.player = 1, .aim = 180_deg, .weapon = c.weapon}, button_fire);
        town.run(1);
        CHECK(static_cast<bool>(town.get<Perception>("eye").target) == c.is_heard);
    }
}

TEST_CASE("a player in a car is seen only with `sees_riders`") {
    for (const std::string sees : {"true", "false"}) {
        Town town(watchman("perception.sees_riders = " + sees) + empty_car("car", 10, 0, "facing = 0"));
        town.join(1, 10, 2);
        town.hold({.player = 1}, button_enter);
        town.run(5);
        CHECK(static_cast<bool>(town.get<Perception>("eye").target) == (sees == "true"));
    }
}

}  // namespace borough::test
