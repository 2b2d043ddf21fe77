#pragma once

#include "client-sdk/src/controls.hpp"
#include "protocol/snapshot/received_view.hpp"
#include "protocol/transport/transport.hpp"

namespace borough::sdk {

// A session from the Join on: snapshots in, inputs out, and what to draw.
class Play {
public:
    // The welcome must outlive it.
    Play(const Welcome& welcome, std::shared_ptr<const Map> map, Time now);

    void set_avatar(const Avatar& avatar);
    void take_snapshot(ByteView bytes, Time now, Time round_trip, Stats& stats);
    // Returns what to send, if anything is due.
    std::optional<InputsDatagram> advance(Time now, const Input& input, bool& jump_waiting);

    // Once it has a snapshot and knows its own entity.
    bool has_begun() const { return started_ && avatar_; }
    Tick tick() const { return view_.tick(); }
    float delay_ms() const;

    void list_latest(std::vector<Entity>& entities) const;
    void list_drawn(std::vector<Entity>& entities) const;
    Id own_id() const { return avatar_ ? Id{avatar_->entity.slot, avatar_->entity.generation} : Id{}; }

private:
    double in_ticks(Time duration) const {
        return std::chrono::duration<double>(duration).count() * welcome_.tick_rate;
    }
    void reconcile(const OwnState& own, Stats& stats);

    const Welcome& welcome_;
    Time began_;
    ReceivedView view_;
    Prediction prediction_;
    Controls controls_;
    WorstLag snapshot_lag_;
    std::optional<Avatar> avatar_;
    bool started_ = false;
    double advanced_at_ = 0;
    double sent_at_ = 0;
    double drawn_tick_ = 0;
    // What corrections have yet to move the drawn character by.
    float error_x_ = 0;
    float error_y_ = 0;
};

}  // namespace borough::sdk
