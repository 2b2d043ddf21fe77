#include "sim/city/traffic/junctions.hpp"

#include "sim/city/pedestrians/crossings.hpp"
#include "sim/city/traffic/course.hpp"
#include "sim/city/traffic/following.hpp"
#include "sim/city/traffic/making_way.hpp"

namespace borough {
namespace {

// A driver runs an amber light rather than brake harder than this.
constexpr Acceleration firm_braking = 4_mps2;

struct JunctionDecision {
    Hold hold = Hold::none;
    uint32_t by = no_row;
};

bool can_wait_on(const Lane& lane, const Car& car) { return !is_turn(lane) && lane.length > car.length() + 1_m; }

// If it speeds up at `rate`.
Seconds time_to_cover(Metres way, Speed speed, Speed top, Acceleration rate) {
    way = clamp(way, 0_m, 500_m);
    const Speed last = min(sqrt(speed * speed + rate * way * 2), max(top, speed));
    return min(way * 2 / max(speed + last, 0.1_mps), 1000_s);
}

bool has_yet_to_stop(const Car& car, const Passage& passage, const Map& map) {
    if (!passage.stop_sign || car.is_urgent()) return false;
    const bool is_at_line = distance_to_entry(car, passage.first, map) <= car.chassis.half_length + 1.5_m;
    // Behind something that stands at the line, this is as near as it can get.
    return car.speed > 0_mps || !(is_at_line || car.driver.hold == Hold::obstacle);
}

bool is_behind_waiting_car(const Car& car, Index<Lane> lane, Metres along, const Streets& streets) {
    bool found = false;
    streets.occupancy.for_each(lane, [&](const Occupant& other, const SeenCar&) {
        found = found || (other.row != car.row && other.along > along && !other.goes_on);
    });
    return found;
}

// A driver goes on at amber if it will be over the line with a second to spare.
bool must_stop_at(Index<Signal> signal, Metres to_line, const Car& car, const Streets& streets) {
    if (!signal || car.is_urgent()) return false;
    const SignalState state = light_of(streets.world, signal);
    return state.light == Light::red || (state.light == Light::amber && car.speed * (state.left - 1_s) < to_line);
}

// Cars that are moving and have leave to go on will make room. All others may come to stand on the lane,
// and a place is kept for one that has waited for it for too long.
JunctionDecision check_room(const Car& car, Index<Lane> exit, const Streets& streets) {
    const Metres spacing = streets.tuning.gap;
    Metres needed = car.length() + 0.5_m;
    Metres needed_behind = needed;
    Metres standing_tail = Metres::max();
    Metres last_along = Metres::max();
    uint32_t last = no_row;
    streets.occupancy.for_each(exit, [&](const Occupant& other, const SeenCar& seen) {
        if (other.row == car.row) return;
        const bool has_first_call =
            seen.yielded > streets.tuning.patience / 2 && seen.stalled > streets.tuning.patience &&
            seen.stalled > car.driver.stalled &&
            (seen.hold == Hold::full_exit || seen.hold == Hold::signal || seen.hold == Hold::priority);
        if (other.presence == Presence::waiting && !has_first_call) return;
        const bool stands = seen.speed < standing_speed;
        if (other.presence != Presence::tail && (stands || !other.goes_on))
            needed = min(needed + seen.half_length * 2 + spacing, world_limit);
        if (other.presence == Presence::cleared || other.presence == Presence::waiting) {
            needed_behind = min(needed_behind + seen.half_length * 2 + spacing, world_limit);
        } else if (stands) {
            standing_tail = min(standing_tail, other.along - seen.half_length);
        }
        // For finding rings, it waits for a car that is on the lane rather than for one that is coming.
        const Metres order = other.presence == Presence::on ? other.along : world_limit;
        if (std::pair(order, other.row) < std::pair(last_along, last)) {
            last_along = order;
            last = other.row;
        }
    });
    const bool fits = needed <= streets.map.lanes[exit].length && needed_behind <= standing_tail;
    return fits || last == no_row ? JunctionDecision{} : JunctionDecision{Hold::full_exit, last};
}

// One place where the car's path meets another, and the rules for whoever is on that other path.
class ConflictCheck {
public:
    ConflictCheck(const Car& car, Index<Lane> turn, Metres to_turn, const Conflict& conflict, const Streets& streets)
        : car_(car),
          turn_(streets.map.lanes[turn]),
          other_turn_(streets.map.lanes[conflict.other]),
          conflict_(conflict),
          streets_(streets),
          to_turn_(to_turn),
          theirs_(&conflict) {
        for (const Conflict& mirror : streets.map.conflicts[other_turn_.conflicts]) {
            if (mirror.other == turn) theirs_ = &mirror;
        }
    }

