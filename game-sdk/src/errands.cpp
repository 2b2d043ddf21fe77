#include "game-sdk/src/errands.hpp"

#include "server/ops/log.hpp"
#include "sim/core/text.hpp"

namespace borough::game {
namespace {

constexpr std::chrono::milliseconds first_pause{50};
constexpr std::chrono::milliseconds longest_pause{2000};

Status run_caught(const Errand& errand) {
    try {
        return errand.run();
    } catch (const std::exception& error) {
        return Error{error.what()};
    }
}

}  // namespace

Errands::Errands() : thread_([this] { work(); }) {}

bool Errands::add(Errand errand) {
    const std::lock_guard lock(mutex_);
    if (waiting_.size() >= max_waiting_errands / (errand.is_act ? 1 : 10)) {
        lose(errand, "too much is waiting for it");
        return false;
    }
    waiting_.push_back(std::move(errand));
    changed_.notify_one();
    return true;
}

void Errands::finish(std::chrono::milliseconds patience) {
    if (!thread_.joinable()) return;
    {
        const std::lock_guard lock(mutex_);
        give_up_at_ = std::chrono::steady_clock::now() + patience;
    }
    changed_.notify_one();
    thread_.join();
}

void Errands::work() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [this] { return !waiting_.empty() || give_up_at_; });
        if (waiting_.empty()) return;
        const Errand errand = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        const bool done = attempt(errand);
        lock.lock();
        if (!done) lose(errand, "it kept failing");
        if (done && errand.is_act) ++acts_done_;
    }
}

bool Errands::attempt(const Errand& errand) {
    for (std::chrono::milliseconds pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
        const Status done = run_caught(errand);
        if (done) return true;
        log_warning("the host failed at ", errand.about, ": ", in_quotes(done.error().message));
        if (const std::lock_guard lock(mutex_);
            !errand.is_act || (give_up_at_ && std::chrono::steady_clock::now() >= *give_up_at_))
            return false;
        std::this_thread::sleep_for(pause);
    }
}

void Errands::lose(const Errand& errand, std::string_view why) {
    if (!errand.is_act) return;
    ++acts_lost_;
    log_error("the host never took ", errand.about, ", as ", why, "; `replay acts` has it if it was recorded");
}

}  // namespace borough::game
