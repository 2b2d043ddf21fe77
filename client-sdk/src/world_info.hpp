#pragma once

#include <array>
#include <deque>

#include "borough/entity.hpp"
#include "borough/scenery.hpp"
#include "client-sdk/src/told_lights.hpp"
#include "protocol/messages/session.hpp"

namespace borough::sdk {

// The map as features. Each layer is made when it is first asked for.
class Scenery {
public:
    explicit Scenery(std::shared_ptr<const Map> map) : map_(std::move(map)) {}

    std::span<const Feature> features(Layer layer) const;

    struct Made {
        std::vector<Feature> features;
        std::vector<Position> points;
        std::vector<float> elevations;
        std::vector<uint32_t> rings;
        std::deque<std::string> names;
    };

private:
    static constexpr size_t layer_count = static_cast<size_t>(Layer::doors) + 1;

    std::shared_ptr<const Map> map_;
    mutable std::array<std::optional<Made>, layer_count> layers_;
};

// All that does not change in a session. The public API hands out views of it, so it never moves.
struct WorldInfo {
    // With no map, there is neither prediction nor scenery.
    WorldInfo(Welcome its_welcome, std::shared_ptr<const Map> its_map);
    WorldInfo(const WorldInfo&) = delete;
    WorldInfo& operator=(const WorldInfo&) = delete;

    bool has_height() const { return map && map->has_height(); }
    MapInfo map_info() const;
    // By its fixed-time plan, unless the server has told otherwise.
    Light light(uint32_t signal, Tick tick, const ToldLights& told = {}) const;

    Welcome welcome;
    std::shared_ptr<const Map> map;
    Scenery scenery;
    std::string credit;
    std::vector<Prefab> prefabs;
    std::vector<std::string_view> weapons;
};

}  // namespace borough::sdk
