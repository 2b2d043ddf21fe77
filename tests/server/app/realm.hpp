#pragma once

// One world's real servers, their etcd and two clients, on loopback.

#include <list>
#include <set>

#include "protocol/recording/recording.hpp"
#include "server/http/server.hpp"
#include "tests/server/app/operated.hpp"

namespace borough::test {

using Stopwatch = std::chrono::steady_clock;

struct Member : Operated {
    Member(std::vector<std::string> words, std::string its_recording, std::string_view program)
        : Operated(std::move(words), program), recording(std::move(its_recording)) {}

    bool leads() const { return get("/readyz").status == 200; }

    std::string recording;
};

class Realm {
public:
    explicit Realm(std::vector<std::string> flags = {"--synchronous"}) : flags_(std::move(flags)) {
        broken_member_->start();
        start_etcd();
    }

    void start_etcd() {
        const std::string peers = "http://127.0.0.1:" + std::to_string(peer_port_);
        etcd.emplace("etcd", std::vector<std::string>{"--data-dir", folder_ / "etcd", "--listen-client-urls", url_,
                                                      "--advertise-client-urls", url_, "--listen-peer-urls", peers,
                                                      "--initial-advertise-peer-urls", peers, "--initial-cluster",
                                                      "default=" + peers});
        REQUIRE(until([&] { return ask_loopback(etcd_port_, "/health").status == 200; }));
    }

    void empty_etcd() {
        etcd.reset();
        std::filesystem::remove_all(folder_ / "etcd");
        start_etcd();
    }

    HttpAnswer ask_etcd(const std::string& path, const std::string& body) const {
        return ask_loopback(etcd_port_, "/v3/" + path, body);
    }

    const std::string& etcd_url() const { return url_; }

    Member& add(std::vector<std::string> words = {}, std::string_view program = "borough") {
        const std::string recording = folder_ / ("node" + std::to_string(members.size()) + ".replay");
        words.insert(words.end(), {"--etcd", broken_member_->address().text() + "," + url_, "--world", "harbour",
                                   "--key-file", key.path});
        if (std::ranges::count(words, "--data-dir") == 0) words.insert(words.end(), {"--record", recording});
        words.insert(words.end(), {"--evidence", folder_ / "evidence"});
        words.insert(words.end(), flags_.begin(), flags_.end());
        return members.emplace_back(words, recording, program);
    }

    // The first leads, the others are its heirs, and a player and a spectator are in.
    void start(int count) {
        Member& first = add();
        REQUIRE(until([&] { return first.leads(); }));
        std::string addresses = first.udp;
        for (int i = 1; i < count; ++i) addresses += "," + add().udp;
        reconnect_to(addresses);
        await_heirs(first, count - 1);
    }

    void reconnect_to(const std::string& addresses) {
        player.emplace(addresses, sdk::Options{.token = key.token({"--player", "Ada"})});
        spectator.emplace(addresses, sdk::Options{.token = key.token({"--spectator", "Bo"}), .spectator = true});
        REQUIRE(until([&] { return player->self() != nullptr && spectator->state() == sdk::State::playing; }));
        character_ = player->self()->id;
    }

    void await_heirs(const Member& leader, int count) {
        REQUIRE(until([&] { return leader.metric("heirs") == count; }));
    }

    // The clients play meanwhile.
    bool until(const std::function<bool()>& done) {
        return eventually([&] {
            if (!player) return done();
            player->set_input({.direction = static_cast<float>(player->tick()) / 10, .pace = sdk::walk});
            player->update();
            spectator->update();
            if (spectator->state() == sdk::State::playing) seen_.emplace(spectator->tick(), spectator->world_hash());
            return done();
        });
    }

    // Seconds from `event` until both clients play again over a new connection, with the same character.
    double recovery_from(const std::function<void()>& event) {
        const uint32_t players = player->stats().reconnects;
        const uint32_t spectators = spectator->stats().reconnects;
        const Stopwatch::time_point began = Stopwatch::now();
        event();
        REQUIRE(until([&] {
            return player->stats().reconnects > players && spectator->stats().reconnects > spectators &&
                   player->state() == sdk::State::playing && spectator->state() == sdk::State::playing;
        }));
        const double seconds = std::chrono::duration<double>(Stopwatch::now() - began).count();
        REQUIRE(player->self() != nullptr);
        CHECK(player->self()->id == character_);
        play(10);
        return seconds;
    }

    void play(uint32_t ticks) {
        const uint32_t from = player->tick();
        REQUIRE(until([&] { return player->tick() >= from + ticks; }));
    }

    Member& leader_but(const Member* deposed = nullptr) {
        auto found = members.end();
        REQUIRE(until([&] {
            found = std::ranges::find_if(members, [&](const Member& each) { return &each != deposed && each.leads(); });
            return found != members.end();
        }));
        return *found;
    }

    // Ends the last leader. Every recording verifies, and all agree with each other and with all that was seen.
    void check_history(Member& last) {
        for (Member& member : members) {
            if (&member != &last) member.process.signal(SIGTERM);
        }
        await_heirs(last, 0);
        play(3);
        last.process.signal(SIGTERM);
        REQUIRE(until([&] { return player->state() == sdk::State::closed; }));
        CHECK(last.process.status() == 0);

        // A failed leader's last ticks may have been made again, so where files differ the survivor's counts.
        std::map<Tick, uint64_t> history = hashes_in(last.recording);
        std::vector<std::map<Tick, uint64_t>> others;
        for (const auto& file : std::filesystem::directory_iterator(folder_.path())) {
            if (file.path().extension() != ".replay") continue;
            CHECK(Started("borough", {"replay", "verify", file.path()}).status() == 0);
            others.push_back(hashes_in(file.path()));
        }
        std::ranges::sort(others, std::greater{}, [](const auto& hashes) { return hashes.rbegin()->first; });
        for (const auto& hashes : others) history.insert(hashes.begin(), hashes.end());
        for (const auto& hashes : others) CHECK(history.at(hashes.begin()->first) == hashes.begin()->second);
        CHECK(hashes_in(members.front().recording).at(first_seen()) == history.at(first_seen()));
        CHECK(history.rbegin()->first == last.process.report().at("ticks"));
        CHECK(history.size() == history.rbegin()->first + 1);
        for (const auto& [tick, hash] : seen_) CHECK_MESSAGE(history[tick] == hash, "tick ", tick);
    }

    Tick first_seen() const { return seen_.begin()->first; }

    static std::map<Tick, uint64_t> hashes_in(const std::string& path) {
        Replayed<Recording> recording = Recording::open(path);
        REQUIRE(recording);
        std::map<Tick, uint64_t> hashes;
        for (Tick tick = recording->first_tick(); tick <= recording->last_tick(); ++tick)
            hashes[tick] = *recording->hash_at(tick);
        return hashes;
    }

private:
    ScratchDir folder_;
    std::vector<std::string> flags_;
    // First among the addresses of etcd, and of no use.
    std::unique_ptr<http::Server> broken_member_ = http::Server::listen(Address::loopback()).or_throw();
    uint16_t etcd_port_ = free_tcp_port();
    uint16_t peer_port_ = free_tcp_port();
    std::string url_ = "http://127.0.0.1:" + std::to_string(etcd_port_);
    std::set<std::pair<Tick, uint64_t>> seen_;
    sdk::Id character_{};

public:
    KeyFile key;
    std::optional<Started> etcd;
    std::list<Member> members;
    std::optional<sdk::Client> player;
    std::optional<sdk::Client> spectator;
};

}  // namespace borough::test
