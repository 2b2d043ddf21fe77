#include "sim/city/enemies/perception.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/state/archive.hpp"
#include "sim/world/checkpoint.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {

TEST_CASE("damping slows a body, a force speeds it up, and nothing passes 100 m/s or the world's edge") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("crate", "damped", 0, 0, "body = { damping = 1, velocity = [10, 0] }") +
                      entity("crate", "forced", 0, 10, "body = { damping = 0, force = [2, 0] }") +
                      entity("crate", "rocket", -190, 20, "body = { damping = 0, force = [500, 0] }"),
                  seed, rate);
        town.run(1);
        CHECK(town.speed("damped") == doctest::Approx(10 / std::exp(1)).epsilon(0.03));
        CHECK(town.speed("forced") == doctest::Approx(2).epsilon(0.01));
        CHECK(town.speed("rocket") == doctest::Approx(100).epsilon(0.001));
        town.run(5);
        CHECK(town.x("rocket") == doctest::Approx(199.7).epsilon(0.001));
    }
}

TEST_CASE("a player walks, runs and sprints at the tuned paces") {
    for (const auto& [seed, rate] : trials) {
        Town town("[tuning.person]\nrun = 4\n", seed, rate);
        const std::string player = town.join(1, 0, 0);
        for (const auto& [pace, speed] : {std::pair{pace_walk, 1.34}, {pace_run, 4.0}, {pace_sprint, 6.5}}) {
            town.hold({.player = 1, .pace = pace});
            town.run(2);
            CHECK(town.speed(player) == doctest::Approx(speed).epsilon(0.005));
        }
    }
}

TEST_CASE("things on different levels do not touch, see or shoot each other") {
    for (const auto& [seed, rate] : trials) {
        Town town(entity("player", "below", 0, 0) + entity("player", "above", 0.1, 0, "level = 1") +
                      entity("fire_elemental", "enemy", 3, 0, "level = 2") +
                      entity("player", "shooter", -5, 0, "level = 1"),
                  seed, rate);
        town.order("fire", {{"entity", "shooter"}, {"weapon", "pistol"}, {"target", "below"}});
        town.order("blast", {{"at", at(0, 0)}, {"level", 3}});
        town.run(1);
        CHECK(town.position("below") == at(0, 0));
        CHECK(town.health("below") == 100);
        CHECK(town.health("above") == 66);
        CHECK(!town.get<Perception>("enemy").target);
    }
}

TEST_CASE("a command that makes no sense is refused with its reason, and changes nothing") {
    const std::string scenario = wall(-5, 0.5, 5, 0.5) + entity("player", "p", 0, 0) +
                                 entity("player", "walled", 0, 1) + entity("player", "far", 9, 0) +
                                 entity("dog", "rex", -1, 0) + entity("car", "car", 30, 0) +
                                 entity("crate", "crate", 0, -9);
    const std::vector<std::pair<Command, const char*>> cases{
        {{"move_to", {{"entity", "99.1"}, {"to", at(0, 0)}}}, "99.1"},
        {{"move_to", {{"entity", "p"}, {"to", at(900, 0)}}}, "beyond the edge"},
        {{"move_to", {{"entity", "p"}, {"to", at(0, 0)}, {"speed", 900}}}, "speed"},
        {{"stand", {{"entity", "crate"}}}, "only people, animals and cars"},
        {{"go_indoors", {{"entity", "rex"}}}, "an animal cannot"},
        {{"control", {{"entity", "p"}}}, "not a car"},
        {{"control", {{"entity", "car"}, {"throttle", 2}}}, "throttle"},
        {{"pull_out", {{"entity", "p"}, {"target", "car"}}}, "out of reach"},
        {{"pull_out", {{"entity", "p"}, {"target", "far"}}}, "neither a car nor in one"},
        {{"give", {{"entity", "p"}, {"weapon", "pistl"}}}, "unknown weapon \"pistl\""},
        {{"take", {{"entity", "p"}, {"weapon", "pistol"}}}, "no \"arsenal\""},
        {{"grant", {{"entity", "p"}, {"ability", "fly"}}}, "unknown ability \"fly\""},
        {{"timer", {{"name", "bomb"}}}, "needs \"after\" or \"every\""},
        {{"cancel_timer", {{"name", "bomb"}}}, "no such timer"},
        {{"adopt", {{"entity", "far"}, {"owner", "p"}}}, "only a living dog"},
        {{"adopt", {{"entity", "rex"}, {"owner", "crate"}}}, "a living person"},
        {{"disown", {{"entity", "rex"}}}, "nobody's dog"},
        {{"reveal", {{"entity", "far"}, {"to", "p"}, {"team", "red"}}}, "only one of"},
        {{"go_indoors", {{"entity", "car"}}}, "a car cannot"},
        {{"drive", {{"entity", "p"}, {"speed", 3}}}, "not a car"},
        {{"drive", {{"entity", "car"}, {"speed", 101}}}, "speed"},
        {{"enter", {{"entity", "p"}, {"target", "crate"}}}, "not a car"},
        {{"exit", {{"entity", "p"}}}, "not in a car"},
        {{"resume", {{"entity", "p"}}}, "no task"},
        {{"fire", {{"entity", "p"}, {"weapon", "fists"}, {"target", "far"}}}, "out of reach"},
        {{"fire", {{"entity", "p"}, {"weapon", "pistl"}, {"target", "far"}}}, "unknown weapon \"pistl\""},
        {{"hit", {{"entity", "crate"}, {"damage", 1}}}, "health"},
        {{"interact", {{"entity", "p"}, {"target", "far"}, {"how", "talk"}}}, "out of reach"},
        {{"interact", {{"entity", "p"}, {"target", "walled"}, {"how", "talk"}}}, "a wall"},
        {{"interact", {{"entity", "p"}, {"target", "p"}, {"how", "talk"}}}, "another person"},
        {{"interact", {{"entity", "rex"}, {"target", "p"}, {"how", "talk"}}}, "only people"},
        {{"interact", {{"entity", "p"}, {"target", "far"}, {"how", "tickle"}}}, "talk"},
    };
    Town undisturbed(scenario);
    undisturbed.tick();
    for (const auto& [command, reason] : cases) {
        Town town(scenario);
        town.order(command.name, command.arguments);
        town.tick();
        CHECK_MESSAGE(town.refusals().find(reason) != std::string::npos, command.name, ": ", town.refusals());
        CHECK(hash_of(town.world()) == hash_of(undisturbed.world()));
    }
}

}  // namespace borough::test
