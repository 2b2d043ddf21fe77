#include "server/session/input_queue.hpp"

#include <utility>

namespace borough {
namespace {

static_assert(frame_button_jump == button_jump && frame_button_brake == button_brake);
static_assert(frame_button_handbrake == button_handbrake && frame_first_game_button == first_game_button);
static_assert(frame_buttons_once == (button_enter | button_ride | button_talk | button_knock_out | button_search |
                                     button_wake | button_pull_out));

// Buttons with no meaning yet stay out of recordings.
constexpr uint32_t known_buttons =
    button_jump | button_fire | button_brake | button_handbrake | frame_buttons_once | ~(first_game_button - 1);

}  // namespace

void InputQueue::add(const InputsDatagram& datagram, Tick tick) {
    if (datagram.newest > uint64_t{tick} + max_input_lead) return;
    uint32_t number = datagram.newest - static_cast<uint32_t>(datagram.frames.size());
    for (const ButtonChange change : datagram.earlier) {
        if (change.number <= number) note_buttons(change, tick);
    }
    for (InputFrame frame : datagram.frames) {
        note_buttons({++number, frame.buttons}, tick);
        if (!takes_pitch_) frame.aim_pitch.reset();
        // Nobody has seen the future.
        if (frame.seen_tick >= tick) {
            frame.seen_tick = tick;
            frame.seen_fraction = 0;
        }
        if (number > tick) {
            early_[number % early_.size()] = {number, frame};
        } else if (number > std::max(applied_, late_.number)) {
            late_ = {number, frame};
        }
    }
}

// Each number counts once, and in order, however often it is repeated.
void InputQueue::note_buttons(ButtonChange change, Tick tick) {
    if (change.number <= newest_) return;
    newest_ = change.number;
    change.buttons &= known_buttons;
    if (change.buttons != (changes_.empty() ? buttons_.newest() : changes_.back().buttons)) changes_.push_back(change);
    pass_due_buttons(tick);
}

void InputQueue::pass_due_buttons(Tick tick) {
    auto next = changes_.begin();
    for (; next != changes_.end() && next->number <= tick; ++next) buttons_.set(next->buttons);
    changes_.erase(changes_.begin(), next);
}

std::optional<PlayerInput> InputQueue::take(uint32_t player, Tick tick) {
    const Numbered late = std::exchange(late_, {});
    const Numbered& due = early_[tick % early_.size()];
    const auto& [number, frame] = due.number == tick ? due : late;
    if (number == 0) return std::nullopt;
    applied_ = number;
    pass_due_buttons(tick);
    const uint32_t spent = buttons_.passed() & frame_buttons_once;
    return PlayerInput{.player = player,
                       .sequence = number,
                       .seen_tick = frame.seen_tick,
                       .direction = frame.direction,
                       .pace = frame.pace,
                       .aim = frame.aim,
                       .buttons = buttons_.step() & ~spent,
                       .seen_fraction = frame.seen_fraction,
                       .weapon = frame.weapon,
                       .aim_distance = frame.aim_distance,
                       .throttle = frame.throttle,
                       .steering = frame.steering,
                       .aim_pitch = frame.aim_pitch.value_or(Angle{}),
                       .has_pitch = frame.aim_pitch.has_value()};
}

}  // namespace borough
