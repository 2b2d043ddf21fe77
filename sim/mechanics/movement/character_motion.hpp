#pragma once

// Moving one character: a pure function of its state, its intent and the map. The server's vector code is tested
// equal to it, and the SDK predicts with it.

#include "sim/map/map.hpp"

namespace borough {

struct Motion {
    Point position;
    Velocity velocity;
    Metres height;  // above the ground of its level
    Speed climb;
    Angle facing;
    Level level = 0;

    friend bool operator==(const Motion&, const Motion&) = default;
};

// The input that players and every kind of mind write.
struct Intent {
    Velocity velocity;  // direction and pace
    Angle facing;
    bool jump = false;
};

// What a body on the ground does at the edge of a drop.
enum class AtDrop : uint8_t { stops, falls };

struct Build {
    Metres radius = 0.25_m;
    Rate agility = 6_hz;  // the share of the gap to the intended velocity that a second would close, at this pace
    Speed jump_speed = 3.5_mps;
    AtDrop at_drop = AtDrop::falls;
};

inline constexpr Acceleration gravity = 9.81_mps2;
// Below this gap a velocity snaps to the intended one, so that a character comes to a true halt.
inline constexpr Speed velocity_snap = 0.01_mps;

constexpr Ratio eased_share(Rate agility, Seconds dt) { return min(agility * dt, 1_x); }

// A character turns by a quarter as large a share of a full turn as it closes of a gap in velocity.
constexpr int32_t turn_steps(Ratio eased) { return eased.raw >> 2; }

// Velocity and facing for this tick.
void follow_intent(Motion& motion, const Intent& intent, Rate agility, Seconds dt);

void follow_gravity(Motion& motion, Speed jump_speed, bool jump, Seconds dt);
// The same, under the map's ceilings.
void rise_or_fall(Motion& motion, Speed jump_speed, bool jump, const Map& map, Seconds dt);

// `shove` is what contact with other bodies adds to this tick's travel.
Motion move_character(Motion motion, const Intent& intent, const Build& build, const Map& map, Seconds dt,
                      Offset shove = {});

struct Paces {
    Speed walk = 1.34_mps;
    Speed run = 5_mps;
    Speed sprint = 6.5_mps;
};

// A player's controls as an intent. Paces 85, 170 and 255 are a walk, a run and a sprint.
Intent intent_of(Angle direction, uint8_t pace, Angle aim, bool jump, const Paces& paces);

}  // namespace borough
