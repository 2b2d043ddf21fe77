#include "tests/sim/traffic/day_watch.hpp"

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/pedestrian.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/neighbours.hpp"

namespace borough::test {
namespace {

const std::array<std::string, 3> kind_names{"pedestrians", "dogs", "cars"};
constexpr std::array<double, 3> top_speeds{7, 10, 45};

}  // namespace

bool boxes_overlap(const Body& a, const Body& b, Metres margin) {
    // They do unless one of their four axes separates them.
    for (const Angle angle : {a.facing, a.facing + 90_deg, b.facing, b.facing + 90_deg}) {
        const auto extent = [&](const Body& box) {
            return (box.half_length - margin) * abs(cos(box.facing - angle)) +
                   (box.radius - margin) * abs(sin(box.facing - angle));
        };
        if (abs(dot(direction_of(angle), b.position - a.position)) >= extent(a) + extent(b)) return false;
    }
    return true;
}

void DayWatch::watch(const World& world) {
    for (const Act& act : world.acts()) {
        if (act.as<GridlockRemoved>()) faults["cars removed"].push_back({world.tick(), act.by, act.at});
        if (act.as<Hit>()) faults["hits"].push_back({world.tick(), act.by, act.at});
    }
    // The crowd has ten seconds to sort itself out.
    if (world.tick() % world.tick_rate() == 0 && world.tick() >= world.ticks(10_s)) look(world);
}

void DayWatch::note(const World& world, const std::string& figure, EntityId id) {
    faults[figure].push_back({world.tick(), id, world.table<Body>()[&Body::position][id.slot]});
}

void DayWatch::look(const World& world) {
    tracks_.resize(world.slot_count());
    for (Slot slot = 0; slot < world.slot_count(); ++slot) {
        const EntityId id = world.id_of(slot);
        if (!world.has<Body>(id) || world.table<Body>()[&Body::indoors][slot]) continue;
        if (world.has<Pedestrian>(id)) look_at(world, id, pedestrian);
        if (world.has<Dog>(id)) look_at(world, id, dog);
        if (world.has<Driver>(id)) look_at(world, id, car);
    }
    find_overlaps(world);
}

void DayWatch::look_at(const World& world, EntityId id, Kind kind) {
    const Body body = world.get<Body>(id);
    Track& track = tracks_[id.slot];
    if (track.id == id && track.seen + world.tick_rate() == world.tick()) {
        const double metres = distance(track.at, body.position).raw / double{fixed_one};
        ++samples_[kind];
        metres_[kind] += metres;
        if (metres > top_speeds[kind]) note(world, "jumps", id);
        if (kind == pedestrian && metres < 0.2) note(world, "pedestrians standing", id);
    } else {
        track = {.id = id, .kind = kind, .anchor = body.position, .anchored = world.tick()};
    }
    track.seen = world.tick();
    track.at = body.position;
    if (!within(body.position, track.anchor, 3_m)) std::tie(track.anchor, track.anchored) = {track.at, track.seen};
    if (world.tick() - track.anchored >= world.ticks(180_s)) note(world, kind_names[kind] + " stuck", id);

    const Surface surface = surface_at(world.map(), body.position, body.level);
    const bool on_road = surface == Surface::carriageway || surface == Surface::crossing || surface == Surface::shared;
    if (kind == car ? !on_road : surface == Surface::carriageway) note(world, kind_names[kind] + " out of place", id);
    if (const Dog pet = kind == dog ? world.get<Dog>(id) : Dog{}; world.alive(pet.owner)) {
        ++walked_dogs_;
        if (!pet.on_lead) note(world, "walked dogs off the lead", id);
        if (pet.on_lead && !within(body.position, world.get<Body>(pet.owner).position, 2.75_m))
            note(world, "leads overstretched", id);
    }
}

void DayWatch::find_overlaps(const World& world) {
    Neighbours neighbours;
    neighbours.rebuild(world);
    for (const Neighbour& one : neighbours.all()) {
        const Track& track = tracks_[one.slot];
        if (track.seen != world.tick()) continue;
        const bool is_car = track.kind == car;
        neighbours.for_each(Box::around(one.position, is_car ? 5_m : 0.25_m), one.level, [&](const Neighbour& near) {
            const Track& other = tracks_[near.slot];
            if (near.slot >= one.slot || other.seen != world.tick() || is_car != (other.kind == car)) return;
            if (is_car ? boxes_overlap(world.get<Body>(track.id), world.get<Body>(other.id), 0.2_m)
                       : within(one.position, near.position, 0.25_m))
                note(world, kind_names[std::max(track.kind, other.kind)] + " overlapping", track.id);
        });
    }
}

std::vector<DayWatch::Figure> DayWatch::figures() const {
    std::vector<Figure> found{{"speed of pedestrians", metres_[pedestrian] / samples_[pedestrian], 0.8, 1.6},
                              {"speed of dogs", metres_[dog] / samples_[dog], 0.5, 2},
                              {"speed of cars", metres_[car] / samples_[car], 3, 25}};
    const auto add = [&](const std::string& name, double out_of, double highest) {
        const double count = faults.contains(name) ? static_cast<double>(faults.at(name).size()) : 0;
        found.push_back({name, count / out_of, 0, highest});
    };
    constexpr std::array<std::array<double, 3>, 3> most{{{5e-4, 2e-3, 5e-3}, {1e-3, 5e-3, 1e-2}, {1e-3, 5e-4, 2e-3}}};
    for (const Kind kind : {pedestrian, dog, car}) {
        add(kind_names[kind] + " stuck", samples_[kind], most[kind][0]);
        add(kind_names[kind] + " overlapping", samples_[kind], most[kind][1]);
        add(kind_names[kind] + " out of place", samples_[kind], most[kind][2]);
    }
    add("pedestrians standing", samples_[pedestrian], 0.35);
    add("walked dogs off the lead", walked_dogs_, 0.02);
    add("cars removed", samples_[car] / 3600, 0.1);
    for (const std::string name : {"leads overstretched", "jumps", "hits"}) add(name, 1, 0);
    return found;
}

}  // namespace borough::test
