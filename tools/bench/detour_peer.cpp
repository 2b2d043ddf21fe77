#include "tools/bench/detour_peer.hpp"

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <map>
#include <stdexcept>
#include <vector>

#include "sim/core/random.hpp"

namespace borough::bench {
namespace {

// Streets and blocks alternate. With 13 blocks at a pitch of 100 m, streets 5.65 m wide make 200,000 square metres.
constexpr int lines = 2 * 13 + 2;
constexpr float quantum = 0.05F;
constexpr int street_quanta = 113;
constexpr int pitch_quanta = 2000;
constexpr int longest_path = 256;

using Spot = std::array<float, 3>;

unsigned short line_at(int i) { return static_cast<unsigned short>(i / 2 * pitch_quanta + i % 2 * street_quanta); }

void require(bool done, const char* what) {
    if (!done) throw std::runtime_error(std::string("Detour could not ") + what);
}

// One rectangle for each junction and each stretch of street.
void build_street_grid(dtNavMesh& mesh) {
    std::vector<unsigned short> corners;
    std::map<std::pair<int, int>, unsigned short> polygon_at;
    for (int z = 0; z < lines; ++z) {
        for (int x = 0; x < lines; ++x) {
            corners.insert(corners.end(), {line_at(x), 0, line_at(z)});
            const bool is_street = x + 1 < lines && z + 1 < lines && (x % 2 == 0 || z % 2 == 0);
            if (is_street) polygon_at.emplace(std::pair(x, z), static_cast<unsigned short>(polygon_at.size()));
        }
    }
    std::vector<unsigned short> polygons(polygon_at.size() * 8);
    for (const auto& [cell, index] : polygon_at) {
        const auto [x, z] = cell;
        const std::array<std::pair<int, int>, 4> ring{{{x, z}, {x, z + 1}, {x + 1, z + 1}, {x + 1, z}}};
        const std::array<std::pair<int, int>, 4> across{{{x - 1, z}, {x, z + 1}, {x + 1, z}, {x, z - 1}}};
        for (size_t side = 0; side < 4; ++side) {
            polygons[index * 8 + side] = static_cast<unsigned short>(ring[side].second * lines + ring[side].first);
            polygons[index * 8 + 4 + side] = polygon_at.contains(across[side]) ? polygon_at.at(across[side]) : 0xffff;
        }
    }
    const std::vector<unsigned short> flags(polygon_at.size(), 1);
    const std::vector<unsigned char> areas(polygon_at.size(), 0);
    dtNavMeshCreateParams params{};
    params.verts = corners.data();
    params.vertCount = lines * lines;
    params.polys = polygons.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = static_cast<int>(polygon_at.size());
    params.nvp = 4;
    params.bmax[0] = params.bmax[2] = line_at(lines - 1) * quantum;
    params.bmax[1] = params.walkableHeight = 2;
    params.walkableClimb = 0.5F;
    params.cs = params.ch = quantum;
    params.buildBvTree = true;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&params, &data, &size), "build the mesh");
    require(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "load the mesh");
}

Spot somewhere_on_a_street(Random& random) {
    const auto along = static_cast<float>(random.below(line_at(lines - 1))) * quantum;
    const auto across =
        static_cast<float>(random.below(lines / 2) * pitch_quanta + 6 + random.below(street_quanta - 12)) * quantum;
    return random.chance(0.5_x) ? Spot{along, 0, across} : Spot{across, 0, along};
}

// Its own path queue lags at this many agents, so the corridor is filled directly.
void give_path(dtCrowd& crowd, dtCrowdAgent& agent, const Spot& goal) {
    const dtNavMeshQuery& query = *crowd.getNavMeshQuery();
    std::array<dtPolyRef, longest_path> path{};
    int length = 0;
    query.findNearestPoly(goal.data(), crowd.getQueryExtents(), crowd.getFilter(0), &agent.targetRef, agent.targetPos);
    query.findPath(agent.corridor.getFirstPoly(), agent.targetRef, agent.npos, agent.targetPos, crowd.getFilter(0),
                   path.data(), &length, longest_path);
    require(length > 0 && path[length - 1] == agent.targetRef, "find a path");
    agent.corridor.setCorridor(agent.targetPos, path.data(), length);
    agent.targetState = DT_CROWDAGENT_TARGET_VALID;
}

}  // namespace

DetourPeer::DetourPeer() : mesh_(std::make_unique<dtNavMesh>()), crowd_(std::make_unique<dtCrowd>()) {
    build_street_grid(*mesh_);
    dtCrowdAgentParams params{};
    params.radius = 0.3F;
    params.height = 1.8F;
    params.maxAcceleration = 8;
    params.maxSpeed = 1.34F;
    params.collisionQueryRange = 3.6F;
    params.separationWeight = 2;
    params.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION;
    require(crowd_->init(agents, params.radius, mesh_.get()), "make the crowd");

    Random random(1, 0, {}, "bench.detour");
    for (int i = 0; i < agents; ++i) {
        const Spot start = somewhere_on_a_street(random);
        Spot goal = start;
        while (dtVdist(start.data(), goal.data()) < 150 || dtVdist(start.data(), goal.data()) > 450)
            goal = somewhere_on_a_street(random);
        require(crowd_->addAgent(start.data(), &params) == i, "add an agent");
        give_path(*crowd_, *crowd_->getEditableAgent(i), goal);
    }
}

DetourPeer::~DetourPeer() = default;

void DetourPeer::update(float dt) { crowd_->update(dt, nullptr); }

double DetourPeer::mean_speed() const {
    double sum = 0;
    for (int i = 0; i < agents; ++i) sum += dtVlen(crowd_->getAgent(i)->vel);
    return sum / agents;
}

}  // namespace borough::bench
