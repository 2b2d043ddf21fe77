#pragma once

// Paths over the navigation mesh.

#include "sim/map/carved_mesh.hpp"
#include "sim/map/queries.hpp"

namespace borough {

struct PathCorner {
    Point at;
    Level level = 0;
};

enum class PathOutcome : uint8_t {
    found,
    partial,      // the cap was met or the way is barred; the corners lead to the searched place nearest the goal, so
                  // search on from there
    shut_off,     // holes leave no way; the corners lead as near to the goal as the search came
    unreachable,  // known before any search, and there are no corners
};

struct PathResult {
    PathOutcome outcome = PathOutcome::unreachable;
    uint32_t cells_spent = 0;
    // From the first corner after the start to the end. A body of radius 0.25 m can walk straight from each to the
    // next. They last until the finder's next search.
    std::span<const PathCorner> corners;
};

enum class PathStyle : uint8_t {
    civil,   // a metre of carriageway costs as much as ten of pavement, crossing or bare ground
    direct,  // the shortest way, for a chase
};

struct PathSearch {
    PiecePoint from;
    Point goal;
    std::span<const PiecePoint> ends;  // any of which will do for the goal, in order of piece
    uint32_t max_cells = 0;
    PathStyle style = PathStyle::civil;
    // Whether a straight step is barred by something that the mesh does not know of.
    FunctionRef<bool(Point from, Point to, Level level)> barred;
};

// Scratch space for searches, which allocates nothing once warm. A result depends on the arguments alone, so a
// finder is no part of the state. Use one for each thread.
class PathFinder {
public:
    // On the mesh as it was baked.
    PathResult find(const Map& map, const MeshPoint& from, const MeshPoint& to, uint32_t max_cells,
                    PathStyle style = PathStyle::civil);
    // `cells_spent` leaves out the carving, which the mesh counts.
    PathResult find(CarvedMesh& mesh, const PathSearch& search);

private:
    struct Visit {
        MeshPassage way_in;
        uint32_t parent = 0;  // in visits_
        Point entry;
        int64_t cost = 0;
        bool expanded = false;
    };
    struct Candidate {
        int64_t estimate;
        uint32_t visit;
        friend auto operator<=>(const Candidate&, const Candidate&) = default;
    };
    struct Portal {
        PathCorner left;
        PathCorner right;
    };

    void begin_visits(const CarvedMesh& mesh);
    bool was_seen(MeshPiece piece) const;
    void expand(CarvedMesh& mesh, uint32_t visit, const PathSearch& search);
    bool ends_are_enclosed(CarvedMesh& mesh, const PathSearch& search, uint32_t& cells_spent);
    void list_portals(const CarvedMesh& mesh, uint32_t last, Point end, PathStyle style);
    void pull_taut(Point start);

    CarvedMesh baked_;
    std::vector<Visit> visits_;
    std::vector<uint32_t> visit_of_piece_;  // never cleared: an entry counts only if its visit names the piece
    std::vector<Candidate> open_;
    std::vector<Portal> portals_;
    std::vector<PathCorner> corners_;
};

}  // namespace borough
