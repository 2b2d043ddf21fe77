#include "sim/city/pedestrians/pedestrian.hpp"

#include "sim/city/population.hpp"

namespace borough {
namespace {

constexpr Seconds longest_entry = 30_s;

struct Doorsteps {
    Effects<Slot> going_in;
    Effects<Slot> coming_out;
};

class PedestrianMind {
public:
    explicit PedestrianMind(World& world)
        : people_(world.table<Pedestrian>()),
          walking_(world, chunk_count(people_.size())),
          doorsteps_(world.cache<Doorsteps>()),
          crowd_(world.table<CrowdMember>()),
          walk_(world.single<PersonTuning>().walk) {
        doorsteps_.going_in.reset(chunk_count(people_.size()));
        doorsteps_.coming_out.reset(chunk_count(people_.size()));
    }

    void decide(Chunk chunk) const {
        SteeringBatch walks(walking_.locomotion);
        for_due_runs(walking_.world, chunk, [&](Chunk run) {
            walking_.fetch_ways(people_.untyped(), run);
            fetch_state(next_due_run(walking_.world, run, people_.size()));
            for (uint32_t row = run.begin; row < run.end; ++row) decide(run, row, walks);
            walks.finish();
        });
    }

    void decide(Chunk chunk, uint32_t row, SteeringBatch& walks) const {
        const Slot slot = people_.slot_of(row);
        const Locomotion& locomotion = walking_.locomotion;
        TripStage& activity = people_[&Pedestrian::activity][row];
        if (locomotion.claims.taken(slot) && activity != TripStage::indoors) {
            activity = TripStage::walk;
            walking_.forget_way(slot);
            return;
        }
        if (activity == TripStage::walk || activity == TripStage::wait) return walk_on(chunk, row, slot, walks);
        const bool time_is_up = locomotion.now >= people_[&Pedestrian::until][row];
        if (activity == TripStage::indoors) {
            // The crowd's own come out when the street is short of people.
            if (time_is_up && !crowd_.has(slot)) doorsteps_.coming_out.of(chunk).push_back(slot);
        } else if (time_is_up) {
            activity = TripStage::walk;
            walking_.forget_way(slot);
        } else if (activity == TripStage::enter) {
            approach_door(chunk, row, slot);
        } else {
            locomotion.stand(slot);
        }
    }

    void finish() const {
        World& world = walking_.world;
        walking_.finish();
        doorsteps_.going_in.for_each([&](Slot slot) { go_in(world, slot); });
        doorsteps_.coming_out.for_each([&](Slot slot) { come_out(world, world.id_of(slot)); });
    }

private:
    void fetch_state(Chunk run) const {
        // Most rows are near their neighbours in every table, and several share a cache line.
        constexpr uint32_t sampled_every = 6;
        using P = Pedestrian;
        for (uint32_t row = run.begin; row < run.end; row += sampled_every) {
            people_.prefetch(row, &P::activity, &P::pace, &P::goal, &P::goal_along, &P::until);
            walking_.fetch_state(people_.slot_of(row));
        }
    }

    Speed pace_of(uint32_t row) const { return min(walk_ * people_[&Pedestrian::pace][row], 20_mps); }

    void walk_on(Chunk chunk, uint32_t row, Slot slot, SteeringBatch& walks) const {
        const Stride stride = walking_.advance(chunk, slot, pace_of(row), walks, people_[&Pedestrian::goal][row]);
        people_[&Pedestrian::activity][row] = stride == Stride::waiting ? TripStage::wait : TripStage::walk;
        const bool is_on_a_walkway =
            stride == Stride::walking || stride == Stride::waiting || stride == Stride::strolling;
        if (is_on_a_walkway && has_arrived(row, slot)) {
            end_trip(row, slot);
        } else if (stride == Stride::nowhere) {
            walking_.locomotion.stand(slot);
            begin(row, TripStage::stand, 5_s);
        } else if (stride == Stride::blocked) {
            // A route could lead straight back, so it first strolls to the next fork.
            people_[&Pedestrian::goal][row] = {};
            people_[&Pedestrian::wants_route][row] = false;
        } else if (stride == Stride::strolling) {
            bool& wants_route = people_[&Pedestrian::wants_route][row];
            if (!wants_route) people_[&Pedestrian::since][row] = walking_.locomotion.now;
            wants_route = true;
        }
    }

