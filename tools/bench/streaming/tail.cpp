// The slowest ticks of a server that records, takes checkpoints and has a replica join. Every round makes the same
// ticks, so a tick's median over the rounds keeps what the server did in it, and drops what the machine did to it.

#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <numeric>

#include "protocol/io/log.hpp"
#include "protocol/recording/recorder.hpp"
#include "protocol/transport/udp.hpp"
#include "server/replication/replica.hpp"
#include "server/replication/replica_hub.hpp"
#include "sim/world/checkpoint.hpp"
#include "tools/bench/measuring.hpp"
#include "tools/bench/streaming/measures.hpp"

namespace borough::bench {
namespace {

constexpr uint32_t tail_rounds = 5;
constexpr uint32_t tail_ticks = 3000;
constexpr uint32_t ticks_before_join = 1000;
constexpr uint32_t seconds_between_checkpoints = 20;

// Other threads pack and write, and no tick waits for them.
double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

class ScratchRecording : public TickObserver {
public:
    ScratchRecording(const World& world, const Setup& setup) {
        const std::string path = std::filesystem::temp_directory_path() / joined("borough-tail-", getpid(), ".replay");
        const RecordOptions options{.path = path, .checkpoint_seconds = seconds_between_checkpoints, .real_time = true};
        recorder_ = Recorder::start(options, world, setup).or_throw();
        std::filesystem::remove(path);
    }

    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override {
        recorder_->add(world, inputs, hash);
    }

private:
    std::unique_ptr<Recorder> recorder_;
};

std::vector<double> time_round(const World& start, const Setup& setup, const ServerSettings& settings) {
    World world = load(start.registry(), start.shared_map(), checkpoint_of(start), World::serial()).or_throw();
    // A load drops the caches.
    settle(world, setup, 1);
    const UdpListener listener = listen_udp(Address::loopback(), transport_limits(settings)).or_throw();
    Server server(world, setup, *listener.transport, settings);
    ScratchRecording recording(world, setup);
    // With the wait, which takes no CPU time, the replica is sent its checkpoint in the same ticks of each round.
    ReplicaHub hub(*listener.transport, world, setup,
                   {.checkpoint_seconds = seconds_between_checkpoints, .wait_for_threads = true});
    server.add_observer(recording);
    server.add_observer(hub);
    server.add_role(replica_role, hub);

    std::optional<Replica> replica;
    std::vector<double> times;
    for (uint32_t tick = 0; tick < tail_ticks; ++tick) {
        const Time now = Time(std::chrono::seconds(tick)) / world.tick_rate();
        if (tick == ticks_before_join) {
            replica.emplace(world.registry(), World::serial(),
                            ReplicaOptions{.dial = [&] { return connect_udp(listener.address).or_throw(); }});
        }
        for (bool more = replica.has_value(); more; more = replica->behind() > 0) replica->poll(now);
        const double began = thread_milliseconds();
        server.poll(now);
        server.tick(now);
        times.push_back(thread_milliseconds() - began);
    }
    if (hub.totals().joins != 1 || hub.totals().agreed_tick + world.tick_rate() < world.tick())
        throw BadInput("the replica did not join and keep up, so the figures do not count");
    return times;
}

void print_tail(const std::string& name, std::vector<double> times) {
    std::ranges::sort(times);
    const double usual = median(times);
    const double slow = times[times.size() - times.size() / 1000];
    std::printf("%-16s %9.2f %22.2f %6.2f %8.2f\n", name.c_str(), usual, slow, slow / usual, times.back());
}

}  // namespace

int measure_tail(const World& world, const Setup& setup, const ServerSettings& settings) {
    std::printf("CPU time of %u ticks, with a checkpoint every %u s and a replica that joins after %u ticks\n",
                tail_ticks, seconds_between_checkpoints, ticks_before_join);
    std::puts("                 median ms  slowest in a thousand  ratio  slowest");
    std::vector<std::vector<double>> by_tick(tail_ticks);
    for (uint32_t round = 1; round <= tail_rounds; ++round) {
        const std::vector<double> times = time_round(world, setup, settings);
        print_tail(joined("round ", round), times);
        for (uint32_t tick = 0; tick < tail_ticks; ++tick) by_tick[tick].push_back(times[tick]);
    }
    std::vector<double> medians(tail_ticks);
    std::ranges::transform(by_tick, medians.begin(), median);
    print_tail("tick by tick", medians);

    std::vector<uint32_t> slowest(tail_ticks);
    std::iota(slowest.begin(), slowest.end(), 0);
    std::ranges::sort(slowest, std::greater{}, [&](uint32_t tick) { return medians[tick]; });
    std::printf("the slowest ticks:");
    for (const uint32_t tick : std::span(slowest).first(8)) std::printf(" %u (%.2f)", tick + 1, medians[tick]);
    std::puts("");
    return 0;
}

}  // namespace borough::bench