    bool must_wait_for(const Occupant& other, const SeenCar& seen) const {
        if (other.row == car_.row) return false;
        return other.presence == Presence::waiting ? gives_way_to(other, seen) : is_in_the_way(other, seen);
    }

private:
    bool merges() const {
        return streets_.map.lane_links[turn_.next][0].lane == streets_.map.lane_links[other_turn_.next][0].lane;
    }
    Seconds soonest(Metres way) const {
        return time_to_cover(way, car_.speed, limit_on(streets_.map, turn_), car_.tuning.acceleration);
    }
    Seconds latest(Metres way) const {
        return time_to_cover(way, car_.speed, turn_.speed_limit, car_.tuning.acceleration * 0.8_x);
    }

    bool is_in_the_way(const Occupant& other, const SeenCar& seen) const {
        const Metres to_clear = theirs_->leave + seen.half_length - other.along;
        if (to_clear <= 0_m) return false;
        if (merges()) {
            // From here on it follows the other as if they were on one lane.
            const Metres lead = to_turn_ + turn_.length - (other_turn_.length - other.along);
            return lead < car_.chassis.half_length + seen.half_length + 1_m || seen.speed < standing_speed;
        }
        if (seen.speed < 2_mps || other.presence == Presence::cleared) return true;
        const Metres to_reach = to_turn_ + conflict_.enter - car_.chassis.half_length;
        // In a long turn, the other may have yet to slow for the bend.
        return to_clear / min(seen.speed, other_turn_.speed_limit) + 0.5_s > soonest(to_reach);
    }

    bool gives_way_to(const Occupant& other, const SeenCar& seen) const {
        const Seconds patience = streets_.tuning.patience;
        // The longest wait wins, which orders any set of cars and so leaves no ring of them.
        const bool waited_longer = std::pair(seen.yielded, other.row) > std::pair(car_.driver.yielded, car_.row);
        if (streets_.light(other_turn_.signal) != Light::green) return false;
        if (seen.hold == Hold::priority && seen.yielded > patience && waited_longer) return true;
        if (other_turn_.stop_sign && seen.hold != Hold::priority) return false;
        // At an all-way stop, the first to have stopped goes first.
        if (other_turn_.stop_sign && turn_.stop_sign) return waited_longer && seen.speed < standing_speed;
        const bool runs_red = streets_.light(turn_.signal) != Light::green;
        if ((!conflict_.gives_way && !runs_red) || car_.driver.yielded > patience) return false;
        if (seen.speed < standing_speed) {
            const bool is_ready = seen.hold == Hold::priority || seen.hold == Hold::none ||
                                  (seen.hold == Hold::signal && other_turn_.signal);
            return is_ready && (waited_longer || car_.driver.yielded < 2_s);
        }
        if (seen.hold == Hold::full_exit) return false;
        const Metres to_clear = to_turn_ + conflict_.leave + car_.chassis.half_length;
        const Metres other_way = theirs_->enter - seen.half_length - other.along;
        return other_way < (latest(to_clear) + 1_s) * seen.speed;
    }

