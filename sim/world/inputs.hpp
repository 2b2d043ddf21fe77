#pragma once

// All that reaches a world from outside. The same set-up and inputs give the same world.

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

inline constexpr uint32_t button_jump = 1U << 0;

// What one player asks for in one tick. Every value is legal, so no input can move anyone faster.
struct PlayerInput {
    uint32_t player = 0;
    uint32_t sequence = 0;
    Tick seen_tick = 0;  // the tick that its sender was looking at
    Angle direction;
    uint8_t pace = 0;
    Angle aim;
    uint32_t buttons = 0;

    friend bool operator==(const PlayerInput&, const PlayerInput&) = default;

    static constexpr std::string_view label = "player_inputs";
    static constexpr auto fields() {
        using T = PlayerInput;
        return field_list(field("player", &T::player), field("sequence", &T::sequence),
                          field("seen_tick", &T::seen_tick), field("direction", &T::direction), field("pace", &T::pace),
                          field("aim", &T::aim), field("buttons", &T::buttons));
    }
};

// Commands apply first, in order, and players join and leave by commands. A player's first input of a tick counts.
struct TickInputs {
    std::vector<Command> commands;
    std::vector<PlayerInput> players;

    friend bool operator==(const TickInputs&, const TickInputs&) = default;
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
