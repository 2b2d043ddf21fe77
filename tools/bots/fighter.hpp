#pragma once

#include <borough/client.hpp>
#include <map>
#include <random>

namespace borough::bots {

// How often each thing was done, by the server's account: "fired pistol", "talk", "entered a car" and so on.
using Deeds = std::map<std::string, uint64_t>;

// Takes tasks in turn: to fire each weapon, to bother somebody, and to take a car for a drive.
class Fighter {
public:
    // Bots with different numbers begin with different tasks.
    explicit Fighter(uint32_t number) : random_(number), turn_(number) {}

    // After each update of a client that is playing.
    void play(sdk::Client& client, double now, Deeds& deeds);

private:
    // What one task has to go by. Each returns false when it is over.
    struct Moment {
        const sdk::Client& client;
        const sdk::Entity& self;
        double now;
        sdk::Input& input;
    };
    // Runs about until there is somebody to see, and gives up as approach() does.
    bool roam(const Moment& moment, double patience);
    bool shoot(const Moment& moment, uint32_t weapon);
    bool bother(const Moment& moment);
    bool take_a_car(const Moment& moment);
    bool drive(const Moment& moment, const sdk::Entity& car);

    // True once it is within `reach`, or has tried for long enough. Either way it aims at the target.
    bool approach(const Moment& moment, const sdk::Entity* target, float reach, double patience);
    void count(const sdk::Client& client, Deeds& deeds);

    std::mt19937 random_;
    uint32_t turn_;
    std::optional<double> began_;
    std::optional<double> arrived_;
    uint32_t weapon_ = 0;
    double detour_until_ = 0;
    double stuck_since_ = 0;
    float detour_ = 0;
    bool was_in_car_ = false;
    bool was_in_air_ = false;
    bool was_driving_ = false;
    bool has_driven_ = false;
};

}  // namespace borough::bots
