#pragma once

// What a client is told of the world's entities and of what they do.
//
// x is east, y is north and z is up, in metres. Angles are in radians, anticlockwise from east.
// Later releases may add to the end of any struct or enum.

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>

namespace borough::sdk {

// The same for an entity's whole life and never used again. Traces print it as "slot.generation".
struct Id {
    uint32_t slot = 0;
    uint32_t generation = 0;  // 0 is nobody

    explicit operator bool() const { return generation != 0; }
    friend auto operator<=>(Id, Id) = default;
};

// A value that the server's field lists mark, or that its game exposes, to everyone, the team or the owner.
struct Field {
    std::string_view name;            // such as "health.points" on an entity, or "cause" on an act
    std::span<const double> numbers;  // in metres, seconds and radians: one, two for a point, more for an array
    std::string_view text;            // of a text, the word of a choice, or the exact digits of an integer
    Id entity;                        // of a reference; nobody if that entity is out of view

    double number() const { return numbers.empty() ? 0 : numbers[0]; }
};

// Null if there is none of that name.
inline const Field* find(std::span<const Field> fields, std::string_view name) {
    for (const Field& field : fields) {
        if (field.name == name) return &field;
    }
    return nullptr;
}

// The ground that a body covers: a circle, or a box whose length lies along its facing.
struct Footprint {
    bool is_box = false;
    float width = 0;
    float length = 0;
};

struct Prefab {
    std::string_view name;
    std::string_view kind;
    Footprint footprint;
};

// The bits of Entity::cues.
namespace cue {
inline constexpr uint32_t brake_lights = 1U << 0;
inline constexpr uint32_t left_indicator = 1U << 1;
inline constexpr uint32_t right_indicator = 1U << 2;
inline constexpr uint32_t reversing = 1U << 3;
inline constexpr uint32_t skidding = 1U << 4;
}  // namespace cue

// Its prefab, kind, activity and weapon last as long as the client, and its fields until the next update().
struct Entity {
    Id id;
    std::string_view prefab;    // such as "dog_walker"
    std::string_view kind;      // such as "pedestrian", "dog", "car", "gate" or "player"
    std::string_view activity;  // such as "sniff", or a gate's "open" and "closed"
    float x = 0;
    float y = 0;
    float z = 0;  // above the ground beneath it, so its feet are at elevation + z
    float vx = 0;
    float vy = 0;
    float facing = 0;
    int32_t level = 0;  // bridges are above 0 and tunnels below. Of a mesh's floors, it says nothing
    bool on_lead = false;
    Id owner;             // nobody unless that entity is in view too
    uint32_t tick = 0;    // of the last snapshot that had it
    Footprint footprint;  // its own, which may differ from its prefab's
    std::span<const Field> fields;
    // These are 0 on a flat map.
    float elevation = 0;  // of the ground beneath it
    float pitch = 0;      // of a box that rests on that ground, such as a car; positive is nose up
    float roll = 0;       // positive is right side down

    uint32_t seed = 0;  // to choose its looks by. Every client has the same one, for the entity's whole life
    Id vehicle;         // these two are set for an occupant
    uint32_t seat = 0;  // 0 is the driver's, 1 is beside it, and so on backward in twos

    // These need Options::animation. Without it `aim` is the facing, and the rest are empty.
    float steering = 0;  // of a car's front wheels; positive is left
    uint32_t cues = 0;
    std::string_view weapon;  // in hand
    float aim = 0;
    float aim_pitch = 0;
};

// Something that happened in view, or that the player's own entity did.
struct Act {
    std::string_view name;  // such as "bark", "shot" or "hit"
    uint32_t tick = 0;
    Id by;  // nobody if that entity is out of view
    float x = 0;
    float y = 0;
    std::span<const Field> fields;
    float elevation = 0;  // of the ground there, on the floor of whoever in view it befell
};

}  // namespace borough::sdk
