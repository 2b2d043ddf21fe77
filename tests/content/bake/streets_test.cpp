#include "content/bake/summary.hpp"
#include "sim/core/random.hpp"
#include "tests/content/bake/fixtures.hpp"

namespace borough::test {

using namespace borough::bake;

TEST_CASE("a street has its carriageway, pavements, lanes and turning loops") {
    const auto map = baked({.streets = {{{{-150, 0}, {150, 0}}}}});
    for (const double side : {1, -1}) {
        CHECK(surface(*map, 20, side * 3.2) == "carriageway");
        CHECK(surface(*map, 20, side * 3.3) == "pavement");
        CHECK(surface(*map, 20, side * 6.2) == "pavement");
        CHECK(surface(*map, 20, side * 6.3) == "ground");
    }
    CHECK(map->facts.high == Point{200_m, 200_m});
    CHECK(map->lanes.size() == 4);
    CHECK(count_rows(map->lanes, [](const Lane& lane) { return lane.turn == Turn::back; }) == 2);
    CHECK(count_rows(map->walkways, [](const Walkway& way) { return way.length >= 30_m; }) >= 4);
    for (const Walkway& way : map->walkways) {
        if (way.length < 30_m) continue;
        CHECK(std::abs(to_double(map->walk_nodes[way.from].at.y)) == doctest::Approx(4.75).epsilon(0.06));
        CHECK(way.half_width > 1.2_m);
    }
    CHECK(faults_of(*map) == "");
}

TEST_CASE("cars keep to the driving side") {
    for (const Side side : {Side::right, Side::left}) {
        const auto map = baked({.streets = {{{{-80, 0}, {80, 0}}}}}, {.drive_on = side});
        const Polyline lane = course_of(*map, map->lanes[0]);
        CHECK(lane.at(0).y * lane.direction(0).x == doctest::Approx(side == Side::right ? -1.625 : 1.625));
    }
}

TEST_CASE("a street with no pavement is shared, and people keep to its edges") {
    const auto map = baked({.streets = {{.points = {{-80, 0}, {80, 0}}, .pavement_left = 0, .pavement_right = 0}}});
    CHECK(surface(*map, 0, 0) == "shared");
    CHECK(count_rows(map->walkways, [](const Walkway& way) { return way.surface == Surface::shared; }) > 8);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("streets join where they cross or touch") {
    const auto crossed = baked({.streets = {{{{-80, 0}, {80, 0}}}, {{{0, -80}, {0, 80}}}}});
    CHECK(crossed->crossings.size() == 4);
    CHECK(count_rows(crossed->junctions, [](const Junction& junction) { return junction.turns.count == 12; }) == 1);
    const auto touching = baked({.streets = {{{{-80, 0}, {80, 0}}}, {{{10, 0.3}, {10, 80}}}}});
    CHECK(count_rows(touching->junctions, [](const Junction& junction) { return junction.turns.count == 6; }) == 1);
    CHECK(faults_of(*crossed) + faults_of(*touching) == "");
}

TEST_CASE("junctions within 20 m are one") {
    const auto junctions = [](double apart) {
        const auto map =
            baked({.streets = {{{{-80, 0}, {120, 0}}}, {{{0, 0}, {0, 80}}}, {{{apart, 0}, {apart, -80}}}}});
        CHECK(faults_of(*map) == "");
        return count_rows(map->junctions, [](const Junction& junction) { return junction.turns.count > 1; });
    };
    CHECK(junctions(18) == 1);
    CHECK(junctions(40) == 2);
}

TEST_CASE("the lesser street gives way, and between equals whoever has the other on the kerb side") {
    const auto eastbound_gives_way_to_northbound = [](const Layout& layout, Side side) {
        const auto map = baked(layout, {.drive_on = side});
        const auto goes = [&](const Lane& lane, Vec way) {
            return lane.turn == Turn::straight && dot(course_of(*map, lane).direction(0), way) > 0.9;
        };
        for (const Lane& lane : map->lanes) {
            for (const Conflict& conflict : map->conflicts[lane.conflicts]) {
                if (goes(lane, {1, 0}) && goes(map->lanes[conflict.other], {0, 1})) return conflict.gives_way;
            }
        }
        throw std::logic_error("they have no conflict");
    };
    Layout layout = crossroads();
    CHECK(eastbound_gives_way_to_northbound(layout, Side::right));
    CHECK_FALSE(eastbound_gives_way_to_northbound(layout, Side::left));
    layout.streets[0].rank = layout.streets[1].rank = Rank::primary;
    CHECK_FALSE(eastbound_gives_way_to_northbound(layout, Side::right));
}

TEST_CASE("turn rules take turns away") {
    Layout layout = crossroads();
    CHECK(count_turns(*baked(layout), {1, 0}, {0, 1}) == 1);
    layout.turn_rules = {{0, 3, {0, 0}, false}};
    CHECK(count_turns(*baked(layout), {1, 0}, {0, 1}) == 0);
    CHECK(count_turns(*baked(layout), {1, 0}, {0, -1}) == 1);
    layout.turn_rules = {{0, 1, {0, 0}, true}};
    CHECK(count_turns(*baked(layout), {1, 0}, {0, -1}) == 0);
    CHECK(count_turns(*baked(layout), {1, 0}, {1, 0}) == 1);
}

TEST_CASE("signal nodes round a junction make one plan, with lights for its crossings") {
    Layout layout = crossroads();
    layout.signals = {{{-12, 0}}, {{12, 0}}, {{0, 14}}};
    const auto map = baked(layout);
    CHECK(summarise(*map).signalled_junctions == 1);
    CHECK(count_rows(map->lanes, [](const Lane& lane) { return bool{lane.signal}; }) == 12);
    CHECK(count_rows(map->crossings, [](const Crossing& crossing) { return bool{crossing.signal}; }) == 4);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a crossing that every phase sends cars over gets a turn of its own") {
    // Two one-way streets merge at a shallow angle, so both go straight over the crossing beyond.
    const auto one_way = [](Vec from, Vec to) { return Street{.points = {from, to}, .lanes_backward = 0}; };
    const auto map = baked({.streets = {one_way({-100, 40}, {0, 0}),
                                        one_way({-100, -40}, {0, 0}),
                                        one_way({0, 0}, {100, 0}),
                                        {{{100, 0}, {100, 100}, {-100, 100}, {-100, 40}}},
                                        {{{100, 0}, {100, -100}, {-100, -100}, {-100, -40}}}},
                            .signals = {{{0, 0}}}});
    CHECK(count_rows(map->crossings, [](const Crossing& crossing) { return bool{crossing.signal}; }) == 3);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("signals give most green to the street that most trips will take") {
    const auto map = baked({.streets = {{{{-600, 0}, {600, 0}}}, {{{0, -60}, {0, 60}}}}, .signals = {{{0, 0}}}});
    std::array<Seconds, 2> greens;  // north or south, and east or west
    for (const Lane& lane : map->lanes) {
        if (lane.signal)
            greens.at(std::abs(course_of(*map, lane).direction(0).x) > 0.9) = map->signals[lane.signal].green;
    }
    CHECK(greens[0] >= 8_s);
    CHECK(greens[1] > greens[0] * 2);
}

TEST_CASE("a crossing can be placed along a street, with or without lights") {
    const auto map = baked({.streets = {{{{-150, 0}, {150, 0}}}}, .crossings = {{{-40, 0}}, {{40, 1}, 0, true}}});
    REQUIRE(map->crossings.size() == 2);
    CHECK(count_rows(map->crossings, [](const Crossing& crossing) { return bool{crossing.signal}; }) == 1);
    CHECK(surface(*map, -40, 2) == "crossing");
    CHECK(surface(*map, 40, -2) == "crossing");
    CHECK(surface(*map, 44, -2) == "carriageway");
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a bridge passes over a street without meeting it") {
    const auto map = baked({.streets = {{{{-90, 0}, {90, 0}}},
                                        {{{0, -90}, {0, -30}}},
                                        {.points = {{0, -30}, {0, 30}}, .level = 1},
                                        {{{0, 30}, {0, 90}}}}});
    CHECK(map->conflicts.empty());
    CHECK(map->ramps.size() == 2);
    CHECK(surface(*map, 4.5, 0, 0) == "carriageway");
    CHECK(surface(*map, 4.5, 0, 1) == "pavement");
    CHECK(count_rows(map->walkways, [&](const Walkway& way) { return way.level != map->walkways[way.back].level; }) ==
          8);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a pavement that is also mapped as a footpath is there once") {
    Layout layout{.streets = {{{{-150, 0}, {150, 0}}}}};
    const double alone = summarise(*baked(layout)).pavement_km;
    for (const double off : {4.0, 7.5, 13.0}) {
        layout.footpaths = {{.points = {{-130, off}, {130, off}}, .beside_street = true}};
        const auto map = baked(layout);
        CHECK(summarise(*map).pavement_km / alone < 1.1);
        CHECK(surface(*map, 0, off - 0.5) == "pavement");
    }
}

TEST_CASE("mapped buildings, fences and props make way for a street, and a scenario's stay") {
    for (const bool yields : {true, false}) {
        const auto map = baked({.streets = {{{{-80, 0}, {80, 0}}}},
                                .buildings = {{.points = Bounds{{-10, -20}, {10, 20}}.ring(), .yields = yields}},
                                .walls = {{{{30, -20}, {30, 20}}, 2, 0, yields}},
                                .props = {{"tree", {-30, 2.5}, 0, yields}}});
        CHECK(surface(*map, 0, 0) == (yields ? "carriageway" : "indoors"));
        CHECK(surface(*map, 0, 10) == "indoors");
        CHECK((map->props.at(0).at.y > 3.25_m) == yields);
        CHECK(faults_of(*map).empty() == yields);
    }
}

TEST_CASE("generated cities keep the map's promises, differ by seed and repeat exactly") {
    const auto city = [](int blocks, uint64_t seed) {
        return load_map({.blocks_x = blocks, .blocks_y = blocks, .seed = seed}).or_throw();
    };
    for (const int blocks : {1, 2, 5}) {
        const auto map = city(blocks, blocks);
        CHECK(faults_of(*map) == "");
        CHECK(count_rows(map->lanes, [](const Lane& lane) { return lane.network == 0; }) > 0);
        CHECK(map->doors.size() > 3);
    }
    CHECK(city(3, 1)->bytes() == city(3, 1)->bytes());
    CHECK(city(3, 1)->hash() != city(3, 2)->hash());
}

TEST_CASE("streets thrown down at random bake to a sound map") {
    for (uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed, 0, {}, "test.streets");
        const auto place = [&] { return Vec{random.below(30) * 8.0, random.below(30) * 8.0}; };
        Layout layout;
        for (int i = 0; i < 6; ++i) {
            layout.streets.push_back({.points = {place(), place(), place()},
                                      .lanes_forward = 1 + static_cast<int>(random.below(2)),
                                      .lanes_backward = static_cast<int>(random.below(2)),
                                      .level = static_cast<Level>(random.below(8) / 7)});
            layout.footpaths.push_back({{place(), place()}});
            layout.buildings.push_back({.points = {place(), place(), place(), place()}, .yields = true});
            layout.signals.push_back({place()});
        }
        CAPTURE(seed);
        const auto map = baked(layout);
        Faults faults;
        audit_walkways(*map, faults);
        audit_mesh(*map, faults);
        CHECK(faults.text() == "");
    }
}

TEST_CASE("geometry that is out of range is named") {
    const auto error = [](const Layout& layout) { return bake_map(layout).error().message; };
    CHECK(error({.streets = {{{{0, 0}, {9, 0}}}, {{{0, 0}}}}}) == "street 2 needs at least 2 points");
    CHECK(error({.walls = {{{{0, 0}, {NAN, 0}}}}}) == "wall 1 has a coordinate that is not from -15950 to 15950");
    CHECK(error({.props = {{"statue"}}}) == "prop 1 is of the unknown kind \"statue\"");
}

TEST_CASE("a street at the world's edge is as it is at the origin") {
    const auto map =
        baked({.streets = {{{{15800, -15940}, {15940, -15940}}}}, .bounds = {{15700, -15950}, {15950, -15800}}});
    CHECK(surface(*map, 15870, -15943.2) == "carriageway");
    CHECK(faults_of(*map) == "");
}

}  // namespace borough::test
