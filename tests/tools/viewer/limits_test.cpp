// The limits of docs/viewer.md. That of open pages is tested in the browser.

#include "tests/support/limits.hpp"

#include <chrono>
#include <list>
#include <thread>

#include "server/http/server.hpp"
#include "sim/city/city.hpp"
#include "tests/support/http_client.hpp"
#include "tests/support/runs.hpp"
#include "tools/viewer/pages.hpp"
#include "tools/viewer/world_view.hpp"

namespace borough::test {
namespace {

const std::string plain_request = "GET /plain HTTP/1.1\r\nHost: localhost\r\n";

class Answering final : public viewer::PageSession {
public:
    explicit Answering(http::Socket& socket) : socket_(socket) {}
    void answer(const viewer::PageRequest&) override { socket_.send("ok"); }

private:
    http::Socket& socket_;
};

struct PageSite {
    PageSite() {
        server->add({.path = "/plain", .handle = [](const http::Request&, const http::Reply& reply) {
                         reply({200, "fine!"});
                     }});
        server->start();
    }

    std::unique_ptr<http::Server> server = http::Server::listen(Address::loopback()).or_throw();
    viewer::Pages pages{*server, [](http::Socket& socket) { return std::make_unique<Answering>(socket); }};
    uint16_t port = server->address().port;
};

std::string error_in_answer(const TcpClient& client) {
    const std::string answer = client.read("fine!");
    if (answer.ends_with("fine!")) return "";
    return answer.empty() ? "closed" : answer;
}

std::string error_for_headers(int64_t bytes) {
    const PageSite site;
    const TcpClient client(site.port);
    client.write(padded_to(plain_request + "Connection: close\r\nPadding: a", bytes - 4) + "\r\n\r\n");
    return error_in_answer(client);
}

std::string error_for_connections(int64_t count) {
    const PageSite site;
    std::list<TcpClient> clients;
    std::string error;
    for (int64_t i = 0; i < count; ++i) {
        REQUIRE(error == "");
        clients.emplace_back(site.port).write(plain_request + "\r\n");
        error = error_in_answer(clients.back());
    }
    // A newcomer is always served, and it is the one that has been idle longest that gives way.
    REQUIRE(error == "");
    clients.front().write(plain_request + "\r\n");
    return error_in_answer(clients.front());
}

std::string error_for_message(int64_t bytes) {
    const PageSite site;
    const TcpClient page(site.port);
    page.write(
        "GET /viewer/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    REQUIRE(page.read("\r\n\r\n").starts_with("HTTP/1.1 101"));
    const std::string frame_head{'\x81', '\xfe', static_cast<char>(bytes >> 8), static_cast<char>(bytes), 0, 0, 0, 0};
    page.write(frame_head + std::string(bytes, 'a'));
    // A text frame with the answer, or one that closes with status 1009.
    const std::string answer = page.read("\x02");
    if (answer == "\x81\x02ok") return "";
    return answer == "\x88\x02\x03\xf1" ? "too big" : "neither: " + answer;
}

std::string error_for_pause(int64_t seconds) {
    const PageSite site;
    const TcpClient client(site.port);
    client.write(plain_request);
    std::this_thread::sleep_for(std::chrono::seconds(seconds));
    client.write("\r\n");
    return error_in_answer(client);
}

TEST_CASE("limits: the HTTP port") {
    check_limits({
        {"bytes of headers", 16 << 10, error_for_headers, "HTTP/1.1 431"},
        {"connections", 256, error_for_connections, "closed"},
        {"bytes of a page's message", 4096, error_for_message, "too big"},
    });
}

TEST_CASE("limits: the time for a request" * doctest::test_suite("slow") * doctest::skip()) {
    check_limits({{"seconds", 28, error_for_pause, "closed", 4}});
}

TEST_CASE("limits: a recording shows 30,000 entities, and an even sample of more") {
    const Registry registry = city_registry();
    const auto shown_of = [&](size_t count) {
        const Command crate{"spawn", {{"prefab", "crate"}, {"at", Point{}}}};
        const World world = world_of(registry, {.commands = std::vector(count, crate)});
        viewer::Frame frame;
        return viewer::figures_of(world, {.view = {{-1_m, -1_m}, {1_m, 1_m}}}, frame).size();
    };
    CHECK(shown_of(30'000) == 30'000);
    CHECK(shown_of(30'001) == 15'001);
}

}  // namespace
}  // namespace borough::test
