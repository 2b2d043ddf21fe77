// Parking places, bus lanes and bus lines.

#include "content/bake/osm/tagging.hpp"
#include "tests/content/bake/osm_files.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

// Way 1 runs east through the ring road, from node 1 to node 3.
std::shared_ptr<const Map> ring_with_street(std::string_view tags, const std::string& more = "") {
    return load_text(osm_xml(ring_road + way_xml(1, {1, 3}, with(tags_of(tags), residential)) + more)).or_throw();
}

// To the north of way 1, and to its south.
std::pair<size_t, size_t> places_beside(const Map& map) {
    const auto count_on = [&](int side) {
        return count_rows(map.parking_places, [&](const ParkingPlace& place) {
            const Vec at = to_vec(place.at);
            return std::abs(at.x) < 210 && at.y * side > 0 && at.y * side < 15;
        });
    };
    return {count_on(1), count_on(-1)};
}

}  // namespace

TEST_CASE("a quiet street has parking unless its tags forbid it, by either scheme and on either side") {
    for (const auto& [tags, north, south] : std::vector<std::tuple<std::string_view, bool, bool>>{
             {"", true, true},
             {"parking:both=no", false, false},
             {"parking:left=no,parking:right=lane", false, true},
             {"parking:lane:right=no_stopping", true, false},
             {"parking:both=lane,parking:left:restriction=no_parking", false, true},
             {"parking:condition:both=no_parking", false, false},
             {"oneway=-1,parking:left=no", false, true},
             {"maxspeed=70", false, false},
             {"maxspeed=70,parking:lane:left=parallel", true, false},
             {"bridge=yes,layer=1,parking:both=lane", false, false}}) {
        const std::shared_ptr<const Map> map = ring_with_street(tags);
        const auto [left, right] = places_beside(*map);
        CHECK_MESSAGE((left > 0) == north, tags);
        CHECK_MESSAGE((right > 0) == south, tags);
        CHECK_MESSAGE(faults_of(*map).empty(), tags, faults_of(*map));
    }
    const auto [across, along] =
        places_beside(*ring_with_street("parking:both=street_side,parking:left:orientation=perpendicular"));
    CHECK(across > along * 2);
}

TEST_CASE("an open car park gets places, and one that is not on the ground gets none") {
    const auto places_in = [](std::string_view tags) {
        const std::shared_ptr<const Map> map =
            ring_with_street("parking:both=no", box_xml(20, {-0.2, 0.1}, {0.2, 0.8}, tags_of(tags)));
        return count_rows(map->parking_places, [](const ParkingPlace& place) {
            return within(place.at, {0_m, 50_m}, 60_m);
        });
    };
    CHECK(places_in("amenity=parking") > 20);
    CHECK(places_in("amenity=parking,parking=underground") == 0);
    CHECK(places_in("amenity=parking,parking=multi-storey") == 0);
}

TEST_CASE("a bus lane is added at the kerb, by any of its tags") {
    for (const auto& [tags, lanes] :
         std::vector<std::pair<std::string_view, size_t>>{{"", 0},
                                                          {"busway=lane", 2},
                                                          {"lanes=3,lanes:forward=2,lanes:bus:forward=1", 1},
                                                          {"oneway=yes,lanes=2,bus:lanes=yes|designated", 1},
                                                          {"oneway=yes,lanes=2,lanes:taxi=1", 0}}) {
        const std::shared_ptr<const Map> map = ring_with_street(tags);
        const auto is_bus_lane = [](const Lane& lane) { return lane.buses_only && lane.turn == Turn::none; };
        CHECK_MESSAGE(count_rows(map->lanes, is_bus_lane) == lanes, tags);
        CHECK_MESSAGE(faults_of(*map).empty(), tags, faults_of(*map));
    }
}

TEST_CASE("a route relation is a line, with one stop for a position and its platform") {
    const std::string stops = node_xml(30, -1, 0, {{"name", "Töölö"}}) + node_xml(31, -1, -0.05) +
                              node_xml(32, 1, -0.05, {{"name", "Market"}});
    const std::vector<Member> members{{"node", 30, "stop"},
                                      {"node", 31, "platform"},
                                      {"node", 32, "platform_exit_only"},
                                      {"node", 999, "platform"},
                                      {"way", 1, ""}};
    const std::shared_ptr<const Map> map =
        ring_with_street("", stops + relation_xml(members, tags_of("type=route,route=bus,ref=7B")) +
                                 relation_xml({members[2]}, tags_of("type=route,route=bus,ref=8"), 2) +
                                 relation_xml(members, tags_of("type=route,route=tram,ref=9"), 3));
    REQUIRE(map->bus_lines.size() == 1);
    CHECK(map->bus_lines[0].name.view() == "7B");
    REQUIRE(map->bus_lines[0].calls.count == 2);
    for (const auto& [call, name, x] : {std::tuple(0, "Töölö", -111), {1, "Market", 111}}) {
        const BusStop& stop = map->bus_stops[map->bus_calls[call].stop];
        CHECK(stop.name.view() == name);
        CHECK(distance(to_vec(stop.at), {static_cast<double>(x), -4}) < 2);
    }
    CHECK(count_rows(map->skipped, [](const Skipped& row) { return row.reason.view().starts_with("bus line"); }) == 1);
}

}  // namespace borough::test