    const Car& car_;
    const Lane& turn_;
    const Lane& other_turn_;
    const Conflict& conflict_;
    const Streets& streets_;
    Metres to_turn_;
    const Conflict* theirs_;  // the same place, as the other turn has it
};

// A long vehicle has all that it sweeps to itself. Once it has waited a while, nobody new gets leave for any of that.
// Whoever must wait for one that is in a street is as good as facing a full one, and so holds up nobody else.
JunctionDecision check_sweeps(const Car& car, Index<Lane> lane, const Streets& streets) {
    JunctionDecision verdict;
    const auto counts = [&](uint32_t row, const SeenCar& seen) {
        return row != car.row && !(car.driver.may_ignore(Hold::priority) && seen.stalled > 3_s);
    };
    const auto waited_longer = [&](uint32_t row, const SeenCar& seen) {
        return std::pair(seen.yielded, row) > std::pair(car.driver.yielded, car.row);
    };
    const Hold hold = is_turn(streets.map.lanes[lane]) ? Hold::priority : Hold::full_exit;
    streets.occupancy.for_each_claim(lane, [&](const SweepClaim& claim, const SeenCar& seen) {
        if (counts(claim.row, seen) && (claim.has_leave || waited_longer(claim.row, seen))) verdict = {hold, claim.row};
    });
    if (car.fit == nullptr) return verdict;
    for (const SweptLane& swept : car.fit->swept_from(lane)) {
        if (hold != Hold::priority && swept.from > sweep_notice / 2) continue;
        const Lane& other_lane = streets.map.lanes[swept.lane];
        streets.occupancy.for_each(swept.lane, [&](const Occupant& other, const SeenCar& seen) {
            const bool has_its_turn = !is_turn(other_lane) && seen.hold == Hold::full_exit &&
                                      seen.yielded > streets.tuning.patience && waited_longer(other.row, seen);
            const bool is_there = other.along - seen.half_length <= other_lane.length;
            if (counts(other.row, seen) && (other.presence == Presence::waiting ? has_its_turn : is_there))
                verdict = {Hold::priority, other.row};
        });
    }
    return verdict;
}

JunctionDecision check_passage(const Car& car, const Passage& passage, const Streets& streets) {
    const Map& map = streets.map;
    if (streets.light(passage.signal) != Light::green && !car.is_urgent()) return {Hold::signal};
    if (has_yet_to_stop(car, passage, map)) return {Hold::stop_sign};
    if (!car.driver.may_ignore(Hold::full_exit)) {
        if (const JunctionDecision room = check_room(car, car.driver.route[passage.end - 1], streets);
            room.by != no_row)
            return room;
    }
    if (is_barred_by_siren(car, car.driver.route[passage.first], streets)) return {Hold::priority};
    JunctionDecision verdict;
    Metres to_turn = distance_to_entry(car, passage.first, map);
    for (uint32_t i = passage.first; i < passage.end && verdict.by == no_row && to_turn < 1000_m; ++i) {
        const Lane& turn = map.lanes[car.driver.route[i]];
        if (const uint32_t row = streets.occupancy.holder_of(turn.junction); row != no_row && row != car.row)
            return {Hold::priority, row};
        if (const JunctionDecision swept = check_sweeps(car, car.driver.route[i], streets); swept.by != no_row)
            return swept;
        for (const Conflict& conflict : map.conflicts[turn.conflicts]) {
            streets.occupancy.for_each(conflict.other, [&](const Occupant& other, const SeenCar& seen) {
                if (verdict.by != no_row || (car.driver.may_ignore(Hold::priority) && seen.stalled > 3_s)) return;
                if (ConflictCheck(car, car.driver.route[i], to_turn, conflict, streets).must_wait_for(other, seen))
                    verdict = {Hold::priority, other.row};
            });
        }
        const bool is_courteous =
            is_turn(turn) && !turn.signal && !car.is_urgent() && car.driver.yielded < streets.tuning.patience;
        if (verdict.by == no_row && is_courteous && somebody_is_owed_a_gap(streets.world, streets.neighbours, turn))
            return {Hold::priority};
        to_turn += turn.length;
    }
    return verdict;
}

// A driver who has faced a full street for long enough takes any other that has room.
void try_another_exit(Car& car, const Streets& streets) {
    const uint32_t first = car.driver.cleared;
    const Lane& from = streets.map.lanes[lane_before(car.driver, first)];
    const std::span<const LaneLink> links = streets.map.lane_links[from.next];
    Car trial = car;
    divert(trial, first, links[streets.world.random(car.id, "car.divert").below(links.size())].lane, streets);
    const Index<Lane> exit = trial.driver.route[passage_from(trial, first, streets.map).end - 1];
    if (!streets.closures.is_blind(exit) && check_room(trial, exit, streets).by == no_row) car = trial;
}

}  // namespace

Passage passage_from(const Car& car, uint32_t first, const Map& map) {
    Passage passage{first, first, {}};
    while (passage.end < route_window) {
        const Lane& lane = map.lanes[car.driver.route[passage.end++]];
        if (!passage.signal) passage.signal = lane.signal;
        passage.stop_sign = passage.stop_sign || lane.stop_sign;
        if (can_wait_on(lane, car)) break;
    }
    return passage;
}

Metres distance_to_entry(const Car& car, uint32_t entry, const Map& map) {
    Metres way = min(map.lanes[car.driver.lane].length - car.driver.along, 1000_m);
    for (uint32_t i = 0; i < entry; ++i) way = min(way + map.lanes[car.driver.route[i]].length, 1000_m);
    return way;
}

void reconsider_leave(Car& car, const Streets& streets) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    const Metres needed = braking_distance(car.speed, firm_braking) + car.chassis.half_length;
    Index<Lane> lane = driver.lane;
    Metres start = -driver.along;
    for (uint32_t i = 0; i < driver.cleared && start < 1000_m; ++i) {
        const Metres to_line = start + map.lanes[lane].length;
        if (to_line >= needed && can_wait_on(map.lanes[lane], car)) {
            if (is_held_up(driver, streets.tuning) ||
                must_stop_at(passage_from(car, i, map).signal, to_line - car.chassis.half_length, car, streets) ||
                is_behind_waiting_car(car, lane, -start, streets)) {
                driver.cleared = static_cast<uint8_t>(i);
                return;
            }
        }
        start = to_line;
        lane = driver.route[i];
    }
}

