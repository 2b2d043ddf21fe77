#pragma once

// A game's world with no network and no host, for its tests. Mistakes throw std::exception.

#include "borough/game.hpp"

namespace borough::game {

class Sandbox {
public:
    // `scenario` is TOML text, whose paths are relative to the current folder. The game must outlive the sandbox.
    Sandbox(const Game& game, const std::string& scenario);
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    // Between ticks. Unlike other worlds it lasts as long as the sandbox.
    World& world();
    uint64_t hash() const;

    // Gives the acts of all those ticks. The world is saved and loaded before the first, as for a new replica.
    std::vector<Act> step(uint32_t ticks = 1);

    // Each of these makes one tick. A join that is refused gives its reason.
    Result<Player> join(const std::string& name, const std::string& account = {}, const Arguments& data = {});
    std::vector<Act> leave(const Player& player);
    // The player sends it in every tick from now on, until the next call.
    void hold(const Player& player, const World::Input& input);
    // Makes two: one with that button, action or ability down, and one with it up. The rest is as it is held, but for
    // an aim other than east.
    std::vector<Act> press(const Player& player, std::string_view action, Angle aim = {});

private:
    friend hidden::Access;
    struct Inside;
    explicit Sandbox(std::unique_ptr<Inside> inside);

    std::unique_ptr<Inside> inside_;
};

}  // namespace borough::game