    bool has_arrived(uint32_t row, Slot slot) const {
        const Map& map = walking_.map;
        const Index<Walkway> goal = people_[&Pedestrian::goal][row];
        const Index<Walkway> on = walking_.walkers[&Walker::way][walking_.walkers.row_of(slot)];
        const Walkway& way = map.walkways[on];
        if (on != goal && way.back != goal) return false;
        const Metres goal_along = people_[&Pedestrian::goal_along][row];
        const Metres along = position_on(map, way, walking_.locomotion.bodies[&Body::position][slot]).x;
        // Early enough that the walker has not yet turned onto the next walkway.
        return along + 1_m > min(on == goal ? goal_along : way.length - goal_along, way.length - way.half_width);
    }

    void end_trip(uint32_t row, Slot slot) const {
        people_[&Pedestrian::goal][row] = {};
        const Walkway& way = walking_.map.walkways[walking_.walkers[&Walker::way][walking_.walkers.row_of(slot)]];
        if (walking_.map.doors.has(people_[&Pedestrian::door][row])) return begin(row, TripStage::enter, longest_entry);
        // Nobody lingers where they would block the way.
        const bool has_room = way.surface != Surface::shared && way.half_width > 0.9_m;
        begin(
            row, TripStage::stand,
            has_room ? walking_.world.random(walking_.world.id_of(slot), "pedestrian.pause").between(2_s, 10_s) : 0_s);
    }

    void approach_door(Chunk chunk, uint32_t row, Slot slot) const {
        const Index<Door> door = people_[&Pedestrian::door][row];
        if (!walking_.map.doors.has(door)) return;
        const Offset to_door = walking_.map.doors[door].at - walking_.locomotion.bodies[&Body::position][slot];
        if (length_squared(to_door) < squared(0.4_m)) doorsteps_.going_in.of(chunk).push_back(slot);
        walking_.locomotion.walk(slot, {direction_of(to_door), pace_of(row)});
    }

    void begin(uint32_t row, TripStage activity, Seconds duration) const {
        people_[&Pedestrian::activity][row] = activity;
        people_[&Pedestrian::until][row] = walking_.world.after(duration);
    }

    void go_in(World& world, Slot slot) const {
        const PedestrianTuning tuning = world.single<PedestrianTuning>();
        begin(people_.row_of(slot), TripStage::indoors,
              world.random(world.id_of(slot), "pedestrian.stay").between(tuning.stay_min, tuning.stay_max));
        walking_.locomotion.stand(slot);
        walking_.forget_way(slot);
        world.table<Body>()[&Body::indoors][slot] = true;
        world.table<Body>()[&Body::velocity][slot] = {};
    }

    Columns<Pedestrian> people_;
    Walking walking_;
    Doorsteps& doorsteps_;
    Columns<const CrowdMember> crowd_;
    Speed walk_;
};

void decide_pedestrians(World& world) {
    const PedestrianMind mind(world);
    for_chunks(world.executor(), world.table<Pedestrian>().size(), [&](Chunk chunk) { mind.decide(chunk); });
    mind.finish();
}

Status draw_pace(Spawning& spawning) {
    World& world = spawning.world;
    Ratio& pace = world.table<Pedestrian>()[&Pedestrian::pace][world.row_of<Pedestrian>(spawning.entity)];
    const Ratio half_spread = world.single<PedestrianTuning>().pace_spread / 2;
    Random random = world.random(spawning.entity, "pedestrian.pace");
    const Ratio first = random.between(-half_spread, half_spread);
    // The sum of two draws makes the extremes rare.
    if (pace == 0_x) pace = 1_x + first + random.between(-half_spread, half_spread);
    return {};
}

}  // namespace

void come_out(World& world, EntityId pedestrian) {
    Pedestrian person = world.get<Pedestrian>(pedestrian);
    world.table<Body>()[&Body::indoors][pedestrian.slot] = false;
    if (world.map().doors.has(person.door)) {
        const Door& door = world.map().doors[person.door];
        const bool turns_back = world.random(pedestrian, "pedestrian.leave").chance(0.5_x);
        Walking(world, 0).set_out(pedestrian.slot, turns_back ? world.map().walkways[door.walkway].back : door.walkway);
    }
    world.put(pedestrian, Pedestrian{.pace = person.pace, .since = world.tick()});
}

void register_pedestrians(Registry& registry) {
    registry.component<Pedestrian, Walker>();
    registry.single<PedestrianTuning>();
    registry.on_spawn<Pedestrian>(draw_pace);
    registry.on<Teleported>([](World& world, Teleported& event) {
        if (world.has<Walker>(event.entity)) world.put(event.entity, Walker{});
    });
    registry.prefab(
        "pedestrian",
        {{"kind", "pedestrian"}, {"body", {}}, {"character", {}}, {"walker", {}}, {"pedestrian", {}}, {"health", {}}});
    registry.system(Stage::decide, "pedestrians", decide_pedestrians);
    registry.system(Stage::decide, "trips", plan_trips);
}

}  // namespace borough
