// What must hold of the lights at every tick, whatever the traffic.

#include "sim/city/traffic/signal_control.hpp"
#include "sim/city/traffic/signal_detectors.hpp"
#include "sim/mechanics/lights.hpp"
#include "tests/sim/traffic/town.hpp"
#include "tests/support/optimised.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

// It judges by the lanes and crossings themselves, and not by what the controllers make of the plans.
class ConflictMonitor {
public:
    explicit ConflictMonitor(const World& world) : world_(world), map_(world.map()), seen_(map_.signals.size()) {
        for (const Lane& turn : map_.lanes) {
            if (!turn.signal) continue;
            for (const Conflict& conflict : map_.conflicts[turn.conflicts])
                forbid(turn.signal, map_.lanes[conflict.other].signal, car_clearance);
            for (const Crossing& crossing : map_.crossings) {
                if (!crossing.signal || !leads_over(turn, crossing)) continue;
                forbid(turn.signal, crossing.signal, car_clearance);
                forbid(crossing.signal, turn.signal, real(distance(crossing.from, crossing.to)) / 1.3);
            }
        }
    }

    void watch() {
        const double now = static_cast<double>(world_.tick()) / world_.tick_rate();
        for (uint32_t i = 0; i < seen_.size(); ++i) watch_signal({i}, now);
        if (world_.tick() % world_.tick_rate() == 0) watch_waits();
        for (const auto& [pair, clearance] : forbidden_) {
            if (seen_[pair.second].light == Light::red) continue;
            const Seen& other = seen_[pair.first];
            if (other.light != Light::red || now - other.green_at < clearance)
                FAIL("signal ", pair.second, " is lit at ", now, " s, and ", pair.first, " was green at ",
                     other.green_at);
        }
    }

    size_t conflicts() const { return forbidden_.size(); }

    int greens = 0;
    int off_plan = 0;      // sightings
    int longest_wait = 0;  // in seconds

private:
    static constexpr double car_clearance = 4;  // amber, and then all red

    struct Seen {
        Light light = Light::red;
        double since = -1;  // not known
        double green_at = -1000;
        double promised_until = 0;
        int waited = 0;
        std::optional<Light> announced;
    };

    bool leads_over(const Lane& turn, const Crossing& crossing) const {
        const std::span<const LanePoint> points = map_.lane_points[turn.points];
        for (size_t i = 1; i < points.size(); ++i) {
            if (segments_cross(points[i - 1].at, points[i].at, crossing.from, crossing.to)) return true;
        }
        return false;
    }

    // Turning cars give way to some streams, and the plan lights those together.
    void forbid(Index<Signal> first, Index<Signal> second, double clearance) {
        for (Tick tick = 0; tick < real(map_.signals[first].cycle); ++tick) {
            const auto is_lit = [&](Index<Signal> one) {
                return signal_state(map_.signals[one], tick, 1).light != Light::red;
            };
            if (is_lit(first) && is_lit(second)) return;
        }
        forbidden_[{first.value, second.value}] = clearance;
    }

    // A call can just miss its turn in the plan, but never the one after.
    void watch_waits() {
        std::vector<SignalCall> calls(seen_.size());
        detect_calls(world_, world_.cache<SignalPlans>(), calls);
        for (uint32_t i = 0; i < seen_.size(); ++i) {
            Seen& seen = seen_[i];
            seen.waited = calls[i].first == 0 && seen.light != Light::green ? seen.waited + 1 : 0;
            REQUIRE(seen.waited < 2 * real(map_.signals[i].cycle));
            longest_wait = std::max(longest_wait, seen.waited);
        }
    }

    void watch_signal(Index<Signal> index, double now) {
        const Signal& signal = map_.signals[index];
        const SignalHead head = head_of(world_, index);
        const SignalState state = light_of(world_, index);
        const uint32_t rate = world_.tick_rate();
        Seen& seen = seen_[index.value];
        if (world_.tick() % rate == 0) {
            REQUIRE(seen.announced.value_or(state.light) == state.light);
            if (head.actuated) seen.announced = light_at(head, signal, world_.tick() + rate, rate).light;
            off_plan += state.light != signal_state(signal, world_.tick(), rate).light ? 1 : 0;
        }
        if (state.light != seen.light) {
            if (world_.tick() > 1) check_change(signal, seen, state.light, now);
            seen.light = state.light;
            seen.since = world_.tick() > 1 ? now : -1;
        }
        if (state.light == Light::green) seen.green_at = now;
        if (head.actuated) seen.promised_until = std::max(seen.promised_until, now + real(state.left));
    }

