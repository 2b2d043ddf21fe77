#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace borough {

// A thread that does one round of work again and again, for calls that the tick must not wait for.
// Declare it after all that the round uses, so that it stops first.
class Worker {
public:
    // `round` says how long to rest before the next.
    explicit Worker(std::function<std::chrono::milliseconds()> round)
        : thread_([this, round = std::move(round)] {
              for (bool go_on = true; go_on;) go_on = rest(round());
          }) {}
    ~Worker() { stop(); }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    // Cuts the present or the next rest short.
    void wake() { raise(woken_); }
    // Waits for the round that is under way.
    void stop() {
        raise(stopping_);
        if (thread_.joinable()) thread_.join();
    }

private:
    void raise(bool& flag) {
        const std::scoped_lock lock(mutex_);
        flag = true;
        changed_.notify_one();
    }

    bool rest(std::chrono::milliseconds longest) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, longest, [this] { return woken_ || stopping_; });
        woken_ = false;
        return !stopping_;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    bool woken_ = false;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace borough
