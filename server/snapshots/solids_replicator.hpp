#pragma once

#include "server/snapshots/area_of_interest.hpp"
#include "server/snapshots/extras_outbox.hpp"

namespace borough {

inline constexpr size_t max_told_solids = 24;

// Tells one client exactly where the standing bodies, platforms and empty cars near its player are, so that it can
// predict contact with them. It says nothing more of one for as long as that does what the client foresees.
class SolidsReplicator {
public:
    // `steered` is the character or the car that the client predicts, or nobody.
    void update(const World& world, EntityId steered, const AreaOfInterest& area, ExtrasOutbox& outbox);

private:
    struct Told {
        Solid solid;  // as the client has it now
        Tick at;
    };

    void find_near(const World& world, EntityId steered, const AreaOfInterest& area);
    const Told* find_told(EntityId id) const;

    std::vector<Told> told_;
    std::vector<Told> next_;
    std::vector<std::pair<Metres, Solid>> near_;
    Tick told_at_ = 0;
};

}  // namespace borough
