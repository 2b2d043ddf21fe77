#pragma once

#include "server/streaming/stream.hpp"

namespace borough {

// The most that a client may ask for, and what it gets if it does not ask.
struct ViewLimits {
    StreamSettings usual;
    Metres widest_radius;
    uint32_t most_kbit_per_second;
    bool is_spectator;  // it chooses its focus, and is told the world's hash
};

// What all feeds share in one tick.
struct Broadcast {
    explicit Broadcast(const World& of) : world(of), scene(of) {}

    // Once for each tick, before any feed is sent.
    void begin_tick(uint64_t world_hash);

    struct ShownAct {
        const Act* act;
        const Catalogue::ActType* type;
    };

    const World& world;
    Scene scene;
    uint64_t hash = 0;
    std::vector<ShownAct> acts;
    StreamScratch scratch;
    Bytes own_fields;
    StreamCounts counts;
};

// All that one client is told of the world: snapshots, acts and its avatar.
class Feed {
public:
    Feed(Transport& transport, PeerId peer, const ViewLimits& limits, uint32_t phase);

    // Any values are safe to pass to these.
    void watch(const Watch& wish);
    void acknowledge(const Acks& acks) { stream_.acknowledge(acks); }

    // Feeds that are sent in this order find most of their entities in the cache.
    uint32_t place_in_order() const;
    // For the feed whose turn is next.
    void prefetch() const { stream_.prefetch(); }

    // The scene must have begun. `entity` is nobody for a spectator, and `own` has only its input numbers.
    void send_snapshot(Broadcast& broadcast, EntityId entity, OwnState own);
    void send_acts(Broadcast& broadcast, EntityId entity);

private:
    Outlook outlook_of(const World& world, EntityId entity);
    void send_avatar(Broadcast& broadcast, const Outlook& outlook, OwnState& own);
    void send_reliably(const Bytes& message);

    Transport* transport_;
    PeerId peer_;
    ViewLimits limits_;
    Stream stream_;
    Point centre_;
    std::optional<Avatar> told_;
};

}  // namespace borough
