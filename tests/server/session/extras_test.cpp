// Occupants, animation, teams and reveals: who is told, and who is not.

#include <doctest/doctest.h>

#include "client-sdk/src/units.hpp"
#include "sim/mechanics/arsenal.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

RigOptions city_on(const LinkFaults& faults = {}) { return {.faults = faults, .spread = 2000_m, .has_city = true}; }

std::optional<double> health_shown(const sdk::Entity* entity) {
    REQUIRE(entity != nullptr);
    const sdk::Field* field = find(entity->fields, "health.points");
    return field != nullptr ? std::optional(field->number()) : std::nullopt;
}

TEST_CASE("those who get into a car keep their names and seats, and never vanish") {
    Rig rig(city_on({.delay = milliseconds(60)}));
    const EntityId car = rig.park_car({}, 0_deg);
    sdk::Session& driver = rig.add_player_at({0_m, 2_m}, {.name = "Zoë"});
    sdk::Session& passenger = rig.add_player_at({0_m, -2_m}, {.name = "Bo"});
    const sdk::Session& witness = rig.add_player_at({0_m, 9_m});
    const uint32_t seed = drawn_by(witness, Rig::own(driver))->seed;
    const auto times_shown = [&] {
        return std::ranges::count(witness.entities(), driver.self()->id, &sdk::Entity::id) +
               std::ranges::count(witness.occupants(), driver.self()->id, &sdk::Entity::id);
    };
    const auto toggle = [&] {
        driver.set_input({.buttons = sdk::button::enter});
        driver.set_input({});
        rig.run(seconds(1), [&] { REQUIRE(times_shown() == 1); });
    };
    toggle();
    rig.tap(passenger, sdk::button::ride);
    CHECK(drawn_by(witness, Rig::own(driver)) == nullptr);
    for (const sdk::Session* client : {&witness, &std::as_const(driver)}) {
        REQUIRE(client->occupants().size() == 2);
        const sdk::Entity& first = client->occupants()[0];
        const sdk::Entity& second = client->occupants()[1];
        CHECK((id_of(first.vehicle) == car && first.seat == 0 && first.activity == "driver" && first.seed == seed));
        CHECK((id_of(second.vehicle) == car && second.seat == 1));
        CHECK(find(first.fields, "player.name")->text == "Zoë");
        CHECK((first.y > 0.2F && second.y < -0.2F));
    }
    CHECK((id_of(passenger.self()->vehicle) == car && passenger.self()->seat == 1));
    passenger.set_input({.aim = -1.5F, .buttons = sdk::button::fire});
    passenger.set_input({});
    sdk::Id shooter;
    rig.run(seconds(1), [&] {
        for (const sdk::Act& act : witness.acts()) shooter = act.name == "shot" ? act.by : shooter;
    });
    CHECK(shooter == passenger.self()->id);
    toggle();
    CHECK(witness.occupants().size() == 1);
    rig.move(Rig::own(witness), {900_m, 0_m});
    rig.run(seconds(2));
    CHECK(witness.occupants().empty());
}

TEST_CASE("wheels, lights, weapons and aim reach only the clients that ask") {
    Rig rig(city_on());
    const EntityId car = rig.park_car({}, 0_deg);
    sdk::Session& driver = rig.add_player_at({0_m, 2_m});
    const sdk::Session& asks = rig.add_player_at({0_m, 20_m}, {.animation = true});
    const sdk::Session& plain = rig.add_player_at({0_m, -20_m});
    driver.set_input({.weapon = 1, .aim_pitch = 0.5F});
    rig.run(seconds(1));
    CHECK(drawn_by(asks, Rig::own(driver))->weapon == "dart");
    CHECK(drawn_by(asks, Rig::own(driver))->aim_pitch == doctest::Approx(0.5).epsilon(0.03));
    CHECK(drawn_by(plain, Rig::own(driver))->weapon.empty());

    rig.tap(driver, sdk::button::enter);
    driver.set_input({.aim = 2, .buttons = sdk::button::brake, .steering = -1});
    rig.order({"set", {{"entity", car}, {"field", "vehicle.indicator"}, {"value", "right"}}});
    CHECK(drawn_by(asks, car)->cues == (sdk::cue::brake_lights | sdk::cue::right_indicator));
    CHECK(drawn_by(asks, car)->steering < -0.3F);
    CHECK(asks.occupants()[0].aim == doctest::Approx(2).epsilon(0.01));
    CHECK((drawn_by(plain, car)->cues == 0 && drawn_by(plain, car)->steering == 0));
}

