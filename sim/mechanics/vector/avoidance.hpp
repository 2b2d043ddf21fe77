#pragma once

// The vector half of steering: what a character does about one thing in its way, and the velocity that comes of all.

#include "sim/core/vector.hpp"
#include "sim/mechanics/vector/block.hpp"

namespace borough {

// Pairs of a character and something that it sees.
struct Encounters {
    // The character's course.
    Block<Ratio> ahead_x;
    Block<Ratio> ahead_y;
    Block<Speed> speed;
    Block<Metres> room_left;
    Block<Metres> room_right;

    // The other.
    Block<Metres> offset_x;
    Block<Metres> offset_y;
    Block<Speed> velocity_x;
    Block<Speed> velocity_y;
    Block<Metres> touching_ahead;  // how near the centres are when the two touch, along the course
    Block<Metres> touching_aside;  // and across it
    Block<Speed> push;             // how fast the character will walk into it

    // The results.
    Block<Metres> aside;  // of the other, to the left
    Block<Speed> most_speed;
    Block<Speed> most_in_queue;
    Block<Speed> urge_left;
    Block<Speed> urge_right;
};

// Characters, each with the least speeds and the greatest urges of its encounters.
struct Avoiders {
    Block<Ratio> ahead_x;
    Block<Ratio> ahead_y;
    Block<Speed> speed;
    Block<Speed> drift;
    Block<Metres> room_left;
    Block<Metres> room_right;
    Block<Ratio> pace;  // less than 1 in a crowd
    Block<Speed> most_speed;
    Block<Speed> most_in_queue;
    Block<Speed> urge_left;
    Block<Speed> urge_right;

    // The result.
    Block<Speed> velocity_x;
    Block<Speed> velocity_y;
};

// Each takes that many lanes, and may fill the results of the rest of the last block with rubbish.
void judge_encounters(Encounters* blocks, uint32_t count);
void choose_velocities(Avoiders* blocks, uint32_t count);

}  // namespace borough
