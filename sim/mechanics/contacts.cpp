#include "sim/mechanics/contacts.hpp"

#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/collisions.hpp"
#include "sim/mechanics/piles.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

constexpr uint32_t large_batch = 64;

struct Push {
    Slot slot;
    Offset by;
    bool irresistible;
};

struct ContactScratch {
    Effects<uint32_t> crowded;
    Effects<Push> pushes;
    std::vector<Push> from_sleeping;
};

class Contacts {
public:
    explicit Contacts(const World& world)
        : neighbours_(neighbours_of(world)),
          seams_(world.map()),
          bodies_(world.table<Body>()),
          platforms_(world.table<Platform>()),
          players_(world.table<Playable>()),
          dt_(world.dt()) {}

    Offset shove_from_small(const Neighbour& self) const {
        Offset shove;
        neighbours_.for_each_awake(Box::around(self.position, self.radius + small_radius), [&](const Neighbour& other) {
            if (other.slot == self.slot || !is_small(other) || !may_meet(self, other)) return;
            const auto way_out_from = [&](Point at) {
                const Metres reach = self.radius + other.radius;
                if (at == other.position) return parting_of(self.slot, other.slot) * reach;
                return way_out_of_circle(at - other.position, reach);
            };
            shove = clamp_length(shove + shove_on(self, other, way_out_from), 1_m);
        });
        return shove;
    }

    // For each of those entries of the neighbours, of which there are at most `large_batch`.
    void push_around_large(std::span<const uint32_t> large, std::vector<Push>& pushes,
                           std::vector<RunIn>& run_ins) const {
        const std::span<const Neighbour> all = neighbours_.all();
        std::array<Box, large_batch> areas;
        for (size_t i = 0; i < large.size(); ++i) areas[i] = swept_by(all[large[i]]);
        const auto consider = [&](const Neighbour& self, const Neighbour& other) {
            const bool either_yields = self.kind == BodyKind::dynamic || other.kind == BodyKind::dynamic;
            if (either_yields && other.slot != self.slot && may_meet(self, other)) meet(self, other, pushes, run_ins);
        };
        neighbours_.find_in(std::span(areas).first(large.size()), [&](std::span<Find> finds) {
            for (const Find find : finds) consider(all[large[find.area()]], all[find.entry()]);
        });
        // Few of those that searches find can be near any one pile, so this costs in proportion to its size.
        for (size_t i = 0; i < large.size() && !neighbours_.surplus().empty(); ++i) {
            const Neighbour& self = all[large[i]];
            if (self.kind == BodyKind::dynamic) continue;
            neighbours_.for_each_surplus(areas[i], [&](const Neighbour& other) {
                if (other.level == self.level) consider(self, other);
            });
        }
    }

    // For players and objects. The rest are found by push_around_sleeping().
    void push_from_sleeping(const Neighbour& body, std::vector<Push>& pushes, std::vector<RunIn>& run_ins) const {
        if (body.kind != BodyKind::dynamic) return;
        neighbours_.sleeping().for_each(swept_by(body), [&](const SleepingCar& car) {
            if (!may_meet(car.body, body)) return;
            meet(car.body, body, pushes, run_ins);
            if (!is_small(body)) meet(body, car.body, pushes, run_ins);
        });
    }

    // For at most `large_batch` of them.
    void push_around_sleeping(std::span<const Slot> cars, std::vector<Push>& pushes,
                              std::vector<RunIn>& run_ins) const {
        const SleepingCars& sleeping = neighbours_.sleeping();
        std::array<Box, large_batch> areas;
        for (size_t i = 0; i < cars.size(); ++i)
            areas[i] = Box::spanning(sleeping.at(cars[i]).bounds.low, sleeping.at(cars[i]).bounds.high, small_radius);
        neighbours_.find_in(std::span(areas).first(cars.size()), [&](std::span<Find> finds) {
            for (const Find find : finds) {
                const SleepingCar& car = sleeping.at(cars[find.area()]);
                const Neighbour& other = neighbours_.all()[find.entry()];
                const bool is_beside =
                    abs(cross(car.shape.along, other.position - car.body.position)) > car.body.radius + small_radius;
                if (is_beside || !other.is_character || !is_small(other) || players_.has(other.slot)) continue;
                if (other.kind == BodyKind::dynamic && may_meet(car.body, other))
                    meet(car.body, other, pushes, run_ins);
            }
        });
    }

private:
    // Elevations are dear, so they are left until two are known to overlap in plan.
    bool may_meet(const Neighbour& a, const Neighbour& b) const { return a.level == b.level || seams_.any(); }

