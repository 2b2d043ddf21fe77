// What the tags of one way mean.

#include "content/bake/osm/tagging.hpp"
#include "tests/content/bake/osm_files.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

// It is a secondary road unless the tags say otherwise.
Highway tagged_way(std::string_view text, Side drive_on = Side::right) {
    Tags tags;
    for (const auto& [key, value] : with(tags_of(text), {{"highway", "secondary"}})) tags.add(key, value);
    return read_highway(tags, drive_on);
}

// Along the way's nodes, and against them.
std::pair<int, int> car_lanes_of(std::string_view text) {
    const Highway way = tagged_way(text);
    if (!way.street) return {0, 0};
    if (way.reversed) return {way.street->lanes_backward, way.street->lanes_forward};
    return {way.street->lanes_forward, way.street->lanes_backward};
}

}  // namespace

TEST_CASE("the narrowest access tag that says anything counts, and one open value in a list is enough") {
    for (const std::string_view open :
         {"access=destination", "access=no,motor_vehicle=yes", "vehicle=no,motorcar=permissive", "access=unknown",
          "motor_vehicle=delivery;destination", "hgv=no", "motor_vehicle:conditional=no @ (07:00-09:00)"})
        CHECK_MESSAGE(tagged_way(open).street, open);
    for (const std::string_view closed :
         {"motor_vehicle=agricultural;forestry", "access=private; delivery", "access=delivery", "vehicle=no,bus=yes",
          "access=yes,motorcar=no", "access=no,motorcar=unknown", "oneway=yes,motor_vehicle:forward=no"}) {
        CHECK_MESSAGE(!tagged_way(closed).street, closed);
        CHECK(tagged_way(closed).no_street == "street that access tags close to cars");
    }
    CHECK(tagged_way("highway=path,access=no,foot=yes").footpath);
    CHECK_FALSE(tagged_way("highway=path,foot=no;use_sidepath").footpath);
}

TEST_CASE("cars have only their own lanes, in each direction") {
    for (const auto& [tags, forward, backward] : std::vector<std::tuple<std::string_view, int, int>>{
             {"", 1, 1},
             {"lanes=1", 1, 1},
             {"lanes=3", 2, 1},
             {"lanes=5,lanes:both_ways=1", 2, 2},
             {"lanes=4,lanes:forward=3", 3, 1},
             {"lanes=3,turn:lanes:backward=left|through", 1, 2},
             {"lanes=2,lanes:forward=2,lanes:backward=0", 2, 0},
             {"lanes=40,oneway=yes", max_lanes, 0},
             {"oneway=-1,lanes=2", 0, 2},
             {"oneway=reversible", 1, 0},
             {"oneway=alternating", 1, 1},
             {"oneway:motor_vehicle=yes", 1, 0},
             {"oneway=yes,oneway:motorcar=no", 1, 1},
             {"oneway=yes,oneway:bicycle=no,lanes=2", 2, 0},
             {"junction=roundabout,oneway=false", 1, 1},
             {"motor_vehicle:backward=no,lanes=2", 1, 0},
             {"vehicle:forward=private", 0, 1},
             {"oneway=yes,oneway:bus=no,lanes=2,lanes:forward=1,lanes:backward=1", 1, 0},
             {"oneway=yes,oneway:psv=no,lanes=3", 2, 0},
             {"oneway=yes,busway:left=opposite_lane,lanes=2", 1, 0},
             {"oneway=-1,lanes=3,lanes:bus:forward=1", 0, 2},
             {"oneway=yes,oneway:bus=no,lanes=3,lanes:bus=1", 2, 0},
             {"oneway=yes,lanes=3,lanes:psv=1", 2, 0},
             {"oneway=yes,lanes=3,busway=lane", 2, 0},
             {"oneway=yes,lanes=1,lanes:bus=1", 1, 0},
             {"lanes=4,lanes:bus=2", 1, 1},
             {"lanes=3,lanes:psv=1", 1, 1},
             {"lanes=3,lanes:psv:backward=1", 1, 1},
             {"lanes=4,busway:right=lane", 1, 2},
             {"lanes=2,lanes:bus:backward=1", 1, 0},
             {"lanes=4,bus:lanes:forward=|designated", 1, 2},
             {"lanes=2,access:lanes:forward=no", 0, 1},
             {"oneway=yes,lanes=3,access:lanes=yes|yes|no,bus:lanes=||designated,lanes:bus=1", 2, 0},
             {"oneway=yes,lanes=2,psv:lanes=|designated,motor_vehicle:lanes=yes|yes", 2, 0},
             {"oneway=yes,lanes=2,bicycle:lanes=no|designated|yes", 2, 0},
             {"oneway=yes,lanes=2,bicycle:lanes=yes|designated", 2, 0},
         })
        CHECK_MESSAGE(car_lanes_of(tags) == std::pair(forward, backward), tags);
}

