// What nodes, relations and neighbours do to a street.

#include "content/bake/osm/ways.hpp"
#include "tests/content/bake/osm_files.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

// Way 1 runs east through node 5, at the origin.
std::string main_street_xml(std::string_view tags, std::string_view node_tags = "") {
    return ring_road + node_xml(5, 0, 0, tags_of(node_tags)) + way_xml(1, {1, 5, 3}, with(tags_of(tags), residential));
}

double metres_of_way(const Layout& layout, int way) {
    double metres = 0;
    for (const Street& street : streets_of_way(layout, way)) metres += length(street.points);
    return metres;
}

// Ways 1 to 4 lead to node 5 from the west, north, east and south.
std::string four_arms_xml() {
    std::string xml = ring_road + node_xml(5, 0, 0);
    for (int arm = 1; arm <= 4; ++arm) xml += way_xml(arm, {arm, 5}, residential);
    return xml;
}

std::string turn_xml(int from, int to, std::string_view tags) {
    return relation_xml({{"way", from, "from"}, {"node", 5, "via"}, {"way", to, "to"}},
                        with(tags_of(tags), {{"type", "restriction"}}));
}

// Each as the compass points of its two streets, such as "SW".
std::string rules_in(const std::string& objects) {
    const Layout layout = import_text(objects);
    std::string text;
    for (const TurnRule& rule : layout.turn_rules) {
        for (const uint32_t street : {rule.from, rule.to}) {
            const Vec arm = layout.streets[street].points.front() + layout.streets[street].points.back();
            text += std::abs(arm.x) > std::abs(arm.y) ? "WE"[arm.x > 0] : "SN"[arm.y > 0];
        }
        text += rule.only ? "! " : " ";
    }
    const auto counts_one = [](const auto& row) {
        return row.first.starts_with("turn restriction") && row.second == 1;
    };
    return std::ranges::any_of(layout.skipped, counts_one) ? text + "skipped" : text;
}

}  // namespace

TEST_CASE("a barrier cuts a street of any class just there, unless cars may pass it") {
    for (const auto& [way, node] : std::vector<std::pair<std::string_view, std::string_view>>{
             {"highway=tertiary", "barrier=bollard,motor_vehicle=no"},
             {"highway=primary", "barrier=block"},
             {"highway=secondary", "barrier=gate"},
             {"highway=trunk", "barrier=lift_gate,access=private"},
             {"", "barrier=bus_trap"},
             {"", "barrier=gate,access=yes,locked=yes"},
             {"", "barrier=entrance,maxwidth=1.2"},
             {"", "barrier=toll_booth,vehicle=no"}}) {
        CAPTURE(node);
        const Layout layout = import_text(main_street_xml(way, node));
        CHECK(metres_of_way(layout, 1) == doctest::Approx(435.3).epsilon(0.001));
        REQUIRE(layout.left_out.size() == 2);
        CHECK(layout.left_out[0].reason == "street that a barrier closes to cars");
        CHECK(layout.left_out[0].way == 1);
        CHECK(length(layout.left_out[0].points) == doctest::Approx(5));
    }
    for (const std::string_view node :
         {"barrier=toll_booth", "barrier=cattle_grid", "barrier=border_control", "barrier=kerb", "barrier=no",
          "barrier=bollard,motorcar=yes", "barrier=gate,access=no,motor_vehicle=destination"})
        CHECK_MESSAGE(import_text(main_street_xml("", node)).left_out.empty(), node);
    CHECK(import_text(main_street_xml("highway=primary,toll=yes", "barrier=lift_gate")).left_out.empty());
    CHECK(metres_of_way(import_text(main_street_xml("oneway=yes", "barrier=bollard")), 1) == 0);

    const auto map = baked(import_text(main_street_xml("highway=tertiary", "barrier=bollard")));
    CHECK(count_rows(map->lane_points, [](const LanePoint& p) { return length(to_vec(p.at)) < 3; }) == 0);
    CHECK(count_rows(map->lane_points, [](const LanePoint& p) { return length(to_vec(p.at)) < 20; }) > 0);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a gate on a junction's node shuts the side road, and a bollard there shuts all") {
    const std::string side_road = way_xml(2, {4, 5}, residential);
    const Layout gated = import_text(main_street_xml("", "barrier=gate") + side_road);
    CHECK(metres_of_way(gated, 1) == doctest::Approx(445.3).epsilon(0.001));
    CHECK(gated.left_out.at(0).way == 2);
    CHECK(import_text(main_street_xml("", "barrier=bollard") + side_road).left_out.size() == 3);
}

TEST_CASE("each street that is left out or closed to cars is listed") {
    for (const std::string_view tags : {"access=no", "motorcar=private", "highway=construction", "highway=cycleway",
                                        "highway=service,service=driveway", "highway=corridor", "area=yes"}) {
        const Layout layout = import_text(main_street_xml(tags));
        REQUIRE_MESSAGE(layout.left_out.size() == 1, tags);
        CHECK(layout.left_out[0].way == 1);
        CHECK(length(layout.left_out[0].points) == doctest::Approx(445.3).epsilon(0.001));
    }
    const std::string spur = ring_road + node_xml(5, 0, 0) + node_xml(6, 9, 0);
    CHECK(import_text(spur + way_xml(1, {1, 5}, {{"highway", "service"}})).left_out.at(0).reason.ends_with("nowhere"));
    CHECK(import_text(spur + way_xml(1, {3, 6}, {{"highway", "path"}})).left_out.at(0).reason.ends_with("edge"));
}

