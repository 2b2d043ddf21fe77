#pragma once

#include <map>
#include <set>

#include "server/app/ban_list.hpp"
#include "sim/world/inputs.hpp"
#include "sim/world/registry.hpp"

namespace borough::test {

// The world that the cluster serves: bare ground, players, and a `note` command that leaves its mark on the hash.
const Registry& noting_registry();
Command note_command(uint32_t note);

// Sees all that every leader does and promises, and throws when one breaks a promise.
class Referee {
public:
    void tick_made(uint64_t parent, const World& world, const TickInputs& inputs, uint64_t hash);
    void snapshot_sent(uint64_t term, Tick tick, bool must_survive);

    // The tick is 0 for one that was acknowledged as applied.
    void note_acknowledged(uint32_t note, Tick tick) { notes_[note] = tick; }
    // It takes back any earlier promise about that account, until it is acknowledged itself.
    uint64_t ban_asked(const std::string& account);
    void ban_acknowledged(const std::string& account, uint64_t request, bool is_banned);

    struct Takeover {
        uint64_t term;
        Tick tick;
        uint64_t hash;
        bool has_run_throughout;  // so it has lost nothing to a restart
        Tick most_ticks_lost;
    };
    void term_began(const Takeover& takeover, const BanList& bans);
    // All that was acknowledged up to that tick is in its history, once.
    void check_history(Tick tick, uint64_t hash) const;
    bool is_ancestor(uint64_t earlier, uint64_t hash) const;

    size_t snapshots() const { return snapshots_; }
    size_t terms() const { return terms_; }
    size_t promises() const { return notes_.size() + bans_.size(); }

private:
    struct Made {
        Tick tick;
        uint64_t parent;
        std::vector<uint32_t> notes;
        std::vector<int64_t> joins;
    };

    std::map<uint64_t, Made> made_;  // by hash
    std::vector<uint64_t> this_term_;
    Tick first_tick_ = 0;
    uint64_t term_ = 0;
    size_t terms_ = 0;
    size_t snapshots_ = 0;
    std::optional<uint64_t> shown_;
    std::map<uint32_t, Tick> notes_;
    std::map<std::string, uint64_t> ban_requests_;
    std::map<std::string, bool> bans_;
};

}  // namespace borough::test
