#include "server/session/roster.hpp"

#include <sodium.h>

#include "sim/mechanics/players.hpp"

namespace borough {

PlayerCredentials PlayerCredentials::of(std::string_view account, ByteView secret) {
    constexpr size_t shortest_secret = 16;
    if (!account.empty() || secret.size() < shortest_secret) return {std::string(account), {}};
    const bool sodium_started = sodium_init() >= 0;
    BOROUGH_ASSERT(sodium_started);
    std::array<uint8_t, crypto_generichash_BYTES_MIN> digest{};
    crypto_generichash(digest.data(), digest.size(), secret.data(), secret.size(), nullptr, 0);
    std::array<char, 2 * digest.size() + 1> hex{};
    return {{}, sodium_bin2hex(hex.data(), hex.size(), digest.data(), digest.size())};
}

Roster::Roster(const World& world) : world_(world), last_player_(last_player_id(world)) {
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) lose(players[&Player::id][row]);
}

uint32_t Roster::find(const PlayerCredentials& credentials) const {
    const Columns<const Player> players = world_.table<Player>();
    for (uint32_t row = 0; row < players.size() && !credentials.empty(); ++row) {
        if (players[&Player::account][row].view() != credentials.account ||
            players[&Player::secret][row].view() != credentials.secret)
            continue;
        const auto absent = leave_at_.find(players[&Player::id][row]);
        if (absent == leave_at_.end() || absent->second != 0) return players[&Player::id][row];
    }
    return 0;
}

void Roster::lose(uint32_t player) {
    const uint32_t row = player_row(world_, player);
    if (row == no_row) return;
    const Player lost = world_.table<Player>().get(row);
    leave_at_[player] = lost.account.empty() && lost.secret.empty() ? 0 : world_.after(return_time);
}

std::vector<uint32_t> Roster::take_leavers() {
    std::vector<uint32_t> leavers;
    for (const auto& [player, tick] : leave_at_) {
        if (tick <= world_.tick()) leavers.push_back(player);
    }
    for (const uint32_t player : leavers) leave_at_.erase(player);
    return leavers;
}

}  // namespace borough
