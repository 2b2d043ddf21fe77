#include "sim/city/dogs/dog_mind.hpp"

namespace borough {
namespace {

constexpr Metres nose_reach = 1.8_m;
constexpr Metres sniffing_distance = 0.4_m;
constexpr Seconds longest_lure = 2_s;
// It tests the air this often, and not at every decision.
constexpr Seconds scenting_interval = 0.5_s;
constexpr Ratio ground_scent_chance = 0.1_x;

// Where to stand to sniff the nearest scented prop.
std::optional<Point> prop_scent(const DogMoment& moment) {
    const Map& map = moment.map();
    std::optional<Point> best;
    map.prop_index().for_each(Box::around(moment.at, nose_reach), [&](uint32_t index) {
        const Prop& prop = map.props[index];
        const PropKind& kind = map.prop_kinds[prop.kind];
        if (prop.level != moment.level || !kind.scented) return;
        const Point beside = prop.at + direction_of(moment.at - prop.at) * (kind.radius + 0.25_m);
        if (!best || length_squared(beside - moment.at) < length_squared(*best - moment.at)) best = beside;
    });
    return best;
}

std::optional<Point> dog_scent(const DogMoment& moment) {
    const Columns<const Dog> dogs = moment.world().table<Dog>();
    std::optional<Point> found;
    moment.locomotion().neighbours.for_each_joined(Box::around(moment.at, nose_reach), moment.at, moment.level,
                                                   [&](const Neighbour& other) {
                                                       if (other.slot != moment.id.slot && dogs.has(other.slot))
                                                           found = (other.position + moment.at) / 2;
                                                   });
    return found;
}

void test_the_air(DogMoment& moment) {
    Dog& dog = moment.dog;
    dog.curious_from = moment.world().after(scenting_interval);
    const Surface underfoot = moment.surface_of(moment.at, moment.level);
    if (!is_off_the_road(underfoot)) return;
    const std::optional<Point> met = dog_scent(moment);
    std::optional<Point> scent = met ? met : prop_scent(moment);
    if (!scent && underfoot == Surface::ground && moment.random.chance(ground_scent_chance)) scent = moment.at;
    if (!scent || !is_off_the_road(moment.surface_of(*scent, moment.level)) ||
        moment.locomotion().barriers.stand_between(moment.at, *scent, moment.level)) {
        return;
    }
    if (met) moment.maybe_bark(BarkCause::dog);
    dog.focus = world_box.nearest(*scent);
    dog.lured = true;
    dog.curious_from = moment.world().after(longest_lure);
}

}  // namespace

bool follow_nose(DogMoment& moment, Speed speed) {
    Dog& dog = moment.dog;
    const auto lose_interest = [&] {
        dog.lured = false;
        dog.curious_from = moment.world().after(moment.tuning.sniff_every * moment.random.between(0.5_x, 1.5_x));
    };
    const bool is_curious = moment.is_curious();
    if (is_curious && dog.lured) {
        lose_interest();
    } else if (is_curious) {
        test_the_air(moment);
    }
    if (!dog.lured) return false;
    if (within(moment.at, dog.focus, sniffing_distance)) {
        lose_interest();
        moment.begin(DogActivity::sniff, moment.tuning.sniff_min, moment.tuning.sniff_max);
        moment.locomotion().stand(moment.id.slot);
    } else {
        moment.locomotion().go(moment.id.slot, clamp_length((dog.focus - moment.at) * 2.5_hz, speed));
    }
    return true;
}

// A taut lead ends a sniff early, so that the walker is held up for a moment at most.
void sniff(DogMoment& moment) {
    moment.locomotion().stand(moment.id.slot);
    const Dog& dog = moment.dog;
    const bool is_pulled = dog.taut_ticks >= moment.world().ticks(moment.tuning.taut);
    const bool is_left_behind = dog.on_lead && moment.map().has_height() &&
                                is_cut_off(moment, motion_of(moment.locomotion().bodies, dog.owner.slot));
    const bool is_outrun = dog.owner && !dog.on_lead &&
                           !within(moment.at, moment.locomotion().bodies[&Body::position][dog.owner.slot], loose_range);
    if (moment.time_is_up() || is_pulled || is_left_behind || is_outrun) moment.calm_down();
}

}  // namespace borough
