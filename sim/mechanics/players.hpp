#pragma once

#include "sim/world/registry.hpp"
#include "sim/world/world.hpp"

namespace borough {

inline constexpr uint32_t max_players = 4096;

using Credential = Text<64>;

// Which player has which entity, and the last input that was applied. Rows are in order of `id`.
struct Player {
    uint32_t id = 0;
    Name name;
    EntityId entity;
    uint32_t sequence = 0;
    Tick applied_at = 0;
    Tick seen_tick = 0;
    uint32_t buttons = 0;  // held at that input
    Tick ready_at = 0;     // to fire again
    Credential account;    // the game's own id for the player; empty if there was no token
    Credential secret;     // what the server knows a returning player by
    // The rest of that input.
    Angle direction;
    uint8_t pace = 0;
    Angle aim;
    Angle aim_pitch;
    uint8_t weapon = 0;
    int8_t throttle = 0;
    int8_t steering = 0;
    uint8_t aim_distance = 0;

    static constexpr std::string_view label = "players";
    static constexpr RowKey row_key{"entity"};
    static constexpr auto fields() {
        using T = Player;
        return field_list(
            field("id", &T::id), field("name", &T::name), field("entity", &T::entity), field("sequence", &T::sequence),
            field("applied_at", &T::applied_at), field("seen_tick", &T::seen_tick), field("buttons", &T::buttons),
            field("ready_at", &T::ready_at), field("account", &T::account), field("secret", &T::secret),
            field("direction", &T::direction), field("pace", &T::pace), field("aim", &T::aim),
            field("aim_pitch", &T::aim_pitch), field("weapon", &T::weapon), field("throttle", &T::throttle),
            field("steering", &T::steering), field("aim_distance", &T::aim_distance));
    }
};

// Marks a player's character, whether or not a client controls it. Enemies track these, and the crowd comes and goes
// out of their sight.
struct Playable {
    static constexpr std::string_view label = "playable";
    static constexpr auto fields() { return field_list(); }
};

// A number for a client to choose a face or a paint by. A client works one out from the id of an entity that has none.
struct AppearanceSeed {
    uint32_t seed = 0;

    static constexpr std::string_view label = "appearance";
    static constexpr auto fields() {
        return field_list(field("seed", &AppearanceSeed::seed).seen_by(Audience::everyone));
    }
};

// With no new input, a player's character keeps its last intent for this long and then stands.
inline constexpr Seconds input_hold = 0.25_s;

// The server chooses ids. A join gives the player an entity of the `player` prefab, and a leave removes it.
Command join_command(uint32_t player, std::string_view name, std::string_view account = {},
                     std::string_view secret = {});
Command leave_command(uint32_t player);

// The player's row in the table of Player, or no_row.
uint32_t player_row(const World& world, uint32_t player);

// The row of the player who has the entity, or no_row.
uint32_t player_row_of(const World& world, EntityId entity);

// Whether it is the entity of a player who has joined.
bool is_controlled(const World& world, EntityId entity);

// The highest id that a join has named, even one that was refused. The next player's id must be higher.
uint32_t last_player_id(const World& world);
// For ids that were given out before the world kept count, which it did not in release 0.1.
void retire_player_ids(World& world, uint32_t up_to);

struct JoinRefusal {
    std::string reason;
    bool is_full = false;  // the world has all the players or entities that it can hold
};

// Why the player's join was refused in the tick that was made last. Null if it was not.
const JoinRefusal* join_refusal(const World& world, uint32_t player);

void register_players(Registry& registry);

}  // namespace borough
