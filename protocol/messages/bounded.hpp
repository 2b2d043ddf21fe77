#pragma once

// Packed quantities. The movement code trusts its arguments, so each is read into the range that it is written for.

#include "sim/core/geometry.hpp"
#include "sim/core/ids.hpp"
#include "sim/state/packing.hpp"

namespace borough {

template <class... Quantities>
void pack_raw(Packer& out, Quantities... values) {
    (out.signed_number(values.raw), ...);
}

template <class Q>
Q unpack_within(Unpacker& in, Q lowest, Q highest) {
    return {static_cast<int32_t>(std::clamp<int64_t>(in.signed_number(), lowest.raw, highest.raw))};
}

template <class Q>
Vector<Q> unpack_vector(Unpacker& in, Q limit) {
    return {unpack_within(in, -limit, limit), unpack_within(in, -limit, limit)};
}

inline void pack_id(Packer& out, EntityId id) {
    out.number(id.slot);
    out.number(id.generation);
}

inline EntityId unpack_id(Unpacker& in) { return {in.number32(), in.number32()}; }

}  // namespace borough
