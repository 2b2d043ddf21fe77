#include "client-sdk/src/input_sender.hpp"

#include <utility>

namespace borough::sdk {
namespace {

// With a tick in hand, the datagram after a lost one is still in time.
constexpr double spare_ticks = 1;

}  // namespace

void InputSender::start(double now, Tick tick, double round_trip) {
    // The snapshot is half a round trip old, and an input takes the other half.
    lead_.add(now, tick - now + round_trip + 1 + spare_ticks);
    server_tick_ = tick;
}

void InputSender::hear(double now, Tick tick, uint32_t newest) {
    server_tick_ = tick;
    confirmed_ = newest;
    while (!changes_.empty() && changes_.front().number <= newest) changes_.pop_front();
    // The next input, due a tick after this one, could not have been used before the next tick.
    if (const Made* made = find(newest)) lead_.add(now, tick - made->due + spare_ticks);
}

bool InputSender::advance(double now, Sampler& sampler, double seen_tick, Prediction& prediction) {
    const double lead = lead_.follow(now);
    // A server that has stalled is not left further behind than it will accept.
    const double clock =
        std::clamp(now + lead, 0.0, std::min<double>(double{max_input_lead} + server_tick_, UINT32_MAX) - 1);
    const auto due = std::max(static_cast<uint32_t>(clock), std::min(server_tick_, UINT32_MAX - 2) + 1);
    const bool any = due > newest_;
    for (uint32_t number = std::max(newest_, std::min(server_tick_, due)) + 1; any && number <= due; ++number) {
        const InputFrame frame = number == due ? sampler.sample(seen_tick) : sampler.repeat();
        if (std::exchange(buttons_, frame.buttons) != frame.buttons) changes_.push_back({number, frame.buttons});
        if (changes_.size() > max_input_frames + max_button_changes) changes_.pop_front();
        made_[number % made_.size()] = {number, number - lead, frame};
        prediction.advance(number, frame);
    }
    newest_ = std::max(newest_, due);
    progress_ = std::clamp(clock - newest_, any ? 0 : progress_, 1.0);
    return any;
}

InputsDatagram InputSender::unconfirmed() const {
    uint32_t count = 0;
    while (count < max_input_frames && newest_ - count > confirmed_ && find(newest_ - count) != nullptr) ++count;
    InputsDatagram datagram{newest_};
    for (const ButtonChange& change : changes_) {
        if (change.number <= newest_ - count && datagram.earlier.size() < max_button_changes)
            datagram.earlier.push_back(change);
    }
    for (; count > 0; --count) datagram.frames.push_back(find(newest_ - count + 1)->frame);
    return datagram;
}

const InputSender::Made* InputSender::find(uint32_t number) const {
    const Made& made = made_[number % made_.size()];
    return number != 0 && made.number == number ? &made : nullptr;
}

}  // namespace borough::sdk
