#include "tests/server/failover/referee.hpp"

#include "protocol/io/log.hpp"
#include "sim/mechanics/mechanics.hpp"
#include "sim/mechanics/players.hpp"
#include "sim/world/world.hpp"

namespace borough::test {
namespace {

struct Note {
    uint32_t number = 0;

    static constexpr std::string_view label = "note";
    static constexpr auto fields() { return field_list(field("number", &Note::number)); }
};

Status take_note(World& world, const Note& note) {
    world.table<Note>().set(0, {world.single<Note>().number * 1'000'003 + note.number});
    return {};
}

int64_t whole_argument(const Command& command, std::string_view key) {
    return command.find(key)->numbers.at(0) / 1'000'000;
}

}  // namespace

const Registry& noting_registry() {
    static const Registry registry = [] {
        Registry made;
        register_mechanics(made);
        made.single<Note>();
        made.command<Note>(take_note);
        return made;
    }();
    return registry;
}

Command note_command(uint32_t note) { return {"note", {{"number", note}}}; }

void Referee::tick_made(uint64_t parent, const World& world, const TickInputs& inputs, uint64_t hash) {
    Made made{world.tick(), parent};
    for (const Command& command : inputs.commands) {
        if (command.name == "note") made.notes.push_back(static_cast<uint32_t>(whole_argument(command, "number")));
        if (command.name == "join") made.joins.push_back(whole_argument(command, "player"));
    }
    made_.emplace(hash, std::move(made));
    this_term_.push_back(hash);
}

void Referee::snapshot_sent(uint64_t term, Tick tick, bool must_survive) {
    if (term != term_) throw BadInput("there are two leaders, as one that was deposed has sent a snapshot");
    ++snapshots_;
    if (must_survive) shown_ = this_term_.at(tick - first_tick_ - 1);
}

uint64_t Referee::ban_asked(const std::string& account) {
    bans_.erase(account);
    return ++ban_requests_[account];
}

void Referee::ban_acknowledged(const std::string& account, uint64_t request, bool is_banned) {
    if (request == ban_requests_[account]) bans_[account] = is_banned;
}

bool Referee::is_ancestor(uint64_t earlier, uint64_t hash) const {
    while (hash != earlier && made_.contains(hash)) hash = made_.at(hash).parent;
    return hash == earlier;
}

void Referee::term_began(const Takeover& takeover, const BanList& bans) {
    const Tick last_tick = first_tick_ + static_cast<Tick>(this_term_.size());
    if (takeover.term < term_) throw BadInput(joined("term ", takeover.term, " came after term ", term_));
    if (last_tick > takeover.tick + uint64_t{takeover.most_ticks_lost})
        throw BadInput(joined("an old world leads: tick ", takeover.tick, " came after tick ", last_tick));
    if (shown_ && takeover.has_run_throughout && !is_ancestor(*shown_, takeover.hash))
        throw BadInput("a tick that clients saw was lost");
    check_history(takeover.tick, takeover.hash);
    for (const auto& [account, is_banned] : bans_) {
        if (bans.contains(account) != is_banned) throw BadInput("an acknowledged ban or unban was lost: " + account);
    }
    term_ = takeover.term;
    ++terms_;
    first_tick_ = takeover.tick;
    this_term_.clear();
    shown_.reset();
}

void Referee::check_history(Tick tick, uint64_t hash) const {
    std::multiset<uint32_t> applied;
    std::set<int64_t> players;
    for (; made_.contains(hash); hash = made_.at(hash).parent) {
        const Made& made = made_.at(hash);
        applied.insert(made.notes.begin(), made.notes.end());
        for (const int64_t player : made.joins) {
            if (!players.insert(player).second) throw BadInput(joined("two players had the id ", player));
        }
    }
    for (const auto& [note, due] : notes_) {
        const size_t expected = due <= tick ? 1 : 0;
        if (applied.count(note) != expected)
            throw BadInput(joined("the acknowledged command ", note, " was applied ", applied.count(note), " times"));
    }
}

}  // namespace borough::test
