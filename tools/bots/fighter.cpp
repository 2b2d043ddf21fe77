#include "tools/bots/fighter.hpp"

#include <array>
#include <cmath>
#include <utility>

namespace borough::bots {
namespace {

constexpr double press_seconds = 0.4;
constexpr double drive_seconds = 3;

float gap(const sdk::Entity& a, const sdk::Entity& b) { return std::hypot(b.x - a.x, b.y - a.y); }
float speed_of(const sdk::Entity& entity) { return std::hypot(entity.vx, entity.vy); }

bool is_person(const sdk::Entity& entity) {
    return entity.activity != "dead" &&
           (entity.kind == "pedestrian" || entity.kind == "patroller" || entity.kind == "player");
}
bool is_prey(const sdk::Entity& entity) {
    return is_person(entity) || (entity.kind == "dog" && entity.activity != "dead");
}
bool is_stopped_car(const sdk::Entity& entity) { return entity.kind == "car" && speed_of(entity) < 0.3F; }

sdk::Position3 chest_of(const sdk::Entity& entity) { return {entity.x, entity.y, entity.elevation + entity.z + 1.2F}; }

// A bot finds no paths, so on a map with height it goes only for what it sees.
bool is_within_reach(const sdk::Client& client, const sdk::Entity& self, const sdk::Entity& other) {
    return client.map().has_height ? !client.cast_ray(chest_of(self), chest_of(other)) : other.level == self.level;
}

const sdk::Entity* nearest(const sdk::Client& client, const sdk::Entity& self, bool (*suits)(const sdk::Entity&)) {
    const sdk::Entity* best = nullptr;
    for (const sdk::Entity& entity : client.entities()) {
        if (entity.id == self.id || !suits(entity)) continue;
        const bool is_nearer = best == nullptr || gap(self, entity) < gap(self, *best);
        if (is_nearer && is_within_reach(client, self, entity)) best = &entity;
    }
    return best;
}

// Down in the first half of each period.
uint32_t tapping(uint32_t button, double seconds) {
    return std::fmod(seconds, press_seconds) < press_seconds / 2 ? button : 0;
}

}  // namespace

void Fighter::play(sdk::Client& client, double now, Deeds& deeds) {
    count(client, deeds);
    const sdk::Entity* self = client.self();
    sdk::Input input;
    if (self == nullptr || self->activity == "dead" || self->activity == "asleep") {
        began_ = arrived_ = std::nullopt;
        return client.set_input(input);
    }
    if (!began_) began_ = stuck_since_ = now;

    const Moment moment{client, *self, now, input};
    const auto weapons = static_cast<uint32_t>(client.weapons().size());
    const uint32_t task = turn_ % (weapons + 2);
    const bool goes_on = client.vehicle() != nullptr ? drive(moment, *client.vehicle())
                         : task < weapons            ? shoot(moment, task)
                         : task == weapons           ? bother(moment)
                                                     : take_a_car(moment);
    client.set_input(input);
    if (goes_on) return;
    ++turn_;
    began_ = arrived_ = std::nullopt;
    has_driven_ = false;
}

bool Fighter::approach(const Moment& moment, const sdk::Entity* target, float reach, double patience) {
    const auto& [client, self, now, input] = moment;
    const float away = target != nullptr ? gap(self, *target) : 0;
    if (target == nullptr && client.map().has_height) return roam(moment, patience);
    if (target != nullptr) input.aim = std::atan2(target->y - self.y, target->x - self.x);
    input.aim_distance = away;
    // Shots leave from the eyes, which are 0.4 m over the chest. A dog is left to the server's own aim.
    if (target != nullptr && is_person(*target))
        input.aim_pitch = std::atan2(chest_of(*target).elevation - chest_of(self).elevation - 0.4F, away);
    if (!arrived_ && (away <= reach || now - *began_ > patience)) arrived_ = now;
    if (away <= reach || speed_of(self) > 0.7F) stuck_since_ = now;
    if (away <= reach) return true;

    if (now - stuck_since_ > 0.5) {
        stuck_since_ = now;
        detour_until_ = now + 1;
        detour_ = std::uniform_real_distribution<float>(1.2F, 5.1F)(random_);
    }
    input.direction = *input.aim + (now < detour_until_ ? detour_ : 0);
    input.pace = away > 15 ? sdk::sprint : away > reach + 0.3F ? sdk::run : sdk::walk;
    return arrived_.has_value();
}

bool Fighter::roam(const Moment& moment, double patience) {
    const auto& [client, self, now, input] = moment;
    if (speed_of(self) > 1.5F) stuck_since_ = now;
    if (now - stuck_since_ > 0.5) {
        stuck_since_ = now;
        detour_ = std::uniform_real_distribution<float>(0, 6.28F)(random_);
    }
    input.direction = detour_;
    input.pace = sdk::run;
    if (!arrived_ && now - *began_ > patience) arrived_ = now;
    return arrived_.has_value();
}

bool Fighter::shoot(const Moment& moment, uint32_t weapon) {
    const float reach = moment.client.weapons()[weapon] == "fists" ? 1.0F : 15.0F;
    if (moment.now - *began_ < 0.1) moment.input.buttons = sdk::button::jump;
    if (!approach(moment, nearest(moment.client, moment.self, is_prey), reach, 3)) return true;
    moment.input.weapon = weapon_ = weapon;
    // Long enough for the weapon before to have cooled, and then for the server's word of this one to come back.
    const double since = moment.now - *arrived_;
    if (since < 2.2) moment.input.buttons |= sdk::button::fire;
    return since < 2.6;
}

bool Fighter::bother(const Moment& moment) {
    constexpr std::array steps{sdk::button::talk, sdk::button::knock_out, sdk::button::search, sdk::button::wake};
    if (!approach(moment, nearest(moment.client, moment.self, is_person), 1, 10)) return true;
    const double since = moment.now - *arrived_;
    const auto step = static_cast<size_t>(since / press_seconds);
    if (step < steps.size()) moment.input.buttons = tapping(steps[step], since);
    return step < steps.size();
}

bool Fighter::take_a_car(const Moment& moment) {
    const sdk::Entity* car = nearest(moment.client, moment.self, is_stopped_car);
    if (car == nullptr || has_driven_) return false;
    if (!approach(moment, car, car->footprint.length / 2 + 0.6F, 15)) return true;
    // One press, as a second would get out again.
    const double since = moment.now - *arrived_;
    if (since > 0.3) moment.input.buttons = sdk::button::enter;
    return since < 1.5;
}

bool Fighter::drive(const Moment& moment, const sdk::Entity& car) {
    if (!std::exchange(has_driven_, true)) began_ = moment.now;
    const double since = moment.now - *began_;
    if (since < drive_seconds) {
        moment.input.throttle = turn_ % 3 == 0 && since > 2 ? -1 : 1;
        moment.input.steering = 0.1F * static_cast<float>(std::sin(2 * since));
    } else {
        moment.input.buttons = sdk::button::brake | (is_stopped_car(car) ? tapping(sdk::button::enter, since / 4) : 0);
    }
    return true;
}

void Fighter::count(const sdk::Client& client, Deeds& deeds) {
    const sdk::Entity* self = client.self();
    if (self == nullptr) return;
    for (const sdk::Act& act : client.acts()) {
        if (act.by != self->id) continue;
        const bool is_weapon = act.name == "attack" && weapon_ < client.weapons().size();
        ++deeds[is_weapon ? "fired " + std::string(client.weapons()[weapon_]) : std::string(act.name)];
    }
    const bool is_in_car = client.vehicle() != nullptr;
    if (std::exchange(was_in_car_, is_in_car) != is_in_car) ++deeds[is_in_car ? "entered a car" : "left a car"];
    const bool is_moving_car = client.is_driving() && speed_of(*client.vehicle()) > 3;
    if (!std::exchange(was_driving_, is_moving_car) && is_moving_car) ++deeds["drove"];
    if (!std::exchange(was_in_air_, self->z > 0) && self->z > 0) ++deeds["jumped"];
}

}  // namespace borough::bots
