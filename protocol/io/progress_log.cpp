#include "protocol/io/progress_log.hpp"

#include <chrono>

#include "protocol/io/log.hpp"

namespace borough {

std::function<void(Tick, Tick)> progress_log(std::string doing) {
    using Watch = std::chrono::steady_clock;
    return [doing = std::move(doing), last = Watch::now()](Tick reached, Tick goal) mutable {
        if (Watch::now() - last < std::chrono::seconds(2)) return;
        last = Watch::now();
        log_info(doing, ": tick ", reached, " of ", goal);
    };
}

}  // namespace borough
