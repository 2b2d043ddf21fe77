#pragma once

#include <deque>

#include "protocol/messages/blob.hpp"
#include "protocol/messages/handshake.hpp"
#include "server/replication/evidence.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {

struct ReplicaOptions {
    // Makes a connection to the server: at the start, and again when one is lost.
    std::function<std::unique_ptr<Transport>()> dial;
    uint64_t id = 0;  // unlike that of any other replica
    bool keep_going = false;
    // It dials only at redial(), and keeps its world when the server goes. `dial` may then give null.
    bool standby = false;

    // Each may be empty. A world begins with a checkpoint, and `on_drop` has it just before it is given up.
    std::function<void(const World&, const Setup&)> on_join;
    std::function<void(const World&, const TickInputs&, uint64_t hash)> on_tick;  // agreed or not
    std::function<void(const World&)> on_drop;
    std::function<void(const Evidence&)> on_mismatch;
    // For a standby: carries a leader's checkpoint over to this build's newer rules.
    std::function<Result<UpgradedWorld>(const RecordingHeader&, const Checkpoint&, bool is_rehearsal)> upgrade;
    // For a tick that came out differently. With none, the evidence has only the state at its end.
    Simulators simulators;
};

// Makes a server's world again from its inputs, and compares each tick's hash.
class Replica {
public:
    enum class Outcome : uint8_t {
        running,
        stopped,       // by stop()
        server_ended,  // and every tick that it sent has been checked
        lost,          // the server no longer answers
        mismatch,
        refused,  // also when the server never answered, or sent what makes no sense
    };

    Replica(const Registry& registry, const Executor& executor, ReplicaOptions options);

    // Reads what has arrived and checks one tick at most, so call it again at once while behind() is not zero.
    void poll(Time now);
    void wait(Time longest);
    // A mismatch that the server has not yet answered is reported with the replica's side alone.
    void stop();

    // For a standby that has led: starts from that world, and goes on from it if the next server did too.
    void adopt(World world, Setup setup);
    // For a standby: connects afresh, to a server that may have taken the world over.
    void redial();
    // Whether it is connected to a server that means to send more ticks.
    bool is_fed() const { return link_.greeted && !link_.closed && !server_ended_; }
    // Whether its world is known to be one that the server of the present connection made.
    bool shares_servers_history() const { return link_.has_agreed && world_; }
    // Stops, and gives the world up without `on_drop`. There must be one.
    std::pair<World, Setup> take_world();

    Outcome outcome() const { return outcome_; }
    // Why it was refused.
    const std::string& reason() const { return reason_; }
    // Once there is an outcome, polling on until this is true lets the server hear the last of it.
    bool hung_up() const { return transport_ == nullptr; }

    const World* world() const { return world_ ? &*world_ : nullptr; }
    size_t behind() const { return waiting_.size(); }
    uint64_t ticks_checked() const { return ticks_checked_; }
    uint32_t joins() const { return joins_; }

private:
    void on_event(const TransportEvent& event);
    void on_message(Blob message);
    void greet(const Origin& servers);
    void join(ByteView checkpoint_block);
    void upgrade(const RecordingHeader& servers, const Checkpoint& checkpoint);
    void begin_world(RecordingHeader header, Checkpoint checkpoint, World world);
    void take_ticks(Unpacker& in);
    void check_tick();
    void settle(const std::optional<replication::VoteResult>& result);
    void carry_on_without_link();
    void drop_world();
    void send(std::string_view kind, Bytes bytes);
    void end(Outcome outcome, std::string reason = {});

    const Registry& registry_;
    const Executor& executor_;
    ReplicaOptions options_;
    Outcome outcome_ = Outcome::running;
    std::string reason_;

    struct Link {
        PeerId peer = 0;
        BlobSender out;
        BlobReceiver in{replication::max_server_message_bytes};
        bool greeted = false;
        bool has_older_rules = false;
        bool has_agreed = false;
        bool closed = false;
        std::optional<Goodbye> goodbye;
    };
    std::unique_ptr<Transport> transport_;
    Link link_;
    bool server_ended_ = false;

    Bytes header_blocks_;
    RecordingHeader header_;
    std::optional<World> world_;
    Checkpoint agreed_;  // saved at every tick, as only the next tells whether it is needed
    std::deque<TickRecord> waiting_;
    std::optional<Disagreement> disagreement_;
    Bytes report_;
    uint64_t ticks_checked_ = 0;
    uint32_t joins_ = 0;
};

}  // namespace borough
