#include "client-sdk/src/client_world.hpp"

#include <utility>

#include "client-sdk/src/map_queries.hpp"
#include "client-sdk/src/units.hpp"
#include "protocol/messages/compact_datagrams.hpp"

namespace borough::sdk {
namespace {

constexpr double correction_seconds = 0.1;

}  // namespace

ClientWorld::ClientWorld(const WorldInfo& world, bool is_spectator, Time now)
    : world_(&world),
      is_spectator_(is_spectator),
      began_(now),
      is_compact_(world.welcome.grants(compact_capability)),
      view_(world.welcome.tick_rate, world.welcome.tick_rate / 2,
            is_compact_ ? ViewOps::with_repeat : ViewOps::first_release),
      prediction_(world.map, view_.dt(), world.welcome.grants(extras_capability)),
      sampler_(world.welcome.grants(pitch_capability)),
      sender_(world.welcome.tick_rate),
      snapshot_lag_(world.welcome.tick_rate),
      extras_(world),
      surroundings_(world) {}

void ClientWorld::take_map(const WorldInfo& world) {
    set_info(world);
    prediction_.set_map(world.map);
    if (prediction_.predicted() == Steered::nothing) return;
    const bool drives = prediction_.predicted() == Steered::vehicle;
    const SeenEntity* seen = view_.find(drives ? avatar_->vehicle : avatar_->entity);
    if (seen == nullptr) return;
    // The player has been drawn in the past, like everybody else, and now glides to its predicted place.
    Entity drawn;
    place_along(drawn, describe_at(drawn, drawn_tick_, *seen, view_, world));
    Entity predicted;
    place_predicted(predicted);
    error_ = {.x = drawn.x - predicted.x, .y = drawn.y - predicted.y};
}

void ClientWorld::set_avatar(Avatar avatar) {
    prediction_.set_avatar(avatar);
    avatar_ = std::move(avatar);
}

void ClientWorld::take_snapshot(ByteView bytes, Time now, Time round_trip, Stats& stats) {
    // In a process with many clients, the others have pushed this one out of the cache.
    prefetch_bytes(this, sizeof(*this));
    view_.prefetch();
    const std::optional<SnapshotDatagram> datagram = is_compact_ ? read_compact_snapshot(bytes) : read_snapshot(bytes);
    const Tick tick_before = view_.tick();
    const ReceivedView::Outcome outcome = datagram ? view_.accept(*datagram) : ReceivedView::Outcome::mismatch;
    if (outcome == ReceivedView::Outcome::mismatch) ++stats.snapshot_mismatches;
    if (outcome != ReceivedView::Outcome::applied) return;

    world_hash_ = datagram->world_hash;
    const double time = in_ticks(now - began_);
    if (view_.tick() > tick_before) {
        ++stats.snapshots;
        // Until this moment, nothing after the snapshot before could be drawn.
        const Tick newest_drawable = tick_before == 0 ? view_.tick() - 1 : tick_before;
        snapshot_lag_.add(time, time - newest_drawable);
    }
    if (!view_.own()) return;
    const OwnState& own = *view_.own();
    if (!started_) {
        started_ = true;
        sender_.start(time, view_.tick(), in_ticks(round_trip));
        sampler_.start(own.motion ? own.motion->facing : Angle{});
    }
    sampler_.set_driving(own.steered == Steered::vehicle);
    sender_.acknowledge(time, view_.tick(), own.newest_input);
    reconcile(own, unpack_exertion(datagram->exertion), stats);
}

void ClientWorld::take_extras(ExtrasMessage message) {
    bool has_solids = false;
    for (Extra& extra : message.extras) {
        if (extra.part == ExtraPart::solid) {
            surroundings_.take(message.tick, extra);
            has_solids = true;
        } else {
            extras_.take(message.tick, std::move(extra));
        }
    }
    const bool came_after_its_snapshot = message.tick <= view_.tick() && prediction_.has_motion();
    if (has_solids && came_after_its_snapshot)
        prediction_.set_surroundings(solids_near(prediction_.steered(), prediction_.confirmed()));
}

std::vector<NearSolid> ClientWorld::solids_near(Steered steered, const Motion& motion) {
    if (!avatar_ || steered == Steered::nothing) return {};
    return surroundings_.around(view_, steered == Steered::vehicle ? avatar_->vehicle : avatar_->entity, motion);
}

void ClientWorld::reconcile(const OwnState& own, const Exertion& exertion, Stats& stats) {
    if (own.steered != prediction_.steered()) error_ = {};
    const Motion before = prediction_.has_motion() ? prediction_.newest() : Motion{};
    if (!prediction_.reconcile(view_.tick(), own, exertion, solids_near(own.steered, own.motion.value_or(Motion{}))))
        return;
    ++stats.corrections;
    const Offset moved = prediction_.newest().position - before.position;
    error_.x -= to_float(moved.x);
    error_.y -= to_float(moved.y);
    if (world_->has_height())
        error_.up -=
            to_float(elevation_of_feet(prediction_.newest(), *world_->map) - elevation_of_feet(before, *world_->map));
    error_.facing -= to_radians(prediction_.newest().facing - before.facing);
    if (std::hypot(error_.x, error_.y, error_.up) > longest_smooth_metres) error_ = {};
}

ByteView ClientWorld::advance(Time now) {
    if (!started_) return {};
    const double time = in_ticks(now - began_);
    const double tick_rate = world_->welcome.tick_rate;
    const auto fading = static_cast<float>(std::exp((advanced_at_ - time) / (correction_seconds * tick_rate)));
    for (float* part : {&error_.x, &error_.y, &error_.up, &error_.facing}) *part *= fading;
    const auto seconds = static_cast<float>((time - advanced_at_) / tick_rate);
    advanced_at_ = time;
    // The input was chosen by what was drawn before this update.
    const double seen_tick = drawn_tick_;
    const double buffered_tick = time - snapshot_lag_.follow(time);
    // It never goes back, so it must not run away from a server that has stalled.
    const double extrapolation_limit = view_.tick() + longest_extrapolation_seconds * tick_rate;
    drawn_tick_ = std::min({std::max(buffered_tick, drawn_tick_), extrapolation_limit, double{UINT32_MAX}});

    const bool made_frames = !is_spectator_ && sender_.advance(time, sampler_, seen_tick, prediction_);
    contacts_.advance(prediction_.solids(), seconds);
    // Acknowledgements go on with no inputs, and while those wait for the server to catch up.
    const double ack_interval = is_spectator_ ? 0.9 : 2;
    if (!made_frames && time < sent_at_ + ack_interval) return {};
    sent_at_ = time;
    sender_.list_unconfirmed(inputs_);
    inputs_.acks = view_.acks();
    if (is_compact_) {
        write_compact(encoded_inputs_, inputs_);
    } else {
        encoded_inputs_ = encode(inputs_);
    }
    return encoded_inputs_;
}

float ClientWorld::delay_ms() const {
    return static_cast<float>(std::max(view_.tick() - drawn_tick_, 0.0) * 1000 / world_->welcome.tick_rate);
}

// An act does not say which floor it is on. Of those that it names, the nearest to its place does.
float ClientWorld::elevation_of(const Act& act) const {
    if (!world_->has_height()) return 0;
    const Point at{to_metres(act.x), to_metres(act.y)};
    if (const Field* stated = find(act.fields, "from_elevation")) {
        const auto place = static_cast<float>(stated->number());
        // A muzzle is up to 1.6 m over its floor.
        return ground_elevation_on(*world_->map, {act.x, act.y, place - 0.8F}).value_or(place);
    }
    std::optional<Motion> nearest;
    const auto consider = [&](Id id) {
        const SeenEntity* seen = id ? view_.find({id.slot, id.generation}) : nullptr;
        if (seen == nullptr) return;
        const Motion motion = motion_at(seen->newest.record, view_.last_confirmed(*seen), view_.dt());
        if (!nearest || length_squared(motion.position - at) < length_squared(nearest->position - at)) nearest = motion;
    };
    consider(act.by);
    for (const Field& field : act.fields) consider(field.entity);
    if (!nearest && prediction_.has_motion()) nearest = prediction_.newest();
    const float wanted =
        to_float(nearest ? elevation_at(*world_->map, nearest->position, nearest->level) : max_elevation);
    return ground_elevation_on(*world_->map, {act.x, act.y, wanted}).value_or(nearest ? wanted : 0);
}

}  // namespace borough::sdk
