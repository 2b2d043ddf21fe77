#pragma once

// What a client is told of one entity. A record describes a straight line, so it stays true, and costs one bit a
// snapshot, for as long as the entity keeps to that line.

#include <optional>

#include "protocol/snapshot/bits.hpp"
#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

inline constexpr int place_shift = 10;  // places and heights are in 1/64 m
inline constexpr int speed_shift = 11;  // speeds in 1/32 m/s
inline constexpr int facing_shift = 8;  // facings in 1/256 of a turn
inline constexpr int32_t furthest_place = world_limit.raw >> place_shift;
inline constexpr Tick oldest_anchor = 4095;
inline constexpr uint16_t no_prefab = UINT16_MAX;

// How far the truth may be from a record.
inline constexpr Metres position_tolerance = 0.02_m;
inline constexpr Speed velocity_tolerance = 0.25_mps;
inline constexpr int32_t facing_tolerance_steps = 364;  // 2 degrees

struct Record {
    Tick anchor = 0;  // when it was at x, y
    int32_t x = 0;
    int32_t y = 0;
    int16_t vx = 0;
    int16_t vy = 0;
    int32_t height = 0;
    uint16_t prefab = no_prefab;
    uint8_t facing = 0;
    Level level = 0;
    uint8_t activity = 0;
    bool flag = false;

    Point position_at(Tick tick, Seconds dt) const;
    Velocity velocity() const { return {{vx * (1 << speed_shift)}, {vy * (1 << speed_shift)}}; }
    Angle angle() const { return Angle::from_steps(facing << facing_shift); }
    Metres height_metres() const { return {height * (1 << place_shift)}; }

    friend bool operator==(const Record&, const Record&) = default;
};

// As it is on the wire, so it can be read before its baseline is looked up.
struct RecordChange {
    bool moved = false;  // and so the next five count
    Tick anchor = 0;
    int32_t x = 0;  // from where the baseline's line has it at the anchor
    int32_t y = 0;
    int32_t vx = 0;  // these four are differences too
    int32_t vy = 0;
    int32_t facing = 0;
    int32_t height = 0;
    std::optional<uint16_t> prefab;
    std::optional<Level> level;
    std::optional<uint8_t> activity;
    std::optional<bool> flag;
};

// Sets the record's motion afresh.
void anchor_record(Record& record, const Motion& truth, Tick tick);
// Changes no more than it must to be within the tolerances.
void correct_record(Record& record, const Motion& truth, Tick tick, Seconds dt);

// `tick` is the snapshot's.
void write_whole(BitWriter& out, const Record& record, Tick tick);
Record read_whole(BitReader& in, Tick tick);
void write_change(BitWriter& out, const Record& base, const Record& record, Tick tick, Seconds dt);
RecordChange read_change(BitReader& in, Tick tick);
// False if that takes it out of range.
bool apply_change(Record& record, const RecordChange& change, Seconds dt);

// One step of the snapshot checksum.
constexpr uint32_t fold(uint32_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b1;
    return hash ^ hash >> 15;
}

template <class... Words>
constexpr uint32_t fold_all(Words... words) {
    uint32_t hash = 0;
    ((hash = fold(hash, static_cast<uint32_t>(words))), ...);
    return hash;
}

uint32_t record_hash(EntityId id, const Record& record);

}  // namespace borough
