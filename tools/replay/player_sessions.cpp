#include "tools/replay/player_sessions.hpp"

#include <map>
#include <set>

#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

std::string text_argument(const Command& command, std::string_view key) {
    const Value* value = command.find(key);
    return value != nullptr && !value->texts.empty() ? value->texts[0] : "";
}

Replayed<std::vector<PlayerSession>> players_at_start(const Recording& recording) {
    const Replayed<Checkpoint> first = recording.checkpoint(recording.first_tick());
    if (!first) return first.error();
    const Fault unreadable{Fault::Kind::damaged, first->tick, "the players of the first checkpoint cannot be read"};
    const Result<Archive> archive = Archive::parse(first->state);
    if (!archive) return unreadable;
    const StoredTable* table = archive->find(Player::label);
    if (table != nullptr && table->rows > max_players) return unreadable;
    std::vector<Player> players(table != nullptr ? table->rows : 0);
    const auto any_count = [](std::string_view) { return UINT32_MAX; };
    if (!players.empty() && !read_structs(*table, schema_of<Player>(), players.data(), any_count)) return unreadable;
    std::vector<PlayerSession> sessions;
    sessions.reserve(players.size());
    for (const Player& player : players)
        sessions.push_back({player.id, std::string(player.name.view()), std::string(player.account.view())});
    return sessions;
}

}  // namespace

Replayed<std::vector<PlayerSession>> read_player_sessions(Recording& recording) {
    Replayed<std::vector<PlayerSession>> sessions = players_at_start(recording);
    if (!sessions) return sessions;
    std::map<uint32_t, size_t> present;
    for (size_t i = 0; i < sessions->size(); ++i) present[(*sessions)[i].id] = i;
    const auto note = [&](Tick tick, const TickInputs& inputs) {
        for (const Command& command : inputs.commands) {
            const Value* player = command.find("player");
            if (player == nullptr || player->numbers.empty()) continue;
            const auto id = static_cast<uint32_t>(player->numbers[0] / millionths);
            if (command.name == "join" && present.emplace(id, sessions->size()).second) {
                sessions->push_back({id, text_argument(command, "name"), text_argument(command, "account"), tick});
            } else if (command.name == "leave" && present.contains(id)) {
                (*sessions)[present.extract(id).mapped()].left = tick;
            }
        }
        for (const PlayerInput& input : inputs.players) {
            if (const auto found = present.find(input.player); found != present.end())
                ++(*sessions)[found->second].inputs;
        }
    };
    const Replayed<void> read = recording.for_each_tick(recording.first_tick() + 1, recording.last_tick(), note);
    if (!read) return read.error();
    return sessions;
}

Result<std::vector<PlayerSession>> sessions_of(const std::vector<PlayerSession>& sessions, std::string_view who) {
    std::vector<PlayerSession> found;
    std::set<std::string> ways;
    std::set<std::string> accounts;
    std::vector<std::string_view> known;
    for (const PlayerSession& session : sessions) {
        known.emplace_back(session.name);
        for (const auto& [way, text] :
             {std::pair("account:", session.account), {"name:", session.name}, {"id:", std::to_string(session.id)}}) {
            if (text.empty() || (who != text && who != way + text)) continue;
            found.push_back(session);
            ways.insert(way);
            accounts.insert(session.account);
            break;
        }
    }
    if (found.empty()) return Error{unknown_name("player", who, known) + "; `replay players` lists them"};
    if (ways.size() > 1 || accounts.size() > 1) {
        return Error{in_quotes(who) + " stands for more than one player: give id:N or account:ACCOUNT, as `replay " +
                     "players` lists them"};
    }
    return found;
}

}  // namespace borough
