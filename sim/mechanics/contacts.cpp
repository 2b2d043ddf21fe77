#include "sim/mechanics/contacts.hpp"

namespace borough {
namespace {

// Circles up to this size find each other. Boxes and larger circles do the finding for both sides.
constexpr Metres small_radius = 0.35_m;
// An overlap is undone no faster than this, so that a squeeze never looks like a jump.
constexpr Speed fastest_parting = 3_mps;

struct Push {
    Slot slot;
    Offset by;
};

struct ContactScratch {
    Effects<uint32_t> crowded;
    Effects<Push> pushes;
};

bool is_small(const Neighbour& body) { return body.shape == Shape::circle && body.radius <= small_radius; }

Offset way_out_of_circle(Offset apart, Metres reach, bool goes_east) {
    if (length_squared(apart) >= squared(reach)) return {};
    // Two at the very same place must part in opposite directions.
    if (apart == Offset{}) return {goes_east ? reach : -reach, 0_m};
    const Metres gap = length(apart);
    return direction_of(apart, gap) * (reach - gap);
}

// The share of an overlap that the first of two bodies gives up.
Ratio yielded_share(const Neighbour& self, const Neighbour& other, const Ratio* masses) {
    if (self.kind != BodyKind::dynamic) return 0_x;
    if (other.kind != BodyKind::dynamic) return 1_x;
    const Ratio own = masses[self.slot];
    return own == masses[other.slot] ? 0.5_x : masses[other.slot] / (own + masses[other.slot]);
}

Offset shove_from_small(const Neighbours& neighbours, const Neighbour& self, const Ratio* masses) {
    Offset shove;
    neighbours.for_each(
        Box::around(self.position, self.radius + small_radius), self.level, [&](const Neighbour& other) {
            if (other.slot == self.slot || !is_small(other)) return;
            const Offset out =
                way_out_of_circle(self.position - other.position, self.radius + other.radius, self.slot > other.slot);
            if (out != Offset{}) shove = clamp_length(shove + out * yielded_share(self, other, masses), 1_m);
        });
    return shove;
}

// Two large bodies meet as a shape and a circle, judged by the one with the longer reach.
void push_around_large(const Neighbours& neighbours, const Neighbour& self, Columns<const Body> bodies,
                       std::vector<Push>& pushes) {
    const Body body = bodies.get(self.slot);
    const Ratio* masses = bodies[&Body::mass];
    const Metres reach = body.shape == Shape::box ? length(Offset{body.radius, body.half_length}) : body.radius;
    neighbours.for_each(
        Box::around(self.position, reach + std::max(self.radius, small_radius)), self.level,
        [&](const Neighbour& other) {
            if (other.slot == self.slot || (self.kind != BodyKind::dynamic && other.kind != BodyKind::dynamic)) return;
            if (!is_small(other) && std::pair(other.radius, other.slot) > std::pair(self.radius, self.slot)) return;
            const Offset out = way_out(body, other.position, other.radius);
            if (out == Offset{}) return;
            pushes.push_back({other.slot, out * yielded_share(other, self, masses)});
            pushes.push_back({self.slot, -out * yielded_share(self, other, masses)});
        });
}

}  // namespace

Offset way_out(const Body& body, Point centre, Metres radius) {
    const Offset apart = centre - body.position;
    if (body.shape == Shape::circle) return way_out_of_circle(apart, body.radius + radius, true);
    const Direction ahead = direction_of(body.facing);
    const Offset local{dot(apart, ahead), cross(ahead, apart)};
    const Offset half{body.half_length, body.radius};
    Offset out = way_out_of_circle(local - Box{-half, half}.nearest(local), radius, true);
    if (Box{-half, half}.contains(local)) {
        const Offset depth{half.x - abs(local.x) + radius, half.y - abs(local.y) + radius};
        out = depth.x < depth.y ? Offset{local.x < 0_m ? -depth.x : depth.x, 0_m}
                                : Offset{0_m, local.y < 0_m ? -depth.y : depth.y};
    }
    return ahead * out.x + left_of(ahead) * out.y;
}

void find_shoves(World& world) {
    const Neighbours& neighbours = neighbours_of(world);
    const std::span<const Neighbour> all = neighbours.all();
    const auto count = static_cast<uint32_t>(all.size());
    const Columns<const Body> bodies = world.table<Body>();
    const Metres longest = fastest_parting * world.dt();
    std::vector<Offset>& shoves = world.cache<Shoves>().by_slot;
    shoves.assign(world.slot_count() + row_padding, {});
    ContactScratch& scratch = world.cache<ContactScratch>();
    scratch.crowded.reset(chunk_count(count));
    scratch.pushes.reset(chunk_count(count));

    for_chunks(world.executor(), count, [&](Chunk chunk) {
        std::vector<uint32_t>& crowded = scratch.crowded.of(chunk);
        neighbours.find_crowded(chunk.begin, chunk.end, small_radius * 2, crowded);
        for (const uint32_t i : crowded) {
            if (!is_small(all[i])) continue;
            shoves[all[i].slot] = clamp_length(shove_from_small(neighbours, all[i], bodies[&Body::mass]), longest);
        }
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) {
            if (!is_small(all[i])) push_around_large(neighbours, all[i], bodies, scratch.pushes.of(chunk));
        }
    });
    scratch.pushes.for_each(
        [&](const Push& push) { shoves[push.slot] = clamp_length(shoves[push.slot] + push.by, longest * 2); });
}

}  // namespace borough
