#include "content/bake/mesh/triangulation.hpp"

namespace borough::bake {
namespace {

bool in_circle(LatticePoint a, LatticePoint b, LatticePoint c, LatticePoint p) {
    const auto lifted = [&](LatticePoint q) { return -onward(p, q, p); };
    return lifted(a) * orientation(p, b, c) + lifted(b) * orientation(p, c, a) + lifted(c) * orientation(p, a, b) > 0;
}

}  // namespace

Triangulation::Triangulation(std::vector<LatticePoint> points) : points_(std::move(points)) {
    const uint32_t count = count_of(points_);
    constexpr int32_t low = -256;
    constexpr int32_t high = max_lattice - low;
    points_.insert(points_.end(), {{low, low}, {high, low}, {high, high}, {low, high}});
    leaving_.resize(points_.size());
    edges_.resize(6);
    set_triangle(0, {{{count}, {count + 1}, {count + 2, 3}}});
    set_triangle(3, {{{count, 2}, {count + 2}, {count + 3}}});
    for (uint32_t i = 0; i < count; ++i) insert(i);
}

void Triangulation::set_triangle(uint32_t first, std::array<Edge, 3> sides) {
    for (uint32_t i = 0; i < 3; ++i) {
        edges_[first + i] = sides[i];
        leaving_[sides[i].from] = first + i;
        if (sides[i].twin != nothing) edges_[sides[i].twin].twin = first + i;
    }
}

// A point on an edge leaves a triangle of no area, which the first flip removes.
void Triangulation::insert(uint32_t point) {
    uint32_t edge = count_of(edges_) - 1;
    for (int sides_passed = 0; sides_passed < 3;) {
        const bool beyond = orientation(start(edge), start(next(edge)), points_[point]) < 0;
        sides_passed = beyond ? 1 : sides_passed + 1;
        edge = next(beyond ? edges_[edge].twin : edge);
    }
    const uint32_t a = edge - edge % 3;
    const uint32_t b = count_of(edges_);
    const uint32_t c = b + 3;
    const std::array old{edges_[a], edges_[a + 1], edges_[a + 2]};
    edges_.resize(edges_.size() + 6);
    set_triangle(a, {{old[0], {old[1].from, b + 2}, {point, c + 1}}});
    set_triangle(b, {{old[1], {old[2].from, c + 2}, {point, a + 1}}});
    set_triangle(c, {{old[2], {old[0].from, a + 2}, {point, b + 1}}});
    std::vector suspects{a, b, c};
    legalise(suspects);
}

// Afterwards the new diagonal is the last edge of each of the two triangles.
void Triangulation::flip(uint32_t edge) {
    const uint32_t twin = edges_[edge].twin;
    const std::array sides{edges_[previous(edge)], edges_[next(twin)], edges_[previous(twin)], edges_[next(edge)]};
    const uint32_t first = edge - edge % 3;
    const uint32_t second = twin - twin % 3;
    set_triangle(first, {{sides[0], sides[1], {sides[2].from, second + 2}}});
    set_triangle(second, {{sides[2], sides[3], {sides[0].from, first + 2}}});
}

void Triangulation::legalise(std::vector<uint32_t>& suspects) {
    while (!suspects.empty()) {
        const uint32_t edge = suspects.back();
        const uint32_t twin = edges_[edge].twin;
        suspects.pop_back();
        if (twin == nothing || edges_[edge].fixed) continue;
        if (!in_circle(start(edge), start(twin), start(previous(edge)), start(previous(twin)))) continue;
        flip(edge);
        for (const uint32_t first : {edge - edge % 3, twin - twin % 3})
            suspects.insert(suspects.end(), {first, first + 1});
    }
}

void Triangulation::improve() {
    std::vector<uint32_t> suspects(edges_.size());
    std::iota(suspects.begin(), suspects.end(), 0U);
    legalise(suspects);
}

uint32_t Triangulation::find_edge(uint32_t from, uint32_t to) const {
    // The added corners are the only points that cannot be circled.
    if (from + 4 >= points_.size()) return edges_[find_edge(to, from)].twin;
    uint32_t edge = leaving_[from];
    do {
        if (edges_[next(edge)].from == to) return edge;
        edge = edges_[previous(edge)].twin;
    } while (edge != leaving_[from]);
    return nothing;
}

// Lists the edges that a-b crosses and returns b, or returns a point that it must go by.
uint32_t Triangulation::list_crossed(uint32_t a, uint32_t b, std::vector<std::array<uint32_t, 2>>& crossed) const {
    const auto side = [&](uint32_t edge) { return orientation(points_[a], points_[b], start(edge)); };
    uint32_t edge = leaving_[a];
    for (;; edge = edges_[previous(edge)].twin) {
        if (side(next(edge)) == 0 && onward(points_[b], points_[a], start(next(edge))) < 0)
            return edges_[next(edge)].from;
        if (side(next(edge)) < 0 && side(previous(edge)) > 0) break;
    }
    for (edge = next(edge);;) {
        if (edges_[edge].fixed) return edges_[-side(edge) < side(next(edge)) ? edge : next(edge)].from;
        crossed.push_back({edges_[edge].from, edges_[next(edge)].from});
        const uint32_t twin = edges_[edge].twin;
        if (side(previous(twin)) == 0) return edges_[previous(twin)].from;
        edge = side(previous(twin)) > 0 ? next(twin) : previous(twin);
    }
}

// Sloan's method: flip the edges in the way until none is left.
void Triangulation::fix_edge(uint32_t a, uint32_t b, int detours) {
    if (a == b || detours < 0) return;
    std::vector<std::array<uint32_t, 2>> crossed;
    if (const uint32_t via = list_crossed(a, b, crossed); via != b) {
        fix_edge(a, via, detours - 1);
        fix_edge(via, b, detours - 1);
        return;
    }
    const auto straddles = [](LatticePoint p, LatticePoint q, LatticePoint r, LatticePoint s) {
        return orientation(p, q, r) * orientation(p, q, s) < 0;
    };
    for (size_t i = 0; i < crossed.size(); ++i) {
        const uint32_t edge = find_edge(crossed[i][0], crossed[i][1]);
        const uint32_t twin = edges_[edge].twin;
        std::array diagonal{edges_[previous(edge)].from, edges_[previous(twin)].from};
        if (straddles(points_[diagonal[0]], points_[diagonal[1]], start(edge), start(twin))) {
            flip(edge);
        } else {
            diagonal = crossed[i];
        }
        if (straddles(points_[a], points_[b], points_[diagonal[0]], points_[diagonal[1]])) crossed.push_back(diagonal);
    }
    const uint32_t edge = find_edge(a, b);
    edges_[edge].fixed = edges_[edges_[edge].twin].fixed = true;
}

}  // namespace borough::bake
