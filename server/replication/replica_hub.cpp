#include "server/replication/replica_hub.hpp"

#include <utility>

#include "protocol/io/log.hpp"
#include "protocol/recording/blocks.hpp"
#include "sim/state/digest.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/upgrade.hpp"

namespace borough {
namespace {

constexpr uint32_t join_checkpoints_per_second = 4;
constexpr uint64_t items_per_ticks_message = 2048;
constexpr size_t max_desync_reports = 16;
// Nothing waits for a replica that has said nothing for this long.
constexpr Time replica_silence = std::chrono::seconds(2);
constexpr Time last_check_wait = std::chrono::seconds(3);
constexpr Time last_dispute_wait = std::chrono::seconds(60);

}  // namespace

ReplicaHub::ReplicaHub(Transport& transport, const World& world, const Setup& setup, const HubOptions& options)
    : transport_(transport),
      registry_(world.registry().unscripted()),
      options_(options),
      header_{this_origin(world.registry(), world.tick()), setup, world.shared_map()},
      history_(world, options.checkpoint_seconds),
      joining_(checkpoint_of(world)) {
    leave_room_to_grow(joining_.state);
}

ReplicaHub::~ReplicaHub() { closing_ = true; }

void ReplicaHub::post(JobQueue& thread, std::function<void()> job) const {
    thread.post(std::move(job));
    if (options_.wait_for_threads) thread.wait();
}

void ReplicaHub::after_tick(const World& world, const TickInputs& inputs, uint64_t hash) {
    history_.add(world, inputs, hash);
    votes_.erase(votes_.begin(), votes_.lower_bound(history_.oldest()));
    const bool wanted = std::any_of(followers_.begin(), followers_.end(), [](const auto& each) {
        return each.second.state == Follower::State::needs_checkpoint;
    });
    if (!wanted || packing_) return;
    // A block that has just been packed is handed out by pump() before another is made.
    if (joining_block_ != nullptr) return;
    if (header_blocks_ != nullptr && world.tick() - joining_.tick < world.tick_rate() / join_checkpoints_per_second)
        return;
    pack_checkpoint(world, hash);
}

void ReplicaHub::begin_again(const World& world, const Setup& setup) {
    packer_.wait();
    for (auto& [peer, follower] : followers_) {
        follower.has_header = false;
        if (follower.state != Follower::State::following) continue;
        while (!follower.has_newer_rules && follower.sent >= history_.oldest() && follower.sent < history_.newest())
            queue_ticks(follower);
        restart(follower);
    }
    reloaded_at_ = world.tick();
    header_.setup = setup;
    header_.origin.defaults = defaults_of(world.registry());
    header_blocks_ = joining_block_ = nullptr;
    history_ = TickHistory(world, options_.checkpoint_seconds);
    if (!followers_.empty()) pack_checkpoint(world, hash_of(world));
}

void ReplicaHub::pack_checkpoint(const World& world, uint64_t hash) {
    joining_.tick = world.tick();
    joining_.hash = hash;
    save(world, joining_.state);
    packing_ = true;
    post(packer_, [this] {
        Bytes blocks;
        if (header_blocks_ == nullptr) {
            append_header(blocks, header_, header_.origin.started_tick);
            header_blocks_ = std::make_shared<const Bytes>(std::exchange(blocks, {}));
        }
        append_checkpoint(blocks, joining_);
        joining_block_ = std::make_shared<const Bytes>(std::move(blocks));
        packing_ = false;
    });
}

// A world is never handed to older rules, which would drop the fields that they do not know.
bool ReplicaHub::takes_other_rules(const Hello& hello) const {
    const auto is_no_older = [](const Rules& theirs, const Rules& ours) {
        return theirs.name == ours.name && theirs.version >= ours.version;
    };
    const bool can_upgrade = std::ranges::count(hello.capabilities, replication::upgrade_capability) != 0;
    return can_upgrade && std::ranges::equal(hello.rules, registry_.rules(), is_no_older);
}

void ReplicaHub::send_last_checkpoint(const World& world, uint64_t standby) {
    Bytes block;
    append_checkpoint(block, checkpoint_of(world));
    const auto shared = std::make_shared<const Bytes>(std::move(block));
    for (auto& [peer, follower] : followers_) {
        if (follower.id != standby) continue;
        follower.told_of_end = true;
        follower.out.add(replication::end_kind, Bytes{});
        follower.out.add(replication::checkpoint_kind, shared);
    }
}

std::optional<Goodbye> ReplicaHub::admit(PeerId peer, const Hello& hello, Time now) {
    if (ended_at_) return Goodbye{Goodbye::Reason::shutdown, "the server is stopping"};
    Follower& follower = followers_[peer];
    follower.heard_at = now;
    follower.is_standby = std::ranges::count(hello.capabilities, replication::standby_capability) != 0;
    follower.has_newer_rules = takes_other_rules(hello) && hello.rules != registry_.rules();
    follower.name = (follower.is_standby ? "standby " : "replica ") + transport_.address_of(peer);
    follower.out.add(replication::origin_kind, packed_bytes(header_.origin));
    return std::nullopt;
}

void ReplicaHub::disconnected(PeerId peer) {
    const auto found = followers_.find(peer);
    if (found == followers_.end()) return;
    const Follower& follower = found->second;
    if (follower.agreed > follower.start) {
        log_info(follower.name, " left, having agreed on ticks ", follower.start + 1, " to ", follower.agreed);
    }
    followers_.erase(found);
}

void ReplicaHub::receive(PeerId peer, Channel channel, ByteView bytes, Time now) {
    const auto found = followers_.find(peer);
    if (found == followers_.end() || channel != Channel::bulk) return;
    Follower& follower = found->second;
    follower.heard_at = now;
    const Result<std::optional<Blob>> message = follower.in.accept(bytes);
    if (message && (!*message || handle(peer, follower, **message, now))) return;
    log_warning(follower.name, " sent a message that makes no sense, and is dropped");
    transport_.send(peer, Channel::control, encode(Goodbye{Goodbye::Reason::misbehaviour, "a message made no sense"}));
    transport_.disconnect(peer);
    followers_.erase(found);
}

bool ReplicaHub::handle(PeerId peer, Follower& follower, const Blob& message, Time now) {
    Unpacker in(message.bytes);
    if (message.kind == replication::unlike_kind) {
        log_warning(follower.name, " is refused, as it has another registry: ", printable(in.text().substr(0, 256)));
        transport_.disconnect(peer);
    } else if (message.kind == replication::follow_kind) {
        const replication::FollowRequest request = replication::unpack_follow(in);
        in.require(follower.state == Follower::State::idle);
        if (!in.failed()) follow(follower, request);
    } else if (message.kind == replication::agreed_kind) {
        const replication::TickHash position = replication::unpack_tick_hash(in);
        if (is_before_reload(position.tick)) return !in.failed();
        in.require(position.tick <= history_.newest() &&
                   history_.hash_at(position.tick).value_or(position.hash) == position.hash);
        if (!in.failed()) note_agreement(follower, position.tick);
    } else if (message.kind == replication::upgraded_kind) {
        follower.has_last_checkpoint = follower.has_newer_rules && follower.told_of_end;
    } else if (message.kind == replication::dispute_kind) {
        const replication::Dispute dispute = replication::unpack_dispute(in);
        in.require(follower.state != Follower::State::disputing && dispute.made.tick > 0 &&
                   (is_before_reload(dispute.made.tick) || history_.hash_at(dispute.made.tick) != dispute.made.hash));
        if (!in.failed()) open_dispute(follower, dispute, now);
    }
    return !in.failed();
}

void ReplicaHub::follow(Follower& follower, const replication::FollowRequest& request) {
    follower.id = request.replica;
    if (!request.from || is_before_reload(request.from->tick)) return restart(follower);
    if (history_.hash_at(request.from->tick) != request.from->hash) return restart(follower);
    follower.state = Follower::State::following;
    follower.start = follower.sent = follower.agreed = follower.confirmed = request.from->tick;
    log_info(follower.name, " is back, at tick ", follower.start);
}

void ReplicaHub::restart(Follower& follower) {
    follower.state = Follower::State::needs_checkpoint;
    follower.start = follower.sent = follower.agreed = history_.newest();
}

void ReplicaHub::note_agreement(Follower& follower, Tick tick) {
    if (follower.state != Follower::State::following) return;
    if (follower.has_newer_rules) {
        if (follower.confirmed == 0)
            log_info(follower.name, " has newer rules, and can take the world over at a handover");
        follower.confirmed = tick;
        return;
    }
    if (tick <= follower.agreed) return;
    const auto end = votes_.upper_bound(tick);
    for (auto open = votes_.upper_bound(follower.agreed); open != end; ++open) {
        open->second.hash_by_replica.emplace(follower.id, open->second.server_hash);
    }
    follower.agreed = follower.confirmed = tick;
    totals_.agreed_tick = std::max(totals_.agreed_tick, tick);
}

void ReplicaHub::open_dispute(Follower& follower, const replication::Dispute& dispute, Time now) {
    const Tick tick = dispute.made.tick;
    const std::optional<uint64_t> ours = is_before_reload(tick) ? std::nullopt : history_.hash_at(tick);
    if (ours) {
        note_agreement(follower, tick - 1);
        HashVote& vote = votes_.try_emplace(tick, HashVote{*ours, now}).first->second;
        vote.hash_by_replica[follower.id] = dispute.made.hash;
        for (const auto& [peer, other] : followers_) {
            if (other.start < tick && other.agreed >= tick) vote.hash_by_replica.emplace(other.id, *ours);
        }
    }
    log_error(follower.name, " disagrees at tick ", tick, ": it has ", hash_text(dispute.made.hash),
              ours ? " and the server " + hash_text(*ours) : "");
    follower.state = Follower::State::disputing;

    const auto same = std::find_if(reports_.begin(), reports_.end(), [&](const DesyncReport& earlier) {
        return earlier.dispute.made.tick == tick && earlier.dispute.made.hash == dispute.made.hash &&
               earlier.dispute.systems == dispute.systems;
    });
    if (same != reports_.end()) {
        follower.report = &*same;
        return;
    }
    const bool busy = reports_.size() >= max_desync_reports;
    DesyncReport* report = follower.report = &reports_.emplace_back();
    report->dispute = dispute;
    if (!busy && options_.simulators) report->rerun = history_.rerun_of(tick);
    if (!report->rerun) {
        Bytes note;
        const char* why =
            options_.simulators ? "the server no longer holds the tick" : "the server makes no tick again";
        append_note(note, tick, replication::unknown_note,
                    busy ? "the server was answering too many other disputes" : why);
        report->blocks = std::make_shared<const Bytes>(std::move(note));
        report->done = true;
        return;
    }
    post(rerunner_, [this, report, header = header_] {
        report->blocks = std::make_shared<const Bytes>(
            report->rerun->make_report(options_.simulators, header, report->dispute.systems, closing_));
        report->done = true;
    });
}

void ReplicaHub::pump(Time now) {
    const bool packed = !packing_ && joining_block_ != nullptr;
    for (auto& [peer, follower] : followers_) {
        using State = Follower::State;
        const bool takes_ticks = follower.state == State::following && !follower.has_newer_rules;
        if (takes_ticks && follower.agreed < history_.oldest() && follower.out.idle()) {
            log_warning(follower.name, " has fallen behind all that the server keeps, and must join again");
            restart(follower);
        }
        if (follower.state == State::needs_checkpoint && packed) offer_checkpoint(follower);
        if (follower.state == State::following && !follower.has_newer_rules) send_ticks(peer, follower);
        if (follower.state == State::disputing) answer_dispute(follower, now);
        const bool has_all = follower.state == State::following
                                 ? follower.sent == history_.newest()
                                 : follower.state == State::needs_checkpoint && !packing_;
        if (ended_at_ && has_all && !std::exchange(follower.told_of_end, true))
            follower.out.add(replication::end_kind, Bytes{});
        follower.out.pump(transport_, peer);
    }
    if (packed) joining_block_ = nullptr;
    reports_.remove_if([this](const DesyncReport& report) {
        const auto waits = [&](const auto& each) { return each.second.report == &report; };
        return report.done && std::none_of(followers_.begin(), followers_.end(), waits);
    });
}

void ReplicaHub::offer_checkpoint(Follower& follower) {
    if (joining_.tick < follower.start) return;
    if (!std::exchange(follower.has_header, true)) follower.out.add(replication::header_kind, header_blocks_);
    follower.out.add(replication::checkpoint_kind, joining_block_);
    follower.state = Follower::State::following;
    follower.start = follower.sent = follower.agreed = joining_.tick;
    ++totals_.joins;
    log_info(follower.name, " joins at tick ", joining_.tick);
}

// Nothing is packed until the link has taken what came before, so a slow replica costs no memory.
void ReplicaHub::send_ticks(PeerId peer, Follower& follower) {
    while (follower.out.idle() && follower.sent >= history_.oldest() && follower.sent < history_.newest()) {
        queue_ticks(follower);
        follower.out.pump(transport_, peer);
    }
}

void ReplicaHub::queue_ticks(Follower& follower) {
    Bytes message;
    Packer out(message);
    out.number(follower.sent + 1);
    std::vector<TickRecord> ticks;
    for (uint64_t items = 0; items < items_per_ticks_message && follower.sent < history_.newest();) {
        ticks.push_back(history_.at(++follower.sent));
        items += packed_items(ticks.back().inputs);
    }
    pack(out, ticks);
    follower.out.add(replication::ticks_kind, std::move(message));
}

replication::VoteResult ReplicaHub::HashVote::result_for(uint64_t replica_hash) const {
    std::map<uint64_t, uint32_t> votes{{server_hash, 1}};
    for (const auto& [replica, hash] : hash_by_replica) ++votes[hash];
    replication::VoteResult result{votes[server_hash], votes[replica_hash], 0,
                                   static_cast<uint32_t>(hash_by_replica.size() + 1)};
    for (const auto& [hash, count] : votes) {
        if (hash != server_hash && hash != replica_hash) result.most_other = std::max(result.most_other, count);
    }
    return result;
}

void ReplicaHub::answer_dispute(Follower& follower, Time now) {
    if (!follower.report->done) return;
    const auto [tick, hash] = follower.report->dispute.made;
    replication::VoteResult result;
    if (const auto vote = votes_.find(tick); vote != votes_.end()) {
        const bool votes_to_come =
            std::any_of(followers_.begin(), followers_.end(), [now, tick = tick](const auto& each) {
                const Follower& other = each.second;
                return other.state == Follower::State::following && !other.has_newer_rules && other.agreed < tick &&
                       now < other.heard_at + replica_silence;
            });
        if (votes_to_come && now < vote->second.opened + options_.vote_wait) return;
        result = vote->second.result_for(hash);
    }
    follower.out.add(replication::desync_report_kind, follower.report->blocks);
    follower.out.add(replication::vote_result_kind, packed_bytes(result));
    follower.report = nullptr;
    follower.state = Follower::State::idle;
    log_error("mismatch with ", follower.name, " at tick ", tick, ": ", result.text());
    ++totals_.mismatches;
    if (totals_.first_mismatches.size() < HubTotals::max_listed)
        totals_.first_mismatches.push_back({tick, result, follower.name});
}

std::vector<ReplicaProgress> ReplicaHub::progress() const {
    std::vector<ReplicaProgress> all;
    for (const auto& [peer, follower] : followers_) {
        if (follower.state == Follower::State::following || follower.state == Follower::State::needs_checkpoint) {
            all.push_back({follower.id, follower.is_standby, follower.confirmed, follower.name,
                           follower.has_newer_rules, follower.has_last_checkpoint});
        }
    }
    return all;
}

bool ReplicaHub::wind_down(Time now) {
    if (!ended_at_) ended_at_ = now;
    return std::none_of(followers_.begin(), followers_.end(), [&](const auto& each) {
        const Follower& follower = each.second;
        if (follower.has_newer_rules) return false;
        const bool answer_on_its_way = follower.state == Follower::State::idle && !follower.out.idle();
        if (follower.state == Follower::State::disputing || answer_on_its_way)
            return now < *ended_at_ + last_dispute_wait;
        return now < std::min(follower.heard_at + replica_silence, *ended_at_ + last_check_wait);
    });
}

}  // namespace borough
