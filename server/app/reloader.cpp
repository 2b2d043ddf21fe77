#include "server/app/reloader.hpp"

#include "protocol/io/log.hpp"
#include "server/app/leader_loop.hpp"

namespace borough {
namespace {

constexpr std::chrono::milliseconds watch_interval{100};
constexpr size_t max_reloads_waiting = 8;
constexpr size_t max_mistakes_logged = 20;

void log_refusal(const ReloadOutcome& outcome) {
    if (outcome.kind != ReloadOutcome::Kind::refused) return;
    for (const std::string& line : std::span(outcome.lines).first(std::min(outcome.lines.size(), max_mistakes_logged)))
        log_error(line);
    log_error("the reload is refused, and the world plays on as it was");
}

}  // namespace

Reloader::Reloader(ServerProcess& process, bool watches) : process_(process) {
    if (!watches) return;
    watcher_.emplace(JobQueue::RecurringJob([this] {
        look_at_files();
        return watch_interval;
    }));
}

void Reloader::request(const ReloadDone& done) {
    const auto log_and_tell = [done](const ReloadOutcome& outcome) {
        log_refusal(outcome);
        done(outcome);
    };
    if (!reader_.try_post([this, log_and_tell] { read_and_apply(log_and_tell); }, max_reloads_waiting))
        done({ReloadOutcome::Kind::unavailable, {"too many reloads are waiting"}});
}

void Reloader::read_and_apply(const ReloadDone& done) {
    const ScenarioRead read = process_.hooks.read_scenario();
    {
        const std::scoped_lock lock(mutex_);
        for (const std::string& path : read.files) stamps_.try_emplace(path);
    }
    if (!read.scenario) return done({ReloadOutcome::Kind::refused, read.mistakes});
    const auto apply = [&process = process_, scenario = *read.scenario, done] {
        if (process.leader != nullptr) return process.leader->reload(scenario, done);
        done({ReloadOutcome::Kind::unavailable, {"this server is a standby; ask the leader"}});
    };
    if (!process_.post(apply)) done({ReloadOutcome::Kind::unavailable, {"too many requests are waiting"}});
}

// An editor may save in several steps, so it waits for one look that finds nothing new.
void Reloader::look_at_files() {
    bool is_still = true;
    {
        const std::scoped_lock lock(mutex_);
        for (auto& [path, stamp] : stamps_) {
            std::error_code missing;
            const Stamp now{std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
            if (std::exchange(stamp, now) != now) is_still = false;
        }
    }
    if (!is_still) {
        has_changed_ = true;
    } else if (std::exchange(has_changed_, false)) {
        reader_.wait();
        request([](const ReloadOutcome&) {});
    }
}

}  // namespace borough
