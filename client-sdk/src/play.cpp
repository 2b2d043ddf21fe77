#include "client-sdk/src/play.hpp"

#include "client-sdk/src/entities.hpp"
#include "client-sdk/src/units.hpp"

namespace borough::sdk {
namespace {

constexpr double correction_seconds = 0.1;

}  // namespace

Play::Play(const Welcome& welcome, std::shared_ptr<const Map> map, Time now)
    : welcome_(welcome),
      began_(now),
      view_(welcome.tick_rate, welcome.tick_rate / 2),
      prediction_(std::move(map), view_.dt()),
      controls_(welcome.tick_rate),
      snapshot_lag_(welcome.tick_rate) {}

void Play::set_avatar(const Avatar& avatar) {
    avatar_ = avatar;
    prediction_.set_gait(avatar.gait);
}

void Play::take_snapshot(ByteView bytes, Time now, Time round_trip, Stats& stats) {
    const std::optional<SnapshotDatagram> datagram = read_snapshot(bytes);
    const Tick tick_before = view_.tick();
    const ReceivedView::Outcome outcome = datagram ? view_.accept(*datagram) : ReceivedView::Outcome::mismatch;
    if (outcome == ReceivedView::Outcome::mismatch) ++stats.snapshot_mismatches;
    if (outcome != ReceivedView::Outcome::applied) return;

    const double time = in_ticks(now - began_);
    if (view_.tick() > tick_before) {
        ++stats.snapshots;
        // Until this moment, nothing after the snapshot before could be drawn.
        snapshot_lag_.add(time, time - (tick_before == 0 ? view_.tick() - 1 : tick_before));
    }
    if (!view_.own()) return;
    const OwnState& own = *view_.own();
    if (!started_) controls_.start(time, view_.tick(), in_ticks(round_trip), own.motion ? own.motion->facing : Angle{});
    started_ = true;
    controls_.hear(time, view_.tick(), own.newest_input);
    reconcile(own, stats);
}

void Play::reconcile(const OwnState& own, Stats& stats) {
    const Point before = prediction_.has_motion() ? prediction_.newest().position : Point{};
    if (!prediction_.reconcile(view_.tick(), own.motion)) return;
    ++stats.corrections;
    const Offset moved = prediction_.newest().position - before;
    error_x_ -= to_float(moved.x);
    error_y_ -= to_float(moved.y);
    if (std::hypot(error_x_, error_y_) > longest_smooth_metres) error_x_ = error_y_ = 0;
}

std::optional<InputsDatagram> Play::advance(Time now, const Input& input, bool& jump_waiting) {
    if (!started_) return std::nullopt;
    const double time = in_ticks(now - began_);
    const auto fading = static_cast<float>(std::exp((advanced_at_ - time) / (correction_seconds * welcome_.tick_rate)));
    error_x_ *= fading;
    error_y_ *= fading;
    advanced_at_ = time;
    // It never goes back, so it must not run away from a server that has stalled.
    drawn_tick_ = std::min(std::max(time - snapshot_lag_.follow(time), drawn_tick_),
                           view_.tick() + longest_extrapolation_seconds * welcome_.tick_rate);

    Input sampled = input;
    sampled.jump = input.jump || jump_waiting;
    const auto seen_tick = static_cast<Tick>(std::clamp<double>(drawn_tick_, 0, view_.tick()));
    const bool made_frames = controls_.advance(time, sampled, seen_tick, prediction_);
    if (made_frames) jump_waiting = false;
    // Acknowledgements go on while the inputs wait for the server to catch up.
    if (!made_frames && time < sent_at_ + 2) return std::nullopt;
    sent_at_ = time;
    InputsDatagram datagram = controls_.unconfirmed();
    datagram.acks = view_.acks();
    return datagram;
}

float Play::delay_ms() const {
    return static_cast<float>(std::max(view_.tick() - drawn_tick_, 0.0) * 1000 / welcome_.tick_rate);
}

void Play::list_latest(std::vector<Entity>& entities) const {
    for (const SeenEntity& seen : view_.entities()) {
        if (seen.id) entities.push_back(latest_entity(seen, view_, welcome_));
    }
}

void Play::list_drawn(std::vector<Entity>& entities) const {
    for (const SeenEntity& seen : view_.entities()) {
        if (!seen.id) continue;
        if (seen.id != avatar_->entity || !prediction_.is_predicting()) {
            entities.push_back(entity_at(drawn_tick_, seen, view_, welcome_));
            continue;
        }
        Entity& own = entities.emplace_back(latest_entity(seen, view_, welcome_));
        place_between(own, prediction_.previous(), prediction_.newest(), controls_.progress());
        own.x += error_x_;
        own.y += error_y_;
    }
}

}  // namespace borough::sdk
