#pragma once

#include "client-sdk/src/contact_drawing.hpp"
#include "client-sdk/src/grounding.hpp"
#include "client-sdk/src/input_sender.hpp"
#include "client-sdk/src/told_extras.hpp"
#include "protocol/transport/transport.hpp"

namespace borough::sdk {

// A connection from the Join on: snapshots in, inputs out, and what to draw.
class ClientWorld {
public:
    // The world must outlive it.
    ClientWorld(const WorldInfo& world, bool is_spectator, Time now);

    // After a reload.
    void set_info(const WorldInfo& world) {
        world_ = &world;
        extras_.set_info(world);
        surroundings_.set_info(world);
    }
    // When the map has come after play began.
    void take_map(const WorldInfo& world);
    void set_avatar(Avatar avatar);
    void take_snapshot(ByteView bytes, Time now, Time round_trip, Stats& stats);
    void take_lights(LightsMessage message) { lights_.add(std::move(message)); }
    void take_extras(ExtrasMessage message);
    void set_input(const Input& input) { sampler_.set(input, drawn_tick_); }
    // Returns the datagram to send, which is empty unless one is due.
    ByteView advance(Time now);

    // Once it has a snapshot and knows its own entity.
    bool has_begun() const { return started_ && avatar_; }
    bool is_driving() const { return avatar_->chassis.has_value(); }
    Tick tick() const { return view_.tick(); }
    uint64_t world_hash() const { return world_hash_; }
    double drawn_tick() const { return drawn_tick_; }
    float delay_ms() const;
    Light light(uint32_t signal) const { return world_->light(signal, static_cast<Tick>(drawn_tick_), lights_); }

    float elevation_of(const Act& act) const;

    void draw(RenderState& render) const;
    void draw_latest(RenderState& render) const;

private:
    // What corrections have yet to move the drawn character or car by.
    struct PredictionError {
        float x = 0;
        float y = 0;
        float up = 0;
        float facing = 0;
    };

    double in_ticks(Time duration) const {
        return std::chrono::duration<double>(duration).count() * world_->welcome.tick_rate;
    }
    std::vector<NearSolid> solids_near(Steered steered, const Motion& motion);
    void reconcile(const OwnState& own, const Exertion& exertion, Stats& stats);

    // In client_world_drawing.cpp.
    // `groundings` is by handle.
    void place(Entity& entity, const Stride& stride, const SeenEntity& seen, std::vector<Grounding>& groundings) const;
    void place_predicted(Entity& entity) const;
    void add_self(RenderState& render) const;
    void animate_own_car(Entity& car) const;
    void describe_kit(RenderState& render) const;

    const WorldInfo* world_;
    bool is_spectator_;
    Time began_;
    bool is_compact_;
    ReceivedView view_;
    Prediction prediction_;
    Sampler sampler_;
    InputSender sender_;
    InputsDatagram inputs_;  // scratch, as is the next
    Bytes encoded_inputs_;
    WorstLag snapshot_lag_;
    std::optional<Avatar> avatar_;
    ToldLights lights_;
    ToldExtras extras_;
    Surroundings surroundings_;
    ContactDrawing contacts_;
    uint64_t world_hash_ = 0;
    bool started_ = false;
    double advanced_at_ = 0;
    double sent_at_ = 0;
    double drawn_tick_ = 0;
    PredictionError error_;
    // Caches, which only a map with height fills.
    mutable std::vector<Grounding> drawn_groundings_;
    mutable std::vector<Grounding> latest_groundings_;
    mutable Grounding own_grounding_;
};

}  // namespace borough::sdk
