#include "protocol/io/job_queue.hpp"

#include <doctest/doctest.h>
#include <sched.h>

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

}  // namespace borough::test
