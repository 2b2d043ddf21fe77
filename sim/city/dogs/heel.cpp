#include "sim/city/dogs/dog_mind.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/movement/walls.hpp"

namespace borough {
namespace {

constexpr Metres narrower_than_a_car = 1.6_m;
constexpr Speed walker_is_still = 0.2_mps;
constexpr Rate closing_rate = 1.6_hz;
// A dog aims no further round its walker than this, so it circles to the far side and never cuts through.
constexpr Angle circling_step = 55_deg;
constexpr Angle behind = 180_deg;

// Ahead and behind, a dog keeps a longer lead than at the side.
Metres spot_distance(const DogTuning& tuning, Angle from_facing) {
    return min(0.75_m + 0.6_m * abs(cos(from_facing)), tuning.lead * 0.7_x);
}

bool suits(const DogMoment& moment, const Motion& walker, Surface under_walker, Point spot) {
    constexpr Metres berth = 0.22_m;
    if (!moment.open.vouches_for(moment.dog.owner.slot, walker.position, spot, walker.level, berth) &&
        !way_is_clear(moment.map(), walker.position, spot, walker.level, berth))
        return false;
    if (moment.locomotion().standing.stand_between(walker.position, spot, walker.level, berth)) return false;
    Index<NavCell> near = moment.dog.cell;
    const Surface surface = surface_near(moment.map(), spot, walker.level, near);
    return is_off_the_road(surface) || surface == under_walker;
}

// The spot as it will be in a moment, so that the dog stops at a kerb and not after it.
std::optional<Offset> heel_offset(DogMoment& moment, const Motion& walker) {
    const Surface under_walker = moment.surface_of(walker.position, walker.level);
    const Angle wanted = walker.facing + (under_walker == Surface::shared ? behind : moment.dog.spot);
    const Angle bearing = turned_toward(angle_of(moment.at - walker.position), wanted, circling_step.raw);
    for (const Ratio closeness : {1_x, 0.7_x}) {
        const Offset offset =
            direction_of(bearing) * (spot_distance(moment.tuning, bearing - walker.facing) * closeness);
        const Point ahead = walker.position + offset * 1.15_x + walker.velocity * 0.25_s;
        if (suits(moment, walker, under_walker, ahead)) return offset;
    }
    return std::nullopt;
}

// It keeps to the line between the two, where one of them has just been, or falls in behind if that is in the road.
Offset offset_with_no_spot(DogMoment& moment, const Motion& walker) {
    const Offset as_it_is = direction_of(moment.at - walker.position) * 0.7_m;
    const bool is_in_the_road = !is_off_the_road(moment.surface_of(walker.position + as_it_is, walker.level)) &&
                                is_off_the_road(moment.surface_of(walker.position, walker.level));
    if (!is_in_the_road) return as_it_is;
    return direction_of(turned_toward(angle_of(as_it_is), walker.facing + behind, circling_step.raw)) * 0.7_m;
}

// Beside a walker who waits, stepping round others could take it off the kerb.
bool nears_the_road(DogMoment& moment, const Motion& walker) {
    if (length_squared(walker.velocity) > squared(walker_is_still * 2)) return false;
    const Point soon = moment.at + moment.locomotion().bodies[&Body::velocity][moment.id.slot] * 0.5_s;
    return !is_off_the_road(moment.surface_of(soon, moment.level)) &&
           is_off_the_road(moment.surface_of(walker.position, walker.level));
}

Speed catching_up_speed(const DogMoment& moment, const Motion& walker) {
    return max(moment.tuning.trot, min(length(walker.velocity), 30_mps) + 1_mps);
}

// Among floors, the place where it last saw its walker may be overhead, so it goes round by a path.
void find_way_to_walker(DogMoment& moment, const Motion& walker) {
    if (moment.dog.activity != DogActivity::heel) moment.begin(DogActivity::heel);
    moment.dog.lured = false;
    const Goal goal{walker.position, walker.level, 0.5_m, catching_up_speed(moment, walker), true};
    // The way may open again.
    if (moment.locomotion().travel(moment.id.slot, goal) == Journey::failed) moment.locomotion().stand(moment.id.slot);
}

void go_to_spot(DogMoment& moment, const Motion& walker, bool follows_trail) {
    Dog& dog = moment.dog;
    const Speed fastest = catching_up_speed(moment, walker);
    const bool holds_back = nears_the_road(moment, walker);
    Velocity wanted;
    if (follows_trail) {
        wanted = direction_of(dog.trail - moment.at) * fastest;
    } else {
        if (moment.level == walker.level) dog.trail = walker.position;
        const std::optional<Offset> offset = holds_back ? std::nullopt : heel_offset(moment, walker);
        if (!offset) dog.spot = behind;
        const Offset aim = offset ? *offset : offset_with_no_spot(moment, walker);
        wanted = walker.velocity + (walker.position + aim - moment.at) * closing_rate;
    }
    const Speed speed = length(wanted);
    if (speed < 0.25_mps) return moment.locomotion().stand(moment.id.slot);
    Heading& course = moment.walks.add(moment.id.slot);
    course = {direction_of(wanted, speed), min(speed, fastest)};
    course.companion = dog.owner.slot;
    course.clear_of_parking = within(moment.at, walker.position, narrower_than_a_car);
    if (!moment.locomotion().standing.empty()) course.straight_for = 0.3_m;
    // Left behind, it squeezes past people sooner than drag on the lead.
    course.pushing = !within(moment.at, walker.position, moment.tuning.lead * 0.7_x);
    course.room_left = course.room_right = holds_back ? 0_m : 0.25_m;
}

}  // namespace

bool is_cut_off(const DogMoment& moment, const Motion& walker) {
    if (has_missed_ramp(moment.map(), moment.at, moment.level, walker)) return true;
    const StandingBodies& standing = moment.locomotion().standing;
    const bool has_room_between = standing.has_loose() || !within(moment.at, walker.position, narrower_than_a_car);
    if (has_room_between && standing.stand_between(moment.at, walker.position, moment.level, 0.05_m)) return true;
    return !moment.open.vouches_for(moment.dog.owner.slot, moment.at, walker.position, moment.level, 0_m) &&
           wall_between(moment.map(), moment.at, walker.position, moment.level);
}

void walk_to_heel(DogMoment& moment) {
    Dog& dog = moment.dog;
    const Motion walker = motion_of(moment.locomotion().bodies, dog.owner.slot);
    if (length_squared(walker.velocity) > squared(walker_is_still)) dog.walker_moved_at = moment.now();
    const bool has_lost_touch = is_cut_off(moment, walker);
    if (has_lost_touch && moment.map().has_height()) return find_way_to_walker(moment, walker);
    if (moment.now() - dog.walker_moved_at >= moment.world().ticks(moment.tuning.sit_after) && dog.taut_ticks == 0) {
        dog.activity = DogActivity::sit;
        return moment.locomotion().stand(moment.id.slot);
    }
    if (dog.activity != DogActivity::heel) {
        if (dog.activity == DogActivity::sit) moment.maybe_bark(BarkCause::setting_off);
        moment.begin(DogActivity::heel);
    }
    const bool scent_is_in_reach =
        !dog.lured || within(dog.focus, walker.position, dog.on_lead ? moment.tuning.lead : loose_range);
    dog.lured = dog.lured && scent_is_in_reach;
    if (follow_nose(moment, moment.tuning.trot * 0.8_x)) return;
    if (moment.time_is_up()) {
        moment.begin(DogActivity::heel, moment.tuning.spot_min, moment.tuning.spot_max);
        dog.spot = dog.spot + Angle::from_steps((90_deg).raw * (1 + moment.random.below(3)));
    }
    go_to_spot(moment, walker, has_lost_touch);
}

}  // namespace borough
