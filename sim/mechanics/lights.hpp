#pragma once

#include "sim/world/world.hpp"

namespace borough {

// A map with more signals than this stays on its fixed-time plans.
inline constexpr uint32_t max_actuated_signals = 1U << 18;

// The latest green of one signal, in whole seconds of the world's time. Amber follows it, and then red. Its controller
// settles each second during the one before, so that clients can be told in time.
// The table has a row for each of the map's signals, or none while they all follow their plans.
struct SignalHead {
    bool actuated = false;  // or else it follows its plan, and the rest means nothing
    int32_t green_from = 0;
    int32_t green_until = 0;  // grows while the green is extended

    static constexpr std::string_view label = "signal_heads";
    static constexpr auto fields() {
        using T = SignalHead;
        return field_list(field("actuated", &T::actuated).working(), field("green_from", &T::green_from).working(),
                          field("green_until", &T::green_until).working());
    }
};

// Right for the world's present second and the next.
inline SignalState light_at(const SignalHead& head, const Signal& signal, Tick tick, uint32_t tick_rate) {
    if (!head.actuated) return signal_state(signal, tick, tick_rate);
    const int64_t time = int64_t{tick} * fixed_one / tick_rate;
    const int64_t start = int64_t{head.green_from} * fixed_one;
    const int64_t end = int64_t{head.green_until} * fixed_one;
    if (time < start) return {Light::red, {saturate(start - time)}};
    if (time < end) return {Light::green, {saturate(end - time)}};
    if (time < end + signal.amber.raw) return {Light::amber, {saturate(end + signal.amber.raw - time)}};
    return {Light::red, {saturate(fixed_one - time % fixed_one)}};
}

// Any world will do, even one whose registry has no traffic.
inline SignalHead head_of(const World& world, Index<Signal> signal) {
    const Table* heads = world.find_table(schema_of<SignalHead>());
    if (heads == nullptr || signal.value >= heads->size()) return {};
    return Columns<const SignalHead>(*heads).get(signal.value);
}

// What a signal shows at this tick. It keeps that light for at least the time that is left.
inline SignalState light_of(const World& world, Index<Signal> signal) {
    return light_at(head_of(world, signal), world.map().signals[signal], world.tick(), world.tick_rate());
}

}  // namespace borough
