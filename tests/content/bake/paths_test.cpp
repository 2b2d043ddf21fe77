#include "sim/map/paths.hpp"

#include "content/bake/drawing.hpp"
#include "tests/content/bake/fixtures.hpp"

namespace borough::test {

using namespace borough::bake;

namespace {

MeshPoint mesh_point(const Map& map, Vec at) { return nearest_on_mesh(map, to_point(at), 0, 1_m).value(); }

Line walk(const Map& map, Vec from, Vec to, PathStyle style = PathStyle::civil) {
    PathFinder finder;
    Line line{from};
    for (const PathCorner& corner : finder.find(map, mesh_point(map, from), mesh_point(map, to), 100000, style).corners)
        line.push_back(to_vec(corner.at));
    return line;
}

const Layout u_shaped_wall{.walls = {{{{0, -10}, {10, -10}, {10, 10}, {0, 10}}}}};

}  // namespace

TEST_CASE("a path over open ground is straight") {
    const auto map = baked({});
    CHECK(walk(*map, {-150, -90}, {170, 33}) == Line{{-150, -90}, {170, 33}});
    CHECK(walk(*map, {0, -100}, {0, 100}).size() == 2);
    CHECK(walk(*map, {5, 5}, {5, 5}).size() == 2);
}

TEST_CASE("a path goes round a U-shaped wall, taut and clear of it") {
    const auto map = baked(u_shaped_wall);
    const Line path = walk(*map, {5, 1}, {15, 1});
    CHECK(length(path) == doctest::Approx(32).epsilon(0.03));
    for (size_t i = 1; i < path.size(); ++i) CHECK(wall_clearance(*map, path[i - 1], path[i], 0, 1, true) >= 0.25);
}

TEST_CASE("a search stops at its cap, and a used finder gives what a fresh one does") {
    const auto map = baked(u_shaped_wall);
    const MeshPoint from = mesh_point(*map, {5, 1});
    const MeshPoint to = mesh_point(*map, {150, 1});
    PathFinder finder;
    const PathResult cut = finder.find(*map, from, to, 3);
    CHECK(cut.outcome == PathOutcome::partial);
    CHECK(cut.cells_spent == 3);
    const PathResult again = finder.find(*map, from, to, 1000);
    PathFinder fresh;
    const PathResult first = fresh.find(*map, from, to, 1000);
    CHECK(again.outcome == PathOutcome::found);
    CHECK(again.cells_spent == first.cells_spent);
    CHECK(std::ranges::equal(again.corners, first.corners, {}, &PathCorner::at, &PathCorner::at));
}

TEST_CASE("a walled yard is unreachable at no cost, until it has a gate") {
    Layout layout{.walls = {{closed(Bounds{{10, 10}, {30, 30}}.ring())}}};
    const auto search = [&] {
        const auto map = baked(layout);
        const PathResult result = PathFinder().find(*map, mesh_point(*map, {0, 0}), mesh_point(*map, {20, 20}), 1000);
        return std::pair(result.outcome, result.cells_spent);
    };
    CHECK(search() == std::pair(PathOutcome::unreachable, 0U));
    layout.gates = {{"back", {30, 19}, {30, 21}}};
    CHECK(search().first == PathOutcome::found);
}

TEST_CASE("a civil path takes a near crossing, and a direct one does not") {
    const auto map = baked({.streets = {{{{-150, 0}, {150, 0}}}}, .crossings = {{{20, 0}}}});
    CHECK(length(walk(*map, {5, 5}, {5, -5}, PathStyle::direct)) == doctest::Approx(10));
    for (const Vec at : Polyline(walk(*map, {5, 5}, {5, -5})).samples(0.5))
        CHECK(surface(*map, at.x, at.y) != "carriageway");
}

TEST_CASE("places in and beside a building") {
    const auto map = baked({.buildings = {{.points = Bounds{{0, 0}, {30, 30}}.ring(),
                                           .courtyards = {Bounds{{10, 10}, {20, 20}}.ring()}}}});
    CHECK(surface(*map, 0.1, 5) == "indoors");
    CHECK(surface(*map, -0.1, 5) == "ground");
    CHECK(surface(*map, 15, 15) == "ground");
    CHECK(surface(*map, 5, 5, 1) == "ground");
    CHECK_FALSE(nearest_on_mesh(*map, {5_m, 5_m}, 0, 2_m));
    CHECK(to_double(mesh_point(*map, {0.5, 5}).at.x) == doctest::Approx(-0.3).epsilon(0.01));
}

TEST_CASE("a picture shows marks and the credit as text") {
    Layout layout = crossroads();
    layout.facts.credit = Text<128>::of("<b> & \"co\"");
    const std::array marks{Mark{.at = {1_m, 2_m}, .colour = "teal"}};
    const std::string svg = draw_svg(*baked(layout), {.crop = Box::around({}, 10_m), .marks = marks});
    CHECK(svg.find("&#60;b&#62; &#38; &#34;co&#34;") != std::string::npos);
    CHECK(svg.find("stroke=\"teal\"") != std::string::npos);
    CHECK(svg.find("d=\"M11 8 11 8\"") != std::string::npos);
}

}  // namespace borough::test