Acceleration care_at_red(const Car& car, const Streets& streets) {
    constexpr Speed careful_speed = 5_mps;
    const Map& map = streets.map;
    for (uint32_t i = 0; i < route_window / 2; ++i) {
        if (streets.light(map.lanes[car.driver.route[i]].signal) != Light::green)
            return approach(car.speed, careful_speed, distance_to_entry(car, i, map) - 1_m, streets.tuning);
    }
    return unhindered;
}

bool asks_early(const Car& car, Metres to_line, const Streets& streets) {
    const Map& map = streets.map;
    const Driver& driver = car.driver;
    if (driver.cleared == 0 || driver.cleared >= route_window || to_line > 70_m) return false;
    const Lane& next = map.lanes[driver.route[driver.cleared]];
    if (map.lanes[driver.route[driver.cleared - 1]].length > 30_m) return false;
    if (!next.signal) return next.conflicts.count == 0;
    const SignalState state = light_of(streets.world, next.signal);
    return state.light == Light::green &&
           state.left > time_to_cover(to_line, car.speed, 7_mps, streets.tuning.acceleration / 2);
}

bool is_queuing(const Car& car, const Streets& streets) {
    const uint32_t cleared = car.driver.cleared;
    if (cleared == 0) return is_behind_waiting_car(car, car.driver.lane, car.driver.along, streets);
    const Metres along = -distance_to_entry(car, cleared - 1, streets.map);
    return is_behind_waiting_car(car, car.driver.route[cleared - 1], along, streets);
}

JunctionUse use_of(Index<Junction> junction, const Car& car, const Streets& streets) {
    JunctionUse use = JunctionUse::idle;
    const Slice<Lane> turns = streets.map.junctions[junction].turns;
    for (uint32_t i = 0; i < turns.count; ++i) {
        streets.occupancy.for_each(turns[i], [&](const Occupant& other, const SeenCar& seen) {
            const bool crosses = other.presence != Presence::waiting && seen.speed >= standing_speed;
            if (other.row != car.row) use = std::max(use, crosses ? JunctionUse::busy : JunctionUse::wanted);
        });
    }
    return use;
}

void ask_leave(Car& car, const Streets& streets, Occupancy& occupancy) {
    const Map& map = streets.map;
    Driver& driver = car.driver;
    if (driver.cleared >= route_window) return;
    const Passage passage = passage_from(car, driver.cleared, map);
    if (!leads_to(map, lane_before(driver, passage.first), driver.route[passage.first])) return;
    const JunctionDecision verdict = check_passage(car, passage, streets);
    if (verdict.hold == Hold::none) {
        for (uint32_t i = passage.first; i < passage.end; ++i) {
            occupancy.add(driver.route[i], car.row, -distance_to_entry(car, i, map), Presence::cleared,
                          i + 1 < passage.end);
            occupancy.claim_sweep(driver.route[i], car.row, -car.chassis.half_length, true);
        }
        driver.cleared = static_cast<uint8_t>(passage.end);
        driver.yielded = {};
        if (driver.may_ignore(Hold::full_exit)) driver.edging = {};
        return;
    }
    // Something nearer than the line may be what really holds it.
    if (driver.hold != Hold::none && car.speed < standing_speed) return;
    driver.hold = verdict.hold;
    driver.held_by = verdict.by == no_row ? EntityId{} : streets.driver_of(verdict.by);
    if (verdict.hold == Hold::signal || verdict.hold == Hold::stop_sign || car.speed >= standing_speed) return;
    driver.yielded = min(driver.yielded + streets.interval, 10000_s);
    if (verdict.hold == Hold::full_exit && driver.yielded > streets.tuning.patience) try_another_exit(car, streets);
}

}  // namespace borough
