#include "protocol/messages/handshake.hpp"
#include "server/app/leader_loop.hpp"

namespace borough {
namespace {

void measure_world(const LeaderLoop& leader, Metrics& metrics) {
    Metrics::Family& parts = metrics.counter("system_seconds_total",
                                             "Time in each system, and in the server's own parts of a tick", "system");
    const std::vector<std::string> names = leader.server().tick_parts();
    for (size_t i = 0; i < names.size(); ++i) parts.add(names[i], leader.part_times()[i].count());

    const EntityCounts counts = count_entities(leader.world());
    const uint32_t known = counts.pedestrians + counts.dogs + counts.cars + counts.patrollers + counts.players;
    Metrics::Family& entities = metrics.gauge("entities", "Entities by kind; those indoors are counted apart", "kind");
    entities.add("pedestrian", counts.pedestrians).add("dog", counts.dogs).add("car", counts.cars);
    entities.add("patroller", counts.patrollers).add("player", counts.players);
    entities.add("other", counts.total - known).add("indoors", counts.indoors);
}

void measure_clients(const Server& server, Metrics& metrics) {
    const ServerCounts counts = server.counts();
    metrics.gauge("players", "Players who are connected and playing").set(counts.players);
    metrics.gauge("connections", "Connections of any role").set(server.connections());
    metrics.counter("joins_total", "Players that joined").set(counts.joins);
    metrics.counter("bad_messages_total", "Messages that were damaged or over a rate limit").set(counts.bad_messages);
    metrics.counter("snapshots_total", "Snapshots sent").set(counts.snapshots);
    metrics.counter("deferred_records_total", "Updates that a client's budget put off").set(counts.deferred_records);

    metrics.counter("dropped_acts_total", "Acts over one client's limit for a tick").set(counts.dropped_acts);
    const Traffic traffic = server.transport().traffic();
    metrics.counter("sent_bytes_total", "UDP sent, with headers").set(traffic.sent_bytes);
    metrics.counter("received_bytes_total", "UDP received, with headers").set(traffic.received_bytes);
    metrics.gauge("loss_ratio", "Reliable packets sent again lately, as a mean over connections")
        .set(server.transport().loss());

    Metrics::Family& refusals = metrics.counter("refusals_total", "Connections turned away", "reason");
    for (size_t reason = 0; reason < server.admission().refusals().size(); ++reason) {
        const std::string_view name = reason_name(static_cast<Goodbye::Reason>(reason));
        if (!name.empty()) refusals.add(name, server.admission().refusals()[reason]);
    }
}

void measure_replicas(const LeaderLoop& leader, Metrics& metrics) {
    Tick lag = 0;
    for (const ReplicaProgress& replica : leader.hub().progress()) {
        if (replica.confirmed != 0) lag = std::max(lag, leader.world().tick() - replica.confirmed);
    }
    metrics.gauge("replicas", "Replicas and standbys that are connected").set(leader.hub().replicas());
    metrics.gauge("replica_lag_ticks", "How far behind the slowest of them is").set(lag);
    metrics.counter("replica_mismatches_total", "Ticks that one disputed").set(leader.hub().totals().mismatches);
    if (leader.leadership() == nullptr) return;
    const InSyncSet& in_sync = leader.leadership()->in_sync();
    metrics.gauge("heirs", "Standbys that can take over").set(leader.leadership()->lease().record().heirs.size());
    metrics.gauge("upgrade_ready", "1 if a standby with newer rules can be handed the world")
        .set(leader.leadership()->has_upgraded_standby());
    metrics.counter("heirs_struck_off_total", "Times that one ceased to be able to").set(in_sync.strikes());
}

void measure_recording(const ServerProcess& process, Metrics& metrics) {
    if (const Recorder* recorder = process.recording.recorder()) {
        metrics.gauge("recording_stopped", "1 while the recording cannot be written").set(recorder->has_stopped());
        metrics.gauge("recorded_tick", "The last tick that is on disk").set(recorder->saved_tick());
    }
    if (!process.folder) return;
    metrics.gauge("disk_reserve_bytes", "The room that the data folder holds back for a full disk")
        .set(process.folder->disk().reserve_bytes());
}

}  // namespace

Metrics read_metrics(const ServerProcess& process, Tick tick) {
    const LeaderLoop* leader = process.leader;
    Metrics metrics;
    metrics.gauge("leader", "1 while this server serves the world, and 0 while it stands by").set(leader != nullptr);
    metrics.counter("terms_total", "Times that it began to serve").set(process.times_led);
    metrics.gauge("tick", "The world's latest tick").set(tick);
    metrics.histogram("tick_seconds", "The time that a tick took", process.result.timing.coarse_tick_times);
    metrics.counter("late_ticks_total", "Ticks that ended after the next was due")
        .set(process.result.timing.late_ticks);
    metrics.counter("operator_seconds_total", "Time that the main loop spent on operators' requests")
        .set(std::chrono::duration<double>(process.result.timing.operator_time).count());
    metrics.gauge("resident_bytes", "The process's resident memory").set(resident_bytes());
    measure_recording(process, metrics);
    if (process.listen_point.key) {
        const SecureCounts& secure = process.port.secure;
        metrics.counter("datagrams_expected_total", "Datagrams that clients sent").set(secure.datagrams_expected);
        metrics.counter("datagrams_arrived_total", "Those of them that arrived").set(secure.datagrams_opened);
        metrics.counter("rejected_messages_total", "Messages that were forged or repeated").set(secure.rejected);
    }
    if (leader == nullptr) return metrics;
    measure_world(*leader, metrics);
    measure_clients(leader->server(), metrics);
    measure_replicas(*leader, metrics);
    return metrics;
}

}  // namespace borough
