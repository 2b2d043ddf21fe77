#pragma once

#include <map>

#include "client-sdk/src/world_info.hpp"
#include "protocol/snapshot/received_view.hpp"

namespace borough::sdk {

// A body that the player may touch before the server's word of it could arrive.
struct NearSolid {
    Solid solid;
    Tick as_of = 0;
    Motion before;          // a tick earlier
    bool is_exact = false;  // or else it is guessed from its record
    bool was_met = false;   // by the player's car, in the prediction
};

// The solids that the server has told exactly, and the cars that are being driven near the player.
class Surroundings {
public:
    explicit Surroundings(const WorldInfo& world) : world_(&world) {}

    void set_info(const WorldInfo& world) { world_ = &world; }

    // Any bytes are safe to pass.
    void take(Tick tick, const Extra& extra);

    // At the view's tick, in order of id. `own` is the player's entity or car, and `motion` its.
    std::vector<NearSolid> around(const ReceivedView& view, EntityId own, const Motion& motion);

private:
    std::optional<NearSolid> car_from_record(const ReceivedView& view, const SeenEntity& seen, const Motion& own) const;

    const WorldInfo* world_;
    std::map<EntityId, NearSolid> told_;
    std::vector<Handle> cars_;  // scratch
};

}  // namespace borough::sdk
