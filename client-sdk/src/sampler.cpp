#include "client-sdk/src/sampler.hpp"

#include "client-sdk/src/units.hpp"

namespace borough::sdk {
namespace {

static_assert(button::jump == frame_button_jump && button::brake == frame_button_brake);
static_assert(button::handbrake == frame_button_handbrake);

constexpr float aim_steps_per_metre = 4;
constexpr float straight_up = std::numbers::pi_v<float> / 2;

// Rounded, and 0 for what is not a number.
template <class T>
T nearest(float value, float lowest, float highest) {
    return static_cast<T>(std::isnan(value) ? 0 : std::lround(std::clamp(value, lowest, highest)));
}

void take_aim(InputFrame& frame, const Input& input, double seen) {
    if (input.aim) frame.aim = to_angle(*input.aim);
    if (input.aim_pitch) frame.aim_pitch = to_angle(std::clamp(*input.aim_pitch, -straight_up, straight_up));
    frame.weapon = static_cast<uint8_t>(std::min<uint32_t>(input.weapon, UINT8_MAX));
    frame.aim_distance =
        input.aim_distance > 0 ? nearest<uint8_t>(input.aim_distance * aim_steps_per_metre, 1, UINT8_MAX) : 0;
    seen = std::clamp<double>(seen, 0, UINT32_MAX);
    frame.seen_tick = static_cast<Tick>(seen);
    frame.seen_fraction = static_cast<uint8_t>((seen - frame.seen_tick) * 256);
}

}  // namespace

void Sampler::set(const Input& input, double seen) {
    const uint32_t pressed = input.buttons & ~input_.buttons;
    input_ = input;
    if (!has_started_) return;
    if ((pressed & button::fire) != 0 && !shot_) shot_ = {input, seen};
    ignored_ &= input.buttons;
    buttons_.set(input.buttons & ~ignored_);
}

void Sampler::start(Angle facing) {
    has_started_ = true;
    last_.aim = facing;
    ignored_ = input_.buttons & frame_buttons_once;
    buttons_.set(input_.buttons & ~ignored_);
}

InputFrame Sampler::sample(double seen) {
    InputFrame frame{.buttons = buttons_.step(),
                     .direction = to_angle(input_.direction),
                     .pace = nearest<uint8_t>(input_.pace * UINT8_MAX / sprint, 0, UINT8_MAX),
                     .throttle = nearest<int8_t>(input_.throttle * INT8_MAX, -INT8_MAX, INT8_MAX),
                     .steering = nearest<int8_t>(input_.steering * INT8_MAX, -INT8_MAX, INT8_MAX)};
    frame.aim = frame.pace > 0 ? frame.direction : last_.aim;
    // A shot goes where the player aimed when pressing, at what was on the screen then.
    if (shot_ && (frame.buttons & button::fire) != 0) {
        take_aim(frame, shot_->input, shot_->seen);
        // The car has moved on since, and the shot leaves from where it is drawn now.
        if (is_driving_ && input_.aim) frame.aim = to_angle(*input_.aim);
        shot_.reset();
    } else {
        take_aim(frame, input_, seen);
    }
    if (!sends_pitch_) frame.aim_pitch.reset();
    last_ = frame;
    return frame;
}

}  // namespace borough::sdk
