#include "server/admission/input_queue.hpp"

#include <utility>

namespace borough {

static_assert(frame_button_jump == button_jump);

void InputQueue::add(const InputsDatagram& datagram, Tick tick) {
    if (datagram.newest > uint64_t{tick} + max_input_lead) return;
    uint32_t number = datagram.newest - static_cast<uint32_t>(datagram.frames.size());
    for (InputFrame frame : datagram.frames) {
        newest_ = std::max(newest_, ++number);
        // Nobody has seen the future, and buttons with no meaning yet stay out of recordings.
        frame.seen_tick = std::min(frame.seen_tick, tick);
        frame.buttons &= button_jump;
        if (number > tick) {
            early_[number % early_.size()] = {number, frame};
        } else if (number > std::max(applied_, late_.number)) {
            frame.buttons |= late_.frame.buttons;
            late_ = {number, frame};
        }
    }
}

std::optional<PlayerInput> InputQueue::take(uint32_t player, Tick tick) {
    const Numbered late = std::exchange(late_, {});
    const Numbered& due = early_[tick % early_.size()];
    const auto& [number, frame] = due.number == tick ? due : late;
    if (number == 0) return std::nullopt;
    applied_ = number;
    return PlayerInput{
        player, number, frame.seen_tick, frame.direction, frame.pace, frame.aim, frame.buttons | late.frame.buttons};
}

}  // namespace borough
