// The tick beside its peers and beside itself, in interleaved rounds of one run.

#include <cstdio>

#include "protocol/io/executors/executors.hpp"
#include "protocol/io/log.hpp"
#include "sim/city/city.hpp"
#include "sim/city/population.hpp"
#include "sim/mechanics/vector/targets.hpp"
#include "sim/world/checkpoint.hpp"
#include "tools/bench/detour_peer.hpp"
#include "tools/bench/each.hpp"
#include "tools/bench/minds.hpp"
#include "tools/bench/pursuits.hpp"
#include "tools/bench/subject.hpp"
#include "tools/bench/sumo_peer.hpp"

namespace borough::bench {
namespace {

constexpr int ticks_per_round = 240;

double cpu_time_per_entity(Subject& subject, int ticks = ticks_per_round) {
    return cpu_time_each(ticks, [&] { subject.tick(); }) / subject.entities();
}

// Each hash is timed in its place after a step, as the caches are then.
double hash_share(Subject& subject, int ticks) {
    double hashing = 0;
    const double whole = cpu_time_each(ticks, [&] {
        subject.step();
        hashing += cpu_time_each(1, [&] { subject.hash(); });
    });
    return hashing / ticks / whole * 100;
}

double replica_beside_run(Subject& subject, int ticks) {
    Bytes saved;
    const auto tick_and_save = [&] {
        subject.tick();
        save(subject.world(), saved);
    };
    tick_and_save();
    const double replica = cpu_time_each(ticks, tick_and_save);
    return replica / cpu_time_each(ticks, [&] { subject.tick(); });
}

void print_memory(Subject& subject) {
    constexpr int ticks = 900;
    int allocating_ticks = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        const uint64_t before = allocations();
        subject.tick();
        allocating_ticks += allocations() > before ? 1 : 0;
    }
    std::printf("  %.0f bytes an entity, the map aside; %d of %d ticks allocated\n",
                subject.bytes() / subject.entities(), allocating_ticks, ticks);
}

void beside_detour(const Registry& registry, const std::vector<std::string>& paths) {
    DetourPeer peer;
    const auto update_peer = [&] { peer.update(1.0F / 30); };
    cpu_time_each(30, update_peer);
    const std::array targets{vector_targets().front(), vector_targets().back()};
    for (const std::string& path : paths) {
        Subject subject(registry, {.path = path});
        Series peer_times;
        Series shares;
        Series replica_ratios;
        std::array<Series, 2> times;
        std::array<Series, 2> ratios;
        for (int round = 0; round < rounds; ++round) {
            const double peer_time = peer_times.add(cpu_time_each(10, update_peer) / DetourPeer::agents);
            for (size_t i = 0; i < targets.size(); ++i) {
                use_vector_target(targets[i]);
                ratios[i].add(peer_time / times[i].add(cpu_time_per_entity(subject)));
            }
            use_vector_target("");
            shares.add(hash_share(subject, 60));
            replica_ratios.add(replica_beside_run(subject, 60));
        }
        std::printf("%s: %.0f entities, beside %d agents at %.2f m/s\n", path.c_str(), subject.entities(),
                    DetourPeer::agents, peer.mean_speed());
        peer_times.print("DetourCrowd, per agent", "ns");
        for (size_t i = 0; i < targets.size(); ++i) {
            times[i].print("Borough on " + std::string(targets[i]) + ", per entity", "ns");
            ratios[i].print("  as fast as the peer", "times");
        }
        shares.print("The hash's share", "%");
        replica_ratios.print("A replica's tick, which also saves the world", "times");
        print_memory(subject);
    }
}

void beside_sumo(const Registry& registry) {
    constexpr int blocks = 13;
    for (const auto& [cars, pedestrians] : {std::pair{1000, 0}, {0, 7700}}) {
        SumoPeer peer(blocks, cars, pedestrians);
        peer.advance(warm_up_seconds * 30);
        const std::string text = joined("[city]\nblocks = [", blocks, ", ", blocks, "]\n[population]\ncars = ", cars,
                                        "\npedestrians = ", pedestrians, "\n");
        Subject subject(registry, {.path = "grid.toml", .text = text});
        Series peer_times;
        Series times;
        Series ratios;
        for (int round = 0; round < rounds; ++round) {
            const double peer_step = peer.advance(60);
            const double peer_time = peer_times.add(peer_step / peer.entities());
            ratios.add(peer_time / times.add(cpu_time_per_entity(subject)));
        }
        std::printf("%.0f %s, beside %.0f in SUMO\n", subject.entities(), cars > 0 ? "cars" : "pedestrians",
                    peer.entities());
        peer_times.print("SUMO, per entity", "ns");
        times.print("Borough, per entity", "ns");
        ratios.print("  as fast as the peer", "times");
    }
}

void side_by_side(const Registry& registry, const std::string& first_path, const std::string& second_path) {
    Subject first(registry, {.path = first_path});
    Subject second(registry, {.path = second_path});
    Series first_times;
    Series second_times;
    Series ratios;
    for (int round = 0; round < rounds; ++round) {
        const double first_time = first_times.add(cpu_time_per_entity(first));
        ratios.add(second_times.add(cpu_time_per_entity(second)) / first_time);
    }
    std::printf("%.0f entities beside %.0f\n", second.entities(), first.entities());
    first_times.print("The first, per entity", "ns");
    second_times.print("The second, per entity", "ns");
    ratios.print("  as slow", "times");
}

double cpu_time_per_tick(Subject& subject) {
    return cpu_time_each(ticks_per_round, [&] { subject.tick(); });
}

// Each is what a tick takes longer for having them, so it includes what they cost the crowd.
void parked_beside_moving(const Registry& registry, const scenario::LoadRequest& request) {
    const auto with = [&](std::initializer_list<std::string> settings) {
        scenario::LoadRequest changed = request;
        changed.settings.insert(changed.settings.end(), settings);
        return changed;
    };
    Subject none(registry, with({"population.cars=0", "population.parked_cars=0"}));
    Subject moving(registry, with({"population.parked_cars=0"}));
    Subject parked(registry, with({"population.cars=0"}));
    const uint32_t cars = moving.world().single<Population>().cars;
    const uint32_t parked_cars = parked.world().single<Population>().parked_cars;
    if (cars == 0 || parked_cars == 0) throw BadInput("the population needs cars and parked_cars");
    Series moving_times;
    Series parked_times;
    Series shares;
    for (int round = 0; round < rounds * 5; ++round) {
        const double without = cpu_time_per_tick(none);
        const double moving_time = moving_times.add((cpu_time_per_tick(moving) - without) / cars);
        shares.add(parked_times.add((cpu_time_per_tick(parked) - without) / parked_cars) / moving_time * 100);
    }
    std::printf("%u parked cars beside %u moving\n", parked_cars, cars);
    moving_times.print("A moving car", "ns");
    parked_times.print("A parked car", "ns");
    shares.print("  of a moving one", "%");
}

class OneThreadOrTwo : public Executor {
public:
    void run(uint32_t count, FunctionRef<void(uint32_t)> job) const override {
        uses_two ? two_->run(count, job) : Executor::run(count, job);
    }

