#pragma once

// A player's connection to a Borough server. It starts no thread: call update() every frame, from one thread at a time.
//
// x is east, y is north and z is up, in metres. Angles are in radians, anticlockwise from east.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace borough::sdk {

// The same for an entity's whole life and never used again. Traces print it as "slot.generation".
struct Id {
    uint32_t slot = 0;
    uint32_t generation = 0;  // 0 is nobody

    explicit operator bool() const { return generation != 0; }
    friend auto operator<=>(Id, Id) = default;
};

// The names last as long as the client.
struct Entity {
    Id id;
    std::string_view prefab;    // such as "dog_walker"
    std::string_view kind;      // such as "pedestrian", "dog", "car" or "player"
    std::string_view activity;  // such as "sniff"
    float x = 0;
    float y = 0;
    float z = 0;  // above the ground of its level
    float vx = 0;
    float vy = 0;
    float facing = 0;
    int32_t level = 0;  // bridges are above 0 and tunnels below
    bool on_lead = false;
    Id owner;           // nobody unless that entity is in view too
    uint32_t tick = 0;  // of the last snapshot that had it
};

inline constexpr float stand = 0;
inline constexpr float walk = 1;
inline constexpr float run = 2;
inline constexpr float sprint = 3;

struct Input {
    float direction = 0;
    float pace = stand;        // values between the named paces are blended
    std::optional<float> aim;  // where to face; if unset, the way that it goes
    bool jump = false;
};

// Makes the connection worse on purpose, in each direction, to try a game under it.
struct SimulatedLink {
    float loss = 0;  // the share of datagrams, from 0 to 1
    float delay_ms = 0;
    float jitter_ms = 0;  // up to this much more delay
    uint64_t seed = 1;
};

struct Options {
    std::string name;  // UTF-8, up to 64 bytes
    SimulatedLink link;
};

enum class State : uint8_t {
    connecting,
    loading,  // fetching the map and waiting for the first snapshot
    playing,
    closed,
};

// Later releases may add to these.
enum class CloseReason : uint8_t {
    none,
    closed_here,
    bad_address,
    unreachable,
    connection_lost,
    server_shutdown,
    server_full,
    incompatible,  // no protocol version in common
    refused,       // for any other cause
    failed,        // the server sent something unusable, or this machine gave no socket
};

struct Stats {
    uint64_t snapshots = 0;
    uint64_t snapshot_mismatches = 0;  // datagrams that did not decode to what the server meant, and were discarded
    uint64_t corrections = 0;          // times that the server differed at all from the prediction
    uint64_t bytes_sent = 0;           // with UDP and IP headers, as are the next
    uint64_t bytes_received = 0;
    float round_trip_ms = 0;
    float interpolation_delay_ms = 0;  // how far entities() is behind the newest snapshot
};

class Session;

class Client {
public:
    // Begins to connect to "HOST:PORT". It blocks only to look up a host name. A failure shows in state().
    explicit Client(std::string_view address, const Options& options = {});
    ~Client();
    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;

    // Reads the network, predicts and sends input, without waiting. Ten seconds with no call end the connection.
    void update();
    // Holds until the next call, and is sent once for each tick of the server. A jump is never missed, however short.
    void set_input(const Input& input);
    // Leaves the world.
    void close();

    State state() const;
    CloseReason close_reason() const;
    // A sentence for a person. Empty until it is closed.
    const std::string& close_message() const;

    // These three last until the next update(), and are empty unless it is playing.
    // What to draw now: others move smoothly, a little in the past, and the player's own entity is predicted.
    std::span<const Entity> entities() const;
    // The player's own among them. Null while it has none.
    const Entity* self() const;
    // The same entities as the server last told of them, to within 2 cm.
    std::span<const Entity> latest_entities() const;

    // Of the newest snapshot.
    uint32_t tick() const;
    // 0 while connecting.
    uint32_t tick_rate() const;
    Stats stats() const;

private:
    std::unique_ptr<Session> session_;
};

}  // namespace borough::sdk
