#include "protocol/snapshot/record.hpp"

namespace borough {
namespace {

// The orders of the Golomb codes. They are part of the protocol.
constexpr int whole_age_order = 4;
constexpr int whole_speed_order = 5;
constexpr int place_bits = 21;
constexpr int age_order = 1;
constexpr int place_order = 1;
constexpr int speed_order = 2;
constexpr int facing_order = 3;
constexpr int height_order = 3;
constexpr int name_order = 2;

int32_t place_of(Metres length) {
    return static_cast<int32_t>(
        std::clamp<int64_t>(shift_rounded(length.raw, place_shift), -furthest_place, furthest_place));
}

int16_t coarse_speed(Speed speed) {
    return static_cast<int16_t>(std::clamp<int64_t>(shift_rounded(speed.raw, speed_shift), -INT16_MAX, INT16_MAX));
}

uint8_t coarse_facing(Angle facing) { return static_cast<uint8_t>(shift_rounded(facing.raw, facing_shift)); }

bool same_line(const Record& a, const Record& b) {
    return a.anchor == b.anchor && a.x == b.x && a.y == b.y && a.vx == b.vx && a.vy == b.vy;
}

// The fields that seldom change.
void write_rest(BitWriter& out, const Record& base, const Record& record) {
    const auto differs = [&](auto field) {
        out.put_flag(record.*field != base.*field);
        return record.*field != base.*field;
    };
    if (differs(&Record::height)) out.put_signed(record.height - base.height, height_order);
    if (differs(&Record::level)) out.put_signed(record.level, 0);
    if (differs(&Record::prefab)) out.put_unsigned(record.prefab, name_order);
    if (differs(&Record::activity)) out.put_unsigned(record.activity, name_order);
    out.put_flag(record.flag);
}

void read_rest(BitReader& in, RecordChange& change) {
    if (in.get_flag()) change.height = in.get_signed(height_order);
    if (in.get_flag()) change.level = in.within<Level>(in.get_signed(0), INT8_MIN, INT8_MAX);
    if (in.get_flag()) change.prefab = in.within<uint16_t>(in.get_unsigned(name_order), 0, UINT16_MAX);
    if (in.get_flag()) change.activity = in.within<uint8_t>(in.get_unsigned(name_order), 0, UINT8_MAX);
    change.flag = in.get_flag();
}

// False, with no change, if the sum is out of range.
template <class T>
bool add_within(T& value, int32_t added, int64_t lowest, int64_t highest) {
    const int64_t sum = int64_t{value} + added;
    if (sum < lowest || sum > highest) return false;
    value = static_cast<T>(sum);
    return true;
}

bool apply_rest(Record& record, const RecordChange& change) {
    record.level = change.level.value_or(record.level);
    record.prefab = change.prefab.value_or(record.prefab);
    record.activity = change.activity.value_or(record.activity);
    record.flag = change.flag.value_or(record.flag);
    return add_within(record.height, change.height, 0, furthest_place);
}

Tick read_anchor(BitReader& in, Tick tick, int order) {
    return tick - in.within<Tick>(in.get_unsigned(order), 0, std::min(tick, oldest_anchor));
}

int32_t read_place(BitReader& in) {
    return in.within<int32_t>(int64_t{in.get(place_bits)} - furthest_place, -furthest_place, furthest_place);
}

int16_t read_speed(BitReader& in) {
    return in.within<int16_t>(in.get_signed(whole_speed_order), -INT16_MAX, INT16_MAX);
}

}  // namespace

Point Record::position_at(Tick tick, Seconds dt) const {
    const int64_t elapsed =
        std::clamp<int64_t>(int64_t{tick} - anchor, -int64_t{oldest_anchor}, oldest_anchor) * dt.raw;
    const auto along = [elapsed](int64_t place, int64_t speed) {
        const int64_t raw = place * (1 << place_shift) + shift_rounded(speed * elapsed, fraction_bits - speed_shift);
        return Metres{static_cast<int32_t>(std::clamp<int64_t>(raw, -world_limit.raw, world_limit.raw))};
    };
    return {along(x, vx), along(y, vy)};
}

void anchor_record(Record& record, const Motion& truth, Tick tick) {
    record.anchor = tick;
    record.x = place_of(truth.position.x);
    record.y = place_of(truth.position.y);
    record.vx = coarse_speed(truth.velocity.x);
    record.vy = coarse_speed(truth.velocity.y);
    record.facing = coarse_facing(truth.facing);
    record.height = std::max(place_of(truth.height), 0);
    record.level = truth.level;
}

void correct_record(Record& record, const Motion& truth, Tick tick, Seconds dt) {
    const auto off = [](Speed sent, Speed real) {
        return std::abs(int64_t{sent.raw} - real.raw) > velocity_tolerance.raw;
    };
    const Velocity sent = record.velocity();
    const bool has_halted = truth.velocity == Velocity{} && sent != Velocity{};
    const bool has_strayed = !within(record.position_at(tick, dt), truth.position, position_tolerance) ||
                             off(sent.x, truth.velocity.x) || off(sent.y, truth.velocity.y);
    const bool has_turned = std::abs((truth.facing - record.angle()).signed_steps()) > facing_tolerance_steps;
    const uint8_t facing = has_turned ? coarse_facing(truth.facing) : record.facing;
    if (has_halted || has_strayed || tick - record.anchor > oldest_anchor) anchor_record(record, truth, tick);
    record.facing = facing;
    record.height = std::max(place_of(truth.height), 0);
    record.level = truth.level;
}

void write_whole(BitWriter& out, const Record& record, Tick tick) {
    out.put_unsigned(tick - record.anchor, whole_age_order);
    out.put(record.x + furthest_place, place_bits);
    out.put(record.y + furthest_place, place_bits);
    out.put_signed(record.vx, whole_speed_order);
    out.put_signed(record.vy, whole_speed_order);
    out.put(record.facing, 8);
    write_rest(out, {}, record);
}

Record read_whole(BitReader& in, Tick tick) {
    Record record;
    record.anchor = read_anchor(in, tick, whole_age_order);
    record.x = read_place(in);
    record.y = read_place(in);
    record.vx = read_speed(in);
    record.vy = read_speed(in);
    record.facing = static_cast<uint8_t>(in.get(8));
    RecordChange rest;
    read_rest(in, rest);
    if (!apply_rest(record, rest)) in.fail();
    return record;
}

void write_change(BitWriter& out, const Record& base, const Record& record, Tick tick, Seconds dt) {
    const bool moved = !same_line(base, record);
    const bool turned = record.facing != base.facing;
    const bool rest = record.height != base.height || record.level != base.level || record.prefab != base.prefab ||
                      record.activity != base.activity || record.flag != base.flag;
    out.put((moved ? 1 : 0) | (turned ? 2 : 0) | (rest ? 4 : 0), 3);
    if (moved) {
        const Point expected = base.position_at(record.anchor, dt);
        out.put_unsigned(tick - record.anchor, age_order);
        out.put_signed(record.x - place_of(expected.x), place_order);
        out.put_signed(record.y - place_of(expected.y), place_order);
        out.put_signed(record.vx - base.vx, speed_order);
        out.put_signed(record.vy - base.vy, speed_order);
    }
    if (turned) out.put_signed(static_cast<int8_t>(record.facing - base.facing), facing_order);
    if (rest) write_rest(out, base, record);
}

RecordChange read_change(BitReader& in, Tick tick) {
    const uint32_t parts = in.get(3);
    RecordChange change{.moved = (parts & 1) != 0};
    if (change.moved) {
        change.anchor = read_anchor(in, tick, age_order);
        change.x = in.get_signed(place_order);
        change.y = in.get_signed(place_order);
        change.vx = in.get_signed(speed_order);
        change.vy = in.get_signed(speed_order);
    }
    if ((parts & 2) != 0) change.facing = in.get_signed(facing_order);
    if ((parts & 4) != 0) read_rest(in, change);
    return change;
}

bool apply_change(Record& record, const RecordChange& change, Seconds dt) {
    record.facing = static_cast<uint8_t>(int64_t{record.facing} + change.facing);
    if (!apply_rest(record, change)) return false;
    if (!change.moved) return true;
    const Point expected = record.position_at(change.anchor, dt);
    record.anchor = change.anchor;
    record.x = place_of(expected.x);
    record.y = place_of(expected.y);
    return add_within(record.x, change.x, -furthest_place, furthest_place) &&
           add_within(record.y, change.y, -furthest_place, furthest_place) &&
           add_within(record.vx, change.vx, -INT16_MAX, INT16_MAX) &&
           add_within(record.vy, change.vy, -INT16_MAX, INT16_MAX);
}

uint32_t record_hash(EntityId id, const Record& record) {
    return fold_all(id.slot, id.generation, record.anchor, record.x, record.y, record.vx, record.vy, record.height,
                    record.prefab, record.facing, record.level, record.activity, record.flag);
}

}  // namespace borough
