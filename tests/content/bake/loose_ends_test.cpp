#include "content/bake/drawing.hpp"
#include "content/bake/summary.hpp"
#include "tests/content/bake/fixtures.hpp"

namespace borough::test {

using namespace borough::bake;

TEST_CASE("a one-way street that leads nowhere is an exit, and a pair of them is led round") {
    Layout layout = crossroads();
    layout.streets[3].lanes_backward = 0;
    const auto exit = baked(layout);
    CHECK(count_turns(*exit, {1, 0}, {0, 1}) == 1);
    CHECK(summarise(*exit).exits == 1);
    CHECK(summarise(*exit).entrances == 3);
    CHECK(count_rows(exit->lanes, [](const Lane& lane) { return !lane.junction && lane.circuit == 0; }) == 6);
    layout.streets.push_back({.points = {{30, 80}, {30, 0}}, .lanes_backward = 0});
    const auto pair = baked(layout);
    CHECK(count_turns(*pair, {1, 0}, {0, 1}) == 1);
    CHECK(summarise(*pair).exits == 0);
    CHECK(exit->omissions.size() + pair->omissions.size() == 0);
    CHECK(faults_of(*exit) + faults_of(*pair) == "");
}

TEST_CASE("a motorway that only crosses the map has lanes, and the outside lies on one of them") {
    const auto map = baked({.streets = {{.points = {{-300, 0}, {300, 0}}, .lanes_forward = 3, .lanes_backward = 0}}});
    REQUIRE(map->lanes.size() == 4);
    CHECK(map->lanes[3].outside);
    CHECK(course_of(*map, map->lanes[3]).points() == course_of(*map, map->lanes[0]).points());
    CHECK(summarise(*map).lane_km == doctest::Approx(1.8));
    CHECK(summarise(*map).entrances == 3);
    CHECK(summarise(*map).exits == 3);
}

TEST_CASE("on a real map cars also leave at the two-way ends of its rim, but not at a dead end within") {
    Layout layout = crossroads();
    for (Street& street : layout.streets) street.points = {street.points[0] * 3, street.points[1] * 3};
    layout.streets.push_back({{{100, 0}, {100, 100}}});
    CHECK(summarise(*baked(layout)).exits == 0);
    layout.facts.on_earth = true;
    const auto map = baked(layout);
    CHECK(summarise(*map).exits == 4);
    CHECK(count_rows(map->lanes, [](const Lane& lane) { return lane.circuit != 0 && !lane.outside; }) == 0);
}

TEST_CASE("a main road that is cut short goes on to a turning loop, and a short side street does without") {
    Layout layout = crossroads();
    layout.streets[3].points[1] = {0, 16};
    const auto side_street = baked(layout);
    CHECK(count_turns(*side_street, {1, 0}, {0, 1}) == 1);
    CHECK(count_turns(*side_street, {0, 1}, {0, -1}) == 0);
    layout.streets[3].rank = Rank::primary;
    const auto main_road = baked(layout);
    CHECK(count_turns(*main_road, {1, 0}, {0, 1}) == 1);
    CHECK(count_turns(*main_road, {0, 1}, {0, -1}) == 1);
    CHECK(faults_of(*side_street) + faults_of(*main_road) == "");
}

TEST_CASE("what is left out is counted with its length and its way, and is marked in a drawing") {
    Layout layout = crossroads();
    CHECK(draw_svg(*baked(layout), {}).find("left-out") == std::string::npos);
    layout.streets[3] = {.points = {{0, 0}, {0, 9}}, .way = -7};
    layout.left_out = {{"private", 1, {{20, 20}, {20, 50}}}, {"private", 5'000'000'000, {{30, 20}, {30, 60}}}};
    const auto map = baked(layout);
    const MapSummary summary = summarise(*map);
    REQUIRE(summary.omissions.size() == 2);
    CHECK(summary.omissions.at("private").metres == 70);
    CHECK(summary.omissions.at("private").stretches.at(0)->way == 5'000'000'000);
    const OmissionTotal& stub = summary.omissions.at("lanes of a dead end with no room to turn");
    CHECK(stub.metres == 9);
    CHECK(stub.stretches.at(0)->way == -7);
    CHECK(draw_svg(*map, {}).find("left-out") != std::string::npos);
}

}  // namespace borough::test
