#include "sim/city/dogs/dog_mind.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres passing_distance = 1.5_m;
constexpr Metres a_pace = 1_m;
constexpr Metres lost_them = 6_m;

EntityId passer_by(const DogMoment& moment) {
    const Columns<const Animal> animals = moment.world().table<Animal>();
    EntityId found;
    moment.locomotion().neighbours.for_each_joined(
        Box::around(moment.at, passing_distance), moment.at, moment.level, [&](const Neighbour& other) {
            const bool is_walking = length_squared(other.velocity) > squared(0.5_mps);
            if (other.is_character && is_walking && !animals.has(other.slot)) found = moment.world().id_of(other.slot);
        });
    return found;
}

void follow_someone(DogMoment& moment) {
    const uint32_t slot = moment.world().row_of<Body>(moment.dog.followed);
    const Body leader = moment.locomotion().bodies.get(slot == no_row ? moment.id.slot : slot);
    const bool is_gone = slot == no_row || leader.indoors || !within(moment.at, leader.position, lost_them) ||
                         !Seams(moment.map()).lead_to(moment.at, moment.level, leader.position, leader.level) ||
                         moment.locomotion().barriers.stand_between(moment.at, leader.position, moment.level);
    if (is_gone || moment.time_is_up() || !is_off_the_road(moment.surface_of(leader.position, leader.level))) {
        return moment.calm_down();
    }
    // Straight after them, once they are past: a dog that aimed behind an oncoming walker would run into them.
    const Offset to_leader = leader.position - moment.at;
    const Metres gap = length(to_leader);
    const Direction toward = direction_of(to_leader, gap);
    const Speed speed = min(dot(leader.velocity, toward) + (gap - a_pace) * 1.2_hz, moment.tuning.trot);
    if (speed < 0.2_mps) return moment.locomotion().stand(moment.id.slot);
    moment.walks.add(moment.id.slot) = {
        .ahead = toward, .speed = speed, .room_left = 0.25_m, .room_right = 0.25_m, .companion = slot};
}

void indulge_whims(DogMoment& moment) {
    const Seconds interval = decision_interval(moment.world());
    const bool rests = moment.random.chance(moment.tuning.whim * interval);
    // A passer-by is near for about a second.
    const bool would_follow = moment.random.chance(moment.tuning.follow_chance * 1_hz * interval);
    if ((!rests && !would_follow) || !is_off_the_road(moment.surface_of(moment.at, moment.level))) return;
    if (rests) {
        moment.random.chance(0.5_x) ? moment.begin(DogActivity::stand, 2_s, 5_s)
                                    : moment.begin(DogActivity::sit, 4_s, 10_s);
    } else if (const EntityId someone = passer_by(moment)) {
        moment.dog.followed = someone;
        moment.begin(DogActivity::follow, 6_s, 15_s);
    }
}

void turn_back_at_gates(const DogMoment& moment) {
    const Walking& walking = moment.walking;
    const Index<Walkway> on = walking.walkers[&Walker::way][walking.walkers.row_of(moment.id.slot)];
    if (!moment.map().walkways.has(on)) return;
    const Walkway& way = moment.map().walkways[on];
    if (moment.locomotion().barriers.gate_between(moment.at, moment.at + way.direction * 1_m, moment.level))
        walking.set_out(moment.id.slot, way.back);
}

void wander(DogMoment& moment) {
    const bool was_lured = moment.dog.lured;
    if (follow_nose(moment, moment.tuning.wander)) return;
    if (was_lured) moment.walking.forget_way(moment.id.slot);
    turn_back_at_gates(moment);
    if (moment.walking.advance(moment.chunk, moment.id.slot, moment.tuning.wander, moment.walks) == Stride::nowhere) {
        // With no pavement anywhere, it ambles where it is.
        const Angle turn = Angle::from_steps(int64_t{moment.random.below((20_deg).raw)} - (10_deg).raw);
        const Direction ahead = direction_of(moment.locomotion().bodies[&Body::facing][moment.id.slot] + turn);
        const bool is_open =
            clearance(moment.map(), world_box.nearest(moment.at + ahead * 0.6_m), moment.level, 1_m) > 0.3_m;
        moment.walks.add(moment.id.slot) = {is_open ? ahead : left_of(ahead), moment.tuning.wander};
    }
    indulge_whims(moment);
}

}  // namespace

void live_as_stray(DogMoment& moment) {
    switch (moment.dog.activity) {
        case DogActivity::wander: return wander(moment);
        case DogActivity::follow: return follow_someone(moment);
        default:
            moment.locomotion().stand(moment.id.slot);
            if (!moment.time_is_up()) return;
            if (moment.dog.activity == DogActivity::sit) moment.maybe_bark(BarkCause::setting_off);
            moment.calm_down();
    }
}

}  // namespace borough
