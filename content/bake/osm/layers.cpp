// `layer` only orders the ways that cross, so a way stays on the ground unless it crosses one.

#include <set>

#include "content/bake/osm/values.hpp"
#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

// The indices of the pieces that pass over others, each with the one below.
std::set<std::pair<uint32_t, uint32_t>> list_overpasses(const Site& site, const std::vector<WayPiece>& pieces,
                                                        const std::map<uint32_t, int>& layers) {
    Segments segments;
    for (const auto& [piece, layer] : layers) {
        for (const Line& line : site.lines(pieces[piece].nodes)) segments.add(line, 0, piece);
    }
    std::set<std::pair<uint32_t, uint32_t>> overpasses;
    for (const auto& [piece, layer] : layers) {
        for (const Line& line : layer == 0 ? std::vector<Line>{} : site.lines(pieces[piece].nodes)) {
            for (size_t i = 1; i < line.size(); ++i) {
                const Vec a = line[i - 1];
                const Vec b = line[i];
                for (const Segment& other : segments.near(Bounds::of(a, b), 0)) {
                    const bool meet = std::min({distance(a, other.from), distance(a, other.to), distance(b, other.from),
                                                distance(b, other.to)}) < 0.01;
                    const int other_layer = layers.at(other.owner);
                    if (meet || other_layer == layer || !crossing_share(a, b, other.from, other.to)) continue;
                    overpasses.insert(layer > other_layer ? std::pair(piece, other.owner)
                                                          : std::pair(other.owner, piece));
                }
            }
        }
    }
    return overpasses;
}

}  // namespace

void part_layers(const Site& site, std::vector<WayPiece>& pieces) {
    std::map<uint32_t, int> layers;
    for (uint32_t i = 0; i < pieces.size(); ++i) {
        if (pieces[i].highway.street || pieces[i].highway.footpath)
            layers[i] = whole_number(pieces[i].way->tags["layer"], pieces[i].level());
    }
    const std::set<std::pair<uint32_t, uint32_t>> overpasses = list_overpasses(site, pieces, layers);
    // Moving one way may bring it level with a third.
    for (int round = 0; round < max_level; ++round) {
        for (const auto& [upper, lower] : overpasses) {
            Level& above = pieces[upper].level();
            Level& below = pieces[lower].level();
            if (above != below || std::abs(above) == max_level) continue;
            const bool rises = above == 0 ? layers[upper] > 0 : above > 0;
            if (rises) ++above;
            if (!rises) --below;
        }
    }
}

}  // namespace borough::bake
