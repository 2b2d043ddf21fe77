#include "client-sdk/src/maps.hpp"

#include <mutex>

#include "protocol/schema/map_blob.hpp"

namespace borough::sdk {
namespace {

struct SharedMaps {
    std::mutex mutex;
    std::vector<std::weak_ptr<const Map>> maps;
};

SharedMaps& shared_maps() {
    static SharedMaps shared;
    return shared;
}

}  // namespace

std::shared_ptr<const Map> shared_map(const Welcome& welcome) {
    const std::lock_guard lock(shared_maps().mutex);
    for (const std::weak_ptr<const Map>& held : shared_maps().maps) {
        std::shared_ptr<const Map> map = held.lock();
        if (map && map->hash() == welcome.map_hash && map->bytes().size() == welcome.map_bytes) return map;
    }
    return nullptr;
}

Result<std::shared_ptr<const Map>> adopt_map(const Welcome& welcome, ByteView packed) {
    if (std::shared_ptr<const Map> map = shared_map(welcome)) return map;
    Result<Bytes> bytes = unpack_map(packed, welcome.map_bytes, welcome.map_hash);
    if (!bytes) return bytes.error();
    Result<std::shared_ptr<const Map>> map = Map::decode(std::move(*bytes));
    if (!map) return std::shared_ptr<const Map>();
    const std::lock_guard lock(shared_maps().mutex);
    std::erase_if(shared_maps().maps, [](const auto& held) { return held.expired(); });
    shared_maps().maps.emplace_back(*map);
    return map;
}

}  // namespace borough::sdk
