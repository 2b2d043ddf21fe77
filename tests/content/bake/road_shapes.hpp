#pragma once

// Seeded junctions of the kinds that are hard to form.

#include "content/bake/bake.hpp"
#include "content/bake/geometry/polyline.hpp"
#include "sim/core/random.hpp"

namespace borough::test {

struct RoadShape {
    // Places on the lanes of one arm, far from the junction.
    struct Tip {
        bake::Vec in;
        bake::Vec out;
        bake::Vec outward;
    };

    std::string name;
    bake::Layout layout;
    std::vector<Tip> tips;
    bool direct = true;  // each arm leads to each other without a turn in a dead end
};

class ShapeMaker {
public:
    using Vec = bake::Vec;

    static constexpr uint32_t kinds = 4;
    static constexpr uint32_t whole_sweep = kinds * 113;  // seeds, which give every radius in steps of half a metre

    // Roundabouts take each radius in turn, and dual carriageways each width.
    static RoadShape make(uint32_t seed) {
        ShapeMaker maker(seed);
        const uint32_t step = seed / kinds;
        if (seed % kinds == 0) maker.roundabout(4 + step * 23 % 113 * 0.5);
        if (seed % kinds == 1) maker.dual_carriageway(1 + step * 31 % 79 * 0.5);
        if (seed % kinds == 2) maker.slip_lanes();
        if (seed % kinds == 3) maker.stacked_roads();
        return maker.finish();
    }

private:
    explicit ShapeMaker(uint32_t seed) : random_(seed, 0, {}, "test.shapes") { shape_.name = std::to_string(seed); }

    double between(double low, double high) { return low + (high - low) * random_.below(1001) / 1000; }
    int up_to(int most) { return 1 + static_cast<int>(random_.below(most)); }
    void call(const std::string& kind, double size) { shape_.name += ": " + kind + " " + std::to_string(size); }

    bake::Street& street(bake::Line points, int forward = 1, int backward = 1, bake::Rank rank = bake::Rank::local) {
        return shape_.layout.streets.emplace_back(bake::Street{
            .points = std::move(points), .lanes_forward = forward, .lanes_backward = backward, .rank = rank});
    }
    void arm(Vec from, Vec outward, double length, int lanes = 1) {
        street({from, from + outward * length}, lanes, lanes);
        const Vec tip = from + outward * (length - 30);
        shape_.tips.push_back({tip, tip, outward});
    }

    void roundabout(double radius) {
        constexpr double least_apart = 15 * bake::degree;
        call("roundabout of radius", radius);
        std::vector<double> angles{0};
        for (const size_t arms = 2 + up_to(4); angles.size() < arms;) {
            const double angle = between(least_apart, 2 * bake::pi - least_apart);
            if (std::ranges::all_of(angles, [&](double other) { return std::abs(angle - other) >= least_apart; }))
                angles.push_back(angle);
        }
        std::ranges::sort(angles);
        const int lanes = up_to(2);
        for (size_t i = 0; i < angles.size(); ++i) {
            const double next = i + 1 < angles.size() ? angles[i + 1] : 2 * bake::pi;
            const int steps = static_cast<int>(std::ceil((next - angles[i]) / (20 * bake::degree)));
            bake::Line arc;
            for (int k = 0; k <= steps; ++k)
                arc.push_back(bake::heading(std::lerp(angles[i], next, 1.0 * k / steps)) * radius);
            arm(arc[0], bake::heading(angles[i]), 110);
            street(arc, lanes, 0).roundabout = true;
        }
    }

