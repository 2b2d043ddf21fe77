#include "sim/mechanics/abilities.hpp"

#include "sim/mechanics/arsenal.hpp"
#include "tests/sim/city/town.hpp"

namespace borough::test {
namespace {

const std::string dash = "[ability.dash]\nbutton = 0\nspeed = 12\nduration = 0.25\ncost = 40\ncooldown = 2\n";
const std::string tiring = "[prefab.player]\nstamina = {}\n";

void press(Town& town, uint32_t button, double then_wait) {
    town.hold({.player = 1, .aim = 90_deg}, button);
    town.run(then_wait);
}

}  // namespace

TEST_CASE("a dash goes as far at any tick rate, costs stamina and has a cooldown") {
    for (const auto& [seed, rate] : trials) {
        CAPTURE(rate);
        Town town(dash + "[prefab.player]\nstamina.recovery = 0\n", seed, rate);
        const std::string self = town.join(1, 0, 0);
        press(town, first_game_button, 1.9);
        CHECK(town.y(self) == doctest::Approx(4).epsilon(0.1));
        CHECK(town.get<Stamina>(self).points == 60_x);
        press(town, first_game_button, 0.2);
        CHECK(town.acts<AbilityUsed>().size() == 1);
        press(town, first_game_button, 3);
        CHECK(town.acts<AbilityUsed>().size() == 2);
        press(town, first_game_button, 3);
        CHECK(town.acts<AbilityUsed>().size() == 2);
        CHECK(town.get<Stamina>(self).points == 20_x);
    }
}

TEST_CASE("an ability goes the way of movement or of the aim, stops at a wall, and lifts") {
    Town town(wall(3, -9, 3, 9) + dash + "[ability.lunge]\nbutton = 1\nspeed = 12\ntoward = \"aim\"\n" +
              "[ability.leap]\nbutton = 2\nlift = 8\ncooldown = 0\n");
    const std::string self = town.join(1, 0, 0);
    town.hold({.player = 1, .pace = 1, .aim = 90_deg}, first_game_button);
    town.run(1);
    CHECK(town.gap(self, at(2.7, 0)) < 0.15);
    town.hold({.player = 1, .direction = 180_deg, .pace = 1, .aim = 90_deg}, first_game_button << 1);
    town.run(1);
    CHECK(town.y(self) == doctest::Approx(0.8).epsilon(0.01));
    press(town, first_game_button << 2, 0.4);
    CHECK(town.get<Body>(self).height > 2_m);
    press(town, first_game_button << 2, 0.4);
    CHECK(town.acts<AbilityUsed>().size() == 3);
}

TEST_CASE("an ability is one player's by `grant`, until `revoke`") {
    Town town(dash + "granted = false\n");
    const std::string self = town.join(1, 0, 0);
    for (const auto& [command, uses] : {std::pair{"revoke", 0U}, {"grant", 1U}, {"revoke", 1U}}) {
        town.order(command, {{"entity", self}, {"ability", "dash"}});
        press(town, first_game_button, 3);
        CHECK(town.acts<AbilityUsed>().size() == uses);
    }
}

TEST_CASE("a sprinter tires after five seconds, and sprints again with a second wind") {
    for (const auto& [seed, rate] : trials) {
        Town town(tiring + "paces = { run = 4, sprint = 9 }\n", seed, rate);
        const std::string self = town.join(1, -100, 0);
        town.hold({.player = 1, .pace = pace_sprint});
        town.run(4.8);
        CHECK(town.speed(self) == doctest::Approx(9).epsilon(0.01));
        town.run(2.4);
        CHECK(town.speed(self) == doctest::Approx(4).epsilon(0.01));
        CHECK(town.get<Stamina>(self).winded);
        town.run(1.2);
        CHECK(town.speed(self) == doctest::Approx(9).epsilon(0.01));
    }
}

TEST_CASE("stamina can have any scale") {
    Town town("[prefab.player]\nstamina = { most = 10000, sprint_cost = 1000 }\n");
    const std::string self = town.join(1, 0, 0);
    town.hold({.player = 1, .pace = pace_sprint});
    town.run(2);
    CHECK(real(town.get<Stamina>(self).points) == doctest::Approx(8000).epsilon(0.005));
}

TEST_CASE("there is an ability for each of sixteen buttons, and a mistake in one is named") {
    std::string sixteen;
    for (int button = 0; button < 16; ++button)
        sixteen += "[ability.a" + std::to_string(button) + "]\nbutton = " + std::to_string(button) + "\n";
    CHECK(mistakes_in(sixteen).empty());
    CHECK(mistakes_in(sixteen + "[ability.more]\nbutton = 3\n").find("\"a3\" has that button") != std::string::npos);
    CHECK(mistakes_in("[ability.more]\nbutton = 16\n").find("15") != std::string::npos);
    CHECK(mistakes_in("[ability.dash]\nspeed = 3\n").find("button") != std::string::npos);
    CHECK(mistakes_in(dash + "cooldwn = 1\n").find("cooldown") != std::string::npos);
}

TEST_CASE("a player with an arsenal has only its own weapons, and runs out") {
    constexpr uint8_t grenade = 3;
    Town town("[prefab.player]\narsenal = {}\n[weapon.pistol]\nissue = 3\n");
    const std::string self = town.join(1, 0, 0);
    const auto fire = [&](uint8_t weapon) {
        town.hold({.player = 1, .weapon = weapon}, button_fire);
        town.run(3);
        return town.acts<Shot>().size();
    };
    CHECK(fire(grenade) == 0);
    town.hold({.player = 1, .buttons = button_fire});
    town.run(3);
    town.hold({.player = 1});
    town.tick();
    CHECK(fire(0) == 3);
    CHECK(town.refusals() == "the player does not carry that weapon\nthat weapon is out of ammunition\n");
    town.order("give", {{"entity", self}, {"weapon", "grenade"}, {"rounds", 2}});
    // Its burst is a `shot` too.
    CHECK(fire(grenade) == 5);
    CHECK(rounds_held(town.world(), town.id(self), grenade) == 1);
    town.order("take", {{"entity", self}, {"weapon", "grenade"}});
    CHECK(fire(grenade) == 5);
    town.order("give", {{"entity", self}, {"weapon", "pistol"}});
    CHECK(fire(0) == 6);
    CHECK(rounds_held(town.world(), town.id(self), 0) == unlimited_rounds);
}

TEST_CASE("an arsenal holds 32 weapons, and 65,534 rounds of each") {
    std::string weapons;
    for (uint32_t i = 0; i < max_held_weapons; ++i) weapons += "[weapon.w" + std::to_string(i) + "]\nissue = 65533\n";
    Town town(weapons + entity("player", "p", 0, 0, "arsenal = {}"));
    town.order("give", {{"entity", "p"}, {"weapon", "w0"}, {"rounds", 1}});
    town.order("give", {{"entity", "p"}, {"weapon", "w0"}, {"rounds", 1}});
    town.order("give", {{"entity", "p"}, {"weapon", "pistol"}});
    town.tick();
    CHECK(
        town.refusals() ==
        "that would make more than 65534 rounds, which is the limit\nthe entity has 32 weapons, which is its limit\n");
}

}  // namespace borough::test
