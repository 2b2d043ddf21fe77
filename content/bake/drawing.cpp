#include "content/bake/drawing.hpp"

#include <cstdio>
#include <set>

#include "content/bake/geometry/polyline.hpp"

namespace borough::bake {
namespace {

std::string svg_number(double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.7g", std::round(value * 100) / 100 + 0.0);
    return text.data();
}

std::string xml_text(std::string_view text) {
    const bool sound = is_utf8(text);
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
            escaped += "&#" + std::to_string(c) + ";";
        } else if (const auto byte = static_cast<uint8_t>(c); byte >= ' ' && (sound || byte < 127)) {
            escaped += c;
        }
    }
    return escaped;
}

class Painter {
public:
    Painter(const Map& map, const DrawOptions& options) : map_(map), options_(options) {
        const Box box = options.crop.value_or(map.bounds());
        view_ = Bounds::of(to_vec(box.low), to_vec(box.high));
        view_.add(view_.low + Vec{1, 1});
        pixel_ = (view_.high.x - view_.low.x) / options.width;
    }

    std::string paint() {
        const Vec size = view_.high - view_.low;
        const std::string extent = "width=\"" + svg_number(size.x) + "\" height=\"" + svg_number(size.y) + "\"";
        svg_ = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + std::to_string(options_.width) + "\" height=\"" +
               svg_number(std::ceil(size.y / pixel_)) + "\" viewBox=\"0 0 " + svg_number(size.x) + " " +
               svg_number(size.y) + "\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n<rect " + extent +
               " fill=\"#e9e6d8\"/>\n";
        std::set<Level> levels{0};
        for (const NavCell& cell : map_.nav_cells) levels.insert(cell.level);
        for (const Outline& outline : map_.outlines) levels.insert(outline.level);
        for (const Wall& wall : map_.walls) levels.insert(wall.level);
        if (options_.level) levels = {*options_.level};
        for (auto level = levels.lower_bound(options_.level.value_or(0)); level != levels.end(); ++level)
            paint_level(*level);
        svg_ += "<g opacity=\"0.22\">\n";
        for (const Level level : levels) {
            if (level < 0 && !options_.level) paint_level(level);
        }
        svg_ += "</g>\n";
        paint_omissions();
        for (const Mark& mark : options_.marks) paint_mark(mark);
        if (!map_.facts.credit.empty()) {
            svg_ += "<g transform=\"translate(" + svg_number(size.x) + " " + svg_number(size.y) + ") scale(" +
                    std::to_string(pixel_) + ")\" font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"end\">";
            for (const char* style : {R"(stroke="#fff" stroke-width="4")", R"(fill="#222")"})
                svg_ += std::string(R"(<text x="-8" y="-8" )") + style + ">" + xml_text(map_.facts.credit.view()) +
                        "</text>";
            svg_ += "</g>\n";
        }
        return svg_ + "</svg>\n";
    }

private:
    void trace(const Line& line) {
        if (!view_.grown(5).overlaps(Bounds::of(line))) return;
        for (const Vec& p : line)
            paths_.back() +=
                (&p == line.data() ? "M" : " ") + svg_number(p.x - view_.low.x) + " " + svg_number(view_.high.y - p.y);
    }
    void trace(Point a, Point b) { trace({to_vec(a), to_vec(b)}); }
    // Viewers limit the length of an attribute.
    void allow_break() {
        if (paths_.back().size() > 50000) paths_.emplace_back();
    }
    // Paints what has been traced. No line is thinner than `pixels`.
    void finish(std::string_view fill, std::string_view stroke, double metres, double pixels,
                std::string_view more = "") {
        for (const std::string& path : paths_) {
            if (path.empty()) continue;
            svg_ += "<path fill=\"" + xml_text(fill) + "\" stroke=\"" + xml_text(stroke) + "\" stroke-width=\"" +
                    std::to_string(std::max(metres, pixels * pixel_)) + "\" " + std::string(more) + " d=\"" + path +
                    "\"/>\n";
        }
        paths_ = {""};
    }
    template <class Row, class F>
    void each(const Rows<Row>& rows, F visit) {
        for (const Row& row : rows) {
            visit(row);
            allow_break();
        }
    }

    void trace_outlines(Level level, Cover cover) {
        each(map_.outlines, [&](const Outline& outline) {
            if (outline.level != level || outline.cover != cover) return;
            for (const Ring& ring : map_.rings[outline.rings]) {
                Line line;
                for (const RingPoint& point : map_.ring_points[ring.points]) line.push_back(to_vec(point.at));
                trace(closed(line));
            }
        });
    }

    template <class F>
    void trace_cells(Level level, F wanted) {
        each(map_.nav_cells, [&](const NavCell& cell) {
            if (cell.level != level || !wanted(cell.surface)) return;
            Line line;
            for (const NavEdge& edge : map_.nav_edges[cell.edges]) line.push_back(to_vec(edge.from));
            trace(closed(line));
        });
    }

    void paint_surfaces(Level level) {
        static constexpr std::array<std::pair<Surface, const char*>, 4> colours{{{Surface::pavement, "#cfcac0"},
                                                                                 {Surface::shared, "#a39f9b"},
                                                                                 {Surface::carriageway, "#5d6168"},
                                                                                 {Surface::crossing, "#8c9097"}}};
        // The first coat fills the margin that the mesh leaves round walls and props.
        trace_cells(level, [](Surface surface) { return surface == Surface::pavement; });
        finish("none", colours[0].second, pixel_ < 0.5 ? 1.1 : 0, 0);
        for (const auto& colour : colours) {
            trace_cells(level, [&](Surface surface) { return surface == colour.first; });
            finish(colour.second, colour.second, 0, 0.5);
        }
        each(map_.crossings, [&](const Crossing& crossing) {
            if (crossing.level == level) trace(crossing.from, crossing.to);
        });
        finish("none", "#f4f4f0", 2.6, 0, R"(stroke-dasharray="0.5 0.5" stroke-linecap="butt")");
    }

    void paint_props(Level level) {
        for (const bool trees : {true, false}) {
            each(map_.props, [&](const Prop& prop) {
                if (prop.level == level && (map_.prop_kinds[prop.kind].name.view() == "tree") == trees)
                    trace(prop.at, prop.at);
            });
            finish("none", trees ? "#5f9552" : "#45413c", trees ? 2.4 : 0.4, 0, trees ? R"(stroke-opacity="0.8")" : "");
        }
        each(map_.signals, [&](const Signal& signal) {
            if (signal.level == level && signal.amber > 0_s) trace(signal.at, signal.at);
        });
        finish("none", "#f2a900", 1, 2);
        each(map_.gateways, [&](const Gateway& gate) {
            if (gate.level == level) trace(gate.from, gate.to);
        });
        finish("none", "#c2185b", 0.3, 1.5);
    }

    template <class F>
    void trace_lanes(Level level, F wanted) {
        each(map_.lanes, [&](const Lane& lane) {
            if (lane.outside || !wanted(lane)) return;
            const std::span<const LanePoint> points = map_.lane_points[lane.points];
            for (size_t i = 1; i < points.size(); ++i) {
                if (points[i - 1].level == level) trace(points[i - 1].at, points[i].at);
            }
            const Vec tip = to_vec(points.back().at);
            const Vec back = unit(to_vec(points[points.size() - 2].at) - tip);
            if (lane.turn == Turn::none && points.back().level == level)
                trace({tip + back + left_of(back) * 0.6, tip, tip + back - left_of(back) * 0.6});
        });
    }

    void paint_networks(Level level) {
        for (const bool turns : {true, false}) {
            trace_lanes(level,
                        [&](const Lane& lane) { return lane.network == 0 && (lane.turn != Turn::none) == turns; });
            finish("none", turns ? "#ffd166" : "#ffffff", 0.1, 0.7);
        }
        trace_lanes(level, [](const Lane& lane) { return lane.network != 0; });
        finish("none", "#ff5cf0", 0.1, 1);
        paint_edge(level);
        for (const bool main : {true, false}) {
            each(map_.walkways, [&](const Walkway& way) {
                const WalkNode& from = map_.walk_nodes[way.from];
                if (way.level == level && (from.network == 0) == main) trace(from.at, map_.walk_nodes[way.to].at);
            });
            finish("none", main ? "#1565c0" : "#e53935", 0.1, 0.8);
        }
        each(map_.doors, [&](const Door& door) {
            if (map_.walkways[door.walkway].level == level) trace(door.at, door.at);
        });
        finish("none", "#6d3b14", 0.8, 1.5);
        each(map_.ramps, [&](const Ramp& ramp) {
            if (ramp.left_level == level || ramp.right_level == level) trace(ramp.from, ramp.to);
        });
        finish("none", "#00c853", 0.4, 2);
    }

    void paint_omissions() {
        each(map_.omissions, [&](const Omission& omission) {
            Line line;
            for (const OmissionPoint& point : map_.omission_points[omission.points]) line.push_back(to_vec(point.at));
            trace(line);
        });
        finish("none", "#ff6d00", 0.6, 1.5, R"(class="left-out" stroke-opacity="0.85")");
    }

    // An entrance has a dot where it starts, and an exit where it ends.
    void paint_edge(Level level) {
        const auto dot_at = [&](const LanePoint& point) {
            if (point.level == level) trace(point.at, point.at);
        };
        each(map_.lanes, [&](const Lane& lane) {
            if (map_.lanes[map_.lane_links[lane.next].back().lane].outside)
                dot_at(map_.lane_points[lane.points].back());
            if (!lane.outside) return;
            for (const LaneLink& link : map_.lane_links[lane.next])
                dot_at(map_.lane_points[map_.lanes[link.lane].points].front());
        });
        finish("none", "#00b8d4", 1.6, 5);
    }

    void paint_level(Level level) {
        trace_outlines(level, Cover::park);
        finish("#c3dbab", "none", 0, 0);
        trace_outlines(level, Cover::water);
        finish("#a5cbe3", "none", 0, 0);
        paint_surfaces(level);
        trace_outlines(level, Cover::building);
        finish("#d3b49b", "none", 0, 0);
        each(map_.walls, [&](const Wall& wall) {
            if (wall.level == level && wall.from != wall.to && wall.height > 0_m) trace(wall.from, wall.to);
        });
        finish("none", "#8a7060", 0.15, 0.5);
        paint_props(level);
        if (options_.mesh) {
            trace_cells(level, [](Surface) { return true; });
            finish("none", "#7b1fa2", 0, 0.5);
        }
        if (options_.networks) paint_networks(level);
    }

    void paint_mark(const Mark& mark) {
        const Vec half = heading(2 * pi * mark.facing.raw / steps_per_turn) * (to_double(mark.length) / 2);
        trace({to_vec(mark.at) - half, to_vec(mark.at) + half});
        finish("none", mark.colour, 2 * to_double(mark.radius), 2, mark.length > 0_m ? R"(stroke-linecap="butt")" : "");
    }

    const Map& map_;
    const DrawOptions& options_;
    Bounds view_;
    double pixel_ = 1;  // metres
    std::string svg_;
    std::vector<std::string> paths_{""};
};

}  // namespace

std::string draw_svg(const Map& map, const DrawOptions& options) { return Painter(map, options).paint(); }

}  // namespace borough::bake