TEST_CASE("a seed is the same for every client, differs between entities, and can be chosen") {
    Rig rig(city_on());
    const std::array cars{rig.park_car({}, 0_deg), rig.park_car({9_m, 0_m}, 0_deg)};
    const sdk::Session& first = rig.add_player_at({0_m, 5_m});
    const uint32_t seed = drawn_by(first, cars[0])->seed;
    rig.restart_server();
    rig.run(seconds(5));
    const sdk::Session& second = rig.add_player_at({0_m, -5_m});
    CHECK(drawn_by(second, cars[0])->seed == seed);
    CHECK(drawn_by(second, cars[1])->seed != seed);
    rig.order({"spawn", {{"prefab", "crate"}, {"at", Point{3_m, 9_m}}, {"appearance.seed", 77}}});
    CHECK(std::ranges::count(second.entities(), 77U, &sdk::Entity::seed) == 1);
}

TEST_CASE("a field that is exposed to the team reaches team-mates alone, while they are") {
    RigOptions options = city_on(dreadful_link);
    options.extend = [](Registry& registry) {
        registry.set_up_command({"expose", {{"field", "health.points"}, {"to", "team"}}});
    };
    Rig rig(options);
    const std::array clients{&rig.add_player_at({}), &rig.add_player_at({4_m, 0_m}), &rig.add_player_at({8_m, 0_m})};
    const EntityId hurt = Rig::own(*clients[0]);
    const auto enlist = [&](size_t client, const char* team) {
        rig.order({"team", {{"entity", Rig::own(*clients[client])}, {"name", team}}});
        rig.run(seconds(1));
    };
    CHECK(!health_shown(drawn_by(*clients[1], hurt)));
    enlist(0, "red");
    enlist(1, "red");
    enlist(2, "blue");
    rig.order({"set", {{"entity", hurt}, {"field", "health.points"}, {"value", 40}}});
    rig.run(seconds(1));
    CHECK(health_shown(clients[0]->self()) == 40);
    CHECK(health_shown(drawn_by(*clients[1], hurt)) == 40);
    CHECK(!health_shown(drawn_by(*clients[2], hurt)));
    enlist(1, "");
    CHECK(!health_shown(drawn_by(*clients[1], hurt)));
}

struct Whisper {
    uint32_t word = 7;

    static constexpr std::string_view label = "whisper";
    static constexpr auto fields() { return field_list(field("word", &Whisper::word).seen_by(Audience::team)); }
};

TEST_CASE("an act for the team reaches team-mates at any distance, and nobody else") {
    EntityId whisperer;
    RigOptions options = city_on();
    options.extend = [&](Registry& registry) {
        registry.act<Whisper>();
        registry.system(Stage::react, "whispers", [&](World& world) {
            if (whisperer) world.emit(Act::of(Whisper{}, std::exchange(whisperer, {}), {}));
        });
    };
    Rig rig(options);
    const std::array clients{&rig.add_player_at({}), &rig.add_player_at({1500_m, 0_m}), &rig.add_player_at({2_m, 0_m})};
    for (const size_t i : {0U, 1U}) rig.order({"team", {{"entity", Rig::own(*clients[i])}, {"name", "red"}}});
    whisperer = Rig::own(*clients[0]);
    std::array<double, 3> heard{};
    rig.run(seconds(1), [&] {
        for (size_t i = 0; i < clients.size(); ++i) {
            for (const sdk::Act& act : clients[i]->acts())
                heard[i] += act.name == "whisper" ? 1 + act.fields[0].number() : 0;
        }
    });
    CHECK(heard == std::array<double, 3>{8, 8, 0});
}

