#include "protocol/io/job_queue.hpp"

#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>

namespace borough {
namespace {

constexpr std::chrono::milliseconds owners_turn{2};

void prepare_batch_thread() {
    // A closed pipe or a limit on file size then fails the write, where it would have ended the process.
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
#ifdef SCHED_BATCH
    const sched_param no_priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
#endif
}

}  // namespace

struct JobQueue::State {
    using Clock = std::chrono::steady_clock;

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Job> jobs;  // the first stays here while it runs
    RecurringJob recurring;
    Clock::time_point recurs_at;
    bool stopping = false;
    std::thread thread;

    void run_first(std::unique_lock<std::mutex>& lock) {
        Job job = std::move(jobs.front());
        lock.unlock();
        job();
        job = nullptr;
        lock.lock();
        jobs.pop_front();
        changed.notify_all();
    }

    void run_recurring(std::unique_lock<std::mutex>& lock) {
        lock.unlock();
        const std::chrono::milliseconds rest = recurring();
        lock.lock();
        recurs_at = Clock::now() + rest;
    }

    void work(RunBy run_by) {
        if (run_by == RunBy::batch_thread) prepare_batch_thread();
        std::unique_lock lock(mutex);
        while (!stopping || !jobs.empty()) {
            if (!jobs.empty()) {
                run_first(lock);
            } else if (!recurring) {
                changed.wait(lock);
            } else if (Clock::now() < recurs_at) {
                changed.wait_until(lock, recurs_at);
            } else {
                run_recurring(lock);
            }
        }
    }
};

JobQueue::JobQueue(RunBy run_by) : state_(std::make_unique<State>()) {
    if (run_by != RunBy::owner) state_->thread = std::thread(&State::work, state_.get(), run_by);
}

JobQueue::JobQueue(RecurringJob recurring) : state_(std::make_unique<State>()) {
    state_->recurring = std::move(recurring);
    state_->thread = std::thread(&State::work, state_.get(), RunBy::normal_thread);
}

JobQueue::~JobQueue() { stop(); }

void JobQueue::post(Job job) { try_post(std::move(job), SIZE_MAX); }

bool JobQueue::try_post(Job job, size_t limit) {
    const std::scoped_lock lock(state_->mutex);
    if (state_->jobs.size() >= limit) return false;
    state_->jobs.push_back(std::move(job));
    state_->changed.notify_all();
    return true;
}

void JobQueue::wait(size_t unfinished) {
    std::unique_lock lock(state_->mutex);
    state_->changed.wait(lock, [&] { return state_->jobs.size() <= unfinished; });
}

void JobQueue::run_waiting() {
    std::unique_lock lock(state_->mutex);
    const State::Clock::time_point end = State::Clock::now() + owners_turn;
    for (size_t left = state_->jobs.size(); left > 0; --left) {
        state_->run_first(lock);
        if (State::Clock::now() >= end) return;
    }
}

void JobQueue::stop() {
    std::unique_lock lock(state_->mutex);
    state_->stopping = true;
    state_->changed.notify_all();
    lock.unlock();
    if (state_->thread.joinable()) state_->thread.join();
}

}  // namespace borough
