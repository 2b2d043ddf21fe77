#include "content/bake/city.hpp"

#include <set>

#include "content/bake/geometry/polyline.hpp"
#include "sim/core/random.hpp"

namespace borough::bake {
namespace {

constexpr int blocks_between_avenues = 4;

// One of the streets that run the whole way across.
struct GridLine {
    double at = 0;
    bool avenue = false;

    Street street(Vec from, Vec to) const {
        const int lanes = avenue ? 2 : 1;
        const Kerbside kerbside{.parking = avenue ? KerbParking::none : KerbParking::along,
                                .follows_tight_corner = true};
        return {.points = {from, to},
                .lanes_forward = lanes,
                .lanes_backward = lanes,
                .speed_limit_kmh = avenue ? 50.0 : 40.0,
                .rank = avenue ? Rank::secondary : Rank::local,
                .left = kerbside,
                .right = kerbside};
    }
    // To the back of its pavement.
    double reach() const { return avenue ? 9.5 : 6.25; }
};

class CityBuilder {
public:
    explicit CityBuilder(uint64_t seed) : random_(seed, 0, {}, "city.layout") {}

    Layout build(int blocks_x, int blocks_y) {
        columns_ = grid_lines(blocks_x);
        rows_ = grid_lines(blocks_y);
        for (int y = 0; y <= blocks_y; ++y) {
            for (int x = 0; x <= blocks_x; ++x) {
                if (x < blocks_x) add_street(rows_[y], {x, y}, {x + 1, y});
                if (y < blocks_y) add_street(columns_[x], {x, y}, {x, y + 1});
                const int avenues = (columns_[x].avenue ? 1 : 0) + (rows_[y].avenue ? 1 : 0);
                if (inland({x, y}) && chance(0.05 + 0.48 * avenues)) city_.signals.push_back({corner({x, y})});
                if (x == blocks_x || y == blocks_y) continue;
                add_block({corner({x, y}) + Vec{columns_[x].reach(), rows_[y].reach()},
                           corner({x + 1, y + 1}) - Vec{columns_[x + 1].reach(), rows_[y + 1].reach()}});
            }
        }
        city_.bounds = Bounds{corner({0, 0}), corner({blocks_x, blocks_y})}.grown(20);
        city_.infer = true;
        add_bus_lines(rows_, columns_, false);
        add_bus_lines(columns_, rows_, true);
        return std::move(city_);
    }

private:
    using Corner = std::pair<int, int>;

    double between(double low, double high) { return low + random_.below(static_cast<size_t>(high - low) + 1); }
    bool chance(double share) { return random_.chance(to_fixed<Ratio>(share)); }
    Vec corner(Corner at) const { return {columns_[at.first].at, rows_[at.second].at}; }
    bool inland(Corner at) const {
        return at.first > 0 && at.second > 0 && at.first + 1 < std::ssize(columns_) &&
               at.second + 1 < std::ssize(rows_);
    }

    std::vector<GridLine> grid_lines(int blocks) {
        std::vector<GridLine> lines;
        for (int i = 0; i <= blocks; ++i) {
            const bool edge = i == 0 || i == blocks;
            lines.push_back({100.0 * i - 50.0 * blocks + (edge ? 0 : between(-10, 10)),
                             !edge && (i - blocks / 2) % blocks_between_avenues == 0});
        }
        return lines;
    }

    // A few are for people only, which leaves T-junctions at their ends.
    void add_street(const GridLine& line, Corner from, Corner to) {
        if (!line.avenue && inland(from) && inland(to) && !tees_.contains(from) && !tees_.contains(to) &&
            chance(0.06)) {
            tees_.insert({from, to});
            city_.footpaths.push_back({{corner(from), corner(to)}, 2 * line.reach()});
        } else {
            city_.streets.push_back(line.street(corner(from), corner(to)));
        }
    }

