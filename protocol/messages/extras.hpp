#pragma once

// What one client alone is told of entities, beside their records. It travels on Channel::control.

#include <vector>

#include "sim/mechanics/movement/solids.hpp"

namespace borough {

inline constexpr std::string_view extras_capability = "extras";
// Adds ExtraPart::animation to those.
inline constexpr std::string_view animation_capability = "animation";

enum class ExtraPart : uint8_t {
    fields,       // packed: those that everyone may see, of an entity that is seated or revealed
    team_fields,  // packed: those that only its team may see
    seat,
    whereabouts,  // of an entity that is revealed
    animation,
    solid,
};

inline constexpr size_t max_extra_bytes = 1024;
inline constexpr size_t max_extras_at_once = 256;  // in one message

// It replaces what was said of that part of that entity.
struct Extra {
    EntityId id;
    ExtraPart part = ExtraPart::fields;
    Bytes bytes;  // none if the part has gone

    friend bool operator==(const Extra&, const Extra&) = default;
};

struct ExtrasMessage {
    Tick tick = 0;
    std::vector<Extra> extras;

    friend bool operator==(const ExtrasMessage&, const ExtrasMessage&) = default;
};

Bytes encode(const ExtrasMessage& message);

struct Seated {
    EntityId vehicle;
    uint8_t seat = 0;
    uint16_t prefab = 0;
    uint8_t activity = 0;
    std::optional<uint32_t> seed;  // of a motorist, who has no fields to tell it by
};

struct Whereabouts {
    Point at;  // this and the height are to an eighth of a metre
    Metres height;
    Angle facing;
    Level level = 0;
    uint16_t prefab = 0;
    uint8_t activity = 0;
};

// The bits of Animation::cues.
inline constexpr uint8_t cue_brake_lights = 1U << 0;
inline constexpr uint8_t cue_left_indicator = 1U << 1;
inline constexpr uint8_t cue_right_indicator = 1U << 2;
inline constexpr uint8_t cue_reversing = 1U << 3;
inline constexpr uint8_t cue_skidding = 1U << 4;

// Those that follow from how a car is driven.
constexpr uint8_t cues_of(const Controls& controls, bool is_skidding) {
    // A driver who only eases off shows no light.
    const bool brakes = controls.brake > 0.05_x;
    return (brakes ? cue_brake_lights : 0) | (controls.throttle < 0_x ? cue_reversing : 0) |
           (is_skidding ? cue_skidding : 0);
}

// Angles are to 1/256 of a turn.
struct Animation {
    uint8_t cues = 0;
    Angle steering;
    uint16_t weapon = 0;  // its row plus one, or 0 for none
    Angle aim_pitch;
    std::optional<Angle> aim;  // unless that is its facing
};

Bytes packed_extra(const Seated& seated);
Bytes packed_extra(const Whereabouts& whereabouts);
// None for one that is all zero.
Bytes packed_extra(const Animation& animation);
Bytes packed_extra(const Solid& solid);

// Any bytes are safe to pass. What they lack is zero, and what follows is left for a later release.
Seated unpack_seated(ByteView bytes);
Whereabouts unpack_whereabouts(ByteView bytes);
Animation unpack_animation(ByteView bytes);
// Nothing for a kind that this release does not know.
std::optional<Solid> unpack_solid(EntityId id, ByteView bytes);

}  // namespace borough
