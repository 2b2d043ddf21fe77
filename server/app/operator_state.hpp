#pragma once

#include <deque>
#include <map>

#include "server/app/ban_list.hpp"
#include "server/failover/election_state.hpp"
#include "sim/world/inputs.hpp"

namespace borough {

// Of commands for later ticks, in all.
inline constexpr size_t max_scheduled_commands = 4096;
inline constexpr size_t max_schedule_bytes = size_t{8} << 20;
// These two keep the whole within what etcd takes in one write.
inline constexpr size_t max_replicated_schedule_bytes = size_t{256} << 10;
inline constexpr size_t max_unbans_remembered = 2000;

using ReadCommands = std::function<Result<std::vector<TimedCommand>>(std::string_view)>;

// Bans, and commands for later ticks: what operators have been promised and the world does not hold.
class OperatorState {
public:
    struct Batch {
        uint64_t id = 0;
        size_t posted_bytes = 0;
        std::string stored;  // as JSON, made once, since every ban and every request stores all batches again
        std::vector<Command> commands;
        bool is_submitted = false;
    };

    // `listed` is what the ban file holds, if there was one.
    OperatorState(NodeId node, std::optional<BanList> listed) : node_(node), listed_(std::move(listed)) {}

    // For a server that begins to serve at that tick. Accounts that only its own ban file has stay banned, unless
    // they were unbanned meanwhile. If this server wrote the data, lines taken out of the file count too.
    void inherit(const NodeState& state, Tick tick, const ReadCommands& read_commands);
    // Once the result of that would survive, the ban file has no more to add.
    void forget_ban_file() { listed_.reset(); }
    // With that version, and without what the ticks so far have applied.
    OperatorData encode(uint64_t version) const;

    const BanList& bans() const { return bans_; }
    void ban(const std::string& account);
    // False if it was not banned.
    bool unban(const std::string& account);

    // Gives its id, or the limit that it is over.
    Result<uint64_t> schedule(Tick tick, const std::string& body, std::vector<Command> commands, size_t most_bytes);
    // All of them if there is no id. Gives how many, of those that are not yet submitted.
    size_t cancel(std::optional<uint64_t> id);
    // The commands for the tick after this one, once. It forgets those of this tick and before.
    std::vector<Command> take_due(Tick tick);
    const std::multimap<Tick, Batch>& scheduled() const { return scheduled_; }

private:
    void merge_ban_file(const BanList& listed, bool is_own);
    void add_batch(uint64_t id, Tick tick, const std::string& body, std::vector<Command> commands);

    NodeId node_;
    BanList bans_;
    std::optional<BanList> listed_;
    uint64_t founder_ = 0;              // of the world that the commands are for
    std::deque<std::string> unbanned_;  // oldest first
    std::multimap<Tick, Batch> scheduled_;
    uint64_t last_id_ = 0;
};

}  // namespace borough
