#pragma once

#include "sim/city/dogs/dog.hpp"
#include "sim/city/pedestrians/walker.hpp"
#include "sim/mechanics/vector/free_motion.hpp"

namespace borough {

// One dog at the moment of a decision, with all that the rules look at.
struct DogMoment {
    const Walking& walking;
    const DogTuning& tuning;
    Chunk chunk;
    std::vector<Act>& acts;
    SteeringBatch& walks;
    const OpenGround& open;
    EntityId id;
    Dog dog;
    Point at;
    Level level;
    Random random;

    const World& world() const { return walking.world; }
    const Map& map() const { return walking.map; }
    const Locomotion& locomotion() const { return walking.locomotion; }
    Tick now() const { return walking.locomotion.now; }
    bool time_is_up() const { return now() >= dog.until; }
    bool is_curious() const { return now() >= dog.curious_from; }
    Surface surface_of(Point place, Level on) { return surface_near(map(), place, on, dog.cell); }

    void begin(DogActivity activity, Seconds shortest = {}, Seconds longest = {}) {
        dog.activity = activity;
        dog.until = world().after(random.between(shortest, longest));
        dog.lured = false;
    }
    void maybe_bark(BarkCause cause) {
        if (random.chance(tuning.bark_chance)) acts.push_back(Act::of(Bark{cause}, id, at));
    }
    // Heel for a dog on the lead, and else wandering.
    void calm_down();
};

// How far a pet that is off the lead goes from its owner of its own accord.
inline constexpr Metres loose_range = 6_m;

// Where cars do not go.
inline bool is_off_the_road(Surface surface) { return surface == Surface::pavement || surface == Surface::ground; }

// The rules of each activity.
void walk_to_heel(DogMoment& moment);   // heel, and a walked dog's sit
void live_as_stray(DogMoment& moment);  // wander, stand, follow, and a stray's sit
void keep_company(DogMoment& moment);   // the same, for a dog that has an owner and is off the lead
void sniff(DogMoment& moment);
void bolt(DogMoment& moment);
void come_back(DogMoment& moment);
void dodge(DogMoment& moment);

// Looks for a scent, makes for it and starts to sniff. True if that has taken the decision.
bool follow_nose(DogMoment& moment, Speed speed);

// Starts a dodge once it has had time to react to a car.
void watch_for_cars(DogMoment& moment);

// The `dog_frights` system: shots, blasts and wounds start a bolt.
void frighten_dogs(World& world);

// Whether a dog that went straight to its walker would be on the wrong level.
bool has_missed_ramp(const Map& map, Point at, Level level, const Motion& walker);

// Whether a wall, an obstacle or a change of level keeps the dog from going straight to its walker.
bool is_cut_off(const DogMoment& moment, const Motion& walker);

// Whether a floor, or a drop that is longer than the lead, lies between the two. Never on a flat map.
bool is_parted_by_height(const Map& map, const Body& dog, const Body& walker, Metres lead);

// Makes both ends of the link, for a dog that has its place.
Status give_owner(World& world, EntityId id, EntityId owner);
// Whether a pet is near enough to its owner's car to jump in.
bool can_jump_in(const World& world, EntityId dog, EntityId owner);
// Takes the lead off the dogs that have a task, and off the pets that should be loose.
void slip_leads(World& world);
// The component, `adopt` and `disown`.
void register_pets(Registry& registry);

void put_beside(World& world, EntityId dog, EntityId walker);

// The `leads` system: keeps links mutual, dogs within their leads, and takes dogs in and out of doors.
void hold_leads(World& world);

}  // namespace borough
