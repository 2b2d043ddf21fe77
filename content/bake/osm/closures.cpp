// Where cars cannot go, though the way's own tags would let them.

#include "content/bake/osm/access.hpp"
#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

constexpr double barrier_setback = 5;  // for the pavement round a turning loop
constexpr double shortest_stub = 30;   // holds a junction's mouth, a car and a turning loop

struct PieceEnd {
    WayPiece* piece = nullptr;
    size_t end = 0;

    const Street& street() const { return *piece->highway.street; }
};

class StreetCloser {
public:
    StreetCloser(const Site& site, std::vector<WayPiece>& pieces) : site_(site) {
        for (WayPiece& piece : pieces) {
            if (!piece.highway.street) continue;
            for (const size_t end : {0U, 1U}) meeting_[piece.node_at(end)].push_back({&piece, end});
        }
    }

    void end_streets_at_barriers() {
        std::vector<PieceEnd> barred;
        for (const OsmObject& node : site_.extract.tagged_nodes) {
            if (meeting_.contains(node.id)) add_barred_ends(meeting_[node.id], blocking_of(node.tags), barred);
        }
        for (const PieceEnd at : barred) std::erase_if(meeting_[at.piece->node_at(at.end)], is(at));
        for (const PieceEnd at : barred) stop_short(at);
    }

    // A turning loop would not fit in the yard at the end of one.
    void close_dead_service_roads() {
        std::vector<OsmId> suspects;
        bool has_public_road = false;
        for (const auto& [node, ends] : meeting_) {
            suspects.push_back(node);
            for (const PieceEnd at : ends) has_public_road |= at.street().rank > Rank::service;
        }
        // A map of nothing but service roads keeps them.
        while (has_public_road && !suspects.empty()) {
            const std::vector<PieceEnd>& ends = meeting_[suspects.back()];
            suspects.pop_back();
            if (ends.empty()) continue;
            const bool alone = ends.size() == 1;
            for (const PieceEnd at : std::vector(ends)) {
                const bool dead = alone || at.piece->setbacks[1 - at.end] > 0;
                if (!dead || !at.piece->highway.street || at.street().rank > Rank::service) continue;
                close(*at.piece, "service road or living street that leads nowhere");
                suspects.insert(suspects.end(), {at.piece->nodes.front(), at.piece->nodes.back()});
            }
        }
    }

private:
    static std::function<bool(PieceEnd)> is(PieceEnd wanted) {
        return [wanted](PieceEnd at) { return at.piece == wanted.piece && at.end == wanted.end; };
    }

    static void add_barred_ends(const std::vector<PieceEnd>& ends, Blocking blocking, std::vector<PieceEnd>& barred) {
        if (blocking == Blocking::none) return;
        // A gate on a junction's own node is meant for the side road, if it is clear which that is.
        const auto standing = [](PieceEnd at) {
            const std::vector<OsmId>& nodes = at.piece->way->nodes;
            const OsmId node = at.piece->node_at(at.end);
            return std::pair(at.street().rank, node != nodes.front() && node != nodes.back());
        };
        const auto top = standing(std::ranges::max(ends, {}, standing));
        const bool spares_top =
            blocking != Blocking::solid && ends.size() > 2 && std::ranges::count(ends, top, standing) == 2;
        for (const PieceEnd at : ends) {
            // The gates of toll roads and trunk roads open for everyone.
            const Tags& tags = at.piece->way->tags;
            const bool opens =
                blocking == Blocking::gate &&
                (tags["toll"] == "yes" || tags["highway"].starts_with("trunk") || at.street().rank == Rank::motorway);
            if (!opens && !(spares_top && standing(at) == top)) barred.push_back(at);
        }
    }

    void stop_short(PieceEnd at) {
        constexpr std::string_view reason = "street that a barrier closes to cars";
        for (double setback = barrier_setback; setback > 0 && at.piece->highway.street;) {
            WayPiece& piece = *at.piece;
            const std::vector<PieceEnd>& behind = meeting_[piece.node_at(1 - at.end)];
            const bool goes_on = behind.size() == 2 && piece.setbacks[1 - at.end] == 0;
            const double room = length(site_.line(piece.nodes)) - piece.setbacks[1 - at.end] - setback;
            if (at.street().lanes_backward > 0 && room >= (goes_on ? 1 : shortest_stub)) {
                piece.setbacks[at.end] = setback;
                piece.highway.no_street = reason;
                return;
            }
            // The rest of the gap falls on the street that leads up to it.
            close(piece, reason);
            if (!goes_on || behind.size() != 1) return;
            at = behind[0];
            setback = -room;
        }
    }

    void close(WayPiece& piece, std::string_view reason) {
        piece.highway.street.reset();
        piece.highway.no_street = reason;
        for (const size_t end : {0U, 1U}) std::erase_if(meeting_[piece.node_at(end)], is({&piece, end}));
    }

    const Site& site_;
    std::map<OsmId, std::vector<PieceEnd>> meeting_;  // the ends that cars can reach at each node
};

}  // namespace

void close_to_cars(const Site& site, std::vector<WayPiece>& pieces) {
    StreetCloser closer(site, pieces);
    closer.end_streets_at_barriers();
    closer.close_dead_service_roads();
}

}  // namespace borough::bake
