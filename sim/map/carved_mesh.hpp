#pragma once

// The navigation mesh as one search sees it: with holes cut out for whatever the baked mesh does not know of.

#include "sim/core/function_ref.hpp"
#include "sim/map/carver.hpp"
#include "sim/map/map.hpp"

namespace borough {

// A convex piece of a cell. A cell with no hole in it is one piece, which has the cell's own number.
using MeshPiece = uint32_t;

struct PiecePoint {
    MeshPiece piece = 0;
    Point at;
};

// The way from one piece into another, with its ends as seen on going through.
struct MeshPassage {
    MeshPiece into = 0;
    Point right;
    Point left;
    bool right_at_kerb = false;
    bool left_at_kerb = false;
};

// A cell is carved when it is first asked about, so the cost follows the search and not the world.
class CarvedMesh {
public:
    // Adds the holes that may reach into an area: where the centre of the body cannot be.
    using FindHoles = FunctionRef<void(const Box& area, Level level, std::vector<RoundedBox>& holes)>;

    // With no `find_holes` it is the baked mesh.
    void reset(const Map& map, FindHoles find_holes = {});
    // Lets carving take that many steps more. A cell that needs more has no pieces, and the mesh is then overspent.
    void allow(uint32_t steps);
    bool is_overspent() const { return is_overspent_; }
    uint32_t steps() const { return steps_; }
    bool has_holes() const { return has_holes_; }

    Slice<MeshPiece> pieces_of(Index<NavCell> cell) { return find_holes_ ? carving_of(cell).pieces : whole(cell); }
    bool is_whole(Index<NavCell> cell) { return pieces_of(cell) == whole(cell); }
    // Of the pieces so far, whole cells included.
    size_t piece_count() const { return map_->nav_cells.size() + pieces_.size(); }
    const NavCell& cell_of(MeshPiece piece) const { return map_->nav_cells[cell_index_of(piece)]; }
    Point nearest_in(MeshPiece piece, Point to) const;
    // They last until the next call.
    std::span<const MeshPassage> passages_from(MeshPiece piece);

private:
    struct Piece {
        Index<NavCell> cell;
        Slice<NavEdge> edges;  // in edges_
    };
    // A side of a piece, with the cell or the cut that it lies along.
    struct Border {
        Index<NavCell> along;
        uint32_t edge = 0;  // in edges_
        MeshPassage inward;
    };
    struct Carving {
        Index<NavCell> cell;
        Slice<MeshPiece> pieces;
        Slice<Border> borders;  // sorted
    };

    static Slice<MeshPiece> whole(Index<NavCell> cell) { return {cell.value, 1}; }
    uint32_t cell_count() const { return static_cast<uint32_t>(map_->nav_cells.size()); }
    Index<NavCell> cell_index_of(MeshPiece piece) const {
        return piece < cell_count() ? Index<NavCell>{piece} : pieces_[piece - cell_count()].cell;
    }
    std::span<const NavEdge> edges_of(MeshPiece piece) const;
    Carving carving_of(Index<NavCell> cell);
    Carving keep_pieces(Index<NavCell> cell);
    void add_passages(const MeshPassage& side, Slice<Border> borders, Index<NavCell> along);

    const Map* map_ = nullptr;
    FindHoles find_holes_;
    uint32_t steps_ = 0;
    uint32_t most_steps_ = 0;
    bool is_overspent_ = false;
    bool has_holes_ = false;
    CellCarver carver_;
    std::vector<RoundedBox> holes_;
    std::vector<Carving> carvings_;
    std::vector<uint32_t> carving_of_cell_;  // never cleared: an entry counts only if its carving names the cell
    std::vector<Piece> pieces_;
    std::vector<NavEdge> edges_;
    std::vector<Border> borders_;
    std::vector<MeshPassage> passages_;
};

}  // namespace borough
