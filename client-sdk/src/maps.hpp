#pragma once

#include "protocol/schema/session.hpp"

namespace borough::sdk {

// Clients in one process share a map, for as long as any of them holds it. Null if none does.
std::shared_ptr<const Map> shared_map(const Welcome& welcome);

// From the server's blob. Null if it is sound but of a later format, which costs prediction and nothing else.
Result<std::shared_ptr<const Map>> adopt_map(const Welcome& welcome, ByteView packed);

}  // namespace borough::sdk
