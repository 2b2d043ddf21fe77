// Lane arrows, signs, limits by direction and turn restrictions, from a layout to the map's lanes.

#include <set>

#include "tests/content/bake/fixtures.hpp"

namespace borough::test {
namespace {

using namespace borough::bake;

// The turns at the origin of cars that come from the west: for each lane from the north, its kinds of turn in order.
std::vector<std::string> turns_by_lane(const Map& map) {
    std::map<double, std::set<std::string_view>, std::greater<>> lanes;
    for (const Lane& lane : map.lanes) {
        const Polyline course = course_of(map, lane);
        if (lane.junction && course.direction(0).x > 0.9 && length(course.at(0)) < 40)
            lanes[std::round(course.at(0).y)].insert(name_of(lane.turn));
    }
    std::vector<std::string> texts;
    for (const auto& [y, kinds] : lanes) {
        texts.emplace_back();
        for (const std::string_view kind : kinds) texts.back() += kind.front();
    }
    return texts;
}

std::vector<std::string> turns_with(std::vector<Arrows> arrows, Side side = Side::right) {
    Layout layout = crossroads();
    for (Street& street : layout.streets) street.lanes_forward = street.lanes_backward = 3;
    layout.streets[0].arrows_forward = std::move(arrows);
    const auto map = baked(layout, {.drive_on = side});
    CHECK(faults_of(*map) == "");
    return turns_by_lane(*map);
}

const Lane& straight_on(const Map& map, Vec heading) {
    return *std::ranges::find_if(map.lanes, [&](const Lane& lane) {
        return lane.turn == Turn::straight && dot(course_of(map, lane).direction(0), heading) > 0.9;
    });
}

bool yields_to(const Map& map, Vec mine, Vec theirs) {
    return std::ranges::any_of(map.conflicts[straight_on(map, mine).conflicts], [&](const Conflict& conflict) {
        return conflict.gives_way && &map.lanes[conflict.other] == &straight_on(map, theirs);
    });
}

}  // namespace

TEST_CASE("arrows say which lanes are for which turns") {
    using Texts = std::vector<std::string>;
    CHECK(turns_with({}) == Texts{"ls", "s", "rs"});
    for (const Side side : {Side::right, Side::left}) {
        CHECK(turns_with({arrow_left, arrow_left, arrow_through | arrow_right}, side) == Texts{"l", "l", "rs"});
        CHECK(turns_with({arrow_left, 0, arrow_right}, side) == Texts{"l", "s", "r"});
    }
    // The road has no pocket for the first, and no street for the second.
    CHECK(turns_with({arrow_left, 0, 0, 0, arrow_right}) == Texts{"ls", "s", "rs"});
    CHECK(turns_with({arrow_left, arrow_back, arrow_through | arrow_right})[1] == "s");
}

TEST_CASE("a street has a speed limit for each direction") {
    const auto map =
        baked({.streets = {{.points = {{-200, 0}, {0, 0}}, .speed_limit_kmh = 72, .speed_limit_backward_kmh = 36},
                           {.points = {{200, 0}, {0, 0}}, .speed_limit_kmh = 36, .speed_limit_backward_kmh = 72}}});
    CHECK(count_rows(map->lanes, [](const Lane& lane) { return !lane.junction; }) == 2);
    for (const Lane& lane : map->lanes) {
        if (!lane.junction) CHECK(lane.speed_limit == (course_of(*map, lane).direction(0).x > 0 ? 20_mps : 10_mps));
    }
}

TEST_CASE("a sign takes priority from the street that it stands on, whatever its rank") {
    constexpr Vec east{1, 0};
    constexpr Vec north{0, 1};
    Layout layout = crossroads();
    layout.streets[0].rank = layout.streets[1].rank = Rank::primary;
    CHECK(yields_to(*baked(layout), north, east));

    for (const bool stop : {false, true}) {
        for (const Vec travel : {Vec{}, east}) {
            layout.signs = {{.at = {-12, 0}, .stop = stop, .travel = travel}};
            const auto map = baked(layout);
            CHECK(yields_to(*map, east, north));
            CHECK(yields_to(*map, north, -east));
            CHECK(count_rows(map->lanes, [](const Lane& lane) { return lane.stop_sign; }) == (stop ? 3 : 0));
        }
    }
    layout.signs = {{.at = {-12, 0}, .stop = true, .travel = -east}};
    CHECK(!straight_on(*baked(layout), east).stop_sign);
    layout.signs = {{.at = {0, 0}, .stop = true}};
    CHECK(count_rows(baked(layout)->lanes, [](const Lane& lane) { return lane.stop_sign; }) == 12);
    layout.signals = {{.at = {0, 0}}};
    CHECK(count_rows(baked(layout)->lanes, [](const Lane& lane) { return lane.stop_sign; }) == 0);
}

TEST_CASE("streets that lose lanes to each other are counted") {
    const auto map = baked({.streets = {{.points = {{-200, 0}, {200, 0}}, .lanes_forward = 3, .lanes_backward = 0},
                                        {.points = {{200, 6}, {-200, 6}}, .lanes_forward = 3, .lanes_backward = 0}}});
    REQUIRE(map->skipped.size() == 1);
    CHECK(map->skipped[0].reason.view() == "spare lanes of a street with no room for them");
    CHECK(map->skipped[0].count == 2);
}

TEST_CASE("a sign that is far from any junction is counted") {
    Layout layout{.streets = {{{{-200, 0}, {200, 0}}}}, .signs = {{.at = {0, 0}, .stop = true}}};
    const auto map = baked(layout);
    REQUIRE(map->skipped.size() == 1);
    CHECK(map->skipped[0].reason.view() == "stop or give-way sign with no junction ahead");
}

TEST_CASE("a restriction through a street that lies within one junction takes the turn away") {
    // A staggered crossing, from the south and then 6 m east to the north.
    Layout layout{
        .streets = {
            {{{-80, 0}, {0, 0}}}, {{{0, 0}, {6, 0}}}, {{{6, 0}, {80, 0}}}, {{{0, -80}, {0, 0}}}, {{{6, 0}, {6, 80}}}}};
    CHECK(count_turns(*baked(layout), {0, 1}, {0, 1}) == 1);
    layout.turn_rules = {{.from = 3, .to = 4, .via = {0, 0}, .through = {1}}};
    const auto map = baked(layout);
    CHECK(count_turns(*map, {0, 1}, {0, 1}) == 0);
    CHECK(count_turns(*map, {0, 1}, {1, 0}) == 1);
    CHECK(count_turns(*map, {1, 0}, {0, 1}) == 1);

    layout.turn_rules[0].only = true;
    const auto only = baked(layout);
    CHECK(count_turns(*only, {0, 1}, {0, 1}) == 1);
    CHECK(count_turns(*only, {0, 1}, {1, 0}) + count_turns(*only, {0, 1}, {-1, 0}) == 0);
}

}  // namespace borough::test
