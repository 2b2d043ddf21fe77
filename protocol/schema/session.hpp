#pragma once

// What a server and a player say to each other after the Hello.

#include <variant>

#include "protocol/schema/handshake.hpp"
#include "sim/mechanics/movement/character_motion.hpp"

namespace borough {

struct PrefabName {
    std::string name;
    std::string kind;

    friend bool operator==(const PrefabName&, const PrefabName&) = default;
};

struct Welcome {
    uint16_t protocol = newest_protocol;
    std::vector<std::string> capabilities;
    std::vector<Rules> rules;
    uint32_t tick_rate = 30;
    Metres view_radius;
    uint64_t map_hash = 0;
    uint64_t map_bytes = 0;
    std::vector<PrefabName> prefabs;
    std::vector<std::string> activities;

    friend bool operator==(const Welcome&, const Welcome&) = default;
};

struct MapRequest {};
struct JoinRequest {};

// What predicting a character takes, beside the map.
struct Gait {
    Metres radius;
    Rate agility;
    Speed jump_speed;
    Speed walk;
    Speed run;
    Speed sprint;

    Build build() const { return {radius, agility, jump_speed}; }
    Paces paces() const { return {walk, run, sprint}; }
    friend bool operator==(const Gait&, const Gait&) = default;
};

struct Avatar {
    EntityId entity;
    std::optional<Gait> gait;

    friend bool operator==(const Avatar&, const Avatar&) = default;
};

// A sound message that the session has no use for, such as one of a later release.
struct OtherMessage {};

using SessionMessage = std::variant<OtherMessage, Goodbye, Welcome, MapRequest, JoinRequest, Avatar>;

Bytes encode(const Welcome& welcome);
Bytes encode(MapRequest);
Bytes encode(JoinRequest);
Bytes encode(const Avatar& avatar);

// Of Channel::control. Any bytes are safe to pass; nothing comes back if they are damaged.
std::optional<SessionMessage> read_session_message(ByteView bytes);

inline constexpr uint32_t frame_button_jump = 1U << 0;

struct InputFrame {
    Tick seen_tick = 0;
    uint32_t buttons = 0;
    Angle direction;
    Angle aim;
    uint8_t pace = 0;

    friend bool operator==(const InputFrame&, const InputFrame&) = default;
};

// Which of the last 64 snapshot datagrams were decoded.
struct Acks {
    uint32_t newest = 0;
    uint64_t mask = 0;  // bit N is datagram newest - N

    friend bool operator==(const Acks&, const Acks&) = default;
};

inline constexpr uint32_t max_input_frames = 16;
// An input for a tick further ahead than this is ignored.
inline constexpr uint32_t max_input_lead = 128;

// An input's number is the tick that it is meant for.
struct InputsDatagram {
    uint32_t newest = 0;
    std::vector<InputFrame> frames;  // consecutive, ending with `newest`
    Acks acks;

    friend bool operator==(const InputsDatagram&, const InputsDatagram&) = default;
};

struct SnapshotDatagram {
    Tick tick = 0;
    uint32_t sequence = 0;
    uint32_t checksum = 0;
    ByteView bits;
};

// The most that the envelope adds to a snapshot's bits.
inline constexpr size_t snapshot_envelope_bytes = 43;

// Of Channel::datagram. Any bytes are safe to pass, and a snapshot's bits point into them.
Bytes encode(const InputsDatagram& inputs);
Bytes encode(const SnapshotDatagram& snapshot);
std::optional<InputsDatagram> read_inputs(ByteView bytes);
std::optional<SnapshotDatagram> read_snapshot(ByteView bytes);

}  // namespace borough
