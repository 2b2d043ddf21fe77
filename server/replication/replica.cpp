#include "server/replication/replica.hpp"

#include "protocol/io/log.hpp"
#include "protocol/recording/recording.hpp"
#include "sim/state/digest.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"

namespace borough {
namespace {

constexpr size_t max_ticks_waiting = 4'000'000;
// While it is catching up. Otherwise it confirms each tick.
constexpr Tick ticks_per_confirmation = 16;

}  // namespace

Replica::Replica(const Registry& registry, const Executor& executor, ReplicaOptions options)
    : registry_(registry),
      executor_(executor),
      options_(std::move(options)),
      transport_(options_.standby ? nullptr : options_.dial()) {}

void Replica::poll(Time now) {
    if (transport_ != nullptr) transport_->receive(now, [this](const TransportEvent& event) { on_event(event); });
    if (link_.closed) transport_ = nullptr;
    if (outcome_ == Outcome::running && !waiting_.empty()) check_tick();
    if (outcome_ == Outcome::running && waiting_.empty()) {
        if (server_ended_ && !disagreement_ && !options_.standby) {
            end(Outcome::server_ended);
        } else if (transport_ == nullptr) {
            carry_on_without_link();
        }
    }
    if (transport_ == nullptr) return;
    link_.out.pump(*transport_, link_.peer);
    if (outcome_ != Outcome::running) transport_->disconnect(link_.peer);
    transport_->flush(now);
}

void Replica::wait(Time longest) {
    if (transport_ != nullptr && waiting_.empty()) transport_->wait(longest);
}

void Replica::stop() {
    if (outcome_ != Outcome::running) return;
    if (disagreement_) settle(std::nullopt);
    if (world_) send(replication::agreed_kind, packed_bytes(replication::TickHash{agreed_.tick, agreed_.hash}));
    end(Outcome::stopped);
}

void Replica::adopt(World world, Setup setup) {
    header_ = {this_origin(registry_, world.tick()), std::move(setup), world.shared_map()};
    agreed_ = checkpoint_of(world);
    world_.emplace(std::move(world));
    ++joins_;
}

void Replica::redial() {
    if (disagreement_) return settle(std::nullopt);
    // The next server may have made other ticks.
    waiting_.clear();
    link_ = {};
    server_ended_ = false;
    transport_ = options_.dial();
}

std::pair<World, Setup> Replica::take_world() {
    std::pair taken(std::move(world_.value()), header_.setup);
    world_.reset();
    end(Outcome::stopped);
    return taken;
}

void Replica::on_event(const TransportEvent& event) {
    if (event.kind == TransportEvent::Kind::disconnected) {
        link_.closed = true;
    } else if (event.kind == TransportEvent::Kind::connected) {
        link_.peer = event.peer;
        Hello hello{.role = std::string(replica_role), .rules = registry_.rules()};
        if (options_.standby) hello.capabilities.emplace_back(replication::standby_capability);
        if (options_.upgrade) hello.capabilities.emplace_back(replication::upgrade_capability);
        transport_->send(event.peer, Channel::control, encode(hello));
    } else if (event.channel == Channel::control) {
        if (std::optional<Goodbye> goodbye = read_goodbye(event.bytes)) link_.goodbye = std::move(goodbye);
    } else if (event.channel == Channel::bulk && outcome_ == Outcome::running) {
        Result<std::optional<Blob>> message = link_.in.accept(event.bytes);
        if (!message) return end(Outcome::refused, "the server cannot be understood: " + message.error().message);
        if (*message) on_message(std::move(**message));
    }
}

void Replica::on_message(Blob message) {
    Unpacker in(message.bytes);
    if (message.kind == replication::origin_kind) {
        const Origin servers = unpack_origin(in);
        if (!in.failed()) greet(servers);
    } else if (message.kind == replication::header_kind) {
        header_blocks_ = std::move(message.bytes);
    } else if (message.kind == replication::end_kind) {
        server_ended_ = true;
    } else if (!disagreement_) {
        if (message.kind == replication::checkpoint_kind) join(message.bytes);
        if (message.kind == replication::ticks_kind) take_ticks(in);
    } else if (message.kind == replication::desync_report_kind) {
        report_ = std::move(message.bytes);
    } else if (message.kind == replication::vote_result_kind) {
        const replication::VoteResult result = replication::unpack_vote_result(in);
        if (!in.failed()) settle(result);
    }
    if (in.failed()) end(Outcome::refused, "the server sent " + in_quotes(message.kind) + " that makes no sense");
}

void Replica::greet(const Origin& servers) {
    if (options_.upgrade && servers.rules != registry_.rules()) {
        log_info("the leader has older rules (", rules_text(servers.rules), "), so this server waits for a handover");
        // Any world that it has is from a handover that came to nothing.
        drop_world();
        link_.greeted = true;
        link_.has_older_rules = true;
        return send(replication::follow_kind, packed_bytes(replication::FollowRequest{options_.id}));
    }
    const std::string unlike = registry_difference(servers, "the server", this_origin(registry_), "the replica");
    if (!unlike.empty()) {
        Bytes text;
        Packer(text).text(unlike);
        send(replication::unlike_kind, std::move(text));
        return end(Outcome::refused, "the server has another registry: " + unlike);
    }
    link_.greeted = true;
    // A server that has been started again knows nothing of the ticks so far.
    if (joins_ > 0 && !options_.standby && servers.started_unix_ms != header_.origin.started_unix_ms) {
        log_warning("the server is not the one that was being followed; starting afresh");
        if (disagreement_) return settle(std::nullopt);
        drop_world();
    }
    replication::FollowRequest request{options_.id};
    if (world_) request.from = replication::TickHash{agreed_.tick, agreed_.hash};
    if (disagreement_) request.from = disagreement_->last_agreed();
    send(replication::follow_kind, packed_bytes(request));
    if (disagreement_) send(replication::dispute_kind, packed_bytes(disagreement_->dispute()));
}

void Replica::join(ByteView checkpoint_block) {
    Bytes bytes = header_blocks_;
    bytes.insert(bytes.end(), checkpoint_block.begin(), checkpoint_block.end());
    const Replayed<Recording> opening = Recording::from_bytes(std::move(bytes));
    Replayed<Checkpoint> checkpoint = opening ? opening->checkpoint(opening->first_tick()) : opening.error();
    if (!checkpoint) return end(Outcome::refused, "the server's world cannot be read: " + checkpoint.error().message);
    if (link_.has_older_rules) return upgrade(opening->header(), *checkpoint);
    // After a reload, the ticks that led up to it are still to be checked.
    const bool is_reload = world_ && agreed_.tick + waiting_.size() == checkpoint->tick;
    while (is_reload && !waiting_.empty()) check_tick();
    if (disagreement_) return;
    Result<World> world = load(registry_, opening->header(), *checkpoint, executor_);
    if (!world) return end(Outcome::refused, "the server's world cannot be used: " + world.error().message);
    if (hash_of(*world) != checkpoint->hash) {
        return end(Outcome::refused,
                   joined("the server's checkpoint of tick ", checkpoint->tick, " has another hash once loaded"));
    }
    if (world_ && !is_reload) {
        log_warning("the server cannot go on from tick ", world_->tick(), ", so the ticks up to ", checkpoint->tick,
                    " go unchecked");
    }
    begin_world(opening->header(), std::move(*checkpoint), std::move(*world));
}

// The first checkpoint is a rehearsal, so that a world which cannot be carried over is found out while play goes on.
void Replica::upgrade(const RecordingHeader& servers, const Checkpoint& checkpoint) {
    const bool is_rehearsal = !server_ended_;
    Result<UpgradedWorld> upgraded = options_.upgrade(servers, checkpoint, is_rehearsal);
    if (!upgraded) return end(Outcome::refused, upgraded.error().message);
    if (is_rehearsal)
        return send(replication::agreed_kind, packed_bytes(replication::TickHash{checkpoint.tick, checkpoint.hash}));
    RecordingHeader header{this_origin(registry_, checkpoint.tick), std::move(upgraded->setup), servers.map};
    Checkpoint first = checkpoint_of(upgraded->world);
    begin_world(std::move(header), std::move(first), std::move(upgraded->world));
    send(replication::upgraded_kind, {});
}

void Replica::begin_world(RecordingHeader header, Checkpoint checkpoint, World world) {
    drop_world();
    header_ = std::move(header);
    agreed_ = std::move(checkpoint);
    world_.emplace(std::move(world));
    link_.has_agreed = true;
    ++joins_;
    log_info("joined at tick ", agreed_.tick);
    if (options_.on_join) options_.on_join(*world_, header_.setup);
}

void Replica::take_ticks(Unpacker& in) {
    const uint64_t first = in.number();
    std::vector<TickRecord> ticks = unpack_ticks(in);
    in.require(world_ && first == uint64_t{agreed_.tick} + waiting_.size() + 1 && waiting_.size() < max_ticks_waiting);
    if (!in.failed()) std::move(ticks.begin(), ticks.end(), std::back_inserter(waiting_));
}

void Replica::check_tick() {
    TickRecord servers = std::move(waiting_.front());
    waiting_.pop_front();
    step(*world_, servers.inputs);
    const uint64_t hash = hash_of(*world_);
    ++ticks_checked_;
    if (options_.on_tick) options_.on_tick(*world_, servers.inputs, hash);
    if (hash == servers.hash) {
        link_.has_agreed = true;
        agreed_.tick = world_->tick();
        agreed_.hash = hash;
        save(*world_, agreed_.state);
        if (!waiting_.empty() && agreed_.tick % ticks_per_confirmation != 0) return;
        return send(replication::agreed_kind, packed_bytes(replication::TickHash{agreed_.tick, hash}));
    }
    log_error("mismatch at tick ", world_->tick(), ": the server has ", hash_text(servers.hash), " and this replica ",
              hash_text(hash), "; asking for the server's state");
    disagreement_.emplace(header_, std::move(agreed_), std::move(servers), *world_, options_.simulators);
    drop_world();
    send(replication::dispute_kind, packed_bytes(disagreement_->dispute()));
}

void Replica::settle(const std::optional<replication::VoteResult>& result) {
    const Evidence evidence = disagreement_->evidence(report_, result);
    disagreement_.reset();
    report_.clear();
    if (options_.on_mismatch) options_.on_mismatch(evidence);
    if (!options_.keep_going || !result) return end(Outcome::mismatch);
    send(replication::follow_kind, packed_bytes(replication::FollowRequest{options_.id}));
}

// A process that was paused loses its connection, and may still be within what the server keeps.
void Replica::carry_on_without_link() {
    const bool server_left = link_.goodbye && (link_.goodbye->reason == Goodbye::Reason::shutdown ||
                                               link_.goodbye->reason == Goodbye::Reason::moved);
    if (options_.standby && !disagreement_ && (server_left || !link_.goodbye)) return;
    if (link_.greeted && !link_.goodbye && !options_.standby) {
        log_warning("lost the server; connecting again");
        link_ = {};
        transport_ = options_.dial();
        return;
    }
    if (disagreement_) return settle(std::nullopt);
    if (!link_.goodbye) return end(joins_ > 0 ? Outcome::lost : Outcome::refused, "no server answers");
    end(server_left && joins_ > 0 ? Outcome::server_ended : Outcome::refused,
        "the server refuses: " + link_.goodbye->text);
}

void Replica::drop_world() {
    if (world_ && options_.on_drop) options_.on_drop(*world_);
    world_.reset();
    waiting_.clear();
}

void Replica::send(std::string_view kind, Bytes bytes) {
    if (transport_ != nullptr) link_.out.add(kind, std::move(bytes));
}

void Replica::end(Outcome outcome, std::string reason) {
    if (outcome_ != Outcome::running) return;
    outcome_ = outcome;
    reason_ = std::move(reason);
    waiting_.clear();
    if (world_ && options_.on_drop) options_.on_drop(*world_);
}

}  // namespace borough
