#pragma once

// What a server and a player or spectator say to each other on Channel::control, after the Hello.

#include <algorithm>
#include <variant>

#include "protocol/messages/datagrams.hpp"
#include "protocol/messages/extras.hpp"
#include "protocol/messages/handshake.hpp"
#include "protocol/messages/lights.hpp"
#include "sim/mechanics/movement/vehicle_motion.hpp"

namespace borough {

struct PrefabSpec {
    std::string name;
    std::string kind;
    bool is_box = false;
    Metres radius;  // half the width of a box
    Metres half_length;
    Ratio mass;  // of a vehicle, and 0 for anything else

    friend bool operator==(const PrefabSpec&, const PrefabSpec&) = default;
};

struct FieldSpec {
    enum class Kind : uint8_t { integer, unsigned_integer, fixed, angle, choice, text, entity };

    std::string name;
    Kind kind = Kind::integer;
    std::vector<std::string> choices;

    friend bool operator==(const FieldSpec&, const FieldSpec&) = default;
};

// An entity has these fields only if they differ from its prefab's.
inline constexpr std::string_view shape_field = "body.shape";
inline constexpr std::string_view radius_field = "body.radius";
inline constexpr std::string_view half_length_field = "body.half_length";
// And this one only if the server has chosen it.
inline constexpr std::string_view seed_field = "body.seed";

// A client that has this takes another Welcome in the midst of play, when a reload has changed its lists.
inline constexpr std::string_view reload_capability = "reload";

struct Welcome {
    uint16_t protocol = newest_protocol;
    std::vector<std::string> capabilities;
    std::vector<Rules> rules;
    uint32_t tick_rate = 30;
    Metres view_radius;
    uint64_t map_hash = 0;
    uint64_t map_bytes = 0;
    std::vector<PrefabSpec> prefabs;
    std::vector<std::string> activities;
    std::vector<std::string> weapons;
    std::vector<std::string> acts;
    std::vector<FieldSpec> fields;

    bool grants(std::string_view capability) const {
        return std::find(capabilities.begin(), capabilities.end(), capability) != capabilities.end();
    }
    friend bool operator==(const Welcome&, const Welcome&) = default;
};

struct MapRequest {};
struct JoinRequest {};

struct Watch {
    Point focus;
    Metres radius;  // 0 for the server's default, as with the next
    uint32_t kbit_per_second = 0;

    friend bool operator==(const Watch&, const Watch&) = default;
};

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
    uint16_t prefab = 0;
    uint8_t activity = 0;
    Bytes fields;  // packed
    EntityId vehicle;
    std::optional<Chassis> chassis;  // if it drives that vehicle
    Bytes kit;                       // packed

    friend bool operator==(const Avatar&, const Avatar&) = default;
};

struct ActMessage {
    uint16_t type = 0;
    EntityId by;
    Point at;
    Bytes fields;  // packed

    friend bool operator==(const ActMessage&, const ActMessage&) = default;
};

inline constexpr size_t max_acts_per_tick = 256;  // for one client
inline constexpr size_t max_act_field_bytes = 1024;
inline constexpr size_t max_avatar_field_bytes = 4096;

struct ActBatch {
    Tick tick = 0;
    std::vector<ActMessage> acts;

    friend bool operator==(const ActBatch&, const ActBatch&) = default;
};

inline constexpr size_t max_game_message_bytes = 4096;

struct GameMessage {
    Bytes bytes;

    friend bool operator==(const GameMessage&, const GameMessage&) = default;
};

// A sound message that the session has no use for, such as one of a later release.
struct OtherMessage {};

using SessionMessage = std::variant<OtherMessage, Goodbye, Welcome, MapRequest, JoinRequest, Avatar, Watch, ActBatch,
                                    GameMessage, LightsMessage, ExtrasMessage>;

Bytes encode(const Welcome& welcome);
Bytes encode(MapRequest);
Bytes encode(JoinRequest);
Bytes encode(const Avatar& avatar);
Bytes encode(const Watch& watch);
Bytes encode(const ActBatch& told);
Bytes encode(const GameMessage& message);

// Any bytes are safe to pass; nothing comes back if they are damaged or over a limit.
std::optional<SessionMessage> read_session_message(ByteView bytes);

}  // namespace borough
