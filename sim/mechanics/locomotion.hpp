#pragma once

#include "sim/mechanics/deciding.hpp"
#include "sim/mechanics/gates.hpp"
#include "sim/mechanics/navigator.hpp"
#include "sim/mechanics/standing_bodies.hpp"
#include "sim/mechanics/steering.hpp"

namespace borough {

struct Goal {
    Point at;
    Level level = 0;
    Metres near_enough = 0.3_m;
    Speed speed;
    bool hurrying = false;
};

// How a mind moves its character. Each call writes that character's rows only, so minds may run in parallel.
// Make it outside parallel code.
struct Locomotion {
    explicit Locomotion(World& world);

    // Each of these three ends any journey.
    void walk(Slot slot, const Heading& course) const {
        end_journey(slot);
        steer(slot, course);
    }
    void go(Slot slot, Velocity velocity) const {
        end_journey(slot);
        wish(slot, velocity);
    }
    void stand(Slot slot) const { go(slot, {}); }

    void face(Slot slot, Angle facing) const { characters[&Character::look][slot] = facing; }
    void face(Slot slot, Point toward) const { face(slot, angle_of(toward - bodies[&Body::position][slot])); }

    // Call it again and again with a goal that may move. It fails at once without a Navigator.
    Journey travel(Slot slot, const Goal& goal) const;
    void end_journey(Slot slot) const {
        if (navigators.has(slot)) navigators[&Navigator::journey][navigators.row_of(slot)] = Journey::none;
    }

    // Begins to bring what steering it takes into the cache.
    void prefetch(Slot slot) const {
        bodies.prefetch(slot, &Body::position, &Body::radius, &Body::level);
        characters.prefetch(slot, &Character::wish, &Character::look, &Character::restraint);
        navigators.untyped().prefetch_row_of(slot);
        claims.prefetch(slot);
    }

    Ratio restraint(Slot slot) const { return characters[&Character::restraint][slot]; }
    // Sets their wishes, and leaves any journey under way.
    void steer(std::span<Steering> all) const;
    void steer(Slot slot, const Heading& course) const {
        Steering one{slot, course};
        steer({&one, 1});
    }
    // A character that is under way looks where it is going.
    void wish(Slot slot, Velocity velocity) const {
        characters[&Character::wish][slot] = velocity;
        if (length_squared(velocity) > squared(0.3_mps)) face(slot, angle_of(velocity));
    }

    const Neighbours& neighbours;
    const StandingBodies& standing;
    Barriers barriers;
    Claims& claims;
    Columns<const Body> bodies;
    Columns<Character> characters;
    Columns<Navigator> navigators;
    Tick now;
};

// Locomotion::walk() for a run of characters, put off so that they can be steered together. Each must be the last that
// its character is told in this decision.
class SteeringBatch {
public:
    explicit SteeringBatch(const Locomotion& locomotion) : locomotion_(locomotion) {}

    // Gives the course to fill in.
    Heading& add(Slot slot) {
        if (count_ == most_steered_together) finish();
        locomotion_.end_journey(slot);
        Steering& added = waiting_[count_++];
        added.slot = slot;
        added.facing.reset();
        return added.course;
    }
    // For the one that was added last, in place of the way that it goes.
    void face(Angle facing) { waiting_[count_ - 1].facing = facing; }
    void finish() {
        locomotion_.steer(std::span(waiting_).first(count_));
        count_ = 0;
    }

private:
    const Locomotion& locomotion_;
    std::array<Steering, most_steered_together> waiting_;
    uint32_t count_ = 0;
};

}  // namespace borough
