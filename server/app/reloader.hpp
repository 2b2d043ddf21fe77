#pragma once

#include <filesystem>
#include <mutex>

#include "protocol/io/job_queue.hpp"
#include "server/app/server_hooks.hpp"

namespace borough {

class ServerProcess;

struct ReloadOutcome {
    enum class Kind : uint8_t { applied, unchanged, refused, unavailable };

    Kind kind;
    std::vector<std::string> lines;  // the upgrade's report, or why there was none
    Tick tick = 0;
};

using ReloadDone = std::function<void(const ReloadOutcome&)>;

// Reads the scenario again, off the tick, and hands it to the leader.
class Reloader {
public:
    Reloader(ServerProcess& process, bool watches);

    // From any thread. `done` is called once, on any thread.
    void request(const ReloadDone& done);

private:
    using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

    void read_and_apply(const ReloadDone& done);
    void look_at_files();

    ServerProcess& process_;
    std::mutex mutex_;
    std::map<std::string, Stamp> stamps_;  // by path
    bool has_changed_ = true;              // so the first look finds out which files there are
    JobQueue reader_{JobQueue::RunBy::normal_thread};
    std::optional<JobQueue> watcher_;
};

}  // namespace borough
