#include "client-sdk/src/controls.hpp"

#include "client-sdk/src/units.hpp"

namespace borough::sdk {
namespace {

// With a tick in hand, the datagram after a lost one is still in time.
constexpr double spare_ticks = 1;

InputFrame frame_of(const Input& input, Angle last_aim, Tick seen_tick) {
    const float pace = input.pace > stand ? std::min(input.pace, sprint) : stand;
    InputFrame frame{.seen_tick = seen_tick,
                     .buttons = input.jump ? frame_button_jump : 0,
                     .direction = to_angle(input.direction),
                     .pace = static_cast<uint8_t>(std::lround(pace * UINT8_MAX / sprint))};
    frame.aim = input.aim ? to_angle(*input.aim) : frame.pace > 0 ? frame.direction : last_aim;
    return frame;
}

}  // namespace

void Controls::start(double now, Tick tick, double round_trip, Angle facing) {
    // The snapshot is half a round trip old, and an input takes the other half.
    lead_.add(now, tick - now + round_trip + 1 + spare_ticks);
    server_tick_ = tick;
    held_.aim = facing;
}

void Controls::hear(double now, Tick tick, uint32_t newest) {
    server_tick_ = tick;
    confirmed_ = newest;
    // The next input, due a tick after this one, could not have been used before the next tick.
    if (const Made* made = find(newest)) lead_.add(now, tick - made->due + spare_ticks);
}

bool Controls::advance(double now, const Input& input, Tick seen_tick, Prediction& prediction) {
    const double lead = lead_.follow(now);
    // A server that has stalled is not left further behind than it will accept.
    const double clock =
        std::clamp(now + lead, 0.0, std::min<double>(double{max_input_lead} + server_tick_, UINT32_MAX) - 1);
    const auto due = std::max(static_cast<uint32_t>(clock), std::min(server_tick_, UINT32_MAX - 2) + 1);
    const bool any = due > newest_;
    for (uint32_t number = std::max(newest_, std::min(server_tick_, due)) + 1; any && number <= due; ++number) {
        // The ticks that passed since the last call had the input of that time.
        held_.buttons = 0;
        if (number == due) held_ = frame_of(input, held_.aim, seen_tick);
        made_[number % made_.size()] = {number, number - lead, held_};
        prediction.advance(number, held_);
    }
    newest_ = std::max(newest_, due);
    progress_ = std::clamp(clock - newest_, any ? 0 : progress_, 1.0);
    return any;
}

InputsDatagram Controls::unconfirmed() const {
    uint32_t count = 0;
    while (count < max_input_frames && newest_ - count > confirmed_ && find(newest_ - count) != nullptr) ++count;
    InputsDatagram datagram{newest_};
    for (; count > 0; --count) datagram.frames.push_back(find(newest_ - count + 1)->frame);
    return datagram;
}

const Controls::Made* Controls::find(uint32_t number) const {
    const Made& made = made_[number % made_.size()];
    return number != 0 && made.number == number ? &made : nullptr;
}

}  // namespace borough::sdk
