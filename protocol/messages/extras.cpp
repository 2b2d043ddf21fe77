#include "protocol/messages/extras.hpp"

#include "protocol/messages/bounded.hpp"

namespace borough {
namespace {

constexpr int coarse_place_shift = fraction_bits - 3;

void pack_coarse(Packer& out, Metres metres) { out.signed_number(shift_rounded(metres.raw, coarse_place_shift)); }
void pack_coarse(Packer& out, Angle angle) { out.fixed((angle.raw + 128U) >> 8, 1); }

Metres unpack_coarse_metres(Unpacker& in) {
    constexpr int64_t furthest = world_limit.raw >> coarse_place_shift;
    return {static_cast<int32_t>(std::clamp(in.signed_number(), -furthest, furthest) * (1 << coarse_place_shift))};
}

Angle unpack_coarse_angle(Unpacker& in) { return Angle::from_steps(static_cast<int64_t>(in.fixed(1) << 8)); }
Angle unpack_exact_angle(Unpacker& in) { return {static_cast<uint16_t>(in.fixed(2))}; }

void pack_collider(Packer& out, const Collider& body) {
    const Motion& motion = body.motion;
    out.fixed((body.is_box ? 1 : 0) | (body.skid.active ? 2 : 0), 1);
    pack_raw(out, motion.position.x, motion.position.y, motion.velocity.x, motion.velocity.y, motion.height,
             motion.climb);
    out.fixed(motion.facing.raw, 2);
    out.fixed(static_cast<uint8_t>(motion.level), 1);
    pack_raw(out, body.skid.spin, body.radius, body.half_length, body.mass);
}

Collider unpack_collider(Unpacker& in) {
    const uint64_t flags = in.fixed(1);
    return {{unpack_vector(in, world_limit), unpack_vector(in, 100_mps), unpack_within(in, 0_m, world_limit),
             unpack_within(in, -100_mps, 100_mps), unpack_exact_angle(in), static_cast<Level>(in.fixed(1))},
            {(flags & 2) != 0, unpack_within(in, -fastest_spin, fastest_spin)},
            (flags & 1) != 0,
            unpack_within(in, 0.05_m, 10_m),
            unpack_within(in, 0.05_m, 10_m),
            unpack_within(in, 0.01_x, 16000_x)};
}

}  // namespace

Bytes packed_extra(const Seated& seated) {
    Bytes bytes;
    Packer out(bytes);
    pack_id(out, seated.vehicle);
    out.fixed(seated.seat, 1);
    out.number(seated.prefab);
    out.fixed(seated.activity, 1);
    if (seated.seed) out.fixed(*seated.seed, 4);
    return bytes;
}

Seated unpack_seated(ByteView bytes) {
    Unpacker in(bytes);
    Seated seated{unpack_id(in), static_cast<uint8_t>(in.fixed(1)), static_cast<uint16_t>(in.number()),
                  static_cast<uint8_t>(in.fixed(1))};
    const auto seed = static_cast<uint32_t>(in.fixed(4));
    if (!in.failed()) seated.seed = seed;
    return seated;
}

Bytes packed_extra(const Whereabouts& whereabouts) {
    Bytes bytes;
    Packer out(bytes);
    for (const Metres metres : {whereabouts.at.x, whereabouts.at.y, whereabouts.height}) pack_coarse(out, metres);
    pack_coarse(out, whereabouts.facing);
    out.fixed(static_cast<uint8_t>(whereabouts.level), 1);
    out.number(whereabouts.prefab);
    out.fixed(whereabouts.activity, 1);
    return bytes;
}

Whereabouts unpack_whereabouts(ByteView bytes) {
    Unpacker in(bytes);
    return {{unpack_coarse_metres(in), unpack_coarse_metres(in)},
            unpack_coarse_metres(in),
            unpack_coarse_angle(in),
            static_cast<Level>(in.fixed(1)),
            static_cast<uint16_t>(in.number()),
            static_cast<uint8_t>(in.fixed(1))};
}

Bytes packed_extra(const Animation& animation) {
    Bytes bytes;
    Packer out(bytes);
    out.fixed(animation.cues, 1);
    pack_coarse(out, animation.steering);
    out.number(animation.weapon);
    pack_coarse(out, animation.aim_pitch);
    out.fixed(animation.aim ? 1 : 0, 1);
    pack_coarse(out, animation.aim.value_or(Angle{}));
    while (!bytes.empty() && bytes.back() == 0) bytes.pop_back();
    return bytes;
}

Animation unpack_animation(ByteView bytes) {
    Unpacker in(bytes);
    Animation animation{static_cast<uint8_t>(in.fixed(1)), unpack_coarse_angle(in), static_cast<uint16_t>(in.number()),
                        unpack_coarse_angle(in)};
    if (in.fixed(1) != 0) animation.aim = unpack_coarse_angle(in);
    return animation;
}

Bytes packed_extra(const Solid& solid) {
    Bytes bytes;
    Packer out(bytes);
    out.fixed(static_cast<uint8_t>(solid.kind), 1);
    pack_collider(out, solid.body);
    if (solid.is_car()) {
        pack_raw(out, solid.chassis.brakes, solid.chassis.grip);
    } else if (const std::optional<Shuttle>& shuttle = solid.shuttle) {
        out.fixed(shuttle->backward ? 2 : 1, 1);
        pack_raw(out, shuttle->centre.x, shuttle->centre.y);
        out.fixed(shuttle->angle.raw, 2);
        pack_raw(out, shuttle->distance, shuttle->speed);
    }
    return bytes;
}

std::optional<Solid> unpack_solid(EntityId id, ByteView bytes) {
    Unpacker in(bytes);
    Solid solid{id, static_cast<SolidKind>(in.fixed(1)), unpack_collider(in)};
    if (in.failed() || solid.kind > SolidKind::left_car) return std::nullopt;
    solid.body.is_fixed = !solid.is_car();
    if (solid.is_car()) {
        solid.body.is_box = true;
        solid.chassis = {.half_length = solid.body.half_length,
                         .half_width = solid.body.radius,
                         .brakes = unpack_within(in, 1_mps2, 50_mps2),
                         .grip = unpack_within(in, 1_mps2, 50_mps2)};
    } else if (const uint64_t way = in.fixed(1); way != 0) {
        solid.shuttle = {unpack_vector(in, world_limit), unpack_exact_angle(in), unpack_within(in, 0_m, world_limit),
                         unpack_within(in, 0_mps, 100_mps), way == 2};
    }
    return solid;
}

}  // namespace borough