TEST_CASE("an entity is revealed to one player from any distance, on foot or in a car, until it is concealed") {
    Rig rig(city_on());
    rig.park_car({1500_m, 0_m}, 0_deg);
    sdk::Session& partner = rig.add_player_at({1500_m, 2_m}, {.name = "Zoë"});
    const sdk::Session& told = rig.add_player_at({});
    const sdk::Session& other = rig.add_player_at({3_m, 0_m});
    rig.order({"reveal", {{"entity", Rig::own(partner)}, {"to", Rig::own(told)}}});
    REQUIRE(told.revealed().size() == 1);
    CHECK(find(told.revealed()[0].fields, "player.name")->text == "Zoë");
    CHECK(!health_shown(told.revealed().data()));
    CHECK((other.revealed().empty() && drawn_by(told, Rig::own(partner)) == nullptr));
    rig.tap(partner, sdk::button::enter);
    partner.set_input({.throttle = 1});
    rig.run(seconds(5));
    CHECK(partner.self()->x > 1520);
    CHECK(std::abs(told.revealed()[0].x - partner.self()->x) < partner.self()->vx * 0.6F);
    rig.order({"conceal", {{"entity", Rig::own(partner)}}});
    CHECK(told.revealed().empty());
}

TEST_CASE("more reveals than the budget allows take turns, and leave room for snapshots") {
    RigOptions options = city_on();
    options.settings.kbit_per_client = 64;
    Rig rig(options);
    const sdk::Session& client = rig.add_player_at({});
    for (int32_t i = 0; i < 600; ++i) {
        const EntityId crate = rig.spawn("crate", {1000_m, 2_m * i});
        rig.server->submit({"set", {{"entity", crate}, {"field", "body.force"}, {"value", Point{4_m, 0_m}}}});
        rig.server->submit({"reveal", {{"entity", crate}}});
    }
    rig.run(seconds(10));
    const sdk::Stats before = client.stats();
    rig.run(seconds(10));
    CHECK((client.stats().bytes_received - before.bytes_received) * 8 / 10'000 <= 64);
    CHECK(client.stats().snapshots - before.snapshots > 250);
    REQUIRE(client.revealed().size() == 600);
    for (const sdk::Entity& crate : client.revealed()) REQUIRE(rig.world.tick() - crate.tick < 8 * 30);
}

TEST_CASE("obstacles that a game moves in every tick do not use up a small budget") {
    RigOptions options = city_on();
    options.settings.kbit_per_client = 64;
    Rig rig(options);
    const sdk::Session& client = rig.add_player_at({});
    std::array<EntityId, 6> arms;
    for (EntityId& arm : arms) arm = rig.spawn("obstacle", {});
    const uint64_t before = client.stats().snapshots;
    rig.run(seconds(4), [&] {
        for (const EntityId arm : arms)
            rig.move(arm, direction_of(Angle::from_steps(rig.world.tick() * 200 + arm.slot * 11000)) * 4_m);
    });
    CHECK(client.stats().snapshots - before > 110);
}

TEST_CASE("a player knows its own weapons and rounds") {
    Rig rig(city_on());
    sdk::Session& client = rig.add_player_at({});
    CHECK(client.arsenal().size() == 5);
    rig.world.put(Rig::own(client), Arsenal{});
    rig.order({"give", {{"entity", Rig::own(client)}, {"weapon", "dart"}, {"rounds", 5}}});
    client.set_input({.buttons = sdk::button::fire, .weapon = 1});
    client.set_input({.weapon = 1});
    rig.run(seconds(1));
    REQUIRE(client.arsenal().size() == 1);
    CHECK((client.arsenal()[0].name == "dart" && client.arsenal()[0].index == 1 && client.arsenal()[0].rounds == 4U));
}

}  // namespace
}  // namespace borough::test
