#pragma once

#include <list>
#include <map>

#include "protocol/io/job_queue.hpp"
#include "protocol/messages/blob.hpp"
#include "protocol/replication/messages.hpp"
#include "server/replication/history.hpp"
#include "server/session/extensions.hpp"

namespace borough {

struct HubOptions {
    uint32_t checkpoint_seconds = 60;
    Time vote_wait = std::chrono::seconds(10);  // for other replicas to reach a tick that is in dispute
    bool wait_for_threads = false;              // so that a seeded test runs the same way each time
    Simulators simulators;  // for ticks that are in dispute; with none, a replica gets only the vote
};

struct HubTotals {
    struct Mismatch {
        Tick tick;
        replication::VoteResult result;
        std::string name;  // of the replica
    };
    static constexpr size_t max_listed = 100;

    uint32_t joins = 0;    // from a checkpoint, whether for the first time or again
    Tick agreed_tick = 0;  // the latest that any replica has confirmed
    uint32_t mismatches = 0;
    std::vector<Mismatch> first_mismatches;
};

struct ReplicaProgress {
    uint64_t id;
    bool is_standby;
    Tick confirmed;  // the last tick that it has said it has; 0 if none
    std::string name;
    bool has_newer_rules;
    bool has_last_checkpoint;  // after send_last_checkpoint(), once it has loaded that
};

// The server's side of replicas. On the tick's thread it only copies and sends, and it waits for nobody.
class ReplicaHub : public TickObserver, public RoleHandler {
public:
    ReplicaHub(Transport& transport, const World& world, const Setup& setup, const HubOptions& options = {});
    ~ReplicaHub() override;

    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override;
    bool takes_other_rules(const Hello& hello) const override;
    std::optional<Goodbye> admit(PeerId peer, const Hello& hello, Time now) override;
    void receive(PeerId peer, Channel channel, ByteView bytes, Time now) override;
    void disconnected(PeerId peer) override;
    void pump(Time now) override;
    // Gives replicas that are awake a moment to check the last tick, and longer to have a dispute answered.
    bool wind_down(Time now) override;

    // Between ticks, when a reload has put another world in place of the one so far. Replicas check every tick of both.
    void begin_again(const World& world, const Setup& setup);

    // After the last tick, for the standby with newer rules that is to take over.
    void send_last_checkpoint(const World& world, uint64_t standby);

    size_t replicas() const { return followers_.size(); }
    // Of those that are following, and in no dispute.
    std::vector<ReplicaProgress> progress() const;
    const HubTotals& totals() const { return totals_; }

private:
    // Who made which hash of one tick that is in dispute.
    struct HashVote {
        uint64_t server_hash = 0;
        Time opened{};
        std::map<uint64_t, uint64_t> hash_by_replica;

        replication::VoteResult result_for(uint64_t replica_hash) const;
    };

    struct DesyncReport {
        replication::Dispute dispute;
        std::optional<Rerun> rerun;
        std::shared_ptr<const Bytes> blocks;
        std::atomic<bool> done = false;
    };

    struct Follower {
        enum class State : uint8_t { idle, needs_checkpoint, following, disputing };

        State state = State::idle;
        uint64_t id = 0;
        std::string name;
        BlobSender out;
        BlobReceiver in{replication::max_replica_message_bytes};
        bool is_standby = false;
        bool has_newer_rules = false;
        bool has_last_checkpoint = false;
        bool has_header = false;
        bool told_of_end = false;
        Tick start = 0;  // it makes the ticks after this one; while it needs a checkpoint, the oldest that will do
        Tick sent = 0;
        Tick agreed = 0;
        Tick confirmed = 0;  // unlike `agreed`, never a checkpoint that is still on its way
        Time heard_at{};
        DesyncReport* report = nullptr;
    };

    bool handle(PeerId peer, Follower& follower, const Blob& message, Time now);
    void follow(Follower& follower, const replication::FollowRequest& request);
    void restart(Follower& follower);
    void note_agreement(Follower& follower, Tick tick);
    void open_dispute(Follower& follower, const replication::Dispute& dispute, Time now);
    void pack_checkpoint(const World& world, uint64_t hash);
    void offer_checkpoint(Follower& follower);
    void send_ticks(PeerId peer, Follower& follower);
    void queue_ticks(Follower& follower);
    bool is_before_reload(Tick tick) const { return reloaded_at_ && tick <= *reloaded_at_; }
    void answer_dispute(Follower& follower, Time now);
    void post(JobQueue& thread, std::function<void()> job) const;

    Transport& transport_;
    const Registry& registry_;
    HubOptions options_;
    RecordingHeader header_;
    TickHistory history_;
    std::map<PeerId, Follower> followers_;
    std::map<Tick, HashVote> votes_;
    std::list<DesyncReport> reports_;
    HubTotals totals_;
    std::optional<Time> ended_at_;
    std::optional<Tick> reloaded_at_;

    // The packing thread has these three while `packing_` is set.
    Checkpoint joining_;
    std::shared_ptr<const Bytes> header_blocks_;
    std::shared_ptr<const Bytes> joining_block_;
    std::atomic<bool> packing_ = false;

    std::atomic<bool> closing_ = false;
    JobQueue packer_;
    JobQueue rerunner_;
};

}  // namespace borough
