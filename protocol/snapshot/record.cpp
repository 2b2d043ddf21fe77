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

void read_rest(BitReader& in, Record& record) {
    if (in.get_flag())
        record.height = in.within<int32_t>(int64_t{record.height} + in.get_signed(height_order), 0, furthest_place);
    if (in.get_flag()) record.level = in.within<Level>(in.get_signed(0), INT8_MIN, INT8_MAX);
    if (in.get_flag()) record.prefab = in.within<uint16_t>(in.get_unsigned(name_order), 0, UINT16_MAX);
    if (in.get_flag()) record.activity = in.within<uint8_t>(in.get_unsigned(name_order), 0, UINT8_MAX);
    record.flag = in.get_flag();
}

Tick read_anchor(BitReader& in, Tick tick, int order) {
    return tick - in.within<Tick>(in.get_unsigned(order), 0, std::min(tick, oldest_anchor));
}

int32_t checked_place(BitReader& in, int64_t place) {
    return in.within<int32_t>(place, -furthest_place, furthest_place);
}

int16_t read_speed(BitReader& in, int64_t base, int order) {
    return in.within<int16_t>(base + in.get_signed(order), -INT16_MAX, INT16_MAX);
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
    record.x = checked_place(in, int64_t{in.get(place_bits)} - furthest_place);
    record.y = checked_place(in, int64_t{in.get(place_bits)} - furthest_place);
    record.vx = read_speed(in, 0, whole_speed_order);
    record.vy = read_speed(in, 0, whole_speed_order);
    record.facing = static_cast<uint8_t>(in.get(8));
    read_rest(in, record);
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

Record read_change(BitReader& in, const Record& base, Tick tick, Seconds dt) {
    Record record = base;
    const uint32_t parts = in.get(3);
    if ((parts & 1) != 0) {
        record.anchor = read_anchor(in, tick, age_order);
        const Point expected = base.position_at(record.anchor, dt);
        record.x = checked_place(in, int64_t{place_of(expected.x)} + in.get_signed(place_order));
        record.y = checked_place(in, int64_t{place_of(expected.y)} + in.get_signed(place_order));
        record.vx = read_speed(in, base.vx, speed_order);
        record.vy = read_speed(in, base.vy, speed_order);
    }
    if ((parts & 2) != 0) record.facing = static_cast<uint8_t>(int64_t{base.facing} + in.get_signed(facing_order));
    if ((parts & 4) != 0) read_rest(in, record);
    return record;
}

uint32_t record_hash(EntityId id, const Record& record) {
    return fold_all(id.slot, id.generation, record.anchor, record.x, record.y, record.vx, record.vy, record.height,
                    record.prefab, record.facing, record.level, record.activity, record.flag);
}

}  // namespace borough
