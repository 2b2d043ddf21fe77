#pragma once

// The host's thread, and what waits for it.

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "sim/core/result.hpp"

namespace borough::game {

inline constexpr size_t max_waiting_errands = 100'000;

struct Errand {
    std::string about;  // for the log, such as "the act scored 9f-120-3"
    std::function<Status()> run;
    bool is_act = false;  // so it is tried until it succeeds, and counted if it never does
};

// Runs errands in order, on a thread of its own.
class Errands {
public:
    Errands();
    ~Errands() { finish({}); }
    Errands(const Errands&) = delete;
    Errands& operator=(const Errands&) = delete;

    // False if too many are waiting. Others may fill only a tenth of the queue, so that they never crowd acts out.
    bool add(Errand errand);
    // Runs what is waiting. Acts are tried again for only so much longer, and after that once each.
    void finish(std::chrono::milliseconds patience);

    // Good after finish().
    uint64_t acts_done() const { return acts_done_; }
    uint64_t acts_lost() const { return acts_lost_; }

private:
    void work();
    // True if it succeeded.
    bool attempt(const Errand& errand);
    void lose(const Errand& errand, std::string_view why);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Errand> waiting_;
    std::optional<std::chrono::steady_clock::time_point> give_up_at_;
    uint64_t acts_done_ = 0;
    uint64_t acts_lost_ = 0;
    std::thread thread_;  // last, so that it starts when the rest is there
};

}  // namespace borough::game
