#pragma once

// Finding things by place and level while a map is baked.

#include <unordered_map>

#include "content/bake/plane.hpp"
#include "sim/core/ids.hpp"

namespace borough::bake {

class SpatialGrid {
public:
    explicit SpatialGrid(double cell_size) : size_(cell_size) {}

    // Add all of one item before the next.
    void add(uint32_t item, const Bounds& bounds, Level level);
    // Costs in proportion to the segment's length, where its bounds would cost the square.
    void add(uint32_t item, Vec from, Vec to, Level level);

    // May give an item more than once, and some that are only near.
    template <class F>
    void for_each(const Bounds& bounds, Level level, F visit) const {
        for_each_key(bounds, level, [&](uint64_t key) {
            if (const auto found = cells_.find(key); found != cells_.end()) {
                for (const uint32_t item : found->second) visit(item);
            }
        });
    }
    // Each once, in order.
    std::vector<uint32_t> near(const Bounds& bounds, Level level) const;

private:
    template <class F>
    void for_each_key(const Bounds& bounds, Level level, F visit) const {
        if (bounds.empty()) return;
        const auto cell = [&](double value) { return static_cast<uint64_t>(value / size_ + (1 << 23)); };
        for (uint64_t y = cell(bounds.low.y); y <= cell(bounds.high.y); ++y) {
            for (uint64_t x = cell(bounds.low.x); x <= cell(bounds.high.x); ++x)
                visit(uint64_t{static_cast<uint8_t>(level)} << 48 | y << 24 | x);
        }
    }

    double size_;
    std::unordered_map<uint64_t, std::vector<uint32_t>> cells_;
};

struct Segment {
    Vec from;
    Vec to;
    uint32_t owner = 0;
};

struct SegmentHit {
    Segment segment;
    Vec at;
    double gap = 0;
};

class Segments {
public:
    void add(Vec from, Vec to, Level level, uint32_t owner = 0);
    void add(const Line& line, Level level, uint32_t owner = 0);

    std::vector<Segment> near(const Bounds& bounds, Level level) const;
    // The distance from a-b to the nearest segment, or `reach` if that is less.
    double clearance(Vec a, Vec b, Level level, double reach) const;
    double clearance(Vec p, Level level, double reach) const;
    std::optional<SegmentHit> nearest(Vec p, Level level, double reach) const;

private:
    std::vector<Segment> segments_;
    SpatialGrid grid_{12};
};

// A place to the centimetre, as a key.
using Spot = std::pair<int64_t, int64_t>;
inline Spot spot_of(Vec p) { return {std::llround(p.x * 100), std::llround(p.y * 100)}; }

}  // namespace borough::bake
