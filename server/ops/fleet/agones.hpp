#pragma once

#include <atomic>
#include <map>

#include "protocol/io/job_queue.hpp"
#include "server/ops/fleet/rest_client.hpp"

namespace borough {

// Tells Agones's sidecar, over its REST protocol, how this server is doing. Its calls come from a thread of its own.
class Agones {
public:
    // Says "ready" as soon as the sidecar answers, which may start later than the server.
    Agones(uint16_t sidecar_port, uint32_t capacity);

    // From the tick loop. Health is reported only while these keep coming.
    void beat(uint32_t players);
    // The sidecar is asked every second, until it says so.
    bool is_allocated() const { return is_allocated_; }
    // Agones takes an exit without this for a failure.
    void shut_down();

private:
    std::chrono::milliseconds report();
    void notice_allocation();
    // The answer. A failure is logged, unless it is the same as the last at that path.
    std::optional<std::string> tell(const char* method, const std::string& path, const std::string& json = "{}");

    std::string url_;
    uint32_t capacity_;
    std::atomic<uint32_t> players_ = 0;
    std::atomic<bool> has_beaten_ = false;
    std::atomic<bool> is_allocated_ = false;

    // The worker's own.
    RestClient client_{std::chrono::seconds(2)};
    bool ready_ = false;
    std::optional<uint32_t> told_players_;
    std::map<std::string, std::string> last_failures_;

    JobQueue worker_;
};

// From AGONES_SDK_HTTP_PORT, or the usual one.
Result<uint16_t> agones_port();

}  // namespace borough
