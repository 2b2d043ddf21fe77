#include "game-sdk/host/host_jobs.hpp"

#include "protocol/io/log.hpp"
#include "sim/core/text.hpp"

namespace borough::game {
namespace {

constexpr std::chrono::milliseconds first_pause{50};
constexpr std::chrono::milliseconds longest_pause{2000};

Status run_caught(const HostJob& job) {
    try {
        return job.run();
    } catch (const std::exception& error) {
        return Error{error.what()};
    }
}

}  // namespace

bool HostJobs::add(const HostJob& job) {
    const size_t limit = job.is_act ? max_waiting_host_jobs : max_waiting_host_jobs / 10;
    const bool posted = queue_.try_post([this, job] { attempt(job); }, limit);
    if (!posted && job.is_act) lose(job, "too much is waiting for it");
    return posted;
}

void HostJobs::finish(Time patience) {
    give_up_after(patience);
    queue_.stop();
}

void HostJobs::attempt(const HostJob& job) {
    for (std::chrono::milliseconds pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
        const Status done = run_caught(job);
        if (done) break;
        log_warning("the host failed at ", job.about, ": ", in_quotes(done.error().message));
        if (!job.is_act) return;
        if (clock_->now() >= give_up_at_.load()) return lose(job, "it kept failing");
        clock_->sleep(pause);
    }
    if (job.is_act) ++acts_done_;
}

void HostJobs::lose(const HostJob& job, std::string_view why) {
    ++acts_lost_;
    log_error("the host never took ", job.about, ", as ", why, "; `replay acts` has it if it was recorded");
}

}  // namespace borough::game
