#include "content/bake/drawing.hpp"

#include <set>

#include "content/bake/picture/floor_plan.hpp"
#include "content/bake/picture/hills.hpp"
#include "content/bake/picture/legend.hpp"

namespace borough::bake {
namespace {

Canvas canvas_for(const Map& map, const DrawOptions& options) {
    const Box box = options.crop.value_or(map.bounds());
    Bounds view = Bounds::of(to_vec(box.low), to_vec(box.high));
    view.add(view.low + Vec{1, 1});
    return {view, options.width, map.has_height() ? legend_height(options.width) : 0};
}

class Painter {
public:
    Painter(const Map& map, const DrawOptions& options)
        : map_(map), options_(options), canvas_(canvas_for(map, options)), plan_(plan_floors(map, options, canvas_)) {}

    std::string paint() {
        std::set<Level> levels{0};
        for (const NavCell& cell : map_.nav_cells) levels.insert(cell.level);
        for (const Outline& outline : map_.outlines) levels.insert(outline.level);
        for (const Wall& wall : map_.walls) levels.insert(wall.level);
        if (options_.level) levels = {*options_.level};
        for (auto level = levels.lower_bound(options_.level.value_or(0)); level != levels.end(); ++level)
            paint_level(*level);
        canvas_.write("<g opacity=\"0.22\">\n");
        for (const Level level : levels) {
            if (level < 0 && !options_.level) paint_level(level);
        }
        canvas_.end_group();
        paint_omissions();
        for (const Mark& mark : options_.marks) paint_mark(mark);
        if (map_.has_height()) paint_legend(plan_, contour_interval_, canvas_);
        if (!map_.facts.credit.empty()) paint_credit();
        return canvas_.whole();
    }

private:
    template <class Row, class F>
    void each(const Rows<Row>& rows, F visit) {
        for (const Row& row : rows) {
            visit(row);
            canvas_.allow_break();
        }
    }

