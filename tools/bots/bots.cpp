#include "tools/bots/bots.hpp"

#include <sys/resource.h>

#include <borough/client.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <numbers>
#include <random>
#include <thread>
#include <unordered_set>

#include "tools/bots/fighter.hpp"

namespace borough::bots {
namespace {

// The same however many bots there are. A simulated link moves only in a frame, so longer ones would distort its delay.
constexpr double frame_seconds = 0.005;
constexpr double look_interval_seconds = 0.5;
// More at once would only queue at the server's limit on half-open connections.
constexpr size_t most_connecting = 64;

struct Sightings {
    uint64_t looks = 0;
    uint64_t entities = 0;
    double round_trip_ms = 0;
    double metres = 0;
    std::unordered_set<uint64_t> dogs_on_lead;
    Deeds deeds;
};

sdk::Options options_for(const Settings& settings, uint32_t number) {
    return {.name = "bot " + std::to_string(number),
            .link = {static_cast<float>(settings.loss), static_cast<float>(settings.delay_ms),
                     static_cast<float>(settings.jitter_ms), number},
            .token = settings.token_for ? settings.token_for(number) : "",
            // Many that join at once wait in line.
            .timeout_seconds = settings.count > most_connecting ? 10 : sdk::Options{}.timeout_seconds};
}

class Bot {
public:
    Bot(const Settings& settings, uint32_t number)
        : client_(settings.address, options_for(settings, number)), random_(number) {
        if (settings.fight) fighter_.emplace(number);
    }

    sdk::Client& client() { return client_; }
    bool is_joining() const { return !has_played_ && client_.state() != sdk::State::closed; }

    void update(double now, Sightings& sightings) {
        client_.update();
        if (client_.state() != sdk::State::playing) return;
        const uint64_t received = client_.stats().bytes_received;
        if (has_played_) {
            played_seconds_ += now - updated_at_;
            played_bytes_ += received - received_;
        }
        has_played_ = true;
        updated_at_ = now;
        received_ = received;
        if (fighter_) fighter_->play(client_, now, sightings.deeds);
        if (now < next_look_) return;
        next_look_ = now + look_interval_seconds;
        look(sightings);
    }

    void add_to(Report& report, double& seconds, double& bytes) const {
        const sdk::Stats stats = client_.stats();
        const bool closed = client_.state() == sdk::State::closed;
        report.connected += has_played_ ? 1 : 0;
        const bool is_lost = client_.state() == sdk::State::reconnecting;
        report.disconnected += has_played_ && (closed || is_lost) ? 1 : 0;
        report.snapshots += stats.snapshots;
        report.snapshot_mismatches += stats.snapshot_mismatches;
        report.corrections += stats.corrections;
        report.reconnects += stats.reconnects;
        report.bad_address = report.bad_address || client_.close_reason() == sdk::CloseReason::bad_address;
        if (closed) ++report.failures[client_.close_message()];
        if (is_lost) ++report.failures["the run ended while they were reconnecting"];
        seconds += played_seconds_;
        bytes += static_cast<double>(played_bytes_);
    }

private:
    float between(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random_); }

    // It walks straight, and turns now and then or when something is in its way.
    void look(Sightings& sightings) {
        ++sightings.looks;
        sightings.entities += client_.entities().size();
        sightings.round_trip_ms += client_.stats().round_trip_ms;
        for (const sdk::Entity& entity : client_.entities()) {
            if (entity.on_lead && entity.kind == "dog")
                sightings.dogs_on_lead.insert(uint64_t{entity.id.generation} << 32 | entity.id.slot);
        }
        const sdk::Entity* self = client_.self();
        if (self == nullptr) return;
        const float walked = input_.pace == sdk::stand ? 0 : std::hypot(self->x - x_, self->y - y_);
        sightings.metres += walked;
        x_ = self->x;
        y_ = self->y;
        input_.pace = sdk::walk;
        if (fighter_) return;
        const bool is_stuck = walked < 0.3F;
        if (is_stuck) input_.direction = between(0, 2 * std::numbers::pi_v<float>);
        if (between(0, 1) < 0.2F) input_.direction += between(-1, 1);
        client_.set_input(input_);
    }

    sdk::Client client_;
    std::mt19937 random_;
    std::optional<Fighter> fighter_;
    sdk::Input input_;
    float x_ = 0;
    float y_ = 0;
    bool has_played_ = false;
    double next_look_ = 0;
    double updated_at_ = 0;
    double played_seconds_ = 0;
    uint64_t received_ = 0;
    uint64_t played_bytes_ = 0;
};

// Each bot has a socket, or two with a simulated link, and the usual soft limit is 1,024.
void allow_many_sockets() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

Report report_on(const std::deque<Bot>& all, const Sightings& sightings, uint32_t wanted) {
    Report report;
    double seconds = 0;
    double bytes = 0;
    for (const Bot& bot : all) bot.add_to(report, seconds, bytes);
    const auto unfinished = static_cast<uint32_t>(std::count_if(all.begin(), all.end(), std::mem_fn(&Bot::is_joining)) +
                                                  wanted - all.size());
    if (unfinished > 0 && (report.connected > 0 || report.failures.empty())) {
        report.failures["the run ended before they had joined"] = unfinished;
    } else if (unfinished > 0) {
        report.failures.begin()->second += unfinished;
    }
    const auto mean = [](double sum, double count) { return count > 0 ? sum / count : 0; };
    const auto looks = static_cast<double>(sightings.looks);
    report.entities_in_view = mean(static_cast<double>(sightings.entities), looks);
    report.round_trip_ms = mean(sightings.round_trip_ms, looks);
    report.metres_walked = mean(sightings.metres, report.connected);
    report.dogs_on_lead = sightings.dogs_on_lead.size();
    report.deeds = sightings.deeds;
    report.kbit_per_client = mean(bytes / 125, seconds);
    return report;
}

}  // namespace

Report run(const Settings& settings, const std::function<bool()>& should_stop) {
    allow_many_sockets();
    const auto began = std::chrono::steady_clock::now();
    const auto clock = [began] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    };
    Sightings sightings;
    std::deque<Bot> all;
    const auto frame = [&] {
        const double start = clock();
        for (Bot& bot : all) bot.update(clock(), sightings);
        std::this_thread::sleep_for(std::chrono::duration<double>(start + frame_seconds - clock()));
    };

    // The first fetches the map, and the rest share it. If it cannot play, neither can they.
    all.emplace_back(settings, 1);
    while (all[0].is_joining() && !should_stop()) frame();
    const double end = all[0].client().state() == sdk::State::playing ? clock() + settings.seconds : 0;
    const auto is_open = [](Bot& bot) { return bot.client().state() != sdk::State::closed; };
    while (clock() < end && !should_stop() && std::any_of(all.begin(), all.end(), is_open)) {
        auto joining = static_cast<size_t>(std::count_if(all.begin(), all.end(), std::mem_fn(&Bot::is_joining)));
        for (; all.size() < settings.count && joining < most_connecting; ++joining) {
            all.emplace_back(settings, static_cast<uint32_t>(all.size() + 1));
        }
        frame();
    }
    Report report = report_on(all, sightings, settings.count);

    for (Bot& bot : all) bot.client().close();
    // A simulated link delivers only while it is updated.
    const double delivered = clock() + 0.05 + 3 * (settings.delay_ms + settings.jitter_ms) / 1000;
    while (clock() < delivered) frame();
    return report;
}

}  // namespace borough::bots
