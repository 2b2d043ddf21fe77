#include "client-sdk/src/prediction.hpp"

namespace borough::sdk {

void Prediction::set_avatar(const Avatar& avatar) {
    if (gait_ == avatar.gait && wheel_ == avatar.wheel) return;
    gait_ = avatar.gait;
    wheel_ = avatar.wheel;
    replay();
}

Steered Prediction::predicted() const {
    const bool knows_how = (steered_ == Steered::character && gait_) || (steered_ == Steered::vehicle && wheel_);
    return map_ && confirmed_ && knows_how ? steered_ : Steered::nothing;
}

void Prediction::advance(Tick tick, const InputFrame& frame) {
    steps_.push_back({tick, frame, confirmed_ ? moved(newest(), frame) : Motion{}});
}

bool Prediction::reconcile(Tick tick, const OwnState& truth) {
    // Getting into or out of a car changes what is predicted, which is no error in the prediction.
    const bool is_comparable = predicted() != Steered::nothing && truth.steered == steered_;
    std::optional<Motion> expected;
    for (; !steps_.empty() && steps_.front().tick <= tick; steps_.pop_front()) {
        if (steps_.front().tick == tick && is_comparable) expected = steps_.front().after;
    }
    confirmed_ = truth.motion;
    // The movement code adds elevations to it.
    if (confirmed_) confirmed_->height = std::clamp(confirmed_->height, 0_m, world_limit);
    steered_ = truth.steered;
    if (expected != confirmed_) replay();
    return expected && confirmed_ && expected != confirmed_;
}

Motion Prediction::moved(const Motion& from, const InputFrame& frame) const {
    if (predicted() == Steered::nothing) return from;
    if (steered_ == Steered::vehicle) {
        const bool brake = (frame.buttons & frame_button_brake) != 0;
        return move_vehicle(from, controls_of(frame.throttle, frame.steering, brake), *wheel_, *map_, dt_);
    }
    const bool jump = (frame.buttons & frame_button_jump) != 0;
    const Intent intent = intent_of(frame.direction, frame.pace, frame.aim, jump, gait_->paces());
    return move_character(from, intent, gait_->build(), *map_, dt_);
}

void Prediction::replay() {
    if (!confirmed_) return;
    Motion motion = *confirmed_;
    for (Step& step : steps_) motion = step.after = moved(motion, step.frame);
}

}  // namespace borough::sdk
