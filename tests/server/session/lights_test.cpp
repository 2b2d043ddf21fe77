// Actuated signals, as clients see them.

#include "sim/mechanics/lights.hpp"

#include <doctest/doctest.h>

#include "server/snapshots/light_replicator.hpp"
#include "tests/server/session/rig.hpp"

namespace borough::test {
namespace {

// A signal every 20 m along the x axis.
std::shared_ptr<const Map> row_of_signals() {
    MapData data;
    data.facts.low = {-1000_m, -50_m};
    data.facts.high = {1000_m, 50_m};
    for (int32_t x = -990; x < 1000; x += 20)
        data.signals.push_back({{Metres::whole(x), 0_m}, 0, 42_s, 0_s, 20_s, 3_s});
    return Map::decode(Map::encode(data)).or_throw();
}

// Like the city's controllers, it settles each second during the one before.
void flicker_signals(World& world) {
    const Columns<SignalHead> heads = world.table<SignalHead>();
    while (heads.size() < world.map().signals.size()) heads.append({true, -10, -5});
    if (world.tick() % world.tick_rate() != 0) return;
    const auto coming = static_cast<int32_t>(world.tick() / world.tick_rate() + 1);
    Random random = world.random({}, "test.flicker");
    for (uint32_t row = 0; row < heads.size(); ++row) {
        const SignalHead head = heads.get(row);
        if (random.chance(0.5_x)) continue;
        if (head.green_until == coming) heads.set(row, {true, head.green_from, coming + 1});
        if (head.green_until + 3 < coming) heads.set(row, {true, coming, coming + 1});
    }
}

struct LitRig : Rig {
    explicit LitRig(LinkFaults faults = {})
        : Rig({.faults = faults,
               .extend =
                   [](Registry& all) {
                       all.table<SignalHead>(max_actuated_signals);
                       all.system(Stage::sense, "flicker", flicker_signals);
                   },
               .map = row_of_signals()}) {}

    // Runs, and counts the frames in which a playing client shows a wrong light within 100 m of that place.
    int wrong_frames(const sdk::Session& client, Point centre, Time duration) {
        int wrong = 0;
        run(duration, [&] {
            note_lights();
            if (client.state() != sdk::State::playing) return;
            const auto drawn = shown.find(static_cast<Tick>(client.drawn_tick()) / world.tick_rate());
            if (drawn == shown.end()) return;
            bool is_right = true;
            for (uint32_t i = 0; i < drawn->second.size(); ++i) {
                if (within(world.map().signals[i].at, centre, 100_m))
                    is_right = is_right && static_cast<Light>(client.light(i)) == drawn->second[i];
            }
            wrong += is_right ? 0 : 1;
            ++frames;
        });
        return wrong;
    }

    void note_lights() {
        std::vector<Light>& lights = shown[world.tick() / world.tick_rate()];
        lights.clear();
        for (uint32_t i = 0; i < world.map().signals.size(); ++i) lights.push_back(light_of(world, {i}).light);
    }

    std::map<Tick, std::vector<Light>> shown;  // by second
    int frames = 0;
};

TEST_CASE("a client's lights are the server's, when it joins late, under loss and after a failover") {
    for (const LinkFaults& faults : {LinkFaults{}, dreadful_link}) {
        LitRig rig(faults);
        rig.run(milliseconds(7300));
        const sdk::Session& client = rig.add_client({.spectator = true});
        CHECK(rig.wrong_frames(client, {}, seconds(20)) == 0);
        CHECK(rig.frames > 3000);

        rig.restart_server();
        rig.server_runs = false;
        rig.run(seconds(6));
        rig.server_runs = true;
        rig.frames = 0;
        CHECK(rig.wrong_frames(client, {}, seconds(15)) == 0);
        CHECK(client.stats().reconnects == 1);
        CHECK(rig.frames > 1500);
    }
}

TEST_CASE("the lights that a client is told follow its view, and others are shown by their plans") {
    LitRig rig;
    sdk::Session& spectator = rig.add_client({.spectator = true});
    const sdk::Session& player = rig.add_client();
    rig.run(milliseconds(1400));
    spectator.set_view({.x = 700});
    rig.move(Rig::own(player), {-700_m, 0_m});
    rig.run(milliseconds(150));
    CHECK(rig.wrong_frames(spectator, {700_m, 0_m}, seconds(3)) == 0);
    CHECK(rig.wrong_frames(player, {-700_m, 0_m}, seconds(3)) == 0);
    for (uint32_t signal = 45; signal < 55; ++signal) CHECK(spectator.light(signal) == sdk::Light::green);
}

TEST_CASE("lights take one small message a second, and none goes to a client without the capability") {
    LitRig rig;
    const BarePeer& old = rig.add_joined_peer();
    BarePeer& peer = rig.add_peer();
    peer.send(encode(Hello{.capabilities = {"lights"}}));
    peer.send(encode(JoinRequest{}));
    rig.run(seconds(10));
    const auto is_lights = [](const SessionMessage& message) { return std::holds_alternative<LightsMessage>(message); };
    CHECK(std::get<Welcome>(old.messages.at(0)).capabilities.empty());
    CHECK(std::ranges::none_of(old.messages, is_lights));
    CHECK(std::get<Welcome>(peer.messages.at(0)).capabilities == std::vector<std::string>{"lights"});
    CHECK(std::ranges::count_if(peer.messages, is_lights) <= 12);
    const auto& last = std::get<LightsMessage>(peer.messages.back());
    CHECK(last.lights.size() >= 14);
    // The envelope, a second byte for the first signal, and padding to a multiple of four.
    CHECK(encode(last).size() <= 52 + 1 + 3 + last.lights.size());
}

TEST_CASE("a message of lights is read as it was written, or refused if it is damaged") {
    const LightsMessage message{
        90, {{0, Light::amber}, {1, Light::red}, {5000, Light::green}, {UINT32_MAX - 1, Light::amber}}};
    const Bytes bytes = encode(message);
    CHECK(std::get<LightsMessage>(read_session_message(bytes).value()) == message);
    CHECK_FALSE(read_session_message(encode(LightsMessage{90, {{7, Light{3}}}})));
    CHECK_FALSE(read_session_message(encode(LightsMessage{90, {{UINT32_MAX, Light::red}}})));
}

TEST_CASE("limits: lights are told for 50 m beyond the view") {
    LitRig rig;
    rig.run(seconds(2));
    const auto signals_told = [&rig](Metres radius) {
        size_t told = 0;
        LightReplicator(0).update(rig.world, {}, radius,
                                  [&](const LightsMessage& message) { told = message.lights.size(); });
        return told;
    };
    // The eighth signal each way is at 150 m.
    CHECK(signals_told(100_m) == 16);
    CHECK(signals_told(99.9_m) == 14);
}

}  // namespace
}  // namespace borough::test
