#pragma once

// How a game's host takes part in its players' sessions: Players::set_hooks().

#include <functional>
#include <memory>
#include <mutex>

#include "sim/world/inputs.hpp"

namespace borough {

// A client that asks for a new character. One who comes back to a character is not asked about again.
struct Applicant {
    std::string name;
    std::string account;  // this and the data are from its token, and empty with no key
    Bytes data;
};

// Any thread may answer, at any time, even after the client or the server has gone. The first answer counts.
class JoinReply {
public:
    struct Answer {
        std::optional<std::string> refusal;
        std::vector<Argument> data;
    };

    // Each argument goes into the `join` command as "data.KEY", and so into recordings and to replicas.
    void accept(std::vector<Argument> data = {}) const { give({std::nullopt, std::move(data)}); }
    // With a sentence for the player.
    void refuse(std::string why) const { give({std::move(why), {}}); }

    std::optional<Answer> answer() const {
        const std::lock_guard lock(shared_->mutex);
        return shared_->answer;
    }

private:
    struct Shared {
        std::mutex mutex;
        std::optional<Answer> answer;
    };

    void give(Answer answer) const {
        const std::lock_guard lock(shared_->mutex);
        if (!shared_->answer) shared_->answer = std::move(answer);
    }

    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

// Both are optional, and are called on the server's thread. They may call Players::send() and Players::kick().
struct PlayerHooks {
    std::function<void(const Applicant&, JoinReply)> admit;
    std::function<void(uint32_t player, ByteView)> message;
};

}  // namespace borough
