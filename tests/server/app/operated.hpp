#pragma once

// A real server as its operator and its players meet it.

#include <borough/client.hpp>

#include "tests/server/app/processes.hpp"
#include "tests/support/runs.hpp"

namespace borough::test {

struct HttpAnswer {
    int status = 0;  // 0 if nobody listens
    std::string body;

    nlohmann::json json() const { return nlohmann::json::parse(body); }
};

// A GET if there is no body.
HttpAnswer ask_loopback(uint16_t port, const std::string& path, const std::optional<std::string>& body = {},
                        const std::string& method = "POST");

// One that the system has just given out on loopback, for a program that cannot be given port 0.
uint16_t free_tcp_port();

// `borough serve` on bare ground and free ports, once it is ready.
struct Operated {
    explicit Operated(std::vector<std::string> words, std::string_view program = "borough");

    HttpAnswer get(const std::string& path) const { return ask_loopback(http_port, path); }
    HttpAnswer post(const std::string& path, const std::string& body = "") const {
        return ask_loopback(http_port, path, body);
    }
    HttpAnswer erase(const std::string& path) const { return ask_loopback(http_port, path, "", "DELETE"); }
    // Such as `entities{kind="dog"}`. -1 if there is none.
    double metric(const std::string& name) const;

    ScratchDir scratch;
    Started process;
    std::string udp;
    uint16_t http_port = 0;
};

// A key file, made by `borough keygen`.
struct KeyFile {
    KeyFile();
    // By `borough token`.
    std::string token(std::vector<std::string> words) const;

    ScratchDir scratch;
    std::string path = scratch / "server.key";
};

inline bool comes_to(sdk::Client& client, sdk::State state) {
    return eventually([&] {
               client.update();
               return client.state() == state || client.state() == sdk::State::closed;
           }) &&
           client.state() == state;
}

}  // namespace borough::test
