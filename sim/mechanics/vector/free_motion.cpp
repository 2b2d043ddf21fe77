#include "sim/mechanics/vector/free_motion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/free_motion.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/mechanics/vector/chosen_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using MotionLanes = hn::CappedTag<int32_t, 16>;
using Ints = hn::Vec<MotionLanes>;
using Flags = hn::Mask<MotionLanes>;

// Loads one narrow or 32-bit scalar for each lane.
template <class Raw, class T>
HWY_INLINE Ints widened(const T* cells) {
    static_assert(sizeof(Raw) == sizeof(T));
    const auto loaded = hn::LoadU(hn::Rebind<Raw, MotionLanes>(), reinterpret_cast<const Raw*>(cells));
    if constexpr (sizeof(Raw) == 4) {
        return loaded;
    } else {
        return hn::PromoteTo(MotionLanes(), loaded);
    }
}

template <class Q>
HWY_INLINE void load_pairs(const Vector<Q>* cells, Ints& x, Ints& y) {
    hn::LoadInterleaved2(MotionLanes(), reinterpret_cast<const int32_t*>(cells), x, y);
}

template <class Q>
HWY_INLINE void store_pairs(Ints x, Ints y, Vector<Q>* cells) {
    hn::StoreInterleaved2(x, y, MotionLanes(), reinterpret_cast<int32_t*>(cells));
}

// Quantity's product, for 0 <= share <= 1. Splitting the value keeps each part within 32 bits.
HWY_INLINE Ints scaled(Ints value, Ints share) {
    const MotionLanes d;
    const hn::RebindToUnsigned<MotionLanes> du;
    const auto size = hn::BitCast(du, hn::Abs(value));
    const auto by = hn::BitCast(du, share);
    const auto low = hn::Add(hn::Mul(hn::And(size, hn::Set(du, 0xffff)), by), hn::Set(du, 0x8000));
    const Ints product = hn::BitCast(d, hn::Add(hn::Mul(hn::ShiftRight<16>(size), by), hn::ShiftRight<16>(low)));
    return hn::IfThenElse(hn::Lt(value, hn::Zero(d)), hn::Neg(product), product);
}

HWY_INLINE Ints eased(Ints now, Ints wanted, Ints share) {
    const Ints gap = hn::Sub(wanted, now);
    return hn::IfThenElse(hn::Lt(hn::Abs(gap), hn::Set(MotionLanes(), velocity_snap.raw)), wanted,
                          hn::Add(now, scaled(gap, share)));
}

HWY_INLINE Ints turned(Ints facing, Ints look, Ints share) {
    const Ints limit = hn::ShiftRight<2>(share);
    const Ints gap = hn::ShiftRight<16>(hn::ShiftLeft<16>(hn::Sub(look, facing)));
    return hn::And(hn::Add(facing, hn::Min(hn::Max(gap, hn::Neg(limit)), limit)), hn::Set(MotionLanes(), 0xffff));
}

struct Patches {
    Ints x;
    Ints y;
    Ints room;  // for the centre of the body, as is the cut
    Ints away_x;
    Ints away_y;
    Ints cut;
};

// In steps of a millimetre, rounded against the body, so that the products fit.
HWY_INLINE Flags inside(const Patches& patch, Ints x, Ints y) {
    const MotionLanes d;
    const Ints limit = hn::Set(d, 2 * widest_open_ground.raw);
    const Ints dx = hn::ShiftRight<6>(hn::Min(hn::Max(hn::Sub(x, patch.x), hn::Neg(limit)), limit));
    const Ints dy = hn::ShiftRight<6>(hn::Min(hn::Max(hn::Sub(y, patch.y), hn::Neg(limit)), limit));
    const Ints far_x = hn::Add(hn::Abs(dx), hn::Set(d, 1));
    const Ints far_y = hn::Add(hn::Abs(dy), hn::Set(d, 1));
    const Ints r = hn::ShiftRight<6>(hn::Max(patch.room, hn::Zero(d)));
    const Ints from_centre =
        hn::ShiftRight<ShortDirection::bits - 6>(hn::Add(hn::Mul(dx, patch.away_x), hn::Mul(dy, patch.away_y)));
    return hn::And(hn::Lt(hn::Add(hn::Mul(far_x, far_x), hn::Mul(far_y, far_y)), hn::Mul(r, r)),
                   hn::Gt(from_centre, hn::Add(patch.cut, hn::Set(d, (0.004_m).raw))));
}

