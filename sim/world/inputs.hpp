#pragma once

// All that reaches a world from outside. The same set-up and inputs give the same world.

#include <optional>

#include "sim/state/fields.hpp"
#include "sim/state/value.hpp"

namespace borough {

struct Argument {
    std::string key;  // nested tables are flattened: "line_patrol.speed"
    Value value;

    friend bool operator==(const Argument&, const Argument&) = default;
};

// In words and units rather than bytes, so that a recording's commands outlive changes to the structs behind them.
struct Command {
    std::string name;
    std::vector<Argument> arguments;

    // By keyword. Null if it was not given.
    const Value* find(std::string_view key) const;
    friend bool operator==(const Command&, const Command&) = default;
};

// Paces between these are blended, for analogue sticks.
inline constexpr uint8_t pace_walk = 85;
inline constexpr uint8_t pace_run = 170;
inline constexpr uint8_t pace_sprint = 255;

// Jump, fire and the brakes act for as long as they are held. The others act once, when they are pressed.
inline constexpr uint32_t button_jump = 1U << 0;
inline constexpr uint32_t button_fire = 1U << 1;
inline constexpr uint32_t button_brake = 1U << 2;
inline constexpr uint32_t button_enter = 1U << 3;  // the nearest car, at the wheel if that is free; or leaves the car
inline constexpr uint32_t button_ride = 1U << 4;   // the same, as a passenger
inline constexpr uint32_t button_talk = 1U << 5;
inline constexpr uint32_t button_knock_out = 1U << 6;
inline constexpr uint32_t button_search = 1U << 7;
inline constexpr uint32_t button_wake = 1U << 8;
inline constexpr uint32_t button_pull_out = 1U << 9;  // the driver of the nearest car
inline constexpr uint32_t button_handbrake = 1U << 10;
// This and the higher bits are a game's own.
inline constexpr uint32_t first_game_button = 1U << 16;

inline constexpr Metres aim_distance_step = 0.25_m;

// What one player asks for in one tick. Every value is legal, so no input can move anyone faster.
struct PlayerInput {
    uint32_t player = 0;
    uint32_t sequence = 0;
    Tick seen_tick = 0;  // the tick that its sender was looking at
    Angle direction;
    uint8_t pace = 0;
    Angle aim;
    uint32_t buttons = 0;
    uint8_t seen_fraction = 0;  // how far past `seen_tick`, in 256ths of a tick
    uint8_t weapon = 0;         // a row of the world's weapons
    uint8_t aim_distance = 0;   // where a thrown weapon lands, in steps; 0 is as far as it goes
    int8_t throttle = 0;        // at the wheel, -127 to 127; negative is reverse
    int8_t steering = 0;        // positive is left
    Angle aim_pitch;            // positive is up
    bool has_pitch = false;     // without one, a shot finds the height of whatever is in line

    friend bool operator==(const PlayerInput&, const PlayerInput&) = default;

    static constexpr std::string_view label = "player_inputs";
    static constexpr auto fields() {
        using T = PlayerInput;
        return field_list(
            field("player", &T::player), field("sequence", &T::sequence), field("seen_tick", &T::seen_tick),
            field("direction", &T::direction), field("pace", &T::pace), field("aim", &T::aim),
            field("buttons", &T::buttons), field("seen_fraction", &T::seen_fraction), field("weapon", &T::weapon),
            field("aim_distance", &T::aim_distance), field("throttle", &T::throttle), field("steering", &T::steering),
            field("aim_pitch", &T::aim_pitch), field("has_pitch", &T::has_pitch));
    }
};

// Commands apply first, in order, and players join and leave by commands. A player's first input of a tick counts.
struct TickInputs {
    std::vector<Command> commands;
    std::vector<PlayerInput> players;

    friend bool operator==(const TickInputs&, const TickInputs&) = default;
};

// An operator's command. With no tick it is for the next.
struct TimedCommand {
    std::optional<Tick> tick;
    Command command;
};

struct Event {
    Tick tick = 1;
    Command command;

    friend bool operator==(const Event&, const Event&) = default;
};

// With a map, all that makes tick 0.
struct Setup {
    uint64_t seed = 1;
    uint32_t tick_rate = 30;
    std::vector<Command> commands;  // `tune`, `prefab`, `route`, `spawn` and the like
    std::vector<Event> events;      // in order of tick; whoever steps the world feeds them in as inputs

    friend bool operator==(const Setup&, const Setup&) = default;
};

// Appends the commands of the events for `tick`.
void add_events(const Setup& setup, Tick tick, TickInputs& inputs);

}  // namespace borough
