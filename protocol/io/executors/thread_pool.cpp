#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "protocol/io/executors/executors.hpp"

namespace borough {
namespace {

// Jobs are chunks of a thousand rows, so one lock for each costs nothing that matters.
class ThreadPool : public Executor {
public:
    explicit ThreadPool(uint32_t threads) {
        for (uint32_t i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
    }

    ~ThreadPool() override {
        {
            const std::scoped_lock lock(mutex_);
            stopping_ = true;
        }
        posted_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    void run(uint32_t count, FunctionRef<void(uint32_t)> job) const override {
        std::unique_lock lock(mutex_);
        if (count <= 1 || batch_ != nullptr) {
            lock.unlock();
            return Executor::run(count, job);
        }
        Batch batch{job, count};
        batch_ = &batch;
        posted_.notify_all();
        take_jobs(lock);
        finished_.wait(lock, [&batch] { return batch.done == batch.count; });
        batch_ = nullptr;
        if (batch.failure) std::rethrow_exception(batch.failure);
    }

private:
    struct Batch {
        FunctionRef<void(uint32_t)> job;
        uint32_t count;
        uint32_t taken = 0;
        uint32_t done = 0;
        std::exception_ptr failure;
    };

    bool has_jobs() const { return batch_ != nullptr && batch_->taken < batch_->count; }

    void take_jobs(std::unique_lock<std::mutex>& lock) const {
        while (has_jobs()) {
            Batch& batch = *batch_;
            const uint32_t index = batch.taken++;
            lock.unlock();
            std::exception_ptr failure;
            try {
                batch.job(index);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            if (failure) batch.failure = std::move(failure);
            if (++batch.done == batch.count) finished_.notify_one();
        }
    }

    void serve() const {
        std::unique_lock lock(mutex_);
        while (!stopping_) {
            take_jobs(lock);
            posted_.wait(lock, [this] { return stopping_ || has_jobs(); });
        }
    }

    mutable std::mutex mutex_;
    mutable std::condition_variable posted_;
    mutable std::condition_variable finished_;
    mutable Batch* batch_ = nullptr;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

}  // namespace

std::unique_ptr<Executor> make_thread_pool(uint32_t threads) { return std::make_unique<ThreadPool>(threads); }

}  // namespace borough
