#include "sim/city/dogs/dog_mind.hpp"
#include "sim/city/population.hpp"
#include "sim/map/elevation.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/placing.hpp"
#include "sim/mechanics/seats.hpp"
#include "sim/world/sifting.hpp"

namespace borough {
namespace {

constexpr Metres taut_slack = 0.15_m;
constexpr Metres pulled_from = 0.1_m;
constexpr Metres longest_stretch = 0.245_m;
// Further than a tick's running, the walker has been carried off and the dog is not dragged after.
constexpr Metres longest_drag = 1_m;
constexpr Metres least_parting_rise = 1_m;
constexpr Metres collar_height = 0.4_m;
constexpr Metres hand_height = 0.9_m;

void set_role(World& world, EntityId entity, CrowdRole role) {
    if (world.has<CrowdMember>(entity)) world.put(entity, CrowdMember{role});
}

void make_stray(World& world, EntityId id) {
    const Columns<Dog> dogs = world.table<Dog>();
    const uint32_t row = dogs.row_of(id.slot);
    dogs[&Dog::owner][row] = {};
    dogs[&Dog::on_lead][row] = false;
    dogs[&Dog::taut_ticks][row] = 0;
    if (DogActivity& activity = dogs[&Dog::activity][row];
        activity == DogActivity::heel || activity == DogActivity::come_back) {
        activity = DogActivity::wander;
    }
    world.table<Body>()[&Body::indoors][id.slot] = false;
    set_role(world, id, CrowdRole::stray);
}

// False if the walker has gone indoors, or got into a car, without the dog.
bool share_doors(World& world, EntityId id, const Dog& dog) {
    bool* indoors = world.table<Body>()[&Body::indoors];
    if (world.table<Rider>().has(dog.owner.slot)) {
        if (!dog.on_lead && !indoors[id.slot] && !can_jump_in(world, id, dog.owner)) return false;
        set_motion(world.table<Body>(), id.slot, motion_of(world.table<Body>(), dog.owner.slot));
    } else if (indoors[id.slot] && !indoors[dog.owner.slot]) {
        put_beside(world, id, dog.owner);
    } else if (indoors[dog.owner.slot] && !indoors[id.slot]) {
        const bool is_extra = !world.has<CrowdMember>(dog.owner);
        const bool is_taken = is_extra || world.random(id, "dog.taken_in").chance(world.single<DogTuning>().taken_in);
        if (!dog.on_lead || !is_taken || world.cache<Claims>().taken(dog.owner.slot)) return false;
        world.table<Body>()[&Body::velocity][id.slot] = {};
    }
    indoors[id.slot] = indoors[dog.owner.slot];
    return true;
}

// Draws the dog in along the ground, so never through a wall. False if that leaves the lead overstretched, or would
// drag it along under a bridge that its walker is on.
bool draw_in(World& world, Slot dog, const Motion& holder, Metres lead) {
    const Point walker = holder.position;
    const Columns<Body> bodies = world.table<Body>();
    Motion motion = motion_of(bodies, dog);
    const Metres gap = distance(motion.position, walker);
    if (gap <= lead + pulled_from) return true;
    if (gap > lead + longest_drag || has_missed_ramp(world.map(), motion.position, motion.level, holder)) return false;
    const Direction toward = direction_of(walker - motion.position, gap);
    motion.velocity -= toward * min(dot(motion.velocity, toward), 0_mps);
    slide(motion, toward * (gap - lead - pulled_from), bodies[&Body::radius][dog], world.map());
    if (Barriers(world).gate_between(bodies[&Body::position][dog], walker, motion.level)) return false;
    set_motion(bodies, dog, motion);
    return within(motion.position, walker, lead + longest_stretch);
}

bool is_taut(const Dog& dog, Point at, Point walker, const DogTuning& tuning) {
    return dog.on_lead && !within(at, walker, tuning.lead - taut_slack);
}

// Whether hold_lead() would find nothing to do.
bool is_at_ease(const World& world, uint32_t row, const DogTuning& tuning) {
    const Dog dog = world.table<Dog>().get(row);
    const EntityId id = world.id_of(world.table<Dog>().slot_of(row));
    if (!is_owned(world, id, dog.owner) || !is_living(world, id) || world.table<Rider>().has(dog.owner.slot))
        return false;
    const Columns<const Body> bodies = world.table<Body>();
    if (bodies[&Body::indoors][id.slot] != bodies[&Body::indoors][dog.owner.slot]) return false;
    if (is_taut(dog, bodies[&Body::position][id.slot], bodies[&Body::position][dog.owner.slot], tuning)) return false;
    return !dog.on_lead || !world.map().has_height() ||
           !is_parted_by_height(world.map(), bodies.get(id.slot), bodies.get(dog.owner.slot), tuning.lead);
}

void hold_lead(World& world, uint32_t row, const DogTuning& tuning) {
    const Columns<Dog> dogs = world.table<Dog>();
    const Columns<Body> bodies = world.table<Body>();
    const Dog dog = dogs.get(row);
    const EntityId id = world.id_of(dogs.slot_of(row));
    const bool has_owner = is_owned(world, id, dog.owner) && is_living(world, id);
    if (!has_owner || !share_doors(world, id, dog)) {
        if (!has_owner || !world.has<Pet>(id)) return make_stray(world, id);
        // A pet that is left behind runs after the car, or waits at the door.
        dogs[&Dog::on_lead][row] = false;
        return;
    }
    const Body body = bodies.get(id.slot);
    const Body walker = bodies.get(dog.owner.slot);
    const bool pulls = is_taut(dog, body.position, walker.position, tuning);
    dogs[&Dog::taut_ticks][row] = pulls ? dog.taut_ticks + 1 : 0;
    const bool is_parted = dog.on_lead && is_parted_by_height(world.map(), body, walker, tuning.lead);
    if (!is_parted && (!pulls || draw_in(world, id.slot, motion_of(bodies, dog.owner.slot), tuning.lead))) return;
    dogs[&Dog::on_lead][row] = false;
    dogs[&Dog::activity][row] = DogActivity::come_back;
    dogs[&Dog::until][row] = world.after(tuning.return_time);
}

}  // namespace

bool has_missed_ramp(const Map& map, Point at, Level level, const Motion& walker) {
    if (map.has_height()) return !Seams(map).lead_to(at, level, walker.position, walker.level);
    return level != walker.level && level_after(map, at, walker.position, level) != walker.level;
}

bool is_parted_by_height(const Map& map, const Body& dog, const Body& walker, Metres lead) {
    if (!map.has_height()) return false;
    const bool both_stand = dog.height == 0_m && walker.height == 0_m;
    if (both_stand && Seams(map).join(dog.position, dog.level, walker.position, walker.level)) return false;
    const Metres paws = elevation_at(map, dog.position, dog.level) + dog.height;
    const Metres feet = elevation_at(map, walker.position, walker.level) + walker.height;
    // Less than this is a step or a jump, and the lead then bends round corners as it does on the flat.
    if (abs(feet - paws) < least_parting_rise) return false;
    const Offset span{distance(dog.position, walker.position), feet - paws};
    if (!within({}, span, lead + longest_drag)) return true;
    return map.solids().cast({dog.position, paws + collar_height}, {walker.position, feet + hand_height}).has_value();
}

void put_beside(World& world, EntityId dog, EntityId walker) {
    const Body body = world.get<Body>(walker);
    Motion beside{.position = body.position, .level = body.level};
    slide(beside, direction_of(body.facing) * -0.8_m, world.get<Body>(dog).radius, world.map());
    put_at(world, dog, {beside.position, beside.level, body.facing});
}

bool is_owned(const World& world, EntityId dog, EntityId owner) {
    const uint32_t row = world.row_of<DogWalker>(owner);
    return row != no_row && world.table<DogWalker>()[&DogWalker::pet][row] == dog &&
           (is_living(world, owner) || world.has<Pet>(dog));
}

void hold_leads(World& world) {
    slip_leads(world);
    const Columns<Dog> dogs = world.table<Dog>();
    const DogTuning tuning = world.single<DogTuning>();
    const auto needs_holding = [&](uint32_t row) {
        if (!dogs[&Dog::owner][row] && !dogs[&Dog::on_lead][row]) return false;
        if (!is_at_ease(world, row, tuning)) return true;
        dogs[&Dog::taut_ticks][row] = 0;
        return false;
    };
    sift_rows(world, dogs.size(), needs_holding, [&](uint32_t row) { hold_lead(world, row, tuning); });

    const Columns<DogWalker> walkers = world.table<DogWalker>();
    const auto has_lost_its_dog = [&](uint32_t row) {
        const EntityId pet = walkers[&DogWalker::pet][row];
        if (!pet) return false;
        return !world.has<Dog>(pet) || dogs[&Dog::owner][dogs.row_of(pet.slot)] != world.id_of(walkers.slot_of(row));
    };
    sift_rows(world, walkers.size(), has_lost_its_dog, [&](uint32_t row) {
        const EntityId pet = std::exchange(walkers[&DogWalker::pet][row], {});
        if (world.alive(pet)) set_role(world, pet, CrowdRole::stray);
        set_role(world, world.id_of(walkers.slot_of(row)), CrowdRole::pedestrian);
    });
}

}  // namespace borough
