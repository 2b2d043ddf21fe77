#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace borough {

// A thread that does jobs in order, so that the tick need not. It finishes them before it is destroyed.
class Background {
public:
    Background();
    ~Background();

    void post(std::function<void()> job);
    // Until no more than this many jobs are unfinished.
    void wait(size_t unfinished = 0);

private:
    struct Queue;
    std::unique_ptr<Queue> queue_;
};

}  // namespace borough
