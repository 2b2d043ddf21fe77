#pragma once

#include <map>

#include "sim/world/inputs.hpp"
#include "sim/world/world.hpp"

namespace borough {

// How long the world keeps the character of a player whose connection was lost.
inline constexpr Seconds return_time = 30_s;

// What a returning player is known by. Both are in the world's state, so any server that has the world can tell.
struct PlayerCredentials {
    std::string account;  // from a token
    std::string secret;   // the digest of one that the client chose, for a server with no key

    // `secret` is the Hello's payload. The state is in recordings and on replicas, which is why it holds a digest.
    static PlayerCredentials of(std::string_view account, ByteView secret);
    bool empty() const { return account.empty() && secret.empty(); }
    friend auto operator<=>(const PlayerCredentials&, const PlayerCredentials&) = default;
};

// The world's players who have no connection: those who may come back, and those on their way out.
class Roster {
public:
    // All that the world has now are absent.
    explicit Roster(const World& world);

    uint32_t new_player() { return ++last_player_; }
    // The absent player who has them and may come back. 0 if there is none.
    uint32_t find(const PlayerCredentials& credentials) const;

    void lose(uint32_t player);
    void remove(uint32_t player) { leave_at_[player] = 0; }
    void bring_back(uint32_t player) { leave_at_.erase(player); }
    size_t absent() const { return leave_at_.size(); }

    // Those who leave with the next tick, and are forgotten here.
    std::vector<uint32_t> take_leavers();

private:
    // Empty if the world does not have the player.
    PlayerCredentials credentials_of(uint32_t player) const;

    const World& world_;
    std::map<uint32_t, Tick> leave_at_;
    std::map<PlayerCredentials, uint32_t> lost_;  // some may have come back, or be on their way out
    uint32_t last_player_ = 0;
};

}  // namespace borough
