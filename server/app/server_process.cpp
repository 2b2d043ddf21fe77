#include "server/app/server_process.hpp"

#include <random>

#include "protocol/io/json.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/signals.hpp"
#include "server/app/cluster_member.hpp"
#include "server/app/leader_loop.hpp"

namespace borough {
namespace {

constexpr size_t max_requests_waiting = 1024;
constexpr Time status_refresh_interval = std::chrono::milliseconds(250);

std::string_view role_of(const LeaderLoop* leader) {
    if (leader == nullptr) return "standby";
    return leader->is_draining() ? "draining" : "leader";
}

NodeState first_node_state() {
    std::random_device random;
    return {.node = next_node_id(false, 0, std::uniform_int_distribution<uint64_t>()(random))};
}

}  // namespace

ServerProcess::ServerProcess(const Registry& its_registry, ServerConfig its_config, ServerHooks its_hooks)
    : registry(its_registry),
      config(std::move(its_config)),
      hooks(std::move(its_hooks)),
      listen_point(check_listen_point(config.listen)),
      cluster(cluster_config(config.failover, listen_point)),
      recording(in_real_time(config.recording)),
      store(first_node_state(), [this](const NodeState& state, auto done) { save_to_disk(state, std::move(done)); }),
      operator_state(store.state.node, config.ban_file.empty() ? std::nullopt : open_ban_file(config.ban_file)),
      ticks_left(config.ticks),
      http_(http::listen(config.http, listen_point.address.port == 0)) {
    if (config.agones) agones_port_ = agones_port().or_throw();
}

ServerProcess::~ServerProcess() {
    if (http_) http_->stop();
    viewer = nullptr;
    // After an error it is left to Agones to see a failure.
    if (agones_ && std::uncaught_exceptions() == 0) agones_->shut_down();
}

void ServerProcess::run(LoadedWorld loaded, const ServerSettings& its_settings) {
    settings = its_settings;
    if (cluster) {
        open_ports();
        return serve_in_cluster(*this, std::move(loaded));
    }
    // What can fail does so before the server says that it is ready.
    open_host();
    begin_serving(loaded.world, loaded.setup, loaded.is_new);
    open_ports();
    LeaderLoop(*this, loaded.world, loaded.setup, nullptr).run();
    recording.end(loaded.world);
}

void ServerProcess::open_ports() {
    reopen_port();
    if (cluster && cluster->settings.address.empty()) cluster->settings.address = port.address.text();
    JsonObject addresses;
    addresses.set("udp", port.address.text());
    if (http_) {
        add_operator_routes(*http_, *this);
        viewer = hooks.open_viewer(*http_, listen_point);
        http_->start();
        addresses.set("http", http_->address().text());
        log_info("to watch or play, open ", page_url(config.http, *http_));
    }
    catch_stop_signals();
    if (!config.ready_file.empty()) write_whole_file(config.ready_file, addresses.text() + "\n");
    if (agones_port_) agones_.emplace(*agones_port_, settings.max_clients);
}

void ServerProcess::open_host() {
    if (!host_bridge && hooks.open_host) host_bridge = hooks.open_host(registry);
}

void ServerProcess::reopen_port() {
    const auto on_refusal = [this](const std::string& address, const Goodbye& goodbye) {
        leader->server().admission().note_refusal(address, goodbye, steady_time());
    };
    port.transport.reset();
    UdpListener listener = open_game_port(listen_point, settings, {.on_refusal = on_refusal, .counts = &port.secure});
    listen_point.address = port.address = listener.address;
    port.transport = std::move(listener.transport);
}

void ServerProcess::update(Tick tick, Time now) {
    requests_.run_waiting();

    const std::string_view role = role_of(leader);
    if (role == status_->role && now - status_->at < status_refresh_interval) return;
    if (agones_) agones_->beat(leader != nullptr ? leader->server().counts().players : 0);
    auto fresh = std::make_shared<const ProcessStatus>(ProcessStatus{role, tick, now, read_metrics(*this, tick)});
    const std::scoped_lock lock(status_mutex_);
    status_ = std::move(fresh);
}

void ServerProcess::begin_serving(const World& world, const Setup& setup, bool is_new) {
    recording.begin(world, setup);
    operator_state.inherit(store.state.data, world.tick(), hooks.read_commands);
    if (is_new) operator_state.cancel(std::nullopt);
    has_served_ = true;
}

void ServerProcess::save_to_disk(const NodeState& /*state*/, std::function<void(const Status&)> done) {
    // Until it serves, the ban file has what its operator put there, which is yet to be merged.
    const bool has_bans = has_served_ && !config.ban_file.empty();
    const std::optional<std::string> bans = has_bans ? std::optional(ban_text(operator_state.bans())) : std::nullopt;
    state_writer_.post([this, bans, done = std::move(done)] {
        try {
            if (bans && bans != written_bans_) write_whole_file(config.ban_file, *bans);
            written_bans_ = bans;
        } catch (const BadInput& error) {
            log_error(error.what());
            return done(Error{error.what()});
        }
        done({});
    });
}

bool ServerProcess::post(JobQueue::Job job) { return requests_.try_post(std::move(job), max_requests_waiting); }

std::shared_ptr<const ProcessStatus> ServerProcess::status() const {
    const std::scoped_lock lock(status_mutex_);
    return status_;
}

}  // namespace borough
