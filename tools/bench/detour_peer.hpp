#pragma once

#include <memory>

class dtCrowd;
class dtNavMesh;

namespace borough::bench {

// DetourCrowd with 10,000 agents on a grid of streets at 0.05 per square metre, each with its path already found.
class DetourPeer {
public:
    static constexpr int agents = 10'000;

    DetourPeer();
    ~DetourPeer();

    void update(float dt);
    // To show that the agents are really walking.
    double mean_speed() const;

private:
    std::unique_ptr<dtNavMesh> mesh_;
    std::unique_ptr<dtCrowd> crowd_;
};

}  // namespace borough::bench
