#include "tools/cli/station.hpp"

#include "server/ops/log.hpp"
#include "tools/cli/serving.hpp"
#include "tools/output/output_file.hpp"

namespace borough::cli {
namespace {

constexpr size_t max_jobs_waiting = 1024;
constexpr Time condition_interval = std::chrono::milliseconds(250);

}  // namespace

Station::Station(Context& its_context, const ServeOptions& its_options)
    : context(its_context),
      options(its_options),
      entrance(check_entrance(options.listen)),
      cluster(cluster_settings(options, entrance)),
      chronicle(context, options.recording),
      ticks_left(options.ticks),
      http(options.http.listen(entrance.address.port == 0)) {
    if (options.agones) agones_port_ = agones_port().or_throw();
    if (!options.ban_file.empty()) bans = open_ban_file(options.ban_file);
}

Station::~Station() {
    if (http) http->stop();
    // After an error it is left to Agones to see a failure.
    if (agones_ && std::uncaught_exceptions() == 0) agones_->shut_down();
}

void Station::open(const ServerSettings& its_settings) {
    settings = its_settings;
    reopen_port();
    if (cluster && cluster->address.empty()) cluster->address = port.address.text();
    JsonObject addresses;
    addresses.set("udp", port.address.text());
    if (http) {
        add_operator_routes(*http, *this);
        viewer.emplace(*http, entrance);
        http->start();
        addresses.set("http", http->address().text());
        log_info("to watch or play, open ", options.http.url(*http));
    }
    catch_stop_signals();
    if (!options.ready_file.empty()) write_whole_file(options.ready_file, addresses.text() + "\n");
    if (agones_port_) agones_.emplace(*agones_port_, settings.max_clients);
}

void Station::open_game_door() {
    if (!game_door && context.program.open_door) game_door = context.program.open_door(context.registry);
}

void Station::reopen_port() {
    const auto on_refusal = [this](const std::string& address, const Goodbye& goodbye) {
        port.door->note_refusal(address, goodbye, steady_time());
    };
    UdpListener listener = open_entrance(entrance, settings, {.on_refusal = on_refusal, .counts = &port.secure});
    entrance.address = port.address = listener.address;
    port.transport = std::move(listener.transport);
}

void Station::attend(Serving* serving, Tick tick, Time now) {
    std::unique_lock lock(mutex_);
    const std::vector<std::function<void(Serving*)>> jobs = std::exchange(jobs_, {});
    lock.unlock();
    for (const auto& job : jobs) job(serving);

    const std::string_view role = serving == nullptr ? "standby" : serving->is_draining() ? "draining" : "leader";
    if (role == condition_->role && now - condition_->at < condition_interval) return;
    if (agones_) agones_->beat(serving != nullptr ? serving->server().counts().players : 0);
    auto condition = std::make_shared<const Condition>(Condition{role, tick, now, read_metrics(*this, serving, tick)});
    lock.lock();
    condition_ = std::move(condition);
}

void Station::save_bans(std::function<void(const Status&)> done) {
    ban_writer_.post([path = options.ban_file, text = ban_text(bans), done = std::move(done)] {
        try {
            if (!path.empty()) write_whole_file(path, text);
        } catch (const BadInput& error) {
            log_error(error.what());
            return done(Error{error.what()});
        }
        done({});
    });
}

bool Station::post(std::function<void(Serving*)> job) {
    const std::scoped_lock lock(mutex_);
    if (jobs_.size() >= max_jobs_waiting) return false;
    jobs_.push_back(std::move(job));
    return true;
}

std::shared_ptr<const Condition> Station::condition() const {
    const std::scoped_lock lock(mutex_);
    return condition_;
}

}  // namespace borough::cli
