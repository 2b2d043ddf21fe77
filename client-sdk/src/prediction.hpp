#pragma once

#include <deque>

#include "protocol/messages/session.hpp"
#include "protocol/snapshot/format.hpp"

namespace borough::sdk {

// The player's own character or car, ahead of the server by the inputs that are still on their way.
class Prediction {
public:
    // With no map it only repeats what the server says.
    Prediction(std::shared_ptr<const Map> map, Seconds dt) : map_(std::move(map)), dt_(dt) {}

    void set_avatar(const Avatar& avatar);
    // Ticks come in rising order.
    void advance(Tick tick, const InputFrame& frame);
    // Takes the server's word for a tick, and applies later inputs again. True if that tick was predicted otherwise.
    bool reconcile(Tick tick, const OwnState& truth);

    bool has_motion() const { return confirmed_.has_value(); }
    // What the server says that inputs move, and what of that can be predicted.
    Steered steered() const { return steered_; }
    Steered predicted() const;
    // After the newest input, and before it.
    const Motion& newest() const { return steps_.empty() ? *confirmed_ : steps_.back().after; }
    const Motion& previous() const { return steps_.size() < 2 ? *confirmed_ : steps_[steps_.size() - 2].after; }

private:
    struct Step {
        Tick tick;
        InputFrame frame;
        Motion after;
    };

    Motion moved(const Motion& from, const InputFrame& frame) const;
    void replay();

    std::shared_ptr<const Map> map_;
    Seconds dt_;
    std::optional<Gait> gait_;
    std::optional<Wheel> wheel_;
    Steered steered_ = Steered::nothing;
    std::optional<Motion> confirmed_;
    std::deque<Step> steps_;
};

}  // namespace borough::sdk
