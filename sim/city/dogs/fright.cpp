#include "sim/city/dogs/dog_mind.hpp"
#include "sim/mechanics/crashes.hpp"
#include "sim/mechanics/health.hpp"

namespace borough {
namespace {

constexpr Metres back_on_the_lead = 1_m;
constexpr Seconds car_foresight = 1_s;
constexpr Metres car_view = 40_m;

// One that a car has thrown tumbles first.
void start_bolt(World& world, uint32_t row, Point from) {
    const Columns<Dog> dogs = world.table<Dog>();
    const EntityId id = world.id_of(dogs.slot_of(row));
    const Body body = world.get<Body>(id);
    Dog dog = dogs.get(row);
    if (body.indoors || !is_living(world, id)) return;
    if (world.has<Thrown>(id)) {
        dogs[&Dog::activity][row] = DogActivity::tumble;
        dogs[&Dog::focus][row] = from;
        dogs[&Dog::on_lead][row] = false;
        return;
    }
    const DogTuning tuning = world.single<DogTuning>();
    if (dog.activity != DogActivity::bolt) world.emit(Act::of(Bark{BarkCause::yelp}, id, body.position));
    dog.activity = DogActivity::bolt;
    dog.until = world.after(world.random(id, "dog.bolt").between(tuning.bolt_min, tuning.bolt_max));
    dog.focus = from;
    dog.on_lead = false;
    dogs.set(row, dog);
    Locomotion(world).go(id.slot, direction_of(body.position - from) * tuning.bolt);
}

// The way out of the path of a car that is about to come too close, if there is one.
std::optional<Direction> way_from_cars(const DogMoment& moment) {
    std::optional<Direction> away;
    const Columns<const Body> bodies = moment.locomotion().bodies;
    moment.locomotion().neighbours.for_each_vehicle_awake(Box::around(moment.at, car_view), [&](const Neighbour& car) {
        if (length_squared(car.velocity) <= squared(moment.tuning.dodge_from)) return;
        const Metres margin = moment.tuning.dodge_margin;
        const Metres nose = bodies[&Body::half_length][car.slot];
        // Most are far off, and this takes no square root.
        const Metres most_travel = (abs(car.velocity.x) + abs(car.velocity.y)) * car_foresight;
        if (!within(moment.at, car.position, most_travel + nose + car.radius + margin * 2 + 1_m)) return;
        const Speed speed = length(car.velocity);
        const Direction travel = direction_of(car.velocity, speed);
        const Metres ahead = dot(moment.at - car.position, travel);
        const Metres aside = cross(travel, moment.at - car.position);
        if (abs(aside) >= car.radius + margin || ahead < -nose || ahead > nose + margin + speed * car_foresight) return;
        if (!Seams(moment.map()).join(car.position, car.level, moment.at, moment.level)) return;
        away = aside < 0_m ? -left_of(travel) : left_of(travel);
    });
    return away;
}

}  // namespace

void frighten_dogs(World& world) {
    const Columns<Dog> dogs = world.table<Dog>();
    const Metres fright = world.single<DogTuning>().fright;
    // By index, as a yelp adds to the acts.
    for (size_t i = 0, count = world.acts().size(); i < count; ++i) {
        const Act act = world.acts()[i];
        if (const std::optional<Hit> hit = act.as<Hit>();
            hit && world.has<Dog>(hit->target) && (hit->damage > 0_x || world.has<Thrown>(hit->target))) {
            start_bolt(world, dogs.row_of(hit->target.slot), hit->from);
        }
        if (const std::optional<Shot> shot = act.as<Shot>(); !shot || !shot->loud) continue;
        neighbours_of(world).for_each(Box::around(act.at, fright + 2_m), [&](const Neighbour& other) {
            if (dogs.has(other.slot) && within(world.table<Body>()[&Body::position][other.slot], act.at, fright))
                start_bolt(world, dogs.row_of(other.slot), act.at);
        });
    }
    const DogActivity* activities = dogs[&Dog::activity];
    for (uint32_t row = 0; row < dogs.size(); ++row) {
        if (activities[row] == DogActivity::tumble) start_bolt(world, row, dogs[&Dog::focus][row]);
    }
}

void bolt(DogMoment& moment) {
    if (moment.time_is_up()) {
        moment.begin(DogActivity::come_back, moment.tuning.return_time, moment.tuning.return_time);
        moment.locomotion().stand(moment.id.slot);
        return come_back(moment);
    }
    const Angle facing = moment.locomotion().bodies[&Body::facing][moment.id.slot];
    moment.locomotion().go(moment.id.slot,
                           escape_from(moment.map(), moment.locomotion().standing, moment.at, moment.level, facing,
                                       moment.dog.focus, &moment.locomotion().barriers) *
                               moment.tuning.bolt);
}

void come_back(DogMoment& moment) {
    Dog& dog = moment.dog;
    const Body walker = moment.locomotion().bodies.get(dog.owner ? dog.owner.slot : moment.id.slot);
    const World& world = moment.world();
    const bool is_pet = world.has<Pet>(moment.id);
    const bool is_lost = moment.time_is_up() || !within(moment.at, walker.position, moment.tuning.return_range);
    if (!dog.owner || (is_lost && !is_pet)) {
        dog.owner = {};
        return moment.calm_down();
    }
    const Speed to_catch_up = min(length(walker.velocity) + 1_mps, moment.tuning.bolt);
    const Speed speed = is_pet ? max(moment.tuning.return_speed, to_catch_up) : moment.tuning.return_speed;
    const Journey journey =
        moment.locomotion().travel(moment.id.slot, {walker.position, walker.level, back_on_the_lead, speed, true});
    if (journey == Journey::arrived) {
        const bool can_be_held = is_living(world, dog.owner) && !walker.indoors;
        dog.on_lead = !is_pet || (world.get<Pet>(moment.id).lead && can_be_held);
        moment.calm_down();
        if (!dog.on_lead) moment.begin(DogActivity::heel);
    } else if (journey == Journey::failed) {
        // The way may open again.
        moment.locomotion().stand(moment.id.slot);
    }
}

void watch_for_cars(DogMoment& moment) {
    Dog& dog = moment.dog;
    const std::optional<Direction> away = way_from_cars(moment);
    if (!away) {
        dog.alarm_at = 0;
        return;
    }
    if (dog.alarm_at == 0) dog.alarm_at = moment.world().after(moment.tuning.reaction);
    if (moment.now() < dog.alarm_at) return;
    dog.alarm_at = 0;
    dog.focus = world_box.nearest(moment.at + *away * 10_m);
    moment.begin(DogActivity::dodge, 1_s, 1_s);
    moment.locomotion().characters[&Character::jump][moment.id.slot] = true;
}

void dodge(DogMoment& moment) {
    if (moment.time_is_up() || !way_from_cars(moment)) {
        moment.locomotion().stand(moment.id.slot);
        return moment.calm_down();
    }
    moment.locomotion().go(moment.id.slot, direction_of(moment.dog.focus - moment.at) * moment.tuning.dodge);
}

}  // namespace borough
