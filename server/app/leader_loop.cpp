#include "server/app/leader_loop.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

std::optional<Leadership> leadership_of(LeaderLease* lease, const World& world, const ServerProcess& process) {
    if (lease == nullptr) return std::nullopt;
    return Leadership(*lease, world, process.config.failover.synchronous);
}

}  // namespace

LeaderLoop::LeaderLoop(ServerProcess& process, World& world, const Setup& setup, LeaderLease* lease)
    : process_(process),
      world_(world),
      leadership_(leadership_of(lease, world, process)),
      transport_(leadership_ ? leadership_->guard(std::move(process.port.transport))
                             : std::move(process.port.transport)),
      server_(world, setup, *transport_, process.settings),
      hub_(*transport_, world, setup, {process.config.recording.checkpoint_seconds}),
      part_times_(server_.tick_parts().size()) {
    process.recording.begin(world, setup);
    ++process.times_led;
    apply_bans();
    server_.add_observer(*this);
    server_.add_observer(hub_);
    server_.add_role(replica_role, hub_);
    process.open_host();
    host_bridge_ = std::move(process.host_bridge);
    if (host_bridge_) host_bridge_->attach(server_);
    server_.set_stopwatch([this](std::optional<size_t> part) {
        const auto now = std::chrono::steady_clock::now();
        if (part) part_times_[*part] += now - lap_began_;
        lap_began_ = now;
    });
    process.leader = this;
}

LeaderLoop::Ending LeaderLoop::run() {
    log_info("listening on ", process_.port.address.text(), " (UDP) at ", world_.tick_rate(),
             " ticks a second; Ctrl-C stops");
    WallClock clock;
    run_loop(server_, clock, process_.result.timing, [this] { return !update(); });
    const Ending ending = stop(clock);

    ServeResult& result = process_.result;
    if (host_bridge_) result.host = host_bridge_->finish();
    if (result.host && result.host->acts_lost > 0) result.failed = true;
    result.world = summarise(world_);
    result.clients = server_.counts();
    result.replicas = hub_.totals();
    return stop_requested() ? Ending::exit : ending;
}

bool LeaderLoop::update() {
    if (has_lost_lease()) return false;
    const Time now = steady_time();
    if (leadership_) leadership_->update(hub_, now);
    process_.update(world_.tick(), now);
    submit_due();
    if (!has_heir()) handover_requested_ = false;
    return !should_stop(now);
}

bool LeaderLoop::should_stop(Time now) {
    const bool is_out_of_ticks = process_.ticks_left == 0 || world_.tick() == UINT32_MAX;
    if (is_out_of_ticks || handover_requested_) return true;
    if (!stop_requested()) return has_stood_empty(now);
    if (has_heir()) return true;
    if (awaits_heir(now)) return false;
    return has_drained(now);
}

LeaderLoop::Ending LeaderLoop::stop(WallClock& clock) {
    if (has_lost_lease()) {
        log_warning("stopped serving at tick ", world_.tick(), ", as the lease could not be renewed");
        return Ending::stand_by;
    }
    const bool wants_handover = handover_requested_ || stop_requested();
    if (wants_handover && has_heir()) {
        const bool handed_over = leadership_->hand_over(server_, hub_, clock);
        if (handed_over) drain_connections(server_, clock);
        return Ending::stand_by;
    }
    if (leadership_) leadership_->end_world(clock.now());
    shut_down(server_, clock);
    drain_connections(server_, clock);
    return Ending::exit;
}

// In a rolling restart the standby may be a moment short of being an heir, and stopping now would end the world.
bool LeaderLoop::awaits_heir(Time now) {
    if (!leadership_ || !leadership_->in_sync().has_standbys() || stop_requested_again()) return false;
    if (!heir_due_) {
        heir_due_ = now + 2 * probation_again;
        log_info("waiting for a standby to be able to take over; another SIGTERM ends the world at once");
    }
    return now < *heir_due_;
}

bool LeaderLoop::has_drained(Time now) {
    const Columns<const Player> players = std::as_const(world_).table<Player>();
    if (process_.config.drain_seconds == 0 || players.size() == 0 || stop_requested_again()) return true;
    if (!drain_ends_) {
        drain_ends_ = now + std::chrono::seconds(process_.config.drain_seconds);
        // Those whose connection has dropped may still come back.
        auto& accounts = server_.admission().last_players.emplace();
        for (uint32_t row = 0; row < players.size(); ++row) {
            const Player player = players.get(row);
            accounts.emplace(player.account.empty() ? player.name.view() : player.account.view());
        }
        log_info("draining: ", players.size(), " players have ", process_.config.drain_seconds,
                 " s to leave; another SIGTERM stops the server at once");
    }
    return now >= *drain_ends_;
}

bool LeaderLoop::has_stood_empty(Time now) {
    if (!process_.config.empty_seconds) return false;
    if (std::as_const(world_).table<Player>().size() > 0) last_occupied_ = now;
    if (!last_occupied_ || now - *last_occupied_ <= std::chrono::seconds(*process_.config.empty_seconds)) return false;
    log_info("stopping, as the last player has gone");
    return true;
}

bool LeaderLoop::schedule(Tick tick, std::vector<Command> commands, std::function<void(const World&)> applied) {
    if (commands_waiting_ + commands.size() > max_submitted_commands) return false;
    commands_waiting_ += commands.size();
    batches_.emplace(tick, Batch{std::move(commands), std::move(applied)});
    return true;
}

void LeaderLoop::submit_due() {
    for (auto& [tick, batch] : batches_) {
        if (tick > world_.tick() + 1) break;
        for (Command& command : std::exchange(batch.commands, {})) {
            --commands_waiting_;
            if (!server_.submit(std::move(command)))
                log_error("a command for tick ", tick, " is lost: the tick is full");
        }
    }
}

void LeaderLoop::after_tick(const World& world, const TickInputs& inputs, uint64_t hash) {
    --process_.ticks_left;
    process_.recording.add(world, inputs, hash);
    if (process_.viewer) process_.viewer(world, hash, hub_, process_.result.timing.latest_tick_time);
    while (!batches_.empty() && batches_.begin()->first <= world.tick()) {
        const Batch batch = std::move(batches_.extract(batches_.begin()).mapped());
        if (batch.applied) batch.applied(world);
    }
}

void LeaderLoop::apply_bans() {
    server_.admission().banned = process_.bans;
    if (leadership_) leadership_->lease().set_bans(ban_text(process_.bans));
}

bool LeaderLoop::request_handover() {
    handover_requested_ = has_heir();
    return handover_requested_;
}

}  // namespace borough
