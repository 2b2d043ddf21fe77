#pragma once

namespace borough::bench {

// A game's World::each() beside a system that does the same to the columns, as a built-in one would.
void each_beside_columns();

}  // namespace borough::bench
