#include "tools/bisect/repeating.hpp"

namespace borough {
namespace {

// So many are made however slow they are, so that a busy machine finds the common cases too.
constexpr uint32_t min_repetitions = 256;
constexpr std::chrono::seconds repetition_time{10};

uint64_t make_and_rewind(Simulator& simulator, const RepeatedTick& repeated) {
    const uint64_t hash = simulator.run({&repeated.tick, 1}).front();
    simulator.rewind(repeated.before).or_throw();
    return hash;
}

}  // namespace

Repetitions repeat_until(Simulator& simulator, const RepeatedTick& repeated, uint64_t wanted) {
    const std::function<bool()> has_time = for_at_most(repetition_time);
    // A count of ticks cannot have got further than the world has.
    const auto may_go_on = [&](uint32_t made) {
        return made < min_repetitions || (made <= repeated.before.tick && has_time());
    };
    Repetitions found;
    simulator.start(repeated.header, &repeated.before).or_throw();
    const uint64_t first = make_and_rewind(simulator, repeated);
    for (uint32_t made = 1; !found.until_wanted && may_go_on(made); ++made) {
        const uint64_t hash = make_and_rewind(simulator, repeated);
        if (hash == wanted) found.until_wanted = made;
        if (hash != first && !found.until_unlike_first) found.until_unlike_first = made;
    }
    return found;
}

void rehearse(Simulator& simulator, const RepeatedTick& repeated, uint32_t times) {
    simulator.start(repeated.header, &repeated.before).or_throw();
    for (uint32_t made = 0; made < times; ++made) make_and_rewind(simulator, repeated);
}

}  // namespace borough
