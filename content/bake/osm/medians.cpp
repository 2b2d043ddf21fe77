// A one-way street is given two pavements like any other, until it turns out to be half of a dual carriageway.

#include "content/bake/osm/ways.hpp"

namespace borough::bake {
namespace {

// Between the centre lines of two halves.
constexpr double halves_of_one_name = 50;
constexpr double halves_of_any_name = 25;
constexpr double median_probe_step = 10;

class MedianFinder {
public:
    MedianFinder(const PlacedWays& ways, const Layout& layout) : ways_(ways), layout_(layout) {
        for (uint32_t i = 0; i < layout.streets.size(); ++i) streets_.add(layout.streets[i].points, 0, i);
        for (const Building& building : layout.buildings) fronts_.add(closed(building.points), 0);
    }

    bool borders_median(uint32_t street) const {
        const Line points = Polyline(layout_.streets[street].points).samples(median_probe_step);
        size_t facing = 0;
        for (size_t i = 1; i < points.size(); ++i)
            facing +=
                faces_other_half(street, mix(points[i - 1], points[i], 0.5), unit(points[i] - points[i - 1])) ? 1 : 0;
        return 2 * facing >= points.size();
    }

private:
    std::string_view name_of_street(uint32_t street) const {
        return ways_.pieces[street].way->tags.first_of({"name", "ref"});
    }

    // Whether the first thing on the offside is a one-way street that runs the other way.
    bool faces_other_half(uint32_t street, Vec at, Vec ahead) const {
        const Vec far = at + left_of(ahead) * (layout_.facts.drive_on == Side::right ? 1 : -1) * halves_of_one_name;
        std::optional<SegmentHit> first;
        for (const Segment& other : streets_.near(Bounds::of(at, far), 0)) {
            const std::optional<double> share = crossing_share(at, far, other.from, other.to);
            if (!share || *share * halves_of_one_name < 0.1) continue;
            const SegmentHit hit{other, mix(at, far, *share), *share * halves_of_one_name};
            if (!first || hit.gap < first->gap) first = hit;
        }
        if (!first || layout_.streets[first->segment.owner].lanes_backward > 0) return false;
        const bool namesakes =
            !name_of_street(street).empty() && name_of_street(street) == name_of_street(first->segment.owner);
        return dot(ahead, unit(first->segment.to - first->segment.from)) < -0.8 &&
               (namesakes || first->gap < halves_of_any_name) && fronts_.clearance(at, first->at, 0, 0.1) >= 0.1;
    }

    const PlacedWays& ways_;
    const Layout& layout_;
    Segments streets_;
    Segments fronts_;
};

}  // namespace

void clear_medians(const PlacedWays& ways, Layout& layout) {
    const MedianFinder finder(ways, layout);
    for (uint32_t i = 0; i < layout.streets.size(); ++i) {
        Street& street = layout.streets[i];
        const WayPiece& piece = ways.pieces[i];
        // Without its last pavement it would be a shared street.
        const bool has_both = street.pavement_left > 0 && street.pavement_right > 0;
        if (street.lanes_backward > 0 || !has_both || !piece.highway.offside_pavement_guessed) continue;
        if (piece.way->tags["junction"] == "roundabout" || finder.borders_median(i))
            (layout.facts.drive_on == Side::right ? street.pavement_left : street.pavement_right) = 0;
    }
}

}  // namespace borough::bake
