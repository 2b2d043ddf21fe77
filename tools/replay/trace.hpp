#pragma once

// A world as one line of JSON. A component adds to it by marking fields with traced_as().
// Entities are written straight to text, which is several times as fast as nlohmann/json (see docs/performance.md).

#include "protocol/io/json.hpp"
#include "sim/world/appearance.hpp"

namespace borough {

// Describes one of this tick's acts.
void set_act_members(JsonObject& object, const World& world, const Act& act);

class Tracer {
public:
    explicit Tracer(const Registry& registry);

    // Keeps the acts of the tick that was just made, for the next line. Call it once after every tick.
    void note_acts(const World& world);

    // Ends with a newline, and stays good until the next call. `hash` is that of the world.
    std::string_view line(const World& world, uint64_t hash);

private:
    struct Source {
        size_t table;
        const FieldInfo* field;
    };
    // Where two of an entity's components use one key, the one registered later shows.
    struct Key {
        std::string_view name;
        std::string lead;  // `, "name": `
        std::vector<Source> sources;
    };

    void append_measure(std::string& out, std::string_view key, Unit unit, int32_t raw) const;
    void append_shape(std::string& out, const World& world, EntityId entity) const;
    void append_entity(std::string& out, const World& world, EntityId entity) const;

    Appearances appearances_;
    std::vector<std::string> activities_;  // as JSON
    std::vector<Key> keys_;
    std::vector<Appearance> shown_;
    std::vector<std::string> prefabs_;  // the JSON of each one's name and kind, and last that of no prefab
    std::vector<std::string> chunks_;
    std::vector<JsonObject> acts_;
    std::string line_;
};

}  // namespace borough
