#pragma once

#include <atomic>

#include "protocol/io/job_queue.hpp"
#include "server/session/real_time.hpp"
#include "sim/core/result.hpp"

namespace borough::game {

inline constexpr size_t max_waiting_host_jobs = 100'000;
// For a failing act, once the server has stopped.
inline constexpr std::chrono::seconds parting_patience{10};

struct HostJob {
    std::string about;  // for the log, such as "the act scored 9f-120-3"
    std::function<Status()> run;
    bool is_act = false;  // so it is tried until it succeeds, and counted if it never does
};

// Calls a host's handlers in order, off the tick's thread, and delivers acts at least once.
class HostJobs {
public:
    explicit HostJobs(std::unique_ptr<WallClock> clock = std::make_unique<WallClock>()) : clock_(std::move(clock)) {}
    ~HostJobs() { finish({}); }

    // False if too many are waiting. Others may fill only a tenth of the queue, so that they never crowd acts out.
    bool add(const HostJob& job);
    // Acts are tried again for only so much longer, and after that once each.
    void give_up_after(Time patience) { give_up_at_ = clock_->now() + patience; }
    // The same, and runs what is waiting.
    void finish(Time patience);

    uint64_t acts_done() const { return acts_done_; }
    uint64_t acts_lost() const { return acts_lost_; }

private:
    void attempt(const HostJob& job);
    void lose(const HostJob& job, std::string_view why);

    std::unique_ptr<WallClock> clock_;
    std::atomic<Time> give_up_at_ = Time::max();
    std::atomic<uint64_t> acts_done_ = 0;
    std::atomic<uint64_t> acts_lost_ = 0;
    JobQueue queue_{JobQueue::RunBy::normal_thread};
};

}  // namespace borough::game
