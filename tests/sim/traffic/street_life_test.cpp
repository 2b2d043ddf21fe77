// Cars and people together.

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/mechanics/placing.hpp"
#include "tests/sim/traffic/day_watch.hpp"
#include "tests/sim/traffic/town.hpp"
#include "tests/support/optimised.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

Setup crowd_of(uint32_t cars, uint32_t pedestrians, uint32_t tick_rate) {
    return {
        .tick_rate = tick_rate,
        .commands = {tune("population.cars", cars), tune("population.pedestrians", pedestrians),
                     tune("population.dog_walkers", pedestrians / 10), tune("population.strays", pedestrians / 30)}};
}

// The longest that any entity has gone on doing something.
class LongestSpell {
public:
    void note(EntityId entity, bool doing_it, double now) {
        double& since = since_.emplace(entity, now).first->second;
        if (!doing_it) since = now;
        seconds = std::max(seconds, now - since);
    }

    double seconds = 0;

private:
    std::map<EntityId, double> since_;
};

void check_crossing_for_an_hour(int lanes, uint32_t cars, uint32_t pedestrians) {
    INFO(cars, " cars and ", pedestrians, " pedestrians");
    // A ring, so that no turning loop leads people round to the other side.
    bake::Layout layout{.streets = {{.lanes_forward = lanes, .lanes_backward = lanes}}, .crossings = {{{0, -70}}}};
    for (int i = 0; i <= 36; ++i) layout.streets[0].points.push_back(bake::heading(i % 36 * 10 * bake::degree) * 70);
    Setup setup = crowd_of(cars, pedestrians, 10);
    setup.commands.push_back(tune("tuning.pedestrian.trip", 40));
    Town town(baked(layout), setup);
    REQUIRE(town.world.map().crossings.size() == 1);
    const Columns<const Pedestrian> people = town.world.table<Pedestrian>();
    LongestSpell at_kerb;
    LongestSpell at_line;
    std::map<EntityId, bool> near_crossing;
    std::array<int, 2> crossed{};  // people, and cars
    const auto count = [&](EntityId entity, bool is_car) {
        const bool is_there = distance(town.at(entity), {0, -70}) < (is_car ? 15 : 2);
        crossed.at(is_car) += is_there && !near_crossing[entity] ? 1 : 0;
        near_crossing[entity] = is_there;
    };
    for (int second = 0; second < 3600; ++second) {
        town.run(1);
        for (uint32_t row = 0; row < people.size(); ++row) {
            const EntityId person = town.world.id_of(people.slot_of(row));
            at_kerb.note(person, people[&Pedestrian::activity][row] == TripStage::wait, town.time());
            count(person, false);
        }
        for (const EntityId car : town.cars()) {
            at_line.note(car, town.speed(car) < 1, town.time());
            count(car, true);
        }
    }
    MESSAGE(crossed[0], " people waited up to ", at_kerb.seconds, " s, and ", crossed[1], " cars up to ",
            at_line.seconds, " s");
    CHECK(at_kerb.seconds < 40);
    CHECK(at_line.seconds < 60);
    CHECK(crossed[0] > pedestrians * 5);
    CHECK(crossed[1] > cars * 15);
    CHECK(town.removed + town.hits == 0);
}

TEST_CASE("at a busy crossing with no lights, nobody waits long in an hour" * doctest::test_suite("long") *
          doctest::skip(!is_optimised)) {
    check_crossing_for_an_hour(1, 14, 80);
    check_crossing_for_an_hour(2, 44, 6);
}

TEST_CASE("a turning car touches nobody who stands at the edge of its path, on either side") {
    const auto map = baked(crossroads(80));
    for (const double way : {1, -1}) {
        for (int step = 0; step < 40; ++step) {
            // Along the diagonal through the corner that it rounds, and across the street that it enters.
            const Vec place =
                step < 20 ? Vec{-5.5 + step * 0.45, way * (5.5 - step * 0.45)} : Vec{-4 + (step - 20) * 0.4, way * 6};
            INFO("at ", place.x, ", ", place.y);
            Town town(map);
            const EntityId person = town.spawn("player", place);
            const EntityId car =
                town.car({-30, -lane_middle}, 0_deg, {way * lane_middle, way * 40}, way > 0 ? 90_deg : 270_deg);
            town.run(8, [&] { REQUIRE((town.speed(car) < 0.5 || !town.touches(car, person))); });
            CHECK(town.hits == 0);
        }
    }
}

