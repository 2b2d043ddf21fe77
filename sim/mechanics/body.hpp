#pragma once

#include "sim/mechanics/movement/character_motion.hpp"
#include "sim/state/columns.hpp"

namespace borough {

// A dynamic body stops at walls and shoves lighter ones. Nothing stops a kinematic one.
// A driven one is kinematic to other bodies, and a system of its own moves it, as with a car.
// An intangible one only marks a place: it never moves, and touches nothing.
enum class BodyKind : uint8_t { dynamic, kinematic, driven, intangible };
constexpr auto choices(BodyKind) { return names("dynamic", "kinematic", "driven", "intangible"); }

enum class Shape : uint8_t { circle, box };
constexpr auto choices(Shape) { return names("circle", "box"); }

inline constexpr Metres max_body_radius = 10_m;

// Stored by slot.
struct Body {
    Point position;
    Velocity velocity;
    Metres height;
    Speed climb;
    Angle facing;
    Level level = 0;
    bool indoors = false;  // it touches nothing and nobody sees it
    BodyKind kind = BodyKind::dynamic;
    Shape shape = Shape::circle;
    Metres radius = 0.25_m;    // half the width of a box
    Metres half_length = 1_m;  // of a box, along its facing
    Ratio mass = 80_x;         // kg
    Rate damping;
    Vector<Acceleration> force;

    static constexpr std::string_view label = "body";
    static constexpr auto fields() {
        using T = Body;
        constexpr Audience all = Audience::everyone;
        return field_list(field("position", &T::position).seen_by(all), field("velocity", &T::velocity).seen_by(all),
                          field("height", &T::height).not_negative().seen_by(all),
                          field("climb", &T::climb).working().seen_by(Audience::owner),
                          field("facing", &T::facing).seen_by(all), field("level", &T::level).seen_by(all),
                          field("indoors", &T::indoors).working(), field("kind", &T::kind), field("shape", &T::shape),
                          field("radius", &T::radius).range(0.05_m, max_body_radius),
                          field("half_length", &T::half_length).range(0.05_m, max_body_radius),
                          field("mass", &T::mass).range(0.01_x, 16000_x), field("damping", &T::damping).not_negative(),
                          field("force", &T::force));
    }
};

// A body that moves by an intent. Minds write `wish`, `look` and `jump`, and never the body. Stored by slot.
struct Character {
    Velocity wish;
    Angle look;
    bool jump = false;
    bool flying = false;  // walls and gravity do not hold it, and it climbs at `rise`
    Speed rise;
    Ratio restraint = 1_x;  // the share of its pace that it may use, as when a dog holds it up
    Rate agility = Build{}.agility;
    Speed jump_speed = Build{}.jump_speed;

    static constexpr std::string_view label = "character";
    static constexpr auto fields() {
        using T = Character;
        return field_list(field("wish", &T::wish).working(), field("look", &T::look).working(),
                          field("jump", &T::jump).working(), field("flying", &T::flying).working(),
                          field("rise", &T::rise).working(),
                          field("restraint", &T::restraint).range(0_x, 1_x).working(),
                          field("agility", &T::agility).range(0.5_hz, 120_hz).seen_by(Audience::owner),
                          field("jump_speed", &T::jump_speed).range(0_mps, 20_mps).seen_by(Audience::owner));
    }
};

struct PersonTuning {
    Speed walk = Paces{}.walk;
    Speed run = Paces{}.run;
    Speed sprint = Paces{}.sprint;

    Paces paces() const { return {walk, run, sprint}; }

    static constexpr std::string_view label = "tuning.person";
    static constexpr auto fields() {
        using T = PersonTuning;
        return field_list(field("walk", &T::walk).range(0.1_mps, 20_mps), field("run", &T::run).range(0.1_mps, 20_mps),
                          field("sprint", &T::sprint).range(0.1_mps, 20_mps));
    }
};

inline Motion motion_of(Columns<const Body> bodies, Slot slot) {
    const Body body = bodies.get(slot);
    return {body.position, body.velocity, body.height, body.climb, body.facing, body.level};
}

inline void set_motion(Columns<Body> bodies, Slot slot, const Motion& motion) {
    bodies[&Body::position][slot] = motion.position;
    bodies[&Body::velocity][slot] = motion.velocity;
    bodies[&Body::height][slot] = motion.height;
    bodies[&Body::climb][slot] = motion.climb;
    bodies[&Body::facing][slot] = motion.facing;
    bodies[&Body::level][slot] = motion.level;
}

inline Build build_of(const Body& body, const Character& character) {
    return {body.radius, character.agility, character.jump_speed};
}

}  // namespace borough
