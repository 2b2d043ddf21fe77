#pragma once

// What `serve` does with its past: resuming from it, recording it, and letting replicas check it.

#include "server/host/server.hpp"
#include "server/replicas/replica_hub.hpp"
#include "tools/cli/record_options.hpp"
#include "tools/cli/world_options.hpp"

namespace borough::cli {

// The world at the recording's last tick. Of the scenario and --set, only [net] applies.
OpenedWorld resume_world(Context& context, const std::string& path, const WorldOptions& options,
                         const std::vector<std::string>& outputs);

// Plugs a recorder, if there is --record, and the replicas' hub into a server that has made no tick yet.
class ServeHistory : private TickObserver {
public:
    ServeHistory(Context& context, Server& server, const Setup& setup, RecordOptions recording);

    // Ends the recording, and sets `recorded` and `replicas` in the report.
    void finish(Context& context);

private:
    void after_tick(const World& world, const TickInputs& inputs, uint64_t hash) override {
        recorder_->add(world, inputs, hash);
    }

    const World& world_;
    ReplicaHub hub_;
    std::unique_ptr<Recorder> recorder_;
};

}  // namespace borough::cli