    void check_change(const Signal& signal, const Seen& seen, Light next, double now) {
        REQUIRE(now > seen.promised_until - 0.001);
        const Light after_green = signal.amber > 0_s ? Light::amber : Light::red;
        REQUIRE(next == (seen.light == Light::red     ? Light::green
                         : seen.light == Light::green ? after_green
                                                      : Light::red));
        if (seen.since < 0) return;
        if (seen.light == Light::amber) REQUIRE(now - seen.since == real(signal.amber));
        if (seen.light == Light::green) REQUIRE(now - seen.since >= (signal.amber > 0_s ? 5 : 4));
        greens += next == Light::green ? 1 : 0;
    }

    const World& world_;
    const Map& map_;
    std::vector<Seen> seen_;
    std::map<std::pair<uint32_t, uint32_t>, double> forbidden_;  // the seconds from one's green to the other's
};

// Three to six arms, at any angles and of any widths.
std::shared_ptr<const Map> signalled_star(Random& random) {
    bake::Layout layout;
    const int arms = 3 + static_cast<int>(random.below(4));
    for (int arm = 0; arm < arms; ++arm) {
        const double degrees = 360.0 * arm / arms + random.below(20);
        const int lanes = 1 + static_cast<int>(random.below(2));
        layout.streets.push_back({.points = {{0, 0}, bake::heading(degrees * bake::degree) * 110},
                                  .lanes_forward = lanes,
                                  .lanes_backward = lanes});
    }
    layout.signals.push_back({});
    return baked(layout);
}

// The world begins on its plans, as one of release 0.1 does, and goes back to them at the end.
void check_signal_safety(const std::shared_ptr<const Map>& map, Random& random) {
    Town town(map, {.seed = random.below(1000),
                    .tick_rate = 10,
                    .commands = {tune("population.cars", 3 + random.below(14)),
                                 tune("population.pedestrians", random.below(40)), tune("tuning.pedestrian.trip", 60),
                                 tune("tuning.signal.actuated", false)}});
    ConflictMonitor monitor(town.world);
    REQUIRE(monitor.conflicts() > 0);
    double cycle = 0;
    for (const Signal& signal : map->signals) cycle = std::max(cycle, real(signal.cycle));
    const auto run = [&](double seconds) {
        monitor.off_plan = 0;
        town.run(seconds, [&] { monitor.watch(); });
        return monitor.off_plan;
    };
    CHECK(run(1 + random.below(400) / 10.0) == 0);
    town.world.table<SignalTuning>().set(0, {true});
    CHECK(run(200) > 0);
    town.world.table<SignalTuning>().set(0, {false});
    run(cycle);
    CHECK(run(cycle) == 0);
    CHECK(monitor.greens > 10);
    CHECK(monitor.longest_wait > 0);
}

TEST_CASE("signals keep their clearances, their minimum greens and their word, at any junction and in any traffic") {
    for (uint64_t seed = 1; seed <= 8; ++seed) {
        INFO("seed ", seed);
        Random random(seed, 0, {}, "test.signals");
        check_signal_safety(signalled_star(random), random);
    }
}

TEST_CASE("signals are actuated, and as safe, on a baked map of release 0.1") {
    Random random(1, 0, {}, "test.signals");
    const std::string path = source_dir() / "tests/releases/0.1/town.map";
    check_signal_safety(bake::load_map({.kind = bake::MapSource::Kind::file, .path = path}).or_throw(), random);
}

TEST_CASE("signals are as safe and as fair in the dense traffic of Helsinki" * doctest::test_suite("real_maps") *
          doctest::skip(!has_real_maps() || !is_optimised)) {
    const std::string path = real_map_file("helsinki-centre.osm.pbf");
    Town town(bake::load_map({.kind = bake::MapSource::Kind::file, .path = path}).or_throw(),
              {.tick_rate = 10, .commands = {tune("population.cars", 750), tune("population.pedestrians", 3000)}});
    ConflictMonitor monitor(town.world);
    town.run(300, [&] { monitor.watch(); });
    MESSAGE(monitor.greens, " greens, and the longest wait for one was ", monitor.longest_wait, " s");
    CHECK(monitor.conflicts() > 100);
    CHECK(monitor.off_plan > 0);
}

}  // namespace
}  // namespace borough::test
