#pragma once

#include "sim/map/mesh.hpp"
#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

enum class DogActivity : uint8_t { heel, sniff, sit, wander, stand, follow, bolt, come_back, dodge, tumble };
constexpr auto choices(DogActivity) {
    return names("heel", "sniff", "sit", "wander", "stand", "follow", "bolt", "return", "dodge", "tumble");
}

struct Dog {
    DogActivity activity = DogActivity::wander;
    EntityId owner;  // counts only while the owner's `pet` is this dog
    bool on_lead = false;

    Tick until = 0;         // the end of the activity, or of the spot at heel
    Angle spot;             // from the walker's facing
    Point focus;            // the scent, the fright, or the way out of a car's path
    bool lured = false;     // it is making for the scent
    Tick curious_from = 0;  // it ignores scents and passers-by until then
    Tick taut_ticks = 0;
    Tick walker_moved_at = 0;
    Point trail;  // where it last saw its walker
    EntityId followed;
    Tick alarm_at = 0;    // when it will react to the car that it has noticed; 0 if there is none
    Index<NavCell> cell;  // the last that it or its walker was found on

    static constexpr std::string_view label = "dog";
    static constexpr auto fields() {
        using T = Dog;
        return field_list(
            field("activity", &T::activity).working().in_spare(Spare::activity),
            field("owner", &T::owner).in_spare(Spare::link).traced_as("owner"),
            field("on_lead", &T::on_lead).working().in_spare(Spare::flag).traced_as("on_lead"),
            field("until", &T::until).working(), field("spot", &T::spot).working(), field("focus", &T::focus).working(),
            field("lured", &T::lured).working(), field("curious_from", &T::curious_from).working(),
            field("taut_ticks", &T::taut_ticks).working(), field("walker_moved_at", &T::walker_moved_at).working(),
            field("trail", &T::trail).working(), field("followed", &T::followed).working(),
            field("alarm_at", &T::alarm_at).working(), field("cell", &T::cell).working());
    }
};

struct DogWalker {
    EntityId pet;

    static constexpr std::string_view label = "dog_walker";
    static constexpr auto fields() { return field_list(field("pet", &DogWalker::pet).working().traced_as("pet")); }
};

// A dog that stays its owner's whatever parts them.
struct Pet {
    bool lead = true;

    static constexpr std::string_view label = "pet";
    static constexpr auto fields() { return field_list(field("lead", &Pet::lead)); }
};

struct DogTuning {
    Metres lead = 2.5_m;
    Seconds spot_min = 2_s;
    Seconds spot_max = 5_s;
    Seconds sniff_min = 1_s;
    Seconds sniff_max = 4_s;
    Seconds taut = 0.5_s;        // ends a sniff
    Seconds sniff_every = 20_s;  // about, where there are scents
    Seconds sit_after = 3_s;
    Speed trot = 3_mps;
    Speed wander = 1.2_mps;
    Rate whim = 0.04_hz;  // of a stray, to stand or sit
    Ratio follow_chance = 0.15_x;
    Ratio bark_chance = 0.3_x;
    Ratio taken_in = 0.95_x;  // the share of the crowd's walkers who take the dog indoors
    Metres fright = 25_m;
    Speed bolt = 9_mps;
    Seconds bolt_min = 3_s;
    Seconds bolt_max = 5_s;
    Metres return_range = 50_m;
    Speed return_speed = 4_mps;
    Seconds return_time = 30_s;
    Speed dodge_from = 5_mps;  // a car that is faster is dodged
    Metres dodge_margin = 0.6_m;
    Seconds reaction = 0.2_s;
    Speed dodge = 6_mps;

    static constexpr std::string_view label = "tuning.dog";
    static constexpr auto fields() {
        using T = DogTuning;
        const auto time = [](std::string_view name, Seconds T::*member) {
            return field(name, member).range(0_s, 3600_s);
        };
        const auto speed = [](std::string_view name, Speed T::*member) {
            return field(name, member).range(0.1_mps, 30_mps);
        };
        const auto share = [](std::string_view name, Ratio T::*member) { return field(name, member).range(0_x, 1_x); };
        return field_list(
            field("lead", &T::lead).range(1_m, 20_m), time("spot_min", &T::spot_min), time("spot_max", &T::spot_max),
            time("sniff_min", &T::sniff_min), time("sniff_max", &T::sniff_max), time("taut", &T::taut),
            time("sniff_every", &T::sniff_every), time("sit_after", &T::sit_after), speed("trot", &T::trot),
            speed("wander", &T::wander), field("whim", &T::whim).range(0_hz, 10_hz),
            share("follow_chance", &T::follow_chance), share("bark_chance", &T::bark_chance),
            share("taken_in", &T::taken_in), field("fright", &T::fright).range(0_m, 500_m), speed("bolt", &T::bolt),
            time("bolt_min", &T::bolt_min), time("bolt_max", &T::bolt_max),
            field("return_range", &T::return_range).range(0_m, 1000_m), speed("return_speed", &T::return_speed),
            time("return_time", &T::return_time), speed("dodge_from", &T::dodge_from),
            field("dodge_margin", &T::dodge_margin).range(0_m, 10_m), time("reaction", &T::reaction),
            speed("dodge", &T::dodge));
    }
};

enum class BarkCause : uint8_t { dog, setting_off, yelp };
constexpr auto choices(BarkCause) { return names("dog", "setting_off", "yelp"); }

struct Bark {
    BarkCause cause = BarkCause::dog;

    static constexpr std::string_view label = "bark";
    static constexpr auto fields() { return field_list(field("cause", &Bark::cause).seen_by(Audience::everyone)); }
};

// Whether the two references match, and the walker lives or the dog is a pet.
bool is_owned(const World& world, EntityId dog, EntityId owner);

// Waiting for a loose dog outranks a task, so this comes before tasks are registered.
void register_dog_walkers(Registry& registry);
void register_dogs(Registry& registry);

}  // namespace borough
