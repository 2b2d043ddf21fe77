#pragma once

#include "protocol/messages/extras.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr size_t max_told_solids = 24;

// Tells one client exactly where the standing bodies, platforms and empty cars near its player are, so that it can
// predict contact with them. It says nothing more of one for as long as that does what the client foresees.
class SolidsReplicator {
public:
    // `steered` is the character or the car that the client predicts, or nobody. Adds what has changed.
    void update(const World& world, EntityId steered, std::vector<Extra>& changes);

private:
    void find_near(const World& world, EntityId steered);

    std::vector<Solid> told_;  // as the client has them now
    std::vector<std::pair<Metres, Solid>> near_;
    Tick told_at_ = 0;
};

}  // namespace borough
