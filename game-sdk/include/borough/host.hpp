#pragma once

// The bridge between a served world and what is outside it, such as a database.
//
// Handlers run one at a time, in the order in which things happened, on a thread that is not the tick's. So they may
// block, and a player who comes back is admitted only after the acts of the last stay have been handled.

#include <functional>
#include <memory>
#include <span>

#include "borough/state.hpp"

namespace borough::game {

// A client that asks to join.
struct Applicant {
    std::string name;
    std::string account;  // this and the data are from its token, and empty on a server with no key
    std::vector<uint8_t> data;
};

// It may be kept, and answered later from any thread. The first answer counts, and none within 30 s is a refusal.
class Admission {
public:
    // The data is recorded with the join, and reaches the rules as Joining::data().
    void accept(const Arguments& data = {}) const { answer_(data, nullptr); }
    // With a sentence for the player.
    void refuse(const std::string& why) const { answer_({}, &why); }

private:
    friend hidden::Access;
    Admission() = default;

    std::function<void(const Arguments&, const std::string*)> answer_;
};

// An act on its way out of the world.
struct Delivery {
    // No two acts have the same, whatever restarts, and `replay acts` prints it too. It has at most 64 characters.
    std::string id;
    Tick tick = 0;
    Act act;
    std::optional<Player> player;  // whose entity did it
};

// A copy stands for the same host. The handlers are set inside Game::host(), and the rest is for any thread.
class Host {
public:
    void on_join(std::function<void(const Applicant&, Admission)> admit);
    // After an error or an exception the same delivery comes again, and everything else waits.
    void on_act(const std::string& name, std::function<Status(const Delivery&)> take);
    template <class T>
    void on_act(std::function<Status(const T&, const Delivery&)> take) {
        on_act(std::string(T::label), [take = std::move(take)](const Delivery& delivery) {
            return take(delivery.act.as<T>().value(), delivery);
        });
    }
    // What a client gave to Client::send(). It is not recorded, so it reaches the world only as a command.
    void on_message(std::function<void(const Player&, std::span<const uint8_t>)> take);

    // These fail if too much is waiting, or the server has stopped.
    // A recorded input of a coming tick. One that makes no sense there gives a `refused` act.
    Status command(const std::string& name, const Arguments& arguments = {}) const;
    // Reliably. Up to 256 wait for a player who is still loading, or who has lost its connection and may return.
    Status send(uint32_t player, std::span<const uint8_t> message) const;
    Status kick(uint32_t player, const std::string& why) const;

private:
    friend hidden::Access;
    struct Shared;
    Host() = default;

    std::shared_ptr<Shared> shared_;
};

}  // namespace borough::game