    // It is crossed by a street or by another like it, and its halves either join at its ends or are cut off.
    void dual_carriageway(double apart) {
        call("dual carriageway with centre lines apart by", apart);
        const int lanes = up_to(3);
        const auto lay = [&](Vec along, bool joins) {
            for (const double sense : {1.0, -1.0}) {
                const Vec way = along * sense;
                const Vec aside = bake::left_of(way) * (-apart / 2);
                const Vec end = way * (90 + 2 * apart);
                const Vec fork = end + way * (15 + apart);
                bake::Line line{aside - end, aside + end};
                if (joins) line = {-fork, aside - end, aside + end, fork};
                street(line, lanes, 0, bake::Rank::primary);
                if (joins) arm(fork, way, 70, lanes);
                if (!joins) shape_.tips.push_back({end - way * 20 - aside, end - way * 20 + aside, way});
            }
        };
        lay({1, 0}, up_to(2) == 1);
        const Vec across = bake::heading(between(50, 130) * bake::degree);
        if (up_to(3) == 1) {
            lay(across, up_to(2) == 1);
        } else {
            for (const double sense : {1.0, -1.0}) arm({}, across * sense, 110);
        }
        if (up_to(2) == 1) shape_.layout.signals.push_back({{0, apart / 2}});
    }

    // They cut the corners of a crossroads, and leave and join it at any angle down to a glancing one.
    void slip_lanes() {
        const double size = between(8, 90);
        call("slip lanes of size", size);
        const Vec across = bake::heading(between(60, 120) * bake::degree);
        const std::array<Vec, 4> ways{Vec{1, 0}, across, Vec{-1, 0}, -across};
        const int lanes = up_to(3);
        for (size_t i = 0; i < 4; ++i) arm({}, ways[i], 170, i % 2 == 0 ? lanes : 1);
        for (int i = 0, slips = up_to(4); i < slips; ++i) {
            const Vec from = ways[i] * (size * between(0.6, 1));
            const Vec to = ways[(i + 1) % 4] * (size * between(0.6, 1));
            const Vec corner = bake::mix(from, to, 0.5) * between(0, 0.9);
            bake::Line curve;
            for (int k = 0; k <= 8; ++k)
                curve.push_back(bake::mix(bake::mix(from, corner, k / 8.0), bake::mix(corner, to, k / 8.0), k / 8.0));
            street(curve, 1, 0);
        }
        if (up_to(2) == 1) shape_.layout.signals.push_back({});
    }

    // A bridge or a tunnel crosses a street and is joined to it by a link. A third road may run above the street.
    void stacked_roads() {
        const double span = between(9, 40);
        call("stacked roads with a half span of", span);
        const Vec across = bake::heading(between(40, 140) * bake::degree);
        const auto level = static_cast<Level>(up_to(2) == 1 ? 1 : -1);
        street({across * -span, across * span}).level = level;
        for (const double sense : {1.0, -1.0}) {
            arm({}, {sense, 0}, 220, 1);
            arm(across * (sense * span), across * sense, 130);
        }
        const Vec head = across * (span + between(0, 30));
        const double reach = std::max(head.x, 0.0) + between(35, 60);
        street({head, {reach, head.y}, {reach, 0}});
        if (up_to(2) == 1) {
            const double aside = -between(0, 6);
            street({{-165, 0}, {-140, -14}, {-125, -14}});
            street({{-125, -14}, {-95, aside}, {95, aside}, {125, -14}}).level = static_cast<Level>(level == 1 ? 2 : 1);
            street({{125, -14}, {140, -14}, {165, 0}});
        }
        shape_.direct = false;
    }

    // At any bearing, and mirrored for driving on the left.
    RoadShape finish() {
        const bool left = up_to(2) == 1;
        const Vec east = bake::heading(between(0, 2 * bake::pi));
        const auto place = [&](Vec& p) { p = east * p.x + bake::left_of(east) * (left ? -p.y : p.y); };
        for (bake::Street& each : shape_.layout.streets) std::ranges::for_each(each.points, place);
        for (bake::SignalPlace& signal : shape_.layout.signals) place(signal.at);
        for (RoadShape::Tip& tip : shape_.tips) {
            for (Vec* each : {&tip.in, &tip.out, &tip.outward}) place(*each);
        }
        shape_.layout.facts.drive_on = left ? Side::left : Side::right;
        shape_.layout.facts.on_earth = up_to(2) == 1;
        return shape_;
    }

    Random random_;
    RoadShape shape_;
};

}  // namespace borough::test