    void paint_credit() {
        canvas_.begin_lettering({canvas_.view().high.x, canvas_.view().low.y}, 1,
                                R"(font-size="14" text-anchor="end")");
        for (const char* style : {R"(stroke="#fff" stroke-width="4")", R"(fill="#222")"})
            canvas_.write(std::string(R"(<text x="-8" y="-8" )") + style + ">" + xml_text(map_.facts.credit.view()) +
                          "</text>");
        canvas_.end_group();
    }

    void trace_outlines(Level level, Cover cover) {
        each(map_.outlines, [&](const Outline& outline) {
            if (outline.level != level || outline.cover != cover) return;
            for (const Ring& ring : map_.rings[outline.rings]) {
                Line line;
                for (const RingPoint& point : map_.ring_points[ring.points]) line.push_back(to_vec(point.at));
                canvas_.trace(closed(line));
            }
        });
    }

    template <class F>
    void trace_cells(Level level, F wanted) {
        each(map_.nav_cells, [&](const NavCell& cell) {
            if (cell.level != level || !wanted(cell.surface)) return;
            Line line;
            for (const NavEdge& edge : map_.nav_edges[cell.edges]) line.push_back(to_vec(edge.from));
            canvas_.trace(closed(line));
        });
    }

    void paint_surfaces(Level level) {
        static constexpr std::array<std::pair<Surface, const char*>, 4> colours{{{Surface::pavement, "#cfcac0"},
                                                                                 {Surface::shared, "#a39f9b"},
                                                                                 {Surface::carriageway, "#5d6168"},
                                                                                 {Surface::crossing, "#8c9097"}}};
        // The first coat fills the margin that the mesh leaves round walls and props.
        trace_cells(level, [](Surface surface) { return surface == Surface::pavement; });
        canvas_.finish("none", colours[0].second, canvas_.pixel() < 0.5 ? 1.1 : 0, 0);
        for (const auto& colour : colours) {
            trace_cells(level, [&](Surface surface) { return surface == colour.first; });
            canvas_.finish(colour.second, colour.second, 0, 0.5);
        }
        each(map_.crossings, [&](const Crossing& crossing) {
            if (crossing.level == level) canvas_.trace(crossing.from, crossing.to);
        });
        canvas_.finish("none", "#f4f4f0", 2.6, 0, R"(stroke-dasharray="0.5 0.5" stroke-linecap="butt")");
    }

    void paint_kerbside(Level level) {
        trace_lanes(level, [](const Lane& lane) { return lane.buses_only && lane.turn == Turn::none; });
        canvas_.finish("none", "#9c5048", 2.8, 0, R"(class="bus-lanes" stroke-linecap="butt")");
        each(map_.parking_places, [&](const ParkingPlace& place) {
            const Vec ahead = heading(2 * pi * place.facing.raw / steps_per_turn);
            const Vec along = ahead * to_double(parking_half_length);
            const Vec across = left_of(ahead) * to_double(parking_half_width);
            const Vec at = to_vec(place.at);
            if (place.level == level)
                canvas_.trace(
                    closed({at + along + across, at - along + across, at - along - across, at + along - across}));
        });
        canvas_.finish("none", "#c9ccd2", 0.1, 0.3, R"(class="parking")");
        each(map_.bus_stops, [&](const BusStop& stop) {
            if (stop.level == level) canvas_.trace(stop.at, stop.at);
        });
        canvas_.finish("none", "#1b6ec2", 1.4, 3, R"(class="bus-stops")");
    }

    void paint_props(Level level) {
        for (const bool trees : {true, false}) {
            each(map_.props, [&](const Prop& prop) {
                if (prop.level == level && (map_.prop_kinds[prop.kind].name.view() == "tree") == trees)
                    canvas_.trace(prop.at, prop.at);
            });
            canvas_.finish("none", trees ? "#5f9552" : "#45413c", trees ? 2.4 : 0.4, 0,
                           trees ? R"(stroke-opacity="0.8")" : "");
        }
        each(map_.signals, [&](const Signal& signal) {
            if (signal.level == level && signal.amber > 0_s) canvas_.trace(signal.at, signal.at);
        });
        canvas_.finish("none", "#f2a900", 1, 2);
        each(map_.gateways, [&](const Gateway& gate) {
            if (gate.level == level) canvas_.trace(gate.from, gate.to);
        });
        canvas_.finish("none", "#c2185b", 0.3, 1.5);
    }

    template <class F>
    void trace_lanes(Level level, F wanted) {
        each(map_.lanes, [&](const Lane& lane) {
            if (lane.outside || !wanted(lane)) return;
            const std::span<const LanePoint> points = map_.lane_points[lane.points];
            for (size_t i = 1; i < points.size(); ++i) {
                if (points[i - 1].level == level) canvas_.trace(points[i - 1].at, points[i].at);
            }
            const Vec tip = to_vec(points.back().at);
            const Vec back = unit(to_vec(points[points.size() - 2].at) - tip);
            if (lane.turn == Turn::none && points.back().level == level)
                canvas_.trace({tip + back + left_of(back) * 0.6, tip, tip + back - left_of(back) * 0.6});
        });
    }

    void paint_networks(Level level) {
        for (const bool turns : {true, false}) {
            trace_lanes(level,
                        [&](const Lane& lane) { return lane.network == 0 && (lane.turn != Turn::none) == turns; });
            canvas_.finish("none", turns ? "#ffd166" : "#ffffff", 0.1, 0.7);
        }
        trace_lanes(level, [](const Lane& lane) { return lane.network != 0; });
        canvas_.finish("none", "#ff5cf0", 0.1, 1);
        paint_edge(level);
        for (const bool main : {true, false}) {
            each(map_.walkways, [&](const Walkway& way) {
                const WalkNode& from = map_.walk_nodes[way.from];
                if (way.level == level && (from.network == 0) == main)
                    canvas_.trace(from.at, map_.walk_nodes[way.to].at);
            });
            canvas_.finish("none", main ? "#1565c0" : "#e53935", 0.1, 0.8);
        }
        each(map_.doors, [&](const Door& door) {
            if (map_.walkways[door.walkway].level == level) canvas_.trace(door.at, door.at);
        });
        canvas_.finish("none", "#6d3b14", 0.8, 1.5);
        if (map_.has_height()) return;
        each(map_.ramps, [&](const Ramp& ramp) {
            if (ramp.left_level == level || ramp.right_level == level) canvas_.trace(ramp.from, ramp.to);
        });
        canvas_.finish("none", "#00c853", 0.4, 2);
    }

    void paint_omissions() {
        each(map_.omissions, [&](const Omission& omission) {
            Line line;
            for (const OmissionPoint& point : map_.omission_points[omission.points]) line.push_back(to_vec(point.at));
            canvas_.trace(line);
        });
        canvas_.finish("none", "#ff6d00", 0.6, 1.5, R"(class="left-out" stroke-opacity="0.85")");
    }

    // An entrance has a dot where it starts, and an exit where it ends.
    void paint_edge(Level level) {
        const auto dot_at = [&](const LanePoint& point) {
            if (point.level == level) canvas_.trace(point.at, point.at);
        };
        each(map_.lanes, [&](const Lane& lane) {
            if (map_.lanes[map_.lane_links[lane.next].back().lane].outside)
                dot_at(map_.lane_points[lane.points].back());
            if (!lane.outside) return;
            for (const LaneLink& link : map_.lane_links[lane.next])
                dot_at(map_.lane_points[map_.lanes[link.lane].points].front());
        });
        canvas_.finish("none", "#00b8d4", 1.6, 5);
    }

    void paint_level(Level level) {
        const auto floor = plan_.levels.find(level);
        if (floor == plan_.levels.end()) return paint_contents(level);
        if (floor->second.visible.empty()) return;
        canvas_.begin_clipped(floor->second.visible);
        paint_tints(floor->second, canvas_);
        paint_contents(level);
        canvas_.end_group();
    }

    void paint_contents(Level level) {
        trace_outlines(level, Cover::park);
        canvas_.finish("#c3dbab", "none", 0, 0);
        trace_outlines(level, Cover::water);
        canvas_.finish("#a5cbe3", "none", 0, 0);
        paint_surfaces(level);
        paint_kerbside(level);
        if (level == 0 && plan_.has_land) contour_interval_ = paint_hills(map_, canvas_);
        trace_outlines(level, Cover::building);
        canvas_.finish("#d3b49b", "none", 0, 0);
        each(map_.walls, [&](const Wall& wall) {
            const bool is_seen = wall.kind == WallKind::wall && wall.from != wall.to && wall.height > 0_m;
            if (wall.level == level && is_seen) canvas_.trace(wall.from, wall.to);
        });
        canvas_.finish("none", "#8a7060", 0.15, 0.5);
        if (map_.has_height()) paint_floor_edges(map_, level, canvas_);
        paint_props(level);
        if (options_.mesh) {
            trace_cells(level, [](Surface) { return true; });
            canvas_.finish("none", "#7b1fa2", 0, 0.5);
        }
        if (options_.networks) paint_networks(level);
    }

    void paint_mark(const Mark& mark) {
        const Vec half = heading(2 * pi * mark.facing.raw / steps_per_turn) * (to_double(mark.length) / 2);
        canvas_.trace({to_vec(mark.at) - half, to_vec(mark.at) + half});
        canvas_.finish("none", mark.colour, 2 * to_double(mark.radius), 2,
                       mark.length > 0_m ? R"(stroke-linecap="butt")" : "");
    }

    const Map& map_;
    const DrawOptions& options_;
    Canvas canvas_;
    FloorPlan plan_;
    std::optional<double> contour_interval_;
};

}  // namespace

std::string draw_svg(const Map& map, const DrawOptions& options) { return Painter(map, options).paint(); }

}  // namespace borough::bake
