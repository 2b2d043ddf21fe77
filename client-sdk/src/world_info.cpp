#include "client-sdk/src/world_info.hpp"

#include "client-sdk/src/units.hpp"

namespace borough::sdk {

WorldInfo::WorldInfo(Welcome its_welcome, std::shared_ptr<const Map> its_map)
    : welcome(std::move(its_welcome)),
      map(std::move(its_map)),
      scenery(map),
      credit(map ? map->facts.credit.view() : ""),
      weapons(welcome.weapons.begin(), welcome.weapons.end()) {
    for (const PrefabSpec& spec : welcome.prefabs) {
        const float length = 2 * to_float(spec.is_box ? spec.half_length : spec.radius);
        prefabs.push_back({spec.name, spec.kind, {spec.is_box, 2 * to_float(spec.radius), length}});
    }
}

MapInfo WorldInfo::map_info() const {
    if (!map) return {.hash = welcome.map_hash};
    return {map->hash(),
            to_position(map->facts.low),
            to_position(map->facts.high),
            map->facts.drive_on == Side::left,
            credit,
            map->bytes(),
            map->has_height()};
}

Light WorldInfo::light(uint32_t signal, Tick tick, const ToldLights& told) const {
    if (!map || signal >= map->signals.size()) return Light::red;
    const borough::Light planned = signal_state(map->signals[signal], tick, welcome.tick_rate).light;
    switch (told.find(signal, tick).value_or(planned)) {
        case borough::Light::green: return Light::green;
        case borough::Light::amber: return Light::amber;
        default: return Light::red;
    }
}

}  // namespace borough::sdk
