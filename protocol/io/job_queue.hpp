#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace borough {

// Jobs that run one at a time, in the order of posting. Any thread may post.
// Declare it after all that its jobs use, so that it stops first.
class JobQueue {
public:
    using Job = std::function<void()>;
    // Says how long to rest before it runs again.
    using RecurringJob = std::function<std::chrono::milliseconds()>;

    enum class RunBy : uint8_t {
        batch_thread,   // for the program's own work, which must not take the core from the tick that posted it
        normal_thread,  // for work with a deadline, and for a game's code, as all that it starts inherits the priority
        owner,          // in run_waiting(), for work that must be on the owner's thread
    };

    explicit JobQueue(RunBy run_by = RunBy::batch_thread);
    // A normal thread runs this job at once, and again after each rest.
    explicit JobQueue(RecurringJob recurring);
    ~JobQueue();

    void post(Job job);
    // False if that many jobs are unfinished already.
    bool try_post(Job job, size_t limit);
    // Until no more than this many jobs are unfinished.
    void wait(size_t unfinished = 0);
    // Those that were posted before this call. After 2 ms it starts no more, as the owner has its own work.
    void run_waiting();
    // Its thread finishes all that was posted, and ends.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace borough