TEST_CASE("arrows are only on the piece that reaches the way's end") {
    const std::vector<Street> pieces =
        streets_of_way(import_text(main_street_xml("turn:lanes:forward=left,turn:lanes:backward=right") +
                                   way_xml(2, {4, 5}, residential)),
                       1);
    REQUIRE(pieces.size() == 2);
    CHECK((pieces[0].arrows_forward.empty() && pieces[1].arrows_backward.empty()));
    CHECK(pieces[0].arrows_backward == std::vector{arrow_right});
    CHECK(pieces[1].arrows_forward == std::vector{arrow_left});
}

TEST_CASE("a sign is for the traffic that its tags or its street tell") {
    // The way that each sign's traffic goes, or a dot.
    const auto signs = [](std::string_view way, std::string_view node, const std::string& more = "") {
        std::string text;
        for (const SignPlace& sign : import_text(main_street_xml(way, node) + more).signs) {
            const Vec to = sign.travel;
            text += to == Vec{} ? '.' : (std::abs(to.x) > 0.5 ? "WE"[to.x > 0] : "SN"[to.y > 0]);
            text += sign.stop ? "!" : "";
        }
        return text;
    };
    CHECK(signs("", "highway=stop,direction=forward") == "E!");
    CHECK(signs("", "highway=give_way,direction=backward") == "W");
    CHECK(signs("", "highway=give_way,direction=both") == "EW");
    CHECK(signs("", "highway=stop") == ".!");
    CHECK(signs("oneway=-1", "highway=give_way") == "W");
    CHECK(signs("oneway=-1", "highway=give_way,direction=backward") == "W");
    CHECK(signs("oneway=yes", "highway=stop,direction=backward") == "");
    CHECK(signs("highway=footway", "highway=stop") == "");
    const std::string cross_street = way_xml(2, {4, 5, 2}, residential);
    CHECK(signs("highway=primary", "highway=stop,stop=all", cross_street) == ".!");
    CHECK(signs("highway=primary", "highway=stop,stop=minor", cross_street) == "N!S!");
    CHECK(signs("", "highway=give_way", way_xml(2, {4, 5}, residential)) == "N");
}

TEST_CASE("a restriction counts if it is for cars and always holds") {
    for (const std::string_view tags :
         {"restriction=no_left_turn", "type=restriction:motorcar,restriction=no_left_turn",
          "restriction:motor_vehicle=no_left_turn", "restriction=no_left_turn,except=psv;bicycle",
          "restriction=no_left_turn,restriction:conditional=none @ Su", "restriction:conditional=no_left_turn @ 24/7"})
        CHECK_MESSAGE(rules_in(four_arms_xml() + turn_xml(4, 1, tags)) == "SW ", tags);
    for (const std::string_view tags :
         {"restriction=no_left_turn_on_red", "type=restriction:hgv,restriction=no_left_turn",
          "restriction:bus=no_left_turn", "restriction=no_left_turn,except=psv; motor_vehicle",
          "restriction:conditional=no_left_turn @ (07:00-09:00)", "restriction=no_left_turn,hour_on=7", ""})
        CHECK_MESSAGE(rules_in(four_arms_xml() + turn_xml(4, 1, tags)) == "skipped", tags);
    CHECK(rules_in(four_arms_xml() + turn_xml(4, 2, "restriction=only_straight_on")) == "SN! ");
}

TEST_CASE("no_entry and no_exit have several members, within a limit") {
    const auto rules = [](const std::string& many, const std::string& one, int count, const std::string& kind) {
        std::vector<Member> members{{"way", 1, one}, {"node", 5, "via"}};
        for (int i = 0; i < count; ++i) members.push_back({"way", 2 + i, many});
        return rules_in(four_arms_xml() + relation_xml(members, {{"type", "restriction"}, {"restriction", kind}}));
    };
    CHECK(rules("from", "to", 3, "no_entry") == "NW EW SW ");
    CHECK(rules("to", "from", 64, "no_exit") == "WN WE WS ");
    CHECK(rules("to", "from", 65, "no_exit") == "skipped");
}

TEST_CASE("the kind of turn tells which half is meant of a way that runs on") {
    const std::string tee = main_street_xml("") + way_xml(2, {4, 5}, residential);
    CHECK(rules_in(tee + turn_xml(2, 1, "restriction=no_left_turn")) == "SW ");
    CHECK(rules_in(tee + turn_xml(1, 2, "restriction=no_left_turn")) == "ES ");
    CHECK(rules_in(tee + turn_xml(1, 2, "restriction=only_right_turn")) == "WS! ");
    CHECK(rules_in(tee + turn_xml(1, 2, "restriction=no_entry")) == "WS ES ");
    const std::string cross = way_xml(2, {4, 5, 2}, residential) + turn_xml(1, 2, "restriction=no_left_turn");
    CHECK(rules_in(main_street_xml("") + cross) == "skipped");
    CHECK(rules_in(main_street_xml("oneway=yes") + cross) == "WN ");
}