TEST_CASE("arrows are for the lanes that cars have, from the driver's left") {
    using List = std::vector<Arrows>;
    const auto arrows = [](std::string_view tags, Side side = Side::right) {
        return tagged_way(tags, side).street.value().arrows_forward;
    };
    CHECK(arrows("oneway=yes,turn:lanes=reverse;sharp_left|none||through;slight_right|merge_to_left") ==
          List{arrow_back | arrow_left, 0, 0, arrow_through | arrow_right, 0});
    CHECK(arrows("oneway=-1,lanes=2,turn:lanes=left|right") == List{arrow_left, arrow_right});
    CHECK(arrows("oneway=yes,lanes=2,turn:lanes=left|through|right,vehicle:lanes=yes|no|yes") ==
          List{arrow_left, arrow_right});
    CHECK(arrows("oneway=yes,lanes=3,lanes:bus=1,turn:lanes=left|through|right") ==
          List{arrow_left, arrow_through | arrow_right});
    CHECK(arrows("oneway=yes,lanes=3,lanes:bus=1,turn:lanes=through|through|right", Side::left) ==
          List{arrow_through, arrow_right});
    CHECK(tagged_way("lanes=3,turn:lanes:backward=left|through").street->arrows_backward ==
          List{arrow_left, arrow_through});
    CHECK(arrows("oneway=yes,lanes=3,turn:lanes=left|right").empty());
    CHECK(tagged_way("oneway=yes,lanes=3,turn:lanes=left|right").arrows_misfit);
}

TEST_CASE("each form of speed limit is read") {
    for (const auto& [tags, kmh] : std::vector<std::pair<std::string_view, double>>{
             {"maxspeed=60 km/h", 60},
             {"maxspeed=30mph", 48.28},
             {"maxspeed=10 knots", 18.52},
             {"maxspeed=70;40", 40},
             {"maxspeed=walk", 7},
             {"maxspeed=signals", 50},
             {"maxspeed=0", 50},
             {"maxspeed=30 furlongs", 50},
             {"maxspeed=none,highway=motorway", 130},
             {"maxspeed=none,highway=living_street", 15},
             {"maxspeed=RU:urban", 60},
             {"maxspeed=DE:rural", 100},
             {"maxspeed=FR:rural", 80},
             {"maxspeed=CH:motorway", 120},
             {"maxspeed=GB:nsl_single", 96.56},
             {"maxspeed=DE:zone:20", 20},
             {"maxspeed=signals,maxspeed:type=GB:zone20", 32.19},
             {"zone:maxspeed=FR:30", 30},
             {"source:maxspeed=AT:rural", 100},
             {"maxspeed=40,source:maxspeed=AT:rural", 40},
             {"zone:traffic=DE:urban,highway=living_street", 15},
             {"maxspeed=80,maxspeed:motorcar=70,maxspeed:hgv=60,maxspeed:conditional=30 @ wet", 70},
             {"maxspeed=80,maxspeed:forward=60", 60},
             {"oneway=-1,maxspeed:forward=60,maxspeed:backward=20", 20},
             {"oneway=yes,lanes=3,maxspeed:lanes=100|80|30,bus:lanes=||designated", 80},
         })
        CHECK_MESSAGE(tagged_way(tags).street.value().speed_limit_kmh == doctest::Approx(kmh).epsilon(0.001), tags);
    CHECK(tagged_way("maxspeed:forward=70,maxspeed:backward=30").street->speed_limit_backward_kmh == 30);
    CHECK(tagged_way("maxspeed:forward=70").street->speed_limit_backward_kmh == 50);
    CHECK(tagged_way("maxspeed=70").street->speed_limit_backward_kmh == 0);
}

TEST_CASE("a length has its unit, and one that cannot be read is ignored and counted") {
    for (const auto& [value, metres] : std::vector<std::pair<std::string_view, double>>{{"12", 12},
                                                                                        {"12,5", 12.5},
                                                                                        {"12.5m", 12.5},
                                                                                        {"1200 cm", 12},
                                                                                        {"900 mm", 0.9},
                                                                                        {"0.1 km", 100},
                                                                                        {"40 feet", 12.192},
                                                                                        {"6'6\"", 1.9812},
                                                                                        {"6 ft 6 in", 1.9812},
                                                                                        {"80\"", 2.032},
                                                                                        {"9;12", 9}})
        CHECK_MESSAGE(length_in_metres(value).value_or(0) == doctest::Approx(metres), value);
    for (const std::string_view value : {"", "tall", "3 storeys", "1,200", "1200", "-4", "1e2", "nan", "3 m 4", "5-8"})
        CHECK_MESSAGE(!length_in_metres(value), value);
    const Layout layout = import_text(ring_road + box_xml(11, {0, 0}, {1, 1}, tags_of("building=yes,height=9 rods")));
    CHECK(layout.buildings.at(0).height == doctest::Approx(9.6));
    CHECK(layout.skipped.at("length, speed limit, lanes or oneway that cannot be read") == 1);
}

TEST_CASE("so are lanes and oneway that cannot be read") {
    const Layout layout =
        import_text(ring_road + box_xml(11, {0, 0}, {1, 1}, tags_of("highway=residential,lanes=two,oneway=maybe")));
    CHECK(layout.skipped.at("length, speed limit, lanes or oneway that cannot be read") == 2);
}

}  // namespace borough::test
