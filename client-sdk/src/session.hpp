#pragma once

#include "client-sdk/src/play.hpp"
#include "protocol/schema/blob.hpp"
#include "protocol/schema/map_blob.hpp"

namespace borough::sdk {

// All that is behind a Client. It is handed its transport and the time, so that tests can simulate both.
class Session {
public:
    explicit Session(std::unique_ptr<Transport> transport, std::string name = {}, std::string server = "the server");
    // One that failed before it had a transport.
    Session(CloseReason reason, std::string message) : close_reason_(reason), close_message_(std::move(message)) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    void update(Time now);
    void set_input(const Input& input);
    void close();

    State state() const;
    CloseReason close_reason() const { return close_reason_; }
    const std::string& close_message() const { return close_message_; }
    std::span<const Entity> entities() const;
    const Entity* self() const;
    std::span<const Entity> latest_entities() const;
    uint32_t tick() const { return play_ ? play_->tick() : 0; }
    uint32_t tick_rate() const { return welcome_ ? welcome_->tick_rate : 0; }
    Stats stats() const;

private:
    // Made on first use after each update.
    struct Listing {
        std::vector<Entity> entities;
        bool is_current = false;
    };

    void handle(const TransportEvent& event);
    void take_message(ByteView bytes);
    void take_welcome(Welcome welcome);
    void take_chunk(ByteView bytes);
    void join(std::shared_ptr<const Map> map);
    void end(CloseReason reason, std::string message);
    std::span<const Entity> listed(Listing& listing, void (Play::*list)(std::vector<Entity>&) const) const;

    std::unique_ptr<Transport> transport_;
    std::string name_;
    std::string server_;
    PeerId peer_ = 0;
    Time now_{};
    Time welcome_due_{};
    CloseReason close_reason_ = CloseReason::none;
    std::string close_message_;
    std::optional<Welcome> welcome_;
    BlobReceiver blobs_{max_map_blob_bytes};
    std::optional<Play> play_;
    Input input_;
    bool jump_waiting_ = false;
    Stats stats_;
    mutable Listing drawn_;
    mutable Listing latest_;
};

}  // namespace borough::sdk
