#pragma once

// Who is on each lane and who is about to be, as it stood at the start of the tick.

#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/road_fit.hpp"

namespace borough {

enum class Presence : uint8_t {
    on,
    tail,     // its centre has gone on to the next lane
    cleared,  // it is on its way, with leave to enter
    waiting,  // it is on its way, with no leave yet
};

struct Occupant {
    Metres along;  // of its centre, and negative before the lane's start
    uint32_t row;  // of its driver
    uint32_t next;
    Index<Lane> lane;
    Presence presence;
    bool goes_on;  // it has leave to go beyond this lane
};

// What other drivers can tell of a car.
struct SeenCar {
    Speed speed;
    Metres half_length;
    Metres pass_left;
    Seconds stalled;
    Seconds on_lane;
    Seconds yielded;
    Hold hold = Hold::none;
    bool in_traffic = false;
    bool in_junction = false;
    bool manoeuvres = false;     // and so counts as standing
    bool calls_at_stop = false;  // on this lane, so those behind leave room to steer out
    bool dwells = false;
    Speed cruise;  // that it aims for
    const RoadFit* fit = nullptr;
};

// A long vehicle's call on a turn that it will swing over.
inline constexpr Metres sweep_notice = 40_m;

struct SweepClaim {
    uint32_t row;
    uint32_t next;
    bool has_leave;  // or else it has waited long for some
};

// A car that others make way for.
struct Siren {
    Place place;
    Speed speed;
    uint32_t row;
};

class Occupancy {
public:
    explicit Occupancy(const World& world) : first_(world.map().lanes.size(), no_row) {}

    // The `lanes` system. It also brings each driver's place on its lane up to date.
    void rebuild(World& world);
    void add(Index<Lane> lane, uint32_t row, Metres along, Presence presence, bool goes_on) {
        if (count_ == occupants_.size()) occupants_.resize(count_ + occupants_per_growth);
        // Field by field: GCC would build a whole one on the stack, and stall as it copies that.
        Occupant& added = occupants_[count_];
        added.along = along;
        added.row = row;
        added.lane = lane;
        added.presence = presence;
        added.goes_on = goes_on;
        added.next = std::exchange(first_[lane.value], count_++);
    }

    template <class F>
    void for_each(Index<Lane> lane, F visit) const {
        for (uint32_t i = first_[lane.value]; i != no_row; i = occupants_[i].next)
            visit(occupants_[i], car(occupants_[i].row));
    }
    void prefetch_lane(Index<Lane> lane) const { prefetch(&first_[lane.value]); }
    // A car that got its driver in this tick is not in traffic yet.
    const SeenCar& car(uint32_t row) const { return row < cars_.size() ? cars_[row] : newcomer; }
    std::span<const Siren> sirens() const { return sirens_; }

    // It does nothing for a vehicle that keeps within its turn.
    void claim_sweep(Index<Lane> lane, uint32_t row, Metres along, bool has_leave) {
        if (car(row).fit != nullptr) add_claims(lane, row, along, has_leave);
    }
    template <class F>
    void for_each_claim(Index<Lane> turn, F visit) const {
        for (uint32_t i = claims_.empty() ? no_row : first_claim_[turn.value]; i != no_row; i = claims_[i].next)
            visit(claims_[i], cars_[claims_[i].row]);
    }

    void hold_junction(Index<Junction> junction, uint32_t row) { held_.emplace_back(junction, row); }
    // The driver who has the junction to itself, or no_row.
    uint32_t holder_of(Index<Junction> junction) const {
        for (const auto& [held, row] : held_) {
            if (held == junction) return row;
        }
        return no_row;
    }

private:
    static constexpr SeenCar newcomer{};
    static constexpr uint32_t occupants_per_growth = 64;

    void fetch_lanes(const Map& map, Columns<const Driver> drivers, uint32_t row) const;
    void add_claims(Index<Lane> lane, uint32_t row, Metres along, bool has_leave);
    void list_sirens(const World& world);
    void note_halt(Columns<const Driver> drivers, uint32_t row);
    void add_car(const Map& map, Columns<const Driver> drivers, uint32_t row);
    void add_manoeuvring_car(const Map& map, const Driver& driver, uint32_t row);

    std::vector<uint32_t> first_;  // of each lane's list
    std::vector<Occupant> occupants_;
    uint32_t count_ = 0;  // of those that are in use
    std::vector<SeenCar> cars_;
    std::vector<uint32_t> first_claim_;
    std::vector<uint32_t> claimed_;  // the lanes whose list of claims is not empty
    std::vector<SweepClaim> claims_;
    std::vector<Siren> sirens_;
    std::vector<std::pair<Index<Junction>, uint32_t>> held_;
};

}  // namespace borough
