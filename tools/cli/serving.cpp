#include "tools/cli/serving.hpp"

#include "server/ops/log.hpp"
#include "sim/mechanics/players.hpp"

namespace borough::cli {
namespace {

std::optional<Leadership> leadership_of(Tenure* tenure, const World& world, const Station& station) {
    if (tenure == nullptr) return std::nullopt;
    return Leadership(*tenure, world, station.options.failover.synchronous);
}

}  // namespace

Serving::Serving(Station& station, World& world, const Setup& setup, Tenure* tenure)
    : station_(station),
      world_(world),
      leadership_(leadership_of(tenure, world, station)),
      transport_(leadership_ ? leadership_->guard(std::move(station.port.transport))
                             : std::move(station.port.transport)),
      server_(world, setup, *transport_, station.settings),
      hub_(*transport_, world, setup, {station.options.recording.checkpoint_seconds}),
      part_times_(server_.tick_parts().size()) {
    station.chronicle.begin(world, setup);
    station.port.door = &server_.door();
    ++station.terms;
    apply_bans();
    server_.add_observer(*this);
    server_.add_observer(hub_);
    server_.add_role(replica_role, hub_);
    station.open_game_door();
    game_door_ = std::move(station.game_door);
    if (game_door_) game_door_->attach(server_);
    server_.set_stopwatch([this](std::optional<size_t> part) {
        const auto now = std::chrono::steady_clock::now();
        if (part) part_times_[*part] += now - lap_began_;
        lap_began_ = now;
    });
}

Serving::Ending Serving::run() {
    log_info("listening on ", station_.port.address.text(), " (UDP) at ", world_.tick_rate(),
             " ticks a second; Ctrl-C stops");
    WallClock clock;
    keep_time(server_, clock, station_.timing, [this] { return should_stop(); });

    Ending ending = Ending::exit;
    if (leadership_ && !leadership_->tenure().holds()) {
        log_warning("stopped serving at tick ", world_.tick(), ", as the lease could not be renewed");
        ending = Ending::stand_by;
    } else if (has_heir() && (handover_requested_ || stop_requested())) {
        if (leadership_->hand_over(server_, hub_, clock)) see_off(server_, clock);
        ending = Ending::stand_by;
    } else {
        if (leadership_) leadership_->end_world(clock.now());
        wind_up(server_, clock);
        see_off(server_, clock);
    }
    if (game_door_ && !game_door_->finish(station_.context.report)) station_.host_lost_acts = true;
    report();
    return stop_requested() ? Ending::exit : ending;
}

bool Serving::should_stop() {
    const Time now = steady_time();
    if (leadership_ && !leadership_->tenure().holds()) return true;
    if (leadership_) leadership_->attend(hub_, now);
    station_.attend(this, world_.tick(), now);
    submit_due();
    if (station_.ticks_left == 0 || world_.tick() == UINT32_MAX) return true;
    handover_requested_ = handover_requested_ && has_heir();
    if (handover_requested_) return true;
    return stop_requested() ? has_heir() || (!awaits_heir(now) && has_drained(now)) : has_stood_empty(now);
}

// In a rolling restart the standby may be a moment short of being an heir, and stopping now would end the world.
bool Serving::awaits_heir(Time now) {
    if (!leadership_ || !leadership_->succession().has_standbys() || stop_requested_again()) return false;
    if (!heir_due_) {
        heir_due_ = now + 2 * probation_again;
        log_info("waiting for a standby to be able to take over; another SIGTERM ends the world at once");
    }
    return now < *heir_due_;
}

bool Serving::has_drained(Time now) {
    const Columns<const Player> players = std::as_const(world_).table<Player>();
    if (station_.options.drain_seconds == 0 || players.size() == 0 || stop_requested_again()) return true;
    if (!drain_ends_) {
        drain_ends_ = now + std::chrono::seconds(station_.options.drain_seconds);
        // Those whose connection has dropped may still come back.
        auto& accounts = server_.door().last_players.emplace();
        for (uint32_t row = 0; row < players.size(); ++row) {
            const Player player = players.get(row);
            accounts.emplace(player.account.empty() ? player.name.view() : player.account.view());
        }
        log_info("draining: ", players.size(), " players have ", station_.options.drain_seconds,
                 " s to leave; another SIGTERM stops the server at once");
    }
    return now >= *drain_ends_;
}

bool Serving::has_stood_empty(Time now) {
    if (!station_.options.empty_seconds) return false;
    if (std::as_const(world_).table<Player>().size() > 0) last_occupied_ = now;
    if (!last_occupied_ || now - *last_occupied_ <= std::chrono::seconds(*station_.options.empty_seconds)) return false;
    log_info("stopping, as the last player has gone");
    return true;
}

bool Serving::schedule(Tick tick, std::vector<Command> commands, std::function<void(const World&)> applied) {
    if (commands_waiting_ + commands.size() > max_submitted_commands) return false;
    commands_waiting_ += commands.size();
    batches_.emplace(tick, Batch{std::move(commands), std::move(applied)});
    return true;
}

void Serving::submit_due() {
    for (auto& [tick, batch] : batches_) {
        if (tick > world_.tick() + 1) break;
        for (Command& command : std::exchange(batch.commands, {})) {
            --commands_waiting_;
            if (!server_.submit(std::move(command)))
                log_error("a command for tick ", tick, " is lost: the tick is full");
        }
    }
}

void Serving::after_tick(const World& world, const TickInputs& inputs, uint64_t hash) {
    --station_.ticks_left;
    station_.chronicle.add(world, inputs, hash);
    if (station_.viewer) station_.viewer->after_tick(world, hash, hub_, station_.timing.latest_tick_time);
    for (; !batches_.empty() && batches_.begin()->first <= world.tick(); batches_.erase(batches_.begin())) {
        if (const auto& applied = batches_.begin()->second.applied) applied(world);
    }
}

void Serving::apply_bans() {
    server_.door().banned = station_.bans;
    if (leadership_) leadership_->tenure().set_bans(ban_text(station_.bans));
}

bool Serving::request_handover() { return handover_requested_ = has_heir(); }

void Serving::report() const {
    JsonObject& report = station_.context.report;
    report_world(world_, report);
    const DurationHistogram& times = station_.timing.tick_times;
    JsonObject tick_ms;
    tick_ms.set("p50", times.milliseconds(0.5))
        .set("p99", times.milliseconds(0.99))
        .set("p999", times.milliseconds(0.999))
        .set("max", times.milliseconds(1));
    const ServerCounts counts = server_.counts();
    report.set("late_ticks", station_.timing.late_ticks).set("tick_ms", tick_ms);
    report.set("joins", counts.joins).set("refusals", counts.refusals).set("bad_messages", counts.bad_messages);
    report.set("snapshots", counts.snapshots).set("records", counts.records);
    report.set("deferred_records", counts.deferred_records);

    const HubTotals& totals = hub_.totals();
    std::vector<JsonObject> listed;
    for (const HubTotals::Mismatch& each : totals.first_mismatches) {
        listed.emplace_back().set("tick", each.tick).set("wrong", each.ruling.wrong());
    }
    JsonObject replicas;
    replicas.set("joins", totals.joins).set("agreed_tick", totals.agreed_tick);
    report.set("replicas", replicas.set("mismatches", totals.mismatches).set("first_mismatches", listed));
}

}  // namespace borough::cli