    // One each way along every avenue, with a stop in every other block.
    void add_bus_lines(const std::vector<GridLine>& streets, const std::vector<GridLine>& crossed, bool runs_north) {
        for (const GridLine& street : streets) {
            TransitLine line{.name = std::to_string(city_.lines.size() / 2 + 1), .yields = true};
            for (size_t i = 0; street.avenue && i + 1 < crossed.size(); i += 2) {
                const double along = (crossed[i].at + crossed[i + 1].at) / 2;
                line.stops.push_back({line.name + "-" + std::to_string(i / 2 + 1),
                                      runs_north ? Vec{street.at, along} : Vec{along, street.at}});
            }
            if (line.stops.size() < 2) continue;
            city_.lines.push_back(line);
            std::ranges::reverse(line.stops);
            city_.lines.push_back(line);
        }
    }

    void add_block(const Bounds& block) {
        const double kind = between(0, 99);
        if (kind < 8) return add_park(block);
        if (kind < 11) return add_square(block);
        const double west = block.low.x + between(20, 26);
        const double east = block.high.x - between(20, 26);
        const double south = block.low.y + between(20, 26);
        const double north = block.high.y - between(20, 26);
        add_terrace({block.low, {block.high.x, south}});
        add_terrace({{block.low.x, north}, block.high});
        add_building({{block.low.x, south}, {west, north}});
        // Most yards are shut in. Some have a gated way to the street.
        const bool gated = kind < 21;
        add_building({{east, south + (gated ? 4 : 0)}, {block.high.x, north}});
        if (!gated) return;
        city_.gates.push_back({"", {block.high.x - 4, south}, {block.high.x - 4, south + 4}});
        city_.footpaths.push_back({{{block.high.x + 2, south + 2}, {west + 4, south + 2}}, 3});
        city_.props.push_back({"tree", {(west + east) / 2, (south + north) / 2}, 0, true});
    }

    void add_terrace(Bounds row) {
        while (row.high.x - row.low.x > 48) {
            const double next = row.low.x + between(18, 32);
            add_building({row.low, {next, row.high.y}});
            row.low.x = next;
        }
        add_building(row);
    }

    void add_building(const Bounds& plot) {
        city_.buildings.push_back({.points = plot.ring(), .height = 3 * between(3, 9), .yields = true});
    }

    void add_park(const Bounds& block) {
        city_.areas.push_back({block.ring(), Cover::park});
        const Vec middle = mix(block.low, block.high, 0.5) + Vec{between(-10, 10), between(-10, 10)};
        const Bounds fence = block.grown(-1);
        const bool fenced = chance(0.5);
        if (fenced) city_.walls.push_back({closed(fence.ring()), 1.2});
        for (const Vec entry : {Vec{middle.x, fence.low.y},
                                {fence.high.x, middle.y},
                                {middle.x, fence.high.y},
                                {fence.low.x, middle.y}}) {
            const Vec inward = unit(middle - entry);
            city_.footpaths.push_back({{entry - inward * 2, middle}, 3});
            if (fenced) city_.gates.push_back({"", entry + left_of(inward) * 1.6, entry - left_of(inward) * 1.6});
        }
        for (int i = 0; i < 20; ++i) {
            const Vec at{between(fence.low.x + 4, fence.high.x - 4), between(fence.low.y + 4, fence.high.y - 4)};
            if (std::abs(at.x - middle.x) > 3 && std::abs(at.y - middle.y) > 3)
                city_.props.push_back({"tree", at, 0, true});
        }
    }

    void add_square(Bounds block) {
        const double front = block.high.y - between(24, 32);
        add_terrace({{block.low.x, front}, block.high});
        block.high.y = front;
        city_.areas.push_back({block.ring(), Cover::square});
        for (const Vec at : block.grown(-9).ring()) city_.props.push_back({"lamp_post", at, 0, true});
    }

    Random random_;
    Layout city_;
    std::vector<GridLine> columns_;
    std::vector<GridLine> rows_;
    std::set<Corner> tees_;
};

}  // namespace

Layout generate_city(int blocks_x, int blocks_y, uint64_t seed) { return CityBuilder(seed).build(blocks_x, blocks_y); }

}  // namespace borough::bake
