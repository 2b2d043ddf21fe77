#include "protocol/io/job_queue.hpp"

#include <doctest/doctest.h>
#include <sched.h>

#include <thread>
#include <vector>

namespace borough::test {

#ifdef SCHED_BATCH
TEST_CASE("only a batch thread has a lower priority than the thread that made its queue") {
    const auto policy_in = [](JobQueue queue) {
        int policy = -1;
        queue.post([&policy] { policy = sched_getscheduler(0); });
        queue.stop();
        return policy;
    };
    const int own = sched_getscheduler(0);
    CHECK(policy_in(JobQueue()) == SCHED_BATCH);
    CHECK(policy_in(JobQueue(JobQueue::RunBy::normal_thread)) == own);
    CHECK(policy_in(JobQueue([] { return std::chrono::milliseconds(1000); })) == own);
}
#endif

TEST_CASE("slow jobs leave their owner a turn after each, and keep their order") {
    std::vector<int> done;
    JobQueue queue(JobQueue::RunBy::owner);
    for (int job = 0; job < 3; ++job) {
        queue.post([&done, job] {
            std::this_thread::sleep_for(std::chrono::milliseconds(3));
            done.push_back(job);
        });
    }
    for (size_t turns = 1; turns <= 3; ++turns) {
        queue.run_waiting();
        CHECK(done.size() == turns);
    }
    CHECK(done == std::vector{0, 1, 2});
}

}  // namespace borough::test
