#pragma once

// Players that walk about, or fight. They use nothing but the SDK's public API.

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace borough::bots {

struct Settings {
    std::string address = "127.0.0.1:7777";
    uint32_t count = 1;
    double seconds = 10;  // from when the first one plays
    double loss = 0;
    double delay_ms = 0;
    double jitter_ms = 0;
    bool fight = false;
    std::function<std::string(uint32_t number)> token_for;  // for a server with a key
};

// Counts are of all bots together.
struct Report {
    uint32_t connected = 0;     // got to play
    uint32_t disconnected = 0;  // played, and were cut off before the end
    uint64_t snapshots = 0;
    uint64_t snapshot_mismatches = 0;
    uint64_t corrections = 0;
    uint64_t reconnects = 0;
    double entities_in_view = 0;               // mean
    size_t dogs_on_lead = 0;                   // distinct
    double kbit_per_client = 0;                // downstream while playing, with UDP and IP headers
    double round_trip_ms = 0;                  // mean
    double metres_walked = 0;                  // mean
    std::map<std::string, uint32_t> failures;  // how many bots each cause stopped
    std::map<std::string, uint64_t> deeds;     // of fighters
    bool bad_address = false;
};

Report run(const Settings& settings, const std::function<bool()>& should_stop);

}  // namespace borough::bots
