#include "content/bake/drawing.hpp"

#include <sstream>

#include "content/bake/geometry/shapes.hpp"
#include "content/bake/relief.hpp"
#include "content/bake/summary.hpp"
#include "tests/content/bake/fixtures.hpp"
#include "tests/support/levels.hpp"

namespace borough::test {
namespace {

// Reads back the paths of a picture, which are one to a line.
class Picture {
public:
    Picture(const Map& map, const bake::DrawOptions& options)
        : text(bake::draw_svg(map, options)), corner_(bake::to_vec({map.facts.low.x, map.facts.high.y})) {}

    // The colour of the floor that shows there.
    std::string tint_at(bake::Vec at) const {
        std::string tint;
        bool is_clipped_out = false;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("<clipPath")) is_clipped_out = !bake::contains(rings_in(line), at);
            const bool is_floor = line.find("class=\"floor\"") != std::string::npos;
            if (is_floor && !is_clipped_out && bake::contains(rings_in(line), at)) tint = line.substr(12, 7);
        }
        return tint;
    }

    bake::Shape lines_of(const std::string& kind) const {
        bake::Shape all;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (line.find("class=\"" + kind + "\"") != std::string::npos) bake::append(all, rings_in(line));
        }
        return all;
    }

    bool has_line(const std::string& kind, bake::Vec at) const {
        const auto passes = [&](const bake::Line& line) { return bake::Polyline(line).project(at).gap < 0.25; };
        return std::ranges::any_of(lines_of(kind), passes);
    }

    std::string text;

private:
    bake::Shape rings_in(const std::string& element) const {
        bake::Shape rings;
        std::istringstream path(element.substr(element.find(" d=\"") + 4));
        while (path.peek() == 'M' || path.peek() == ' ') {
            if (path.get() == 'M') rings.emplace_back();
            bake::Vec offset;
            path >> offset.x >> offset.y;
            rings.back().push_back({corner_.x + offset.x, corner_.y - offset.y});
        }
        return rings;
    }

    bake::Vec corner_;
};

}  // namespace

TEST_CASE("a drawing shows the top floor that can be reached, or that beneath a cut") {
    const Map& map = *balcony_map();
    const bake::Vec yard{12, -12};
    const bake::Vec balcony{6, 5};
    const bake::Vec canopy{-2.5, -2.5};
    const std::string grey = "#c9c9c9";

    const Picture whole(map, {});
    CHECK(whole.tint_at(yard).starts_with("#"));
    CHECK(whole.tint_at(balcony) != whole.tint_at(yard));
    CHECK(whole.tint_at(balcony) != grey);
    CHECK(whole.tint_at(canopy) == whole.tint_at(yard));
    CHECK(whole.tint_at({-8.5, -8.5}) == grey);
    CHECK(whole.has_line("drop", {10, 5}));
    CHECK_FALSE(whole.has_line("rim", {10, 5}));
    CHECK(whole.has_line("rim", {5.1, -7}));
    CHECK_FALSE(whole.lines_of("seam").empty());

    const Picture cut(map, {.cut = 3});
    CHECK(cut.tint_at(balcony) == cut.tint_at(yard));
    CHECK(cut.tint_at(canopy) == grey);

    const Picture ground(map, {.level = 0});
    CHECK(ground.tint_at(balcony) == ground.tint_at(yard));
}

TEST_CASE("contours follow the land, and a flat map has neither them nor a legend") {
    MapData data = *baked({.bounds = bake::Bounds::around({}, 50)});
    const auto corner = [](double x, double y) { return bake::Vec3{x, y, 100 + x / 2}; };
    bake::add_relief({{{corner(-60, -60), corner(60, -60), corner(60, 60)}, Face::ground},
                      {{corner(-60, -60), corner(60, 60), corner(-60, 60)}, Face::ground}},
                     data);
    const Picture hill(*Map::decode(Map::encode(data)).or_throw(), {});
    CHECK(hill.text.find("contours every 1 m") != std::string::npos);
    CHECK(hill.has_line("contour", {20, 7}));
    CHECK_FALSE(hill.has_line("contour", {21, 7}));
    CHECK(hill.text.find(">110</text>") != std::string::npos);
    CHECK_FALSE(hill.lines_of("shading").empty());

    CHECK(Picture(*baked(crossroads()), {}).text.find("class=") == std::string::npos);
}

TEST_CASE("a summary says how high a level is, and how much of it can be reached") {
    const bake::ReliefSummary relief = bake::summarise(*balcony_map()).relief.value();
    CHECK(relief.triangles == balcony_level().model.facets.size());
    CHECK(std::abs(relief.lowest) < 0.15);
    CHECK(std::abs(relief.highest - 4) < 0.15);
    // The yard less what stands on it, with the stairs and the balcony.
    CHECK(relief.reachable_area == doctest::Approx(795).epsilon(0.03));
    // At least the tops of the ledge and the canopy are out of reach.
    CHECK(relief.walkable_area > relief.reachable_area + 10);
    CHECK_FALSE(bake::summarise(*baked(crossroads())).relief);
}

}  // namespace borough::test
