#pragma once

// Paths over the navigation mesh.

#include "sim/core/function_ref.hpp"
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

// Scratch space for searches, which allocates nothing once warm. A result depends on the arguments alone, so a
// finder is no part of the state. Use one for each thread.
class PathFinder {
public:
    // Whether a straight step is barred by something that the mesh does not know of.
    using Barred = FunctionRef<bool(Point from, Point to, Level level)>;

    PathResult find(const Map& map, const MeshPoint& from, const MeshPoint& to, uint32_t max_cells,
                    PathStyle style = PathStyle::civil, Barred barred = {});

private:
    struct Visit {
        Index<NavCell> cell;
        uint32_t parent = 0;  // in visits_
        uint32_t edge = 0;    // of the parent's cell, that leads here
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

    void expand(const Map& map, uint32_t visit, const MeshPoint& goal, PathStyle style, Barred barred);
    void list_portals(const Map& map, uint32_t last, Point end, PathStyle style);
    void pull_taut(Point start);

    std::vector<Visit> visits_;
    std::vector<uint32_t> visit_of_cell_;  // never cleared: an entry counts only if its visit names the cell
    std::vector<Candidate> open_;
    std::vector<Portal> portals_;
    std::vector<PathCorner> corners_;
};

}  // namespace borough
