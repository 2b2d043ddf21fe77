#pragma once

#include "protocol/snapshot/writer.hpp"
#include "server/streaming/scene.hpp"

namespace borough {

// With more than this in range, the view shrinks to the nearest.
inline constexpr uint32_t max_view_entities = 4096;

// One handle of a client's view.
struct Watched {
    enum class State : uint8_t { free, present, leaving };

    EntityId id;
    EntityId link;      // as the client is told it
    Tick since = 0;     // when it entered or began to leave
    Tick baseline = 0;  // the newest snapshot with it that the client has acknowledged; 0 for none
    Tick link_since = 0;
    Tick sent_at = 0;
    Handle link_handle = 0;
    State state = State::free;
};

// Which entities one client is told of, and what it has acknowledged of each.
class Interest {
public:
    // `phase` spreads clients' searches over the ticks.
    Interest(Metres radius, uint32_t phase) : radius_(radius), reach_(radius), phase_(phase) {}

    // Once for each snapshot.
    void update(Scene& scene, Point centre);
    // The client has decoded a datagram of that tick with those handles.
    void acknowledge(Tick tick, std::span<const HandleRun> runs);

    // By handle.
    std::span<Watched> handles() { return handles_; }

    // An entity enters at the radius and leaves further out, so that one on the edge does not flicker.
    static Metres leaving_distance(Metres radius) { return radius + std::max(radius / 20, 1_m); }

private:
    void search(Scene& scene, Point centre);
    void drop_void_links(Scene& scene);
    void make_links(Scene& scene);

    Metres radius_;
    Metres reach_;  // the radius, or less in a crowd
    uint32_t phase_;
    Tick next_search_ = 0;
    std::vector<Watched> handles_;
};

}  // namespace borough
