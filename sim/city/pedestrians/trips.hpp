#pragma once

namespace borough {

class World;

// The `trips` system: chooses where pedestrians go next, and finds their routes within a budget.
// Nobody waits for it: until a route comes, they stroll.
void plan_trips(World& world);

}  // namespace borough
