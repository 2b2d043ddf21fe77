#pragma once

// Being hurt, put to sleep and killed.

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

using WeaponName = Text<32>;

enum class Condition : uint8_t { awake, asleep, dead };
// "idle" leaves the activity to the entity's mind.
constexpr auto choices(Condition) { return names("idle", "asleep", "dead"); }

struct Health {
    Ratio points = 100_x;
    Condition condition = Condition::awake;
    Tick until = 0;  // when it wakes, comes back or may be cleared

    static constexpr std::string_view label = "health";
    static constexpr auto fields() {
        return field_list(field("points", &Health::points).not_negative().seen_by(Audience::owner).traced_as("health"),
                          field("condition", &Health::condition).working().in_spare(Spare::activity),
                          field("until", &Health::until).working());
    }
};

// Comes back from the dead where it was first put, as players and guards do.
struct Respawn {
    Point post;
    Level level = 0;
    Ratio points;

    static constexpr std::string_view label = "respawn";
    static constexpr auto fields() {
        return field_list(field("post", &Respawn::post).working(), field("level", &Respawn::level).working(),
                          field("points", &Respawn::points).not_negative().working());
    }
};

// What is meant for people does not apply to it: it cannot be put to sleep or talked to, and gates ignore it.
struct Animal {
    static constexpr std::string_view label = "animal";
    static constexpr auto fields() { return field_list(); }
};

struct HarmTuning {
    Seconds respawn = 10_s;
    Seconds body_lies = 20_s;   // at least
    Metres sight = 60_m;        // nothing appears or is cleared where a player this near could see it
    Speed car_hurts = 0.5_mps;  // a slower one only nudges
    Ratio car_damage = 1_x;     // times the square of the speed
    Speed car_kills_animals = 5_mps;
    Seconds thrown = 1_s;
    Speed crash_hurts = 5_mps;    // the change of a car's speed that its riders bear unhurt
    Ratio crash_damage = 0.25_x;  // times the square of the rest

    static constexpr std::string_view label = "tuning.harm";
    static constexpr auto fields() {
        using T = HarmTuning;
        return field_list(
            field("respawn", &T::respawn).not_negative(), field("body_lies", &T::body_lies).not_negative(),
            field("sight", &T::sight).range(0_m, 500_m), field("car_hurts", &T::car_hurts).range(0.1_mps, 100_mps),
            field("car_damage", &T::car_damage).range(0_x, 1000_x),
            field("car_kills_animals", &T::car_kills_animals).range(0_mps, 100_mps),
            field("thrown", &T::thrown).range(0_s, 60_s), field("crash_hurts", &T::crash_hurts).range(0_mps, 100_mps),
            field("crash_damage", &T::crash_damage).range(0_x, 1000_x));
    }
};

struct Hit {
    EntityId target;
    WeaponName weapon;
    Ratio damage;
    Point from;

    static constexpr std::string_view label = "hit";
    static constexpr auto fields() {
        return field_list(field("target", &Hit::target).seen_by(Audience::everyone),
                          field("weapon", &Hit::weapon).seen_by(Audience::everyone),
                          field("damage", &Hit::damage).seen_by(Audience::everyone), field("from", &Hit::from));
    }
};

// A game's say in a hit that is about to land.
struct Harming {
    EntityId by;
    Hit hit;
    bool vetoed = false;

    static constexpr std::string_view label = "harming";
};

struct Death {
    EntityId target;
    WeaponName weapon;
    Ratio damage;

    static constexpr std::string_view label = "death";
    static constexpr auto fields() {
        return field_list(field("target", &Death::target).seen_by(Audience::everyone),
                          field("weapon", &Death::weapon).seen_by(Audience::everyone),
                          field("damage", &Death::damage).seen_by(Audience::everyone));
    }
};

// A shot or a blast. Those that are loud frighten.
struct Shot {
    WeaponName weapon;
    bool loud = true;
    Point to;  // where it ended, or where a missile was aimed
    Metres from_elevation;
    Metres to_elevation;

    static constexpr std::string_view label = "shot";
    static constexpr auto fields() {
        return field_list(field("weapon", &Shot::weapon).seen_by(Audience::everyone),
                          field("loud", &Shot::loud).seen_by(Audience::everyone),
                          field("to", &Shot::to).seen_by(Audience::everyone),
                          field("from_elevation", &Shot::from_elevation).seen_by(Audience::everyone),
                          field("to_elevation", &Shot::to_elevation).seen_by(Audience::everyone));
    }
};

// Whether a field of an act is sent and traced. A flat world leaves out a shot's elevations.
inline bool has_meaning_on(const Map& map, const Schema& act, const FieldInfo& info) {
    return map.has_height() || act.name != Shot::label || !info.name.ends_with("elevation");
}

// Awake for an entity that has no Health.
inline Condition condition_of(Columns<const Health> healths, Slot slot) { return healths[&Health::condition][slot]; }
inline bool is_living(const World& world, EntityId entity) {
    return world.alive(entity) && condition_of(world.table<Health>(), entity.slot) != Condition::dead;
}

// These are for serial code. They do nothing to the dead, or to an entity with no Health.
// hurt() is false if a game vetoes the hit, which then has no other effect either.
bool hurt(World& world, EntityId by, const Hit& hit);
void put_to_sleep(World& world, EntityId entity, Seconds duration);

// Whether a player could see a person who stood there.
bool in_sight_of_a_player(const World& world, Point at, Level level);

// Comes before every mind, so that the dead and the sleeping decide nothing.
void register_health(Registry& registry);
// Comes after every component with an activity, so that "dead" and "asleep" are the ones that show.
void register_health_components(Registry& registry);

}  // namespace borough