TEST_CASE("a restriction goes through via ways in any order and direction, within a limit") {
    // From node 1 eastward, in so many steps that each is a way. Way 10 leads to them, and way 11 away.
    const auto chain = [](int count) {
        std::string xml = ring_road + node_xml(1000, -1, 0) + way_xml(10, {1, 1000}, residential) +
                          way_xml(11, {1000 + count, 3}, residential);
        std::vector<Member> members{{"way", 11, "to"}, {"way", 10, "from"}};
        for (int i = count; i > 0; --i) {
            xml += node_xml(1000 + i, -1 + 2.0 * i / count, 0);
            xml += way_xml(1000 + i, {1000 + i - i % 2, 999 + i + i % 2}, residential);
            members.push_back({"way", 1000 + i, "via"});
        }
        return import_text(xml + relation_xml(members, tags_of("type=restriction,restriction=no_straight_on")));
    };
    const Layout layout = chain(3);
    const TurnRule& rule = layout.turn_rules.at(0);
    std::vector<int64_t> ways{layout.streets[rule.from].way, layout.streets[rule.to].way};
    for (const uint32_t street : rule.through) ways.push_back(layout.streets[street].way);
    CHECK(ways == std::vector<int64_t>{10, 11, 1001, 1002, 1003});
    CHECK(rule.via == layout.streets[rule.from].points.back());
    CHECK(chain(100).turn_rules.at(0).through.size() == 100);
    CHECK(chain(101).skipped.at("turn restriction with too many members") == 1);
}

TEST_CASE("ways on different layers do not meet unless they share a node") {
    const auto levels = [](std::string_view first, std::string_view second, const std::vector<int>& nodes) {
        const Layout layout = import_text(main_street_xml(first) + node_xml(6, 1, -2.1) + node_xml(7, 1, 2.1) +
                                          way_xml(2, nodes, with(tags_of(second), residential)));
        return std::pair<int, int>(streets_of_way(layout, 1).at(0).level, streets_of_way(layout, 2).at(0).level);
    };
    CHECK(levels("layer=1", "", {4, 2}) == std::pair(1, 0));
    CHECK(levels("", "layer=-1", {6, 7}) == std::pair(0, -1));
    CHECK(levels("layer=2", "layer=1,bridge=yes", {4, 2}) == std::pair(0, 1));
    CHECK(levels("layer=1", "layer=2", {6, 7}) == std::pair(0, 1));
    CHECK(levels("layer=1", "", {4, 5, 2}) == std::pair(0, 0));
    const auto map = baked(import_text(main_street_xml("layer=1") + way_xml(2, {4, 2}, residential)));
    CHECK(count_rows(map->junctions, [](const Junction& j) { return length(to_vec(j.at)) < 50; }) == 0);
    CHECK(faults_of(*map) == "");
}

TEST_CASE("a median has no pavements or doors, and people can still cross it") {
    const auto avenue = [](double half_gap, std::string_view tags) {
        const TagList half = with(tags_of(tags), tags_of("highway=primary,oneway=yes"));
        return import_text(node_xml(1, -2, -half_gap) + node_xml(2, 0, -half_gap) + node_xml(3, 2, -half_gap) +
                           node_xml(4, 2, half_gap) + node_xml(5, 0, half_gap) + node_xml(6, -2, half_gap) +
                           node_xml(7, 0, -1) + node_xml(8, 0, 1) + way_xml(1, {1, 2, 3}, half) +
                           way_xml(2, {4, 5, 6}, half) + way_xml(3, {7, 2, 5, 8}, residential));
    };
    CHECK(avenue(0.06, "sidewalk=both").streets.at(0).pavement_left == 3);
    CHECK(avenue(0.2, "").streets.at(0).pavement_left == 3);
    for (const double half_gap : {0.063, 0.2}) {
        CAPTURE(half_gap);
        const Layout layout = avenue(half_gap, "name=Long Road");
        CHECK(std::pair(layout.streets.at(0).pavement_left, layout.streets.at(0).pavement_right) ==
              std::pair(0.0, 3.0));
        const auto map = baked(layout);
        const auto in_median = [&](Point p) {
            return std::abs(to_double(p.y)) < 110 * half_gap && std::abs(std::abs(to_double(p.x)) - 110) < 70;
        };
        CHECK(count_rows(map->doors, [&](const Door& door) { return in_median(door.at); }) == 0);
        CHECK(count_rows(map->walk_nodes, [&](const WalkNode& node) { return in_median(node.at); }) == 0);
        CHECK(count_rows(map->walk_nodes, [](const WalkNode& node) { return node.network != 0; }) == 0);
        CHECK(faults_of(*map) == "");
    }
}

}  // namespace borough::test
