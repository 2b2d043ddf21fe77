#pragma once

// On a map with height, a character can fall to where no walk or jump leads out.

namespace borough {

class World;

// Every few seconds, puts each such character on the nearest floor.
void rescue_the_stranded(World& world);

}  // namespace borough
