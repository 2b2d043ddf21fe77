#include "client-sdk/src/prediction.hpp"

namespace borough::sdk {

void Prediction::set_gait(const std::optional<Gait>& gait) {
    gait_ = gait;
    replay();
}

void Prediction::advance(Tick tick, const InputFrame& frame) {
    steps_.push_back({tick, frame, confirmed_ ? moved(newest(), frame) : Motion{}});
}

bool Prediction::reconcile(Tick tick, const std::optional<Motion>& truth) {
    std::optional<Motion> expected;
    for (; !steps_.empty() && steps_.front().tick <= tick; steps_.pop_front()) {
        if (steps_.front().tick == tick && is_predicting()) expected = steps_.front().after;
    }
    confirmed_ = truth;
    if (expected != truth) replay();
    return expected && truth && expected != truth;
}

Motion Prediction::moved(const Motion& from, const InputFrame& frame) const {
    if (!is_predicting()) return from;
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
