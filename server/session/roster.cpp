#include "server/session/roster.hpp"

#include <sodium.h>

#include "protocol/secure/primitives.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {

PlayerCredentials PlayerCredentials::of(std::string_view account, ByteView secret) {
    constexpr size_t shortest_secret = 16;
    if (!account.empty() || secret.size() < shortest_secret) return {std::string(account), {}};
    secure::start_sodium();
    std::array<uint8_t, crypto_generichash_BYTES_MIN> digest{};
    crypto_generichash(digest.data(), digest.size(), secret.data(), secret.size(), nullptr, 0);
    std::array<char, 2 * digest.size() + 1> hex{};
    return {{}, sodium_bin2hex(hex.data(), hex.size(), digest.data(), digest.size())};
}

Roster::Roster(const World& world) : world_(world), last_player_(last_player_id(world)) {
    const Columns<const Player> players = world.table<Player>();
    for (uint32_t row = 0; row < players.size(); ++row) lose(players[&Player::id][row]);
}

PlayerCredentials Roster::credentials_of(uint32_t player) const {
    const uint32_t row = player_row(world_, player);
    if (row == no_row) return {};
    const Player found = world_.table<Player>().get(row);
    return {std::string(found.account.view()), std::string(found.secret.view())};
}

uint32_t Roster::find(const PlayerCredentials& credentials) const {
    const auto lost = lost_.find(credentials);
    const auto absent = lost != lost_.end() ? leave_at_.find(lost->second) : leave_at_.end();
    return absent != leave_at_.end() && absent->second != 0 ? absent->first : 0;
}

void Roster::lose(uint32_t player) {
    if (player_row(world_, player) == no_row) return;
    const PlayerCredentials credentials = credentials_of(player);
    leave_at_[player] = credentials.empty() ? 0 : world_.after(return_time);
    if (!credentials.empty()) lost_[credentials] = player;
}

std::vector<uint32_t> Roster::take_leavers() {
    std::vector<uint32_t> leavers;
    for (const auto& [player, tick] : leave_at_) {
        if (tick <= world_.tick()) leavers.push_back(player);
    }
    for (const uint32_t player : leavers) {
        leave_at_.erase(player);
        const auto lost = lost_.find(credentials_of(player));
        if (lost != lost_.end() && lost->second == player) lost_.erase(lost);
    }
    return leavers;
}

}  // namespace borough
