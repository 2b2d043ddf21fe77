#include "protocol/recording/background.hpp"

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

namespace borough {

struct Background::Queue {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::function<void()>> jobs;  // the first stays here while it runs
    bool closing = false;
    std::thread thread;

    void work() {
        // A closed pipe or a limit on file size then fails the write, where it would have ended the process.
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, SIGPIPE);
        sigaddset(&signals, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
#ifdef SCHED_BATCH
        // Being handed a job must not take the core from the tick that handed it over.
        const sched_param no_priority{};
        pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif

        std::unique_lock lock(mutex);
        for (;;) {
            changed.wait(lock, [this] { return closing || !jobs.empty(); });
            if (jobs.empty()) return;
            std::function<void()> job = std::move(jobs.front());
            lock.unlock();
            job();
            job = nullptr;
            lock.lock();
            jobs.pop_front();
            changed.notify_all();
        }
    }
};

Background::Background() : queue_(std::make_unique<Queue>()) {
    queue_->thread = std::thread(&Queue::work, queue_.get());
}

Background::~Background() {
    {
        const std::lock_guard lock(queue_->mutex);
        queue_->closing = true;
    }
    queue_->changed.notify_all();
    queue_->thread.join();
}

void Background::post(std::function<void()> job) {
    {
        const std::lock_guard lock(queue_->mutex);
        queue_->jobs.push_back(std::move(job));
    }
    queue_->changed.notify_all();
}

void Background::wait(size_t unfinished) {
    std::unique_lock lock(queue_->mutex);
    queue_->changed.wait(lock, [&] { return queue_->jobs.size() <= unfinished; });
}

}  // namespace borough
