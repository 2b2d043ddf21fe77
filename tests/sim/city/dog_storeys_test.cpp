#include "sim/city/dogs/dog.hpp"
#include "sim/map/floor_space.hpp"
#include "tests/sim/city/storeys.hpp"

namespace borough::test {
namespace {

std::optional<RayHit> what_lead_crosses(Town& town) {
    if (!town.get<Dog>("rex").on_lead) return std::nullopt;
    return town.world().map().solids().cast(point_of_body(town, "rex", 0.4), point_of_body(town, "walker", 0.9));
}

// Two flights side by side, and a landing between them. The upper one leads back west to a floor over the yard.
std::shared_ptr<const Map> switchback_map() {
    LevelBuilder level;
    level.slope({-8, -4, 0}, {8, 6, 0});
    level.stairs({0, 0, 0}, {3, 1.5, 1.6}, 8).box({3, 0, 0}, {5, 3.2, 1.6});
    level.slope({0, 1.7, 3.2}, {3, 3.2, 1.6}).box({-7, -3, 3}, {0, 5, 3.2});
    return level.baked();
}

}  // namespace

TEST_CASE("a lead never passes through a floor, nor for long through anything") {
    for (const std::shared_ptr<const Map>& map : {balcony_map(), switchback_map()}) {
        const FloorSpace floors(*map);
        for (const Trial trial : trials) {
            CAPTURE(trial.seed);
            Town town(map, dog_and_walker(-5, -1), trial.seed, trial.tick_rate);
            Random random(trial.seed, 0, {}, "test.goals");
            double on_lead = 0;
            double snagged = 0;
            double longest_snag = 0;
            for (size_t leg = 0; leg < 8; ++leg) {
                // Upstairs and downstairs in turn.
                const auto elevation_of = [&](const MeshPoint& place) {
                    return real(elevation_at(*map, place.at, map->nav_cells[place.cell].level));
                };
                MeshPoint goal = floors.draw(random);
                while ((elevation_of(goal) > 3) != (leg % 2 == 0)) goal = floors.draw(random);
                send_to_floor(town, "walker", real(goal.at.x), real(goal.at.y), elevation_of(goal), leg >= 6);
                const bool arrived = town.run_until(60, [&] {
                    const double dt = 1.0 / trial.tick_rate;
                    const std::optional<RayHit> hit = what_lead_crosses(town);
                    if (hit) REQUIRE(std::abs(feet_of(town, "rex") - feet_of(town, "walker")) < 1.8);
                    snagged = hit ? snagged + dt : 0;
                    longest_snag = std::max(longest_snag, snagged);
                    on_lead += town.get<Dog>("rex").on_lead ? dt : 0;
                    return town.acts<TaskDone>("walker").size() > leg;
                });
                REQUIRE(arrived);
            }
            CHECK(longest_snag < 1.5);
            CHECK(on_lead > town.time() * 0.9);
            CHECK(town.get<Dog>("rex").owner == town.id("walker"));
        }
    }
}

TEST_CASE("a dog beneath its walker is off the lead until it has come up the stairs") {
    Town town(balcony_map(), entity("dog_walker", "walker", 5, 5, "elevation = 4") +
                                 entity("dog", "rex", 5, 4.5, "owner = \"walker\";elevation = 0"));
    CHECK(!town.get<Dog>("rex").on_lead);
    CHECK(town.run_until(15, [&] { return town.get<Dog>("rex").on_lead; }));
    CHECK(feet_of(town, "rex") > 3.9);
}

TEST_CASE("a dog whose walker goes over an edge is not dragged after, and takes the stairs") {
    Town town(balcony_map(), entity("dog_walker", "walker", 5, 2.6, "elevation = 4") +
                                 entity("dog", "rex", 5, 3.6, "owner = \"walker\";elevation = 4"));
    REQUIRE(town.get<Dog>("rex").on_lead);
    town.order("push", {{"entity", "walker"}, {"velocity", Velocity{0_mps, -14_mps}}});
    REQUIRE(town.run_until(3, [&] { return feet_of(town, "walker") < 0.01; }));
    CHECK(!town.get<Dog>("rex").on_lead);
    CHECK(town.run_until(15, [&] {
        REQUIRE(town.get<Body>("rex").height == 0_m);
        return town.get<Dog>("rex").on_lead;
    }));
    CHECK(feet_of(town, "rex") < 0.01);
}

}  // namespace borough::test
