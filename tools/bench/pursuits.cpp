#include "tools/bench/pursuits.hpp"

#include <cstdio>

#include "sim/city/places.hpp"
#include "sim/city/tasks.hpp"
#include "sim/city/traffic/driver.hpp"
#include "sim/city/traffic/road_search.hpp"
#include "sim/map/queries.hpp"
#include "sim/mechanics/health.hpp"
#include "sim/mechanics/movement/walls.hpp"
#include "sim/mechanics/vehicle_collisions.hpp"
#include "sim/mechanics/vehicles.hpp"
#include "sim/world/prefabs.hpp"

namespace borough::bench {
namespace {

constexpr int pursuit_rounds = 40;
constexpr size_t pursuits_at_once = 5;
constexpr Seconds time_allowed = 45_s;
constexpr Metres arrives_within = 15_m;
constexpr Metres widest_pavement = 15_m;
constexpr double least_share = 0.95;

struct Dispatch {
    EntityId car;
    Place from;
    Place to;
    std::string target;
    bool is_by_street = false;  // and not on a footpath, which may be where no car can get
    bool has_arrived = false;
};

struct Tally {
    int sent = 0;
    int arrived = 0;
};

Place place_of(const World& world, EntityId entity) {
    const Body body = world.get<Body>(entity);
    return {body.position, body.level, body.facing};
}

int whole_metres(Metres metres) { return metres.raw / fixed_one; }

class PursuitTrials {
public:
    explicit PursuitTrials(Subject& subject)
        : subject_(subject), world_(subject.world()), random_(world_.random({}, "bench.pursuits")) {}

    void run_round() {
        sent_.clear();
        for (int draws = 0; sent_.size() < pursuits_at_once; ++draws) {
            if (draws == 10'000) throw BadInput("the scenario has too few cars within 250 m of a pavement");
            try_dispatch();
        }
        const Tick began = world_.tick();
        while (world_.tick() - began < world_.ticks(time_allowed) &&
               !std::ranges::all_of(sent_, &Dispatch::has_arrived)) {
            subject_.step();
            count_accidents();
            note_arrivals(static_cast<double>(world_.tick() - began) / world_.tick_rate());
        }
        for (const Dispatch& dispatch : sent_) finish(dispatch);
        subject_.step();
    }

    bool report() const {
        std::printf("Within 15 m in 45 s: %d of %d sent to pavements, and %d of %d sent to footpaths\n",
                    pavements_.arrived, pavements_.sent, footpaths_.arrived, footpaths_.sent);
        if (!times_.values.empty()) std::printf("  The median took %.1f s\n", times_.median());
        std::printf("  %d people were hit, and there were %d crashes\n", hits_, crashes_);
        return hits_ == 0 && pavements_.arrived >= least_share * pavements_.sent;
    }

private:
    bool is_sent(EntityId car) const { return std::ranges::count(sent_, car, &Dispatch::car) > 0; }

    void try_dispatch() {
        const Map& map = world_.map();
        const Columns<const Driver> drivers = world_.table<Driver>();
        if (drivers.size() == 0 || world_.cache<Pavements>().empty()) return;
        const Pavements::Spot spot = world_.cache<Pavements>().draw(map, random_, 0, 1);
        const Place to = place_on(map, spot.walkway, spot.along, spot.aside);
        if (surface_at(map, to.at, to.level) != Surface::pavement) return;
        const Index<Prefab> plain_car{prefabs_of(world_).holding("car")};
        const uint32_t first = random_.below(drivers.size());
        for (uint32_t i = 0; i < drivers.size(); ++i) {
            const EntityId car = world_.id_of(drivers.slot_of((first + i) % drivers.size()));
            const Place from = place_of(world_, car);
            const bool is_free = !world_.has<Task>(car) && !is_sent(car) && world_.get<Driver>(car).lane &&
                                 world_.table<SlotState>()[&SlotState::prefab][car.slot] == plain_car;
            if (!is_free || !within(from.at, to.at, 250_m)) continue;
            const std::optional<Metres> by_road = road_distance(world_, from, to);
            if (by_road && *by_road >= 60_m && *by_road <= 250_m) return send(car, from, to);
        }
    }

    void send(EntityId car, const Place& from, const Place& to) {
        const std::string target = "target" + std::to_string(sent_.size());
        subject_.order({"spawn", {{"prefab", "pedestrian"}, {"name", target}, {"at", to.at}, {"level", to.level}}});
        subject_.order({"stand", {{"entity", target}}});
        subject_.order({"pursue", {{"entity", car}, {"target", target}}});
        const LaneFoot street = nearest_feet(world_, to, 0_m, LaneKinds::with_turns).at(0);
        const bool is_by_street = street.gap < widest_pavement && street.place.level == to.level &&
                                  !wall_between(world_.map(), street.place.at, to.at, to.level);
        sent_.push_back({car, from, to, target, is_by_street});
    }

    void count_accidents() {
        for (const Act& act : world_.acts()) {
            if (const std::optional<Refused> refused = act.as<Refused>())
                throw BadInput(std::string(refused->reason.view()));
            const std::optional<Hit> hit = act.as<Hit>();
            const std::optional<Crash> crash = act.as<Crash>();
            hits_ += hit && hit->weapon.view() == "car" && is_sent(act.by) ? 1 : 0;
            crashes_ += crash && (is_sent(act.by) || is_sent(crash->target)) ? 1 : 0;
        }
    }

    void note_arrivals(double seconds) {
        for (Dispatch& dispatch : sent_) {
            const Place now = place_of(world_, dispatch.car);
            if (dispatch.has_arrived ||
                gap_in_space(world_.map(), now, dispatch.to.at, dispatch.to.level) > arrives_within)
                continue;
            dispatch.has_arrived = true;
            times_.add(seconds);
        }
    }

    void finish(const Dispatch& dispatch) {
        const Point at = place_of(world_, dispatch.car).at;
        Tally& tally = dispatch.is_by_street ? pavements_ : footpaths_;
        ++tally.sent;
        tally.arrived += dispatch.has_arrived ? 1 : 0;
        if (!dispatch.has_arrived) {
            std::printf("  late at tick %u: from %d,%d for %d,%d, it got to %d,%d\n", world_.tick(),
                        whole_metres(dispatch.from.at.x), whole_metres(dispatch.from.at.y),
                        whole_metres(dispatch.to.at.x), whole_metres(dispatch.to.at.y), whole_metres(at.x),
                        whole_metres(at.y));
        }
        subject_.order({"resume", {{"entity", dispatch.car}}});
        subject_.order({"despawn", {{"entity", dispatch.target}}});
    }

    Subject& subject_;
    const World& world_;
    Random random_;
    std::vector<Dispatch> sent_;
    Tally pavements_;
    Tally footpaths_;
    Series times_;
    int hits_ = 0;
    int crashes_ = 0;
};

}  // namespace

bool time_pursuits(const Registry& registry, const scenario::LoadRequest& request) {
    Subject subject(registry, request);
    PursuitTrials trials(subject);
    for (int round = 0; round < pursuit_rounds; ++round) trials.run_round();
    return trials.report();
}

}  // namespace borough::bench
