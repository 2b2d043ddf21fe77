#pragma once

#include "borough/input.hpp"
#include "protocol/messages/buttons.hpp"
#include "protocol/messages/datagrams.hpp"

namespace borough::sdk {

// Turns the game's input, which changes at any time, into frames.
class Sampler {
public:
    explicit Sampler(bool sends_pitch) : sends_pitch_(sends_pitch) {}

    // `seen` is the tick that the player was looking at.
    void set(const Input& input, double seen);
    // Presses count from now on. A button that acts once, and is down already, has to be pressed again.
    void start(Angle facing);

    InputFrame sample(double seen);
    // For a tick that passed between two updates: the frame before, again.
    const InputFrame& repeat() const { return last_; }
    void set_driving(bool is_driving) { is_driving_ = is_driving; }

private:
    struct Shot {
        Input input;
        double seen;
    };

    bool sends_pitch_;
    Input input_;
    ButtonQueue buttons_;
    uint32_t ignored_ = 0;
    std::optional<Shot> shot_;  // a press of fire that no frame has carried yet
    InputFrame last_;
    bool has_started_ = false;
    bool is_driving_ = false;
};

}  // namespace borough::sdk
