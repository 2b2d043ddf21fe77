// Highway includes this once for each instruction set.
#if defined(BOROUGH_CHOSEN_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOROUGH_CHOSEN_LANES
#undef BOROUGH_CHOSEN_LANES
#else
#define BOROUGH_CHOSEN_LANES
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace borough::HWY_NAMESPACE {

// For each mask of eight lanes, the numbers of those that are set.
inline constexpr auto lanes_of_mask = [] {
    std::array<std::array<uint8_t, 8>, 256> lanes{};
    for (uint32_t mask = 0; mask < lanes.size(); ++mask) {
        for (uint8_t lane = 0, count = 0; lane < 8; ++lane) {
            if ((mask >> lane & 1) != 0) lanes[mask][count++] = lane;
        }
    }
    return lanes;
}();

// Writes `first` plus the number of each chosen lane, and rubbish up to a whole vector. Gives how many were chosen.
template <class Tag>
HWY_INLINE uint32_t store_chosen(Tag d, hwy::HWY_NAMESPACE::Mask<Tag> chosen, uint32_t first, uint32_t* out) {
    namespace hn = hwy::HWY_NAMESPACE;
#if HWY_TARGET <= HWY_AVX3
    const auto lanes = hn::Compress(hn::Iota(d, 0), chosen);
#else
    // Highway 1.0's Compress does this too, but on AVX2 it copies a table of 1 KB onto the stack at each call.
    static_assert(hn::MaxLanes(Tag()) <= 8);
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, chosen, bits.data());
    const auto lanes = hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, Tag>(), lanes_of_mask[bits[0]].data()));
#endif
    hn::StoreU(hn::Add(lanes, hn::Set(d, static_cast<int32_t>(first))), d, reinterpret_cast<int32_t*>(out));
    return static_cast<uint32_t>(hn::CountTrue(d, chosen));
}

}  // namespace borough::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
