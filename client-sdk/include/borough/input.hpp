#pragma once

// What a player asks for. The server decides every outcome.

#include <cstdint>
#include <optional>

namespace borough::sdk {

inline constexpr float stand = 0;
inline constexpr float walk = 1;
inline constexpr float run = 2;
inline constexpr float sprint = 3;

// The bits of Input::buttons. Each press reaches the world once, however short it is.
namespace button {

// These act for as long as they are held.
inline constexpr uint32_t jump = 1U << 0;
inline constexpr uint32_t fire = 1U << 1;
inline constexpr uint32_t brake = 1U << 2;
inline constexpr uint32_t handbrake = 1U << 10;
// These act once for each press.
inline constexpr uint32_t enter = 1U << 3;  // the nearest car, at the wheel if that is free; or leaves the car
inline constexpr uint32_t ride = 1U << 4;   // the same, as a passenger
inline constexpr uint32_t talk = 1U << 5;
inline constexpr uint32_t knock_out = 1U << 6;
inline constexpr uint32_t search = 1U << 7;
inline constexpr uint32_t wake = 1U << 8;
inline constexpr uint32_t pull_out = 1U << 9;  // the driver of the nearest car
// This and the 15 bits above it are a game's own.
inline constexpr uint32_t first_of_game = 1U << 16;

}  // namespace button

struct Input {
    float direction = 0;
    float pace = stand;        // values between the named paces are blended
    std::optional<float> aim;  // where to face and to shoot; if unset, the way that it goes
    uint32_t buttons = 0;
    uint32_t weapon = 0;     // an index into Client::weapons()
    float aim_distance = 0;  // where a thrown weapon lands, up to 63.75 m; 0 is as far as it goes
    float throttle = 0;      // at the wheel, from -1 to 1; negative is reverse
    float steering = 0;      // from -1 to 1; positive is left
    // Of a shot, from -pi/2 to pi/2; positive is up. If it is unset, or the map is flat, a shot finds its own height.
    std::optional<float> aim_pitch;
};

}  // namespace borough::sdk
