#include "sim/map/carved_mesh.hpp"

namespace borough {
namespace {

constexpr int64_t narrowest_passage = int64_t{(0.002_m).raw} * fixed_one;

// The stretch that two sides on one line have in common, if they face each other.
std::optional<MeshPassage> shared_stretch(MeshPassage side, const MeshPassage& other) {
    const Direction leftward = direction_of(side.left - side.right);
    const auto offset = [&, origin = side.right](Point at) { return dot_wide(at - origin, leftward); };
    side.into = other.into;
    if (offset(other.right) > offset(side.right)) {
        side.right = other.right;
        side.right_at_kerb = other.right_at_kerb;
    }
    if (offset(other.left) < offset(side.left)) {
        side.left = other.left;
        side.left_at_kerb = other.left_at_kerb;
    }
    if (offset(side.left) - offset(side.right) < narrowest_passage) return std::nullopt;
    return side;
}

}  // namespace

void CarvedMesh::reset(const Map& map, FindHoles find_holes) {
    map_ = &map;
    find_holes_ = find_holes;
    steps_ = most_steps_ = 0;
    is_overspent_ = has_holes_ = false;
    carvings_.clear();
    pieces_.clear();
    edges_.clear();
    borders_.clear();
    passages_.reserve(max_cell_edges);
    if (find_holes && carving_of_cell_.size() < cell_count()) carving_of_cell_.resize(cell_count());
}

void CarvedMesh::allow(uint32_t steps) {
    most_steps_ = steps_ + steps;
    is_overspent_ = false;
}

std::span<const NavEdge> CarvedMesh::edges_of(MeshPiece piece) const {
    if (piece < cell_count()) return map_->nav_edges[map_->nav_cells[piece].edges];
    const Slice<NavEdge> edges = pieces_[piece - cell_count()].edges;
    return {edges_.data() + edges.first, edges.count};
}

CarvedMesh::Carving CarvedMesh::carving_of(Index<NavCell> cell) {
    uint32_t& known = carving_of_cell_[cell.value];
    if (known < carvings_.size() && carvings_[known].cell == cell) return carvings_[known];
    if (is_overspent_) return {};
    const std::span<const NavEdge> edges = edges_of(cell.value);
    holes_.clear();
    find_holes_(bounds_of_cell(edges), map_->nav_cells[cell].level, holes_);
    if (!holes_.empty()) {
        has_holes_ = true;
        is_overspent_ = !carver_.carve(edges, holes_, cell_count(), most_steps_ - std::min(steps_, most_steps_));
        steps_ += carver_.steps();
        if (is_overspent_) return {};
    }
    known = static_cast<uint32_t>(carvings_.size());
    return carvings_.emplace_back(holes_.empty() ? Carving{cell, whole(cell)} : keep_pieces(cell));
}

CarvedMesh::Carving CarvedMesh::keep_pieces(Index<NavCell> cell) {
    Carving carving{cell,
                    {static_cast<uint32_t>(piece_count()), static_cast<uint32_t>(carver_.pieces().size())},
                    {static_cast<uint32_t>(borders_.size()), 0}};
    for (const Slice<NavEdge> carved : carver_.pieces()) {
        const std::span<const NavEdge> edges = carver_.edges_of(carved);
        const auto piece = static_cast<MeshPiece>(piece_count());
        pieces_.push_back({cell, {static_cast<uint32_t>(edges_.size()), carved.count}});
        for (size_t i = 0; i < edges.size(); ++i) {
            const NavEdge& edge = edges[i];
            const NavEdge& next = edges[(i + 1) % edges.size()];
            const MeshPassage inward{piece, next.from, edge.from, next.at_kerb, edge.at_kerb};
            if (edge.across) borders_.push_back({edge.across, static_cast<uint32_t>(edges_.size()), inward});
            edges_.push_back(edge);
        }
    }
    carving.borders.count = static_cast<uint32_t>(borders_.size()) - carving.borders.first;
    std::sort(borders_.begin() + carving.borders.first, borders_.end(), [](const Border& a, const Border& b) {
        return std::pair(a.along.value, a.edge) < std::pair(b.along.value, b.edge);
    });
    return carving;
}

Point CarvedMesh::nearest_in(MeshPiece piece, Point to) const {
    const std::span<const NavEdge> edges = edges_of(piece);
    Point from = edges.back().from;
    Point nearest = from;
    bool is_inside = true;
    for (const NavEdge& edge : edges) {
        is_inside = is_inside && cross_wide(edge.from - from, to - from) >= 0;
        const Point candidate = nearest_on_segment(to, from, edge.from);
        if (length_squared(candidate - to) < length_squared(nearest - to)) nearest = candidate;
        from = edge.from;
    }
    return is_inside ? to : nearest;
}

std::span<const MeshPassage> CarvedMesh::passages_from(MeshPiece piece) {
    const Index<NavCell> own = cell_index_of(piece);
    passages_.clear();
    std::span<const NavEdge> edges = edges_of(piece);
    for (size_t i = 0; i < edges.size(); ++i) {
        const Index<NavCell> across = edges[i].across;
        if (!across) continue;
        const NavEdge& next = edges[i + 1 < edges.size() ? i + 1 : 0];
        const MeshPassage side{across.value, edges[i].from, next.from, edges[i].at_kerb, next.at_kerb};
        if (across.value >= cell_count()) {
            add_passages(side, carving_of(own).borders, across);
        } else if (is_whole(across)) {
            passages_.push_back(side);
        } else {
            add_passages(side, carving_of(across).borders, own);
        }
        // Carving the neighbour may have moved them.
        if (piece >= cell_count()) edges = edges_of(piece);
    }
    return passages_;
}

void CarvedMesh::add_passages(const MeshPassage& side, Slice<Border> borders, Index<NavCell> along) {
    const std::span<const Border> all(borders_.data() + borders.first, borders.count);
    auto border = std::partition_point(all.begin(), all.end(),
                                       [along](const Border& one) { return one.along.value < along.value; });
    for (; border != all.end() && border->along == along; ++border) {
        if (const std::optional<MeshPassage> passage = shared_stretch(side, border->inward))
            passages_.push_back(*passage);
    }
}

}  // namespace borough
