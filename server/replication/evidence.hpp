#pragma once

// Evidence of a mismatch is two recordings of the one tick, the server's and the replica's. Each starts from the
// state that both agreed on, and ends with its side's own. Each also holds that side's hash after every system, and
// its state after the first system at which those differ.

#include "protocol/replication/messages.hpp"
#include "server/replication/simulator.hpp"

namespace borough {

inline constexpr std::string_view server_evidence_file = "server.replay";
inline constexpr std::string_view replica_evidence_file = "replica.replay";

// For each process that makes the one tick again, or examines evidence.
inline constexpr std::chrono::seconds diagnosis_time{120};

struct Evidence {
    Tick tick = 0;
    uint64_t server_hash = 0;
    uint64_t replica_hash = 0;
    std::optional<replication::VoteResult> result;  // nothing if the server did not answer
    Bytes server;
    Bytes replica;
};

// What a replica knows by itself of a tick that came out differently.
class Disagreement {
public:
    Disagreement(RecordingHeader header, Checkpoint before, TickRecord servers, const World& world,
                 Simulators simulators);

    const replication::Dispute& dispute() const { return dispute_; }
    replication::TickHash last_agreed() const { return {before_.tick, before_.hash}; }
    // `report` is the server's blocks, and is empty if it did not answer.
    Evidence evidence(ByteView report, const std::optional<replication::VoteResult>& result) const;

private:
    // Fails if the tick now comes out otherwise than it did.
    Result<Probe> repeat(std::span<const SystemHash> other_side) const;

    const Registry* registry_;
    Simulators simulators_;
    RecordingHeader header_;
    Checkpoint before_;
    TickRecord servers_;
    Checkpoint after_;
    replication::Dispute dispute_;
};

// Makes a new folder such as "tick-300" under `parent`, and gives its path.
Result<std::string> write_evidence(const Evidence& evidence, const std::string& parent);

// The folder itself if it holds evidence, or else those in it that do, by tick.
std::vector<std::string> evidence_folders(const std::string& folder);

}  // namespace borough