uint32_t move_freely_lanes(const FreeMotion& motion, Slot begin, Slot end, Slot* others) {
    const MotionLanes d;
    const hn::Rebind<uint16_t, MotionLanes> d16;
    const Columns<Body> bodies = motion.bodies;
    const Columns<const Character> characters = motion.characters;
    const Ints dt = hn::Set(d, motion.dt.raw);
    const Ints zero = hn::Zero(d);
    uint32_t count = 0;
    for (Slot at = begin; at < end; at += static_cast<Slot>(hn::Lanes(d))) {
        Ints x, y, vx, vy, wish_x, wish_y, shove_x, shove_y, centre_x, centre_y;
        load_pairs(bodies[&Body::position] + at, x, y);
        load_pairs(bodies[&Body::velocity] + at, vx, vy);
        load_pairs(characters[&Character::wish] + at, wish_x, wish_y);
        load_pairs(motion.shoves + at, shove_x, shove_y);
        load_pairs(motion.open.centre.data() + at, centre_x, centre_y);

        const Ints share =
            hn::Min(scaled(widened<int32_t>(characters[&Character::agility] + at), dt), hn::Set(d, fixed_one));
        const Ints new_vx = eased(vx, wish_x, share);
        const Ints new_vy = eased(vy, wish_y, share);
        const Ints new_x = hn::Add(x, hn::Add(scaled(new_vx, dt), shove_x));
        const Ints new_y = hn::Add(y, hn::Add(scaled(new_vy, dt), shove_y));
        const Ints facing = widened<uint16_t>(bodies[&Body::facing] + at);
        const Ints new_facing = turned(facing, widened<uint16_t>(characters[&Character::look] + at), share);

        const Ints radius = widened<int32_t>(bodies[&Body::radius] + at);
        const Ints away = widened<int32_t>(motion.open.away.data() + at);
        const Patches patch{centre_x,
                            centre_y,
                            hn::Sub(widened<int32_t>(motion.open.radius.data() + at), radius),
                            hn::ShiftRight<16>(hn::ShiftLeft<16>(away)),
                            hn::ShiftRight<16>(away),
                            hn::Add(widened<int32_t>(motion.open.cut.data() + at), radius)};
        const Flags unhindered = hn::And(inside(patch, x, y), inside(patch, new_x, new_y));
        const Ints kind = widened<uint8_t>(bodies[&Body::kind] + at);
        // Zero for a dynamic character that stands on the ground of the patch's level.
        const Ints unusual = hn::Or(
            hn::Or(hn::Or(widened<int32_t>(bodies[&Body::height] + at), widened<int32_t>(bodies[&Body::climb] + at)),
                   hn::Or(hn::Or(widened<uint8_t>(characters[&Character::jump] + at),
                                 widened<uint8_t>(characters[&Character::flying] + at)),
                          kind)),
            hn::Or(
                hn::Xor(widened<uint8_t>(bodies[&Body::level] + at), widened<uint8_t>(motion.open.level.data() + at)),
                hn::Xor(widened<uint8_t>(characters.untyped().present() + at), hn::Set(d, 1))));
        const Flags outdoors =
            hn::Gt(widened<uint8_t>(bodies.untyped().present() + at), widened<uint8_t>(bodies[&Body::indoors] + at));
        const Flags moved = hn::And(outdoors, hn::And(unhindered, hn::Eq(unusual, zero)));

        store_pairs(hn::IfThenElse(moved, new_x, x), hn::IfThenElse(moved, new_y, y), bodies[&Body::position] + at);
        store_pairs(hn::IfThenElse(moved, new_vx, vx), hn::IfThenElse(moved, new_vy, vy), bodies[&Body::velocity] + at);
        hn::StoreU(hn::DemoteTo(d16, hn::IfThenElse(moved, new_facing, facing)), d16,
                   reinterpret_cast<uint16_t*>(bodies[&Body::facing] + at));
        const Flags is_ours = hn::Lt(kind, hn::Set(d, static_cast<int32_t>(BodyKind::driven)));
        count += store_chosen(d, hn::AndNot(moved, hn::And(outdoors, is_ours)), at, others + count);
    }
    return count;
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(move_freely_lanes);

uint32_t move_freely(const FreeMotion& motion, Slot begin, Slot end, Slot* others) {
    return HWY_DYNAMIC_DISPATCH(move_freely_lanes)(motion, begin, end, others);
}

}  // namespace borough
#endif
