#pragma once

#include <map>

#include "protocol/schema/blob.hpp"
#include "server/admission/input_queue.hpp"
#include "server/host/server.hpp"
#include "server/streaming/stream.hpp"

namespace borough {

// From the Welcome to the Join, which covers fetching the map.
inline constexpr Time join_timeout = std::chrono::minutes(5);
// Of one player. Datagrams over the limit are dropped, and a reliable message over it ends the session.
inline constexpr uint32_t max_datagrams_per_second = 500;
inline constexpr uint32_t max_messages_per_second = 100;

void say_goodbye(Transport& transport, PeerId peer, const Goodbye& goodbye);

// The role of those who play: their sessions, their inputs and their snapshots.
class Players final : public RoleHandler {
public:
    Players(const World& world, Transport& transport, const ServerSettings& settings);

    std::optional<Goodbye> admit(PeerId peer, const Hello& hello, Time now) override;
    void receive(PeerId peer, Channel channel, ByteView bytes, Time now) override;
    void disconnected(PeerId peer) override;
    void pump(Time now) override;

    // Joins, leaves and one input for each player, for the tick that comes next.
    void add_inputs(TickInputs& inputs);
    void after_tick(bool with_snapshots);

    ServerCounts counts() const;

private:
    enum class Phase : uint8_t { loading, joining, playing };

    struct Session {
        std::string name;
        Stream stream;
        Time join_due;
        Phase phase = Phase::loading;
        uint32_t player = 0;
        InputQueue inputs;
        std::optional<Avatar> told;
        std::optional<BlobSender> map;
        Time second_began{};
        std::array<uint32_t, 2> heard{};  // in that second: reliable messages, and datagrams
    };

    Welcome welcome() const;
    void take_message(PeerId peer, Session& session, ByteView bytes);
    void expel(PeerId peer, const Goodbye& goodbye);
    void send_snapshot(PeerId peer, Session& session, uint32_t row);

    const World& world_;
    Transport& transport_;
    uint32_t max_clients_;
    StreamSettings stream_settings_;
    std::shared_ptr<const Bytes> packed_map_;
    Scene scene_;
    StreamScratch scratch_;
    std::map<PeerId, Session> sessions_;
    std::vector<PeerId> loading_;
    std::vector<uint32_t> leavers_;
    uint32_t last_player_ = 0;
    ServerCounts counts_;
    StreamCounts stream_counts_;
};

}  // namespace borough