    Offset travel_of(const Neighbour& body) const {
        return body.kind == BodyKind::driven ? body.velocity * dt_ : Offset{};
    }

    Box swept_by(const Neighbour& large) const {
        const Metres half_length = bodies_[&Body::half_length][large.slot];
        const Metres reach = large.shape == Shape::box ? length(Offset{large.radius, half_length}) : large.radius;
        return Box::spanning(large.position, large.position + travel_of(large),
                             reach + max(large.radius, small_radius));
    }

    // Two large bodies meet as a shape and a circle: the narrower one is the circle.
    void meet(const Neighbour& self, const Neighbour& other, std::vector<Push>& pushes,
              std::vector<RunIn>& run_ins) const {
        if (!is_small(other) && std::pair(other.radius, other.slot) > std::pair(self.radius, self.slot)) return;
        const Body body = bodies_.get(self.slot);
        if (other.is_character && platforms_.has(self.slot)) {
            const bool is_over_it = way_out(body, other.position, 0.01_m) != Offset{};
            if (is_over_it && seams_.let_touch(bodies_, self.slot, other.slot))
                pushes.push_back({other.slot, body.velocity * dt_, true});
            return;
        }
        if (other.is_character && travel_of(self) != Offset{}) {
            const Speed speed = speed_of_meeting(body, other);
            if (speed > 0_mps && seams_.let_touch(bodies_, self.slot, other.slot))
                run_ins.push_back({self.slot, other.slot, speed});
        }
        const auto way_out_for_other = [&](Point at) {
            const bool is_tied = at == self.position && self.kind == BodyKind::dynamic;
            if (is_tied) return parting_of(other.slot, self.slot) * (self.radius + other.radius);
            return way_out(body, at, other.radius);
        };
        const Offset on_other = shove_on(other, self, way_out_for_other);
        const Offset on_self =
            shove_on(self, other, [&](Point at) { return -way_out_for_other(other.position + self.position - at); });
        if (on_other != Offset{}) pushes.push_back({other.slot, on_other, self.kind != BodyKind::dynamic});
        if (on_self != Offset{}) pushes.push_back({self.slot, on_self, false});
    }

    // Zero unless the vehicle's own travel in this tick takes it into the other. To walk into a car does no harm.
    Speed speed_of_meeting(const Body& vehicle, const Neighbour& other) const {
        constexpr Metres longest_step = 0.5_m;
        const Offset closing = (other.velocity - vehicle.velocity) * dt_;
        const int32_t steps = 1 + (abs(closing.x) + abs(closing.y)).raw / longest_step.raw;
        for (int32_t step = 1; step <= steps; ++step) {
            const Offset out = way_out(vehicle, other.position + closing * step / steps, other.radius);
            if (out == Offset{}) continue;
            const Direction away = direction_of(out);
            // A step may carry the other past a corner, so the bumper is judged from where they were.
            const Direction ahead = direction_of(vehicle.velocity);
            const bool was_in_front = dot(other.position - vehicle.position, ahead) > vehicle.half_length &&
                                      abs(cross(ahead, other.position - vehicle.position)) < vehicle.radius;
            const Direction blow = was_in_front ? ahead : away;
            return dot(vehicle.velocity, blow) - max(dot(other.velocity, blow), 0_mps);
        }
        return {};
    }

    // The lighter of two bodies gives way, and equals share. way_out_from(place) is how `self` would get clear.
    template <class F>
    Offset shove_on(const Neighbour& self, const Neighbour& other, F way_out_from) const {
        const Offset out = way_out_from(self.position);
        if (self.kind != BodyKind::dynamic || (self.is_character && out == Offset{})) return {};
        const Ratio* masses = bodies_[&Body::mass];
        const bool yields_all = other.kind != BodyKind::dynamic || masses[self.slot] < masses[other.slot];
        if (!yields_all && masses[self.slot] > masses[other.slot]) return {};
        if (!seams_.let_touch(bodies_, self.slot, other.slot)) return {};
        const Offset share = yields_all ? out : out / 2;
        if (self.is_character) return share;
        // An object has no mind to stop it, so it is stopped short of what it cannot shove.
        const Offset added = way_out_from(self.position + self.velocity * dt_) - out;
        return dot_wide(added, self.velocity) < 0 ? share + added : share;
    }

    const Neighbours& neighbours_;
    Seams seams_;
    Columns<const Body> bodies_;
    Columns<const Platform> platforms_;
    Columns<const Playable> players_;
    Seconds dt_;
};