TEST_CASE("people on a bridge wait for a car that has yet to reach it, and not for one that passes beneath") {
    const auto map = baked({.streets = {{.points = {{-300, 0}, {-20, 0}}},
                                        {.points = {{-20, 0}, {300, 0}}, .level = 1},
                                        {.points = {{15, -300}, {15, 300}}}},
                            .crossings = {{{0, 0}, 1}}});
    const auto crossing = std::ranges::find(map->crossings, Level{1}, &Crossing::level);
    REQUIRE(crossing != map->crossings.end());
    for (const bool is_beneath : {false, true}) {
        Town town(map);
        const EntityId car =
            is_beneath ? town.spawn("car", {15 + lane_middle, -200}, 90_deg) : town.spawn("car", {-200, -lane_middle});
        REQUIRE(town.run_until(30, [&] { return length(town.at(car)) < 38; }));
        REQUIRE(town.world.get<Body>(car).level == 0);
        CHECK(may_cross(town.world, neighbours_of(town.world), *crossing, 0) == is_beneath);
    }
}

TEST_CASE("people walk round a car that stands on their crossing") {
    const auto map = baked({.streets = {{.points = {{-100, 0}, {100, 0}}}}, .crossings = {{{0, 0}}}});
    Setup setup = crowd_of(0, 9, 10);
    setup.commands.push_back(tune("tuning.pedestrian.trip", 40));
    Town town(map, setup);
    town.spawn("car", {0, -lane_middle}, {}, {{"without", "driver"}});
    std::map<EntityId, Vec> last;
    LongestSpell on_road;
    int crossed = 0;
    town.run(600, [&] {
        const Columns<const Pedestrian> people = town.world.table<Pedestrian>();
        for (uint32_t row = 0; row < people.size(); ++row) {
            const EntityId person = town.world.id_of(people.slot_of(row));
            const Vec at = town.at(person);
            on_road.note(person, std::abs(at.x) < 10 && std::abs(at.y) < 3.25, town.time());
            crossed += std::abs(at.x) < 10 && std::exchange(last[person], at).y * at.y < 0 ? 1 : 0;
        }
    });
    CHECK(crossed > 5);
    CHECK(on_road.seconds < 15);
}

TEST_CASE("people who are placed on a walkway through a ramp are on the level of their end of it") {
    const auto map = baked({.streets = {{.points = {{-80, 0}, {-30, 0}}},
                                        {.points = {{-30, 0}, {30, 0}}, .level = 1},
                                        {.points = {{30, 0}, {80, 0}}}}});
    int through_ramps = 0;
    for (uint32_t i = 0; i < map->walkways.size(); ++i) {
        const Walkway& way = map->walkways[i];
        through_ramps += way.level != map->walkways[way.back].level ? 1 : 0;
        CHECK(place_on(*map, {i}, way.length, 0_m).level == map->walkways[way.back].level);
    }
    CHECK(through_ramps > 0);
}

void check_ordinary_day(const std::shared_ptr<const Map>& map, uint32_t cars, uint32_t pedestrians) {
    Town town(map, crowd_of(cars, pedestrians, 30));
    DayWatch day;
    town.run(240, [&] { day.watch(town.world); });
    for (const DayWatch::Figure& figure : day.figures()) {
        for (const DayWatch::Sighting& seen :
             figure.holds() ? std::vector<DayWatch::Sighting>{} : day.faults[figure.name]) {
            MESSAGE("first at tick ", seen.tick, ", at ", real(seen.at.x), ", ", real(seen.at.y));
            break;
        }
        CHECK_MESSAGE(figure.holds(), figure.name, " is ", figure.value);
    }
}

TEST_CASE("four minutes of an ordinary day hold nothing that a visitor would frown at") {
    check_ordinary_day(bake::load_map({.blocks_x = 3, .blocks_y = 3}).or_throw(), 35, 300);
}

TEST_CASE("nor do four minutes in a real town" * doctest::test_suite("real_maps") *
          doctest::skip(!has_real_maps() || !is_optimised)) {
    const std::string path = real_map_file("london-moorgate.osm.pbf");
    check_ordinary_day(bake::load_map({.kind = bake::MapSource::Kind::file, .path = path}).or_throw(), 45, 400);
}

}  // namespace
}  // namespace borough::test