    bool uses_two = true;

private:
    std::unique_ptr<Executor> two_ = make_executor(2);
};

void beside_itself(const Registry& registry, const std::string& small_path, const std::string& large_path) {
    constexpr int large_ticks = 30;
    // By then the crowd has lost the spatial order that it began in.
    constexpr uint32_t aged_seconds = 20 * 60;
    OneThreadOrTwo executor;
    Subject small(registry, {.path = small_path});
    Subject large(registry, {.path = large_path}, executor);
    small.run_until(aged_seconds);
    large.run_until(aged_seconds);
    Series small_times;
    Series large_times;
    Series ratios;
    Series shares;
    Series replica_ratios;
    Series paired_times;
    Series gains;
    for (int round = 0; round < rounds; ++round) {
        executor.uses_two = false;
        const double small_time = small_times.add(cpu_time_per_entity(small));
        ratios.add(large_times.add(cpu_time_per_entity(large, large_ticks)) / small_time);
        shares.add(hash_share(large, 6));
        replica_ratios.add(replica_beside_run(large, 6));
        const double alone = wall_time_each(large_ticks, [&] { large.tick(); }) / 1e6;
        executor.uses_two = true;
        gains.add(alone / paired_times.add(wall_time_each(large_ticks, [&] { large.tick(); }) / 1e6));
    }
    std::printf("%.0f entities beside %.0f\n", large.entities(), small.entities());
    small_times.print("The smaller, per entity", "ns");
    large_times.print("The larger, per entity", "ns");
    ratios.print("  as slow", "times");
    shares.print("The hash's share", "%");
    replica_ratios.print("A replica's tick, which also saves the world", "times");
    paired_times.print("A tick on two threads, by the clock", "ms");
    gains.print("  as fast as on one", "times");
    print_memory(large);
}

int run(const std::vector<std::string>& words) {
    const Registry registry = city_registry();
    if (words.size() == 1 && words[0] == "--sumo") {
        beside_sumo(registry);
    } else if (words.size() == 1 && words[0] == "--each") {
        each_beside_columns();
    } else if (words.size() == 1 && words[0] == "--lua") {
        lua_beside_cpp();
    } else if (words.size() == 3 && words[0] == "--scale") {
        beside_itself(registry, words[1], words[2]);
    } else if (words.size() == 3 && words[0] == "--pair") {
        side_by_side(registry, words[1], words[2]);
    } else if (words.size() >= 2 && words[0] == "--parked") {
        parked_beside_moving(registry, {.path = words[1], .settings = {words.begin() + 2, words.end()}});
    } else if (words.size() >= 2 && words[0] == "--pursuits") {
        return time_pursuits(registry, {.path = words[1], .settings = {words.begin() + 2, words.end()}}) ? 0 : 1;
    } else if (!words.empty() && !words[0].starts_with('-')) {
        beside_detour(registry, words);
    } else {
        const bool asks_for_help = words.size() == 1 && words[0] == "--help";
        if (!words.empty() && !asks_for_help)
            std::fprintf(stderr, "\"%s\" is unknown, or has the wrong arguments\n", words[0].c_str());
        std::fputs(
            "usage: borough_bench SCENARIO... | --scale SMALL LARGE | --pair FIRST SECOND | --sumo | --each | --lua\n"
            "       borough_bench --parked | --pursuits SCENARIO [KEY=VALUE...]\n",
            asks_for_help ? stdout : stderr);
        return asks_for_help ? 0 : 2;
    }
    return 0;
}

}  // namespace
}  // namespace borough::bench

int main(int argc, char** argv) {
    try {
        return borough::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 2;
    }
}
