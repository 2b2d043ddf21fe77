// What clients are told of traffic's drivers, and not told of parked cars.

#include <doctest/doctest.h>

#include "sim/city/traffic/parked_cars.hpp"
#include "sim/mechanics/seats.hpp"
#include "tests/server/session/rig.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"

namespace borough::test {
namespace {

RigOptions kerbside_town(const LinkFaults& faults = {}) {
    return {.faults = faults,
            .map = Map::decode(file_bytes(source_dir() / "tests/determinism/kerbside.map")).or_throw(),
            .has_city = true};
}

TEST_CASE("parked cars take no bandwidth once they have been seen") {
    const auto bytes_in_ten_seconds = [](int parked) {
        Rig rig(kerbside_town({.delay = milliseconds(50)}));
        rig.order({"population", {{"parked_cars", parked}}});
        rig.run(seconds(20));
        REQUIRE(count_parked_cars(rig.world) == static_cast<uint32_t>(parked));
        const sdk::Session& client = rig.add_player_at({30_m, 0_m});
        rig.run(seconds(3));
        CHECK(std::ranges::count(client.entities(), "parked", &sdk::Entity::activity) >= parked / 2);
        const uint64_t before = client.stats().bytes_received;
        rig.run(seconds(10));
        return client.stats().bytes_received - before;
    };
    CHECK(bytes_in_ten_seconds(100) <= bytes_in_ten_seconds(0));
}

TEST_CASE("a client sees parked cars come, go and be driven off, over a dreadful link") {
    Rig rig(kerbside_town(dreadful_link));
    rig.order({"population", {{"parked_cars", 60}, {"cars", 10}, {"pedestrians", 150}}});
    rig.run(seconds(20));
    const sdk::Session& client = rig.add_player_at({30_m, 0_m});
    for (int second = 0; second < 90; ++second) {
        rig.run(seconds(1));
        rig.require_truthful(client);
    }
    rig.order({"population", {{"cars", 0}, {"pedestrians", 0}}});
    rig.run(seconds(5));
    for (const auto& [id, truth] : rig.truth_at(rig.world.tick())) {
        const bool is_settled = rig.world.has<Vehicle>(id) && rig.world.get<Vehicle>(id).settled;
        if (is_settled && within(truth.motion.position, {30_m, 0_m}, 95_m)) CHECK(drawn_by(client, id) != nullptr);
    }
    CHECK(client.stats().snapshot_mismatches == 0);
}

TEST_CASE("every moving car has a driver, who looks the same on becoming an entity") {
    Rig rig(kerbside_town());
    rig.order({"population", {{"cars", 10}}});
    rig.run(seconds(10));
    const sdk::Session& client = rig.add_player_at({30_m, 0_m});
    rig.run(seconds(2));
    const auto driver_of = [&](sdk::Id car) {
        const auto found = std::ranges::find(client.occupants(), car, &sdk::Entity::vehicle);
        REQUIRE(found != client.occupants().end());
        CHECK((found->seat == 0 && found->activity == "driver" && found->prefab == "pedestrian"));
        return *found;
    };
    std::optional<sdk::Entity> seen;
    for (const sdk::Entity& car : client.entities()) {
        if (car.activity == "driving" && std::abs(car.x - 30) < 50) seen = driver_of(car.id);
    }
    REQUIRE(seen);
    const EntityId person = embody_motorist(rig.world, id_of(seen->vehicle));
    rig.run(milliseconds(500), [&] { CHECK(driver_of(seen->vehicle).seed == seen->seed); });
    CHECK(id_of(driver_of(seen->vehicle).id) == person);
}

}  // namespace
}  // namespace borough::test
