#pragma once

// Hashing, saving and loading a world. All three walk the same columns, so none can miss a field.

#include "sim/world/world.hpp"

namespace borough {

// Of the whole state: the digests of fixed-size pieces of each column, in order, so threads do not matter.
uint64_t hash_of(const World& world);

// Replaces the contents of `out`, keeping its memory. The bytes are an Archive, and do not include the map.
// It may be called between any two systems.
void save(const World& world, Bytes& out);
// For a buffer that is saved into again and again. Growing into fresh memory would make that tick late.
void leave_room_to_grow(Bytes& saved);

// Fields are matched by name: one that the bytes lack gets its default, and one that the registry lacks is dropped.
// Any bytes are safe to pass.
Result<World> load(const Registry& registry, std::shared_ptr<const Map> map, ByteView bytes,
                   const Executor& executor = World::serial());

}  // namespace borough
