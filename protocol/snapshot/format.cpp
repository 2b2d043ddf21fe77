#include "protocol/snapshot/format.hpp"

namespace borough {
namespace {

constexpr int input_order = 1;

// Near the tick as a rule; else in full.
void write_input_number(BitWriter& out, uint32_t number, Tick tick) {
    constexpr int64_t near = 1024;
    const int64_t ahead = int64_t{number} - tick;
    out.put_flag(std::abs(ahead) < near);
    if (std::abs(ahead) < near) {
        out.put_signed(static_cast<int32_t>(ahead), input_order);
    } else {
        out.put(number, 32);
    }
}

uint32_t read_input_number(BitReader& in, Tick tick) {
    return in.get_flag() ? tick + in.get_signed(input_order) : in.get(32);
}

void write_exact(BitWriter& out, int32_t raw) {
    out.put_flag(raw != 0);
    if (raw != 0) out.put(raw, 32);
}

// The movement code trusts its arguments, so nothing that the sim cannot hold is let in.
template <class Q>
Q read_exact(BitReader& in, Q limit) {
    return {in.within<int32_t>(in.get_flag() ? static_cast<int32_t>(in.get(32)) : 0, -limit.raw, limit.raw)};
}

}  // namespace

void write_own(BitWriter& out, const OwnState& own, Tick tick) {
    write_input_number(out, own.applied_input, tick);
    write_input_number(out, own.newest_input, tick);
    out.put_flag(own.motion.has_value());
    if (!own.motion) return;
    const Motion& motion = *own.motion;
    for (const int32_t raw : {motion.position.x.raw, motion.position.y.raw, motion.velocity.x.raw,
                              motion.velocity.y.raw, motion.height.raw, motion.climb.raw}) {
        write_exact(out, raw);
    }
    out.put(motion.facing.raw, 16);
    out.put_signed(motion.level, 0);
    out.put(static_cast<uint32_t>(own.steered), 2);
}

OwnState read_own(BitReader& in, Tick tick) {
    OwnState own{read_input_number(in, tick), read_input_number(in, tick)};
    if (!in.get_flag()) return own;
    own.motion = Motion{{read_exact(in, world_limit), read_exact(in, world_limit)},
                        {read_exact(in, Speed::max()), read_exact(in, Speed::max())},
                        read_exact(in, Metres::max()),
                        read_exact(in, Speed::max()),
                        Angle::from_steps(in.get(16)),
                        in.within<Level>(in.get_signed(0), INT8_MIN, INT8_MAX)};
    own.steered = static_cast<Steered>(in.get(2));
    return own;
}

void write_id(BitWriter& out, EntityId id) {
    out.put_unsigned(id.slot, slot_order);
    out.put_unsigned(id.generation >> 16, 0);
    out.put_unsigned(id.generation & UINT16_MAX, 1);
}

EntityId read_id(BitReader& in) {
    const auto slot = in.within<Slot>(in.get_unsigned(slot_order), 0, INT32_MAX);
    const auto high = in.within<uint32_t>(in.get_unsigned(0), 0, UINT16_MAX);
    const auto low = in.within<uint32_t>(in.get_unsigned(1), high == 0 ? 1 : 0, UINT16_MAX);
    return {slot, high << 16 | low};
}

uint32_t own_checksum(const OwnState& own) {
    const Motion motion = own.motion.value_or(Motion{});
    return fold_all(own.applied_input, own.newest_input, own.motion.has_value(), motion.position.x.raw,
                    motion.position.y.raw, motion.velocity.x.raw, motion.velocity.y.raw, motion.height.raw,
                    motion.climb.raw, motion.facing.raw, motion.level, own.steered);
}

uint32_t fields_checksum(ByteView fields) {
    uint32_t hash = 0;
    for (const uint8_t byte : fields) hash = fold(hash, byte);
    return hash;
}

}  // namespace borough
