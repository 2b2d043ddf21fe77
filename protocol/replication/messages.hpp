#pragma once

// What a server and a replica say after the handshake. Each message is a blob, so all of them keep their order.
// Either side ignores kinds that it does not know, and whatever follows the part of a message that it knows.
//
//     server                                replica
//     origin                           ->   compares the registries
//                                      <-   follow, or unlike
//     header, checkpoint (if needed)   ->
//     ticks, ticks, ...                ->
//                                      <-   agreed, agreed, ...
//                                      <-   dispute
//     desync report, vote result       ->
//     end                              ->

#include "protocol/recording/probe.hpp"

namespace borough::replication {

// In the Hello of a replica that could take over.
inline constexpr std::string_view standby_capability = "standby";

// In the Hello of a standby that can load a checkpoint of older rules. It is sent one to try, and answers `agreed`. At
// a handover it is sent `end` and the last checkpoint, and answers `upgraded`. It is sent no ticks.
inline constexpr std::string_view upgrade_capability = "upgrade";

// The server's. The texts are those of the wire.
inline constexpr std::string_view origin_kind = "origin";            // an Origin
inline constexpr std::string_view header_kind = "premise";           // the start of a recording
inline constexpr std::string_view checkpoint_kind = "checkpoint";    // a block that may follow it
inline constexpr std::string_view ticks_kind = "ticks";              // the first one's number, then the ticks
inline constexpr std::string_view desync_report_kind = "testimony";  // blocks about the tick in dispute
inline constexpr std::string_view vote_result_kind = "ruling";
inline constexpr std::string_view end_kind = "end";  // no more ticks will be made

// The replica's.
inline constexpr std::string_view unlike_kind = "unlike";  // text: how the registries differ
inline constexpr std::string_view follow_kind = "follow";
inline constexpr std::string_view agreed_kind = "agreed";  // a TickHash
inline constexpr std::string_view dispute_kind = "dispute";
inline constexpr std::string_view upgraded_kind = "upgraded";

inline constexpr size_t max_replica_message_bytes = size_t{256} << 10;
inline constexpr size_t max_server_message_bytes = size_t{1} << 31;

// Keys of the notes in evidence.
inline constexpr std::string_view unknown_note = "unknown";  // why a side's state or systems could not be had
inline constexpr std::string_view vote_result_note = "ruling";

struct TickHash {
    Tick tick = 0;
    uint64_t hash = 0;
};

struct FollowRequest {
    uint64_t replica = 0;          // the same on each of its connections, so that it votes once
    std::optional<TickHash> from;  // nothing asks for a checkpoint
};

struct Dispute {
    TickHash made;
    std::vector<SystemHash> systems;  // empty if the replica cannot repeat the tick
};

// How the server and all the replicas that made a tick divide over its hash.
struct VoteResult {
    uint32_t with_server = 1;   // itself included
    uint32_t with_replica = 1;  // likewise
    uint32_t most_other = 0;    // the largest group with a third hash
    uint32_t voters = 2;

    // "server", "replica" or "both", or nothing if no hash has a majority.
    std::optional<std::string_view> wrong() const;
    std::string text() const;
};

void pack(Packer& out, const TickHash& position);
void pack(Packer& out, const FollowRequest& follow);
void pack(Packer& out, const Dispute& dispute);
void pack(Packer& out, const VoteResult& result);

TickHash unpack_tick_hash(Unpacker& in);
FollowRequest unpack_follow(Unpacker& in);
Dispute unpack_dispute(Unpacker& in);
VoteResult unpack_vote_result(Unpacker& in);

}  // namespace borough::replication
