#pragma once

#include <atomic>

#include "protocol/io/job_queue.hpp"
#include "sim/core/result.hpp"

namespace borough::game {

inline constexpr size_t max_waiting_host_jobs = 100'000;

struct HostJob {
    std::string about;  // for the log, such as "the act scored 9f-120-3"
    std::function<Status()> run;
    bool is_act = false;  // so it is tried until it succeeds, and counted if it never does
};

// Calls a host's handlers in order, off the tick's thread, and delivers acts at least once.
class HostJobs {
public:
    ~HostJobs() { finish({}); }

    // False if too many are waiting. Others may fill only a tenth of the queue, so that they never crowd acts out.
    bool add(const HostJob& job);
    // Runs what is waiting. Acts are tried again for only so much longer, and after that once each.
    void finish(std::chrono::milliseconds patience);

    uint64_t acts_done() const { return acts_done_; }
    uint64_t acts_lost() const { return acts_lost_; }

private:
    void attempt(const HostJob& job);
    void lose(const HostJob& job, std::string_view why);

    std::atomic<std::chrono::steady_clock::time_point> give_up_at_ = std::chrono::steady_clock::time_point::max();
    std::atomic<uint64_t> acts_done_ = 0;
    std::atomic<uint64_t> acts_lost_ = 0;
    JobQueue queue_{JobQueue::RunBy::normal_thread};
};

}  // namespace borough::game
