#pragma once

#include "client-sdk/src/world_info.hpp"

namespace borough::sdk {

// Owns unpacked fields until it is cleared.
class FieldStore {
public:
    // Any bytes are safe to pass. With an entity, the fields of its size and its seed go into that instead.
    std::span<const Field> add(ByteView packed, const Welcome& welcome, Entity* entity = nullptr);
    void clear();

private:
    std::deque<std::vector<Field>> lists_;
    std::deque<std::vector<double>> numbers_;
    std::deque<std::string> texts_;
};

}  // namespace borough::sdk
