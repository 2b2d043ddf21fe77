// Stop and give-way signs, which are mapped on the street that they face or on the junction itself.

#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

constexpr double sign_setback = 2;  // from a junction's node, so that it is clear whose sign it is

// Traffic that comes to a sign's node.
struct SignApproach {
    uint32_t street = 0;
    Vec from;              // the node before
    bool forward = false;  // in the order of the way's nodes
    bool way_goes_on = false;
};

struct SignedNode {
    const Tags* tags = nullptr;
    Vec at;
    std::vector<SignApproach> approaches;
    size_t arms = 0;
};

std::map<OsmId, SignedNode> find_signed_nodes(const Site& site, const PlacedWays& ways, const Layout& layout) {
    std::map<OsmId, SignedNode> signs;
    for (const OsmObject& node : site.extract.tagged_nodes) {
        if (!is_one_of(node.tags["highway"], {"stop", "give_way"})) continue;
        if (const Vec at = site.line({node.id})[0]; site.bounds.contains(at)) signs[node.id] = {&node.tags, at};
    }
    for (uint32_t street = 0; street < ways.pieces.size(); ++street) {
        const WayPiece& piece = ways.pieces[street];
        const auto note = [&](OsmId from, OsmId to, bool along) {
            const auto sign = signs.find(to);
            if (sign == signs.end()) return;
            ++sign->second.arms;
            if (!along && layout.streets[street].lanes_backward == 0) return;
            const bool goes_on = to != piece.way->nodes.front() && to != piece.way->nodes.back();
            sign->second.approaches.push_back({street, site.line({from})[0], along != piece.highway.reversed, goes_on});
        };
        for (size_t i = 1; i < piece.nodes.size(); ++i) {
            note(piece.nodes[i - 1], piece.nodes[i], true);
            note(piece.nodes[i], piece.nodes[i - 1], false);
        }
    }
    return signs;
}

// Keeps the lesser streets, or else those that end at one which goes on. Keeps all if they are equals.
void keep_minor_approaches(const Layout& layout, std::vector<SignApproach>& approaches) {
    const auto standing = [&](const SignApproach& approach) {
        return std::pair(layout.streets[approach.street].rank, approach.way_goes_on);
    };
    const auto [lowest, highest] = std::ranges::minmax(approaches, {}, standing);
    const auto top = standing(highest);
    if (standing(lowest).first != top.first) {
        std::erase_if(approaches, [&](const SignApproach& approach) { return standing(approach).first == top.first; });
    } else if (standing(lowest) != top) {
        std::erase_if(approaches, [&](const SignApproach& approach) { return standing(approach) == top; });
    }
}

// False if no car comes to it.
bool place_sign(SignedNode& sign, Layout& layout) {
    const Tags& tags = *sign.tags;
    const bool stop = tags["highway"] == "stop";
    const bool at_junction = sign.arms > 2;
    const std::string_view direction = tags.first_of({"direction", "stop:direction", "traffic_sign:direction"});
    const bool all_ways =
        at_junction && (tags["stop"] == "all" || (stop && tags["stop"] != "minor" && direction.empty()));
    const bool directed = !all_ways && is_one_of(direction, {"forward", "backward"});
    std::vector<SignApproach>& approaches = sign.approaches;

    if (at_junction && !all_ways && !approaches.empty()) keep_minor_approaches(layout, approaches);
    if (directed)
        std::erase_if(approaches, [&](const SignApproach& a) { return a.forward != (direction == "forward"); });
    if (approaches.empty()) return false;
    if (all_ways || (!at_junction && !directed && direction != "both" && approaches.size() > 1)) {
        layout.signs.push_back({sign.at, layout.streets[approaches[0].street].level, stop});
        return true;
    }
    for (const SignApproach& approach : approaches) {
        const Vec travel = unit(sign.at - approach.from);
        const double setback = at_junction ? std::min(sign_setback, distance(sign.at, approach.from) / 2) : 0;
        layout.signs.push_back({sign.at - travel * setback, layout.streets[approach.street].level, stop, travel});
    }
    return true;
}

}  // namespace

void import_signs(const Site& site, const PlacedWays& ways, Layout& layout) {
    for (auto& [node, sign] : find_signed_nodes(site, ways, layout)) {
        if (!place_sign(sign, layout)) ++layout.skipped["stop or give-way sign that no car comes to"];
    }
}

}  // namespace borough::bake
