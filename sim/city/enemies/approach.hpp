#pragma once

// The ways in which an enemy moves: toward its target, or with none.

#include "sim/state/fields.hpp"

namespace borough {

class Registry;

enum class Pursuit : uint8_t { none, chase };
constexpr auto choices(Pursuit) { return names("idle", "chase"); }

struct Chase {
    Speed speed = 4.5_mps;
    Pursuit pursuit = Pursuit::none;

    static constexpr std::string_view label = "chase";
    static constexpr auto fields() {
        return field_list(field("speed", &Chase::speed).range(0.1_mps, 30_mps),
                          field("pursuit", &Chase::pursuit).working().in_spare(Spare::activity));
    }
};

enum class Stance : uint8_t { none, hold, close_in, back_off };
constexpr auto choices(Stance) { return names("idle", "hold", "close_in", "back_off"); }

struct KeepDistance {
    Metres range = 8_m;
    Metres dead_zone = 1_m;
    Speed speed = 3_mps;
    Stance stance = Stance::none;
    Point vantage;  // where it expects to see its hidden target again
    Level vantage_level = 0;
    Tick seeks_until = 0;  // 0 unless it is on its way there

    static constexpr std::string_view label = "keep_distance";
    static constexpr auto fields() {
        using T = KeepDistance;
        return field_list(
            field("range", &T::range).range(0_m, 500_m), field("dead_zone", &T::dead_zone).range(0_m, 500_m),
            field("speed", &T::speed).range(0.1_mps, 30_mps),
            field("stance", &T::stance).working().in_spare(Spare::activity), field("vantage", &T::vantage).working(),
            field("vantage_level", &T::vantage_level).working(), field("seeks_until", &T::seeks_until).working());
    }
};

enum class Drift : uint8_t { none, roam, rest };
constexpr auto choices(Drift) { return names("idle", "roam", "rest"); }

struct Roam {
    Rate idle_rate = 0.03_hz;
    Rate turn_rate = 0.06_hz;
    Speed speed = 1_mps;
    Drift drift = Drift::none;
    Angle heading;
    Tick rests_until = 0;

    static constexpr std::string_view label = "roam";
    static constexpr auto fields() {
        using T = Roam;
        return field_list(field("idle_rate", &T::idle_rate).range(0_hz, 10_hz),
                          field("turn_rate", &T::turn_rate).range(0_hz, 10_hz),
                          field("speed", &T::speed).range(0.1_mps, 30_mps),
                          field("drift", &T::drift).working().in_spare(Spare::activity),
                          field("heading", &T::heading).working(), field("rests_until", &T::rests_until).working());
    }
};

// `chase` and `keep_distance`, which outrank a route.
void register_pursuit(Registry& registry);
// `roam`, which a route outranks.
void register_roaming(Registry& registry);

}  // namespace borough
