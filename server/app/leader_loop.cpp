#include "server/app/leader_loop.hpp"

#include "protocol/io/log.hpp"
#include "protocol/io/signals.hpp"
#include "protocol/recording/origin.hpp"
#include "server/session/players.hpp"
#include "sim/mechanics/players.hpp"

namespace borough {
namespace {

// Whoever queued a command was answered long ago, and the world or its rules may have changed since.
void log_refusals(const World& world) {
    std::vector<Refused> refusals;
    for (const Act& act : world.acts()) {
        if (const std::optional<Refused> refusal = act.as<Refused>()) refusals.push_back(*refusal);
    }
    if (refusals.empty()) return;
    log_warning("tick ", world.tick(), " had queued commands, and refused ", refusals.size(),
                ", the first because: ", printable(refusals.front().reason.view()));
}

}  // namespace

LeaderLoop::LeaderLoop(ServerProcess& process, World& world, Setup& setup, Leadership* leadership)
    : process_(process),
      world_(world),
      setup_(setup),
      leadership_(leadership),
      transport_(leadership_ ? leadership_->guard(std::move(process.port.transport))
                             : std::move(process.port.transport)),
      server_(world, setup, *transport_, process.settings),
      hub_(*transport_, world, setup,
           {.checkpoint_seconds = process.config.recording.checkpoint_seconds, .simulators = process.hooks.simulators}),
      recorded_from_(world.tick()),
      part_times_(server_.tick_parts().size()) {
    ++process.times_led;
    commit_operator_state([&process, leadership](const Status& kept) {
        // Only in a cluster is there another term, and is this called in the main loop.
        if (kept && leadership != nullptr) process.operator_state.forget_ban_file();
    });
    server_.add_observer(*this);
    server_.add_observer(hub_);
    server_.add_role(replica_role, hub_);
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
    for (const Applied& applied : awaiting_tick_) applied(nullptr);
    for (const auto& [scenario, done] : reloads_)
        done({ReloadOutcome::Kind::unavailable, {"this server has ceased to serve"}});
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
    const Time now = steady_time();
    if (leadership_) leadership_->update(hub_, now);
    if (leadership_ && leadership_->is_over()) return false;
    process_.update(world_.tick(), now);
    if (!reloads_.empty() && world_.tick() > recorded_from_) {
        apply_reload(reloads_.front().first, reloads_.front().second);
        reloads_.pop_front();
    }
    server_.submit_all(process_.operator_state.take_due(world_.tick()));
    if (!can_hand_over()) handover_requested_ = false;
    return !should_stop(now);
}

void LeaderLoop::apply_reload(const GivenScenario& scenario, const ReloadDone& done) {
    using Kind = ReloadOutcome::Kind;
    const Tick tick = world_.tick();
    const bool is_same_map = scenario.map_hash == world_.map().hash();
    if (is_same_map && scenario.setup == setup_) return done({Kind::unchanged, {}, tick});
    const RecordingHeader header{this_origin(world_.registry(), tick), setup_, world_.shared_map()};
    Result<UpgradedWorld> upgraded =
        upgrade_checkpoint(process_.registry, header, checkpoint_of(world_), scenario, world_.executor());
    if (!upgraded) return done({Kind::refused, {upgraded.error().message}, tick});

    log_upgrade(upgraded->report, tick);
    ReloadOutcome outcome{upgraded->setup != setup_ ? Kind::applied : Kind::unchanged, {}, tick};
    for (const UpgradeReport::Line& line : upgraded->report.lines()) outcome.lines.push_back(line.text);
    if (outcome.kind == Kind::unchanged) return done(outcome);
    go_on_with(std::move(*upgraded));
    // A standby that has the next tick has the new world.
    awaiting_tick_.emplace_back([this, outcome, done](const World* world) {
        if (world == nullptr) return done(outcome);
        commit_ticks([outcome, done](const Status&) { done(outcome); });
    });
}

void LeaderLoop::go_on_with(UpgradedWorld upgraded) {
    std::map<std::string, std::chrono::duration<double>> times;
    for (const std::string& part : server_.tick_parts()) times.emplace(part, part_times_[times.size()]);
    process_.recording.end(world_);
    world_ = std::move(upgraded.world);
    setup_ = std::move(upgraded.setup);
    process_.recording.begin(world_, setup_);
    recorded_from_ = world_.tick();
    server_.players().take_new_content();
    hub_.begin_again(world_, setup_);
    part_times_.clear();
    for (const std::string& part : server_.tick_parts()) part_times_.push_back(times[part]);
}

bool LeaderLoop::should_stop(Time now) {
    if (world_.tick() >= highest_tick) {
        log_warning("stopping, as tick ", highest_tick, " is the last that a world can have");
        return true;
    }
    if (process_.ticks_left == 0 || handover_requested_) return true;
    if (!stop_requested()) return has_stood_empty(now);
    if (can_hand_over()) return true;
    if (awaits_heir(now)) return false;
    return has_drained(now);
}

LeaderLoop::Ending LeaderLoop::stop(WallClock& clock) {
    using Phase = Leadership::Phase;
    if (leadership_) step_down(clock);
    const Phase phase = leadership_ ? leadership_->phase() : Phase::ended;
    if (phase == Phase::deposed) return Ending::stand_by;
    if (phase == Phase::ended) {
        shut_down(server_, clock);
    } else {
        server_.stop(clock.now(), {Goodbye::Reason::moved, "another server is taking the world over"});
    }
    drain_connections(server_, clock);
    const bool can_follow = phase == Phase::handed_over && !leadership_->hands_over_to_newer_rules();
    return can_follow ? Ending::stand_by : Ending::exit;
}

void LeaderLoop::step_down(WallClock& clock) {
    if (leadership_->is_over()) return;
    const bool wants_handover = handover_requested_ || stop_requested();
    if (wants_handover && can_hand_over()) {
        leadership_->hand_over(hub_, clock.now());
    } else {
        leadership_->end_world(clock.now());
    }
    while (!leadership_->is_over()) {
        server_.poll(clock.now());
        leadership_->update(hub_, clock.now());
        clock.sleep(std::chrono::milliseconds(1));
    }
}

// In a rolling restart the standby may be a moment short of being an heir, and stopping now would end the world.
bool LeaderLoop::awaits_heir(Time now) {
    if (!leadership_ || !leadership_->has_standbys() || stop_requested_again()) return false;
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
    if (!last_occupied_) return has_waited_in_vain(now);
    if (now - *last_occupied_ <= std::chrono::seconds(*process_.config.empty_seconds)) return false;
    log_info("stopping, as the last player has gone");
    return true;
}

// Agones never takes back a server that it has allocated.
bool LeaderLoop::has_waited_in_vain(Time now) {
    if (!process_.is_allocated()) return false;
    // Nobody could come in no time at all.
    constexpr uint32_t seconds_in_place_of_zero = 60;
    const uint32_t given = *process_.config.empty_seconds;
    if (!first_player_due_)
        first_player_due_ = now + std::chrono::seconds(given > 0 ? given : seconds_in_place_of_zero);
    if (now < *first_player_due_) return false;
    const bool is_one_joining = std::ranges::count(server_.admitted(), player_role, &Admitted::role) > 0;
    if (is_one_joining) return false;
    log_info("stopping, as nobody has joined since this server was allocated");
    return true;
}

bool LeaderLoop::submit(std::vector<Command> commands, Applied applied) {
    if (commands_submitted_ + commands.size() > max_submitted_commands) return false;
    commands_submitted_ += commands.size();
    server_.submit_all(std::move(commands));
    awaiting_tick_.push_back(std::move(applied));
    return true;
}

void LeaderLoop::after_tick(const World& world, const TickInputs& inputs, uint64_t hash) {
    --process_.ticks_left;
    process_.recording.add(world, inputs, hash);
    if (process_.viewer) process_.viewer(world, hash, hub_, process_.result.timing.latest_tick_time);
    for (const Applied& applied : awaiting_tick_) applied(&world);
    if (process_.operator_state.scheduled().contains(world.tick())) log_refusals(world);
    awaiting_tick_.clear();
    commands_submitted_ = 0;
}

void LeaderLoop::commit_operator_state(Leadership::Committed done) {
    server_.admission().banned = process_.operator_state.bans();
    NodeState& state = process_.store.state;
    state.data = process_.operator_state.encode(state.data.version + 1);
    if (leadership_) return leadership_->commit(std::move(done));
    process_.save_to_disk(state, std::move(done));
}

void LeaderLoop::commit_ticks(Leadership::Committed done) {
    if (process_.config.failover.synchronous) return leadership_->commit(std::move(done));
    done({});
}

bool LeaderLoop::request_handover() {
    handover_requested_ = can_hand_over();
    return handover_requested_;
}

}  // namespace borough
