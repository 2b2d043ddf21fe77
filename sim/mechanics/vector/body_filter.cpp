#include "sim/mechanics/vector/body_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/mechanics/vector/body_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/mechanics/vector/chosen_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

BodyFilter filter_bodies_lanes(Columns<const Body> bodies, const uint8_t* conditions, uint8_t dead, Metres small,
                               Slot* tangible, Slot* unusual) {
    const hn::CappedTag<int32_t, 16> d;
    const auto bytes_at = [&](const auto* cells) HWY_ATTR {
        return hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), reinterpret_cast<const uint8_t*>(cells)));
    };
    const uint8_t* has_body = bodies.untyped().present();
    const bool* indoors = bodies[&Body::indoors];
    const BodyKind* kinds = bodies[&Body::kind];
    const auto* radii = reinterpret_cast<const int32_t*>(bodies[&Body::radius]);
    const uint32_t slots = bodies.size();
    BodyFilter filter;
    auto widest = hn::Zero(d);
    for (Slot at = 0; at < slots; at += static_cast<Slot>(hn::Lanes(d))) {
        const auto exists = hn::FirstN(d, HWY_MIN(slots - at, hn::Lanes(d)));
        const auto is_out = hn::And(exists, hn::Gt(bytes_at(has_body + at), bytes_at(indoors + at)));
        const auto is_dead = hn::Eq(bytes_at(conditions + at), hn::Set(d, dead));
        const auto kind = bytes_at(kinds + at);
        const auto is_marker = hn::Eq(kind, hn::Set(d, static_cast<int32_t>(BodyKind::intangible)));
        const auto is_driven = hn::Eq(kind, hn::Set(d, static_cast<int32_t>(BodyKind::driven)));
        filter.tangible +=
            store_chosen(d, hn::AndNot(hn::Or(is_dead, is_marker), is_out), at, tangible + filter.tangible);
        filter.unusual += store_chosen(d, hn::And(hn::Or(is_dead, is_driven), is_out), at, unusual + filter.unusual);
        const auto radius = hn::LoadU(d, radii + at);
        widest = hn::Max(widest, hn::IfThenElseZero(hn::AndNot(hn::Gt(radius, hn::Set(d, small.raw)), exists), radius));
    }
    filter.widest_small = {hn::GetLane(hn::MaxOfLanes(d, widest))};
    return filter;
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace borough {

HWY_EXPORT(filter_bodies_lanes);

BodyFilter filter_bodies(Columns<const Body> bodies, const uint8_t* conditions, uint8_t dead, Metres small,
                         Slot* tangible, Slot* unusual) {
    return HWY_DYNAMIC_DISPATCH(filter_bodies_lanes)(bodies, conditions, dead, small, tangible, unusual);
}

}  // namespace borough
#endif