// Clients predict their players' contacts tick by tick. Everybody else steers clear, so for them a car looks round only
// ten times a second.
void push_characters_from_sleeping(const World& world, const Contacts& contacts, std::vector<Push>& pushes) {
    std::vector<RunIn> no_run_ins;
    pushes.clear();
    const Columns<const Body> bodies = world.table<Body>();
    for (const Slot slot : world.table<Playable>().untyped().owners()) {
        const Body body = bodies.get(slot);
        const Neighbour player{body.position, body.velocity, slot,       body.radius,
                               body.level,    body.kind,     body.shape, world.table<Character>().has(slot)};
        const bool is_about =
            bodies.has(slot) && !body.indoors && condition_of(world.table<Health>(), slot) != Condition::dead;
        if (is_about && is_small(player) && player.is_character)
            contacts.push_from_sleeping(player, pushes, no_run_ins);
    }
    const std::span<const Slot> cars = neighbours_of(world).sleeping().slots();
    const size_t period = world.ticks(0.1_s);
    const size_t end = cars.size() * (world.tick() % period + 1) / period;
    for (size_t first = cars.size() * (world.tick() % period) / period; first < end; first += large_batch)
        contacts.push_around_sleeping(cars.subspan(first, std::min<size_t>(end - first, large_batch)), pushes,
                                      no_run_ins);
}

}  // namespace

Offset way_out(const Body& body, Point centre, Metres radius) {
    const Offset apart = centre - body.position;
    if (body.shape == Shape::circle) return way_out_of_circle(apart, body.radius + radius);
    return way_out_of_box(apart, body.facing, {body.half_length, body.radius}, radius);
}

void find_shoves(World& world) {
    const Neighbours& neighbours = neighbours_of(world);
    const std::span<const Neighbour> all = neighbours.all();
    const auto count = static_cast<uint32_t>(all.size());
    const Contacts contacts(world);
    const Metres longest = fastest_parting * world.dt();
    const Metres reach = neighbours.widest_small_radius() * 2;
    std::vector<Offset>& shoves = world.cache<Shoves>().by_slot;
    // Not assign(), which would allocate for each slot that the world gains.
    shoves.resize(world.slot_count() + row_padding);
    std::fill(shoves.begin(), shoves.end(), Offset{});
    for (const Neighbour& body : neighbours.surplus()) {
        if (body.kind == BodyKind::dynamic) shoves[body.slot] = scatter_of(world, body.slot) * longest;
    }
    ContactScratch& scratch = world.cache<ContactScratch>();
    scratch.crowded.reset(chunk_count(count));
    scratch.pushes.reset(chunk_count(count));
    RunIns& run_ins = world.cache<RunIns>();
    run_ins.reset(chunk_count(count));

    for_chunks(world.executor(), count, [&](Chunk chunk) {
        std::vector<uint32_t>& crowded = scratch.crowded.of(chunk);
        prefetch_bytes(&all[chunk.begin], (chunk.end - chunk.begin) * sizeof(Neighbour));
        neighbours.find_crowded(chunk.begin, chunk.end, reach, crowded);
        for (const uint32_t i : crowded) {
            if (is_small(all[i]) && all[i].is_character)
                shoves[all[i].slot] = clamp_length(contacts.shove_from_small(all[i]), longest);
        }
        for (uint32_t i = chunk.begin; i < chunk.end;) {
            std::array<uint32_t, large_batch> large;
            uint32_t batched = 0;
            for (; i < chunk.end && batched < large_batch; ++i) {
                if (is_small(all[i]) && all[i].is_character) continue;
                if (is_small(all[i])) {
                    shoves[all[i].slot] = contacts.shove_from_small(all[i]);
                } else {
                    large[batched++] = i;
                }
                contacts.push_from_sleeping(all[i], scratch.pushes.of(chunk), run_ins.of(chunk));
            }
            contacts.push_around_large(std::span(large).first(batched), scratch.pushes.of(chunk), run_ins.of(chunk));
        }
    });
    const auto apply = [&](const Push& push) {
        shoves[push.slot] = clamp_length(
            shoves[push.slot] + (push.irresistible ? push.by : clamp_length(push.by, longest)), max_body_radius);
    };
    scratch.pushes.for_each(apply);
    if (neighbours.sleeping().empty()) return;
    push_characters_from_sleeping(world, contacts, scratch.from_sleeping);
    std::ranges::for_each(scratch.from_sleeping, apply);
}

}  // namespace borough
