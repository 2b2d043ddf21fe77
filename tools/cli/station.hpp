#pragma once

// All of `serve` that lasts as long as the process, whether it leads or stands by.

#include <atomic>
#include <mutex>

#include "server/fleet/agones.hpp"
#include "server/host/real_time.hpp"
#include "tools/cli/ban_list.hpp"
#include "tools/cli/program.hpp"
#include "tools/cli/serve_options.hpp"
#include "tools/cli/serve_viewer.hpp"

namespace borough::cli {

class Serving;

// A loop that has not come round for this long is reported as stalled.
inline constexpr Time stall_limit = std::chrono::seconds(5);

// The game's UDP port. A standby holds it open, and reads it only when it leads.
struct GamePort {
    Address address;
    std::unique_ptr<Transport> transport;  // taken by whoever serves
    SecureCounts secure;
    Doorkeeper* door = nullptr;
};

struct Condition {
    std::string_view role = "starting";  // or "leader", "draining" or "standby"
    Tick tick = 0;
    Time at{};
    Metrics metrics;
};

class Station {
public:
    // Finds every mistake that needs no world: ports, keys and files.
    Station(Context& its_context, const ServeOptions& its_options);
    ~Station();

    // Opens the game's port, starts answering HTTP, and says that the server is ready.
    void open(const ServerSettings& its_settings);
    // Again, for the next time that it leads.
    void reopen_port();
    // Opens the game's host, if it has one and that is not open yet.
    void open_game_door();

    // From the main loop, often. `serving` is null on a standby.
    void attend(Serving* serving, Tick tick, Time now);
    // Calls `done` from another thread, with the failure if there is one.
    void save_bans(std::function<void(const Status&)> done);

    // These two may be called from any thread. A job runs in the main loop; false if too many are waiting.
    bool post(std::function<void(Serving*)> job);
    std::shared_ptr<const Condition> condition() const;

    Context& context;
    const ServeOptions& options;
    Entrance entrance;
    std::optional<ClusterSettings> cluster;
    ServerSettings settings;
    GamePort port;
    Chronicle chronicle;
    BanList bans;
    RealTimeReport timing;
    uint32_t ticks_left;
    uint64_t terms = 0;                     // times that it has begun to lead
    std::unique_ptr<ServerDoor> game_door;  // taken by whoever serves
    bool host_lost_acts = false;

private:
    std::optional<uint16_t> agones_port_;
    std::optional<Agones> agones_;
    Background ban_writer_;
    mutable std::mutex mutex_;
    std::vector<std::function<void(Serving*)>> jobs_;
    std::shared_ptr<const Condition> condition_ = std::make_shared<Condition>();

public:
    // Null for `--http off`. Add routes before open(). Last, so that it stops first.
    std::unique_ptr<http::Server> http;
    std::optional<ServeViewer> viewer;  // once it is open, if there is HTTP
};

// /metrics, /healthz, /readyz, /commands, /players, /kick, /ban, /unban, /bans and /handover.
void add_operator_routes(http::Server& http, Station& station);

// `serving` is null on a standby.
Metrics read_metrics(const Station& station, const Serving* serving, Tick tick);

}  // namespace borough::cli
