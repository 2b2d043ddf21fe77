#include <doctest/doctest.h>

#include <sys/resource.h>

#include <future>
#include <list>

#include "protocol/io/text.hpp"
#include "server/http/server.hpp"
#include "tests/support/http_client.hpp"

namespace borough::test {
namespace {

using namespace std::string_literals;

const std::string site_secret = "0123456789abcdef+/=";
const std::string upgrade_request =
    "GET /socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct TestSite {
    explicit TestSite(const std::string& secret = "")
        : server(http::Server::listen(Address::loopback(), secret).or_throw()), port(server->address().port) {
        const auto echo = [](const http::Request& request, const http::Reply& reply) {
            if (request.body == "bad") throw BadInput("that is bad");
            reply({200, "<" + request.body + ">"});
        };
        server->add({.path = "/", .handle = echo});
        server->add({.method = "POST", .path = "/echo", .handle = echo, .max_bytes = 8});
        server->add({.path = "/health", .handle = echo, .needs_secret = false});
        server->add({.path = "/later", .handle = [this](const auto&, const auto& reply) { later.set_value(reply); }});
        server->add({.path = "/socket",
                     .open = [this](const auto&, const auto& socket) { opened.set_value(socket); },
                     .max_bytes = 8});
        server->start();
    }

    int status(const std::string& headers, const std::string& line = "GET /") const {
        return fetch(port, line, "", headers).status;
    }

    std::promise<http::Reply> later;
    std::promise<std::shared_ptr<http::Socket>> opened;
    std::unique_ptr<http::Server> server;
    uint16_t port;
};

std::string client_frame(const std::string& text) {
    return "\x81"s + static_cast<char>(0x80 + text.size()) + "\0\0\0\0"s + text;
}

TEST_CASE("http: routes answer, and nothing else does") {
    const TestSite site;
    CHECK(fetch(site.port, "POST /echo", "woof").body == "<woof>");
    CHECK(fetch(site.port, "POST /echo", "bad").status == 400);
    CHECK(fetch(site.port, "GET /echo").status == 405);
    CHECK(fetch(site.port, "HEAD /").status == 200);
    CHECK(fetch(site.port, "HEAD /").body.empty());
    CHECK(fetch(site.port, "GET /").head.find("default-src 'self'") != std::string::npos);
    CHECK(fetch(site.port, "GET /socket").status == 426);
    CHECK(fetch(site.port, "GET /../CMakeLists.txt").status == 404);
    CHECK(send_raw(site.port, "\x16\x03\x01 hello\r\n\r\n").status == 400);

    const TcpClient kept(site.port);
    for (const std::string body : {"one", "two"}) {
        kept.write("POST /echo HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 3\r\n\r\n");
        CHECK(kept.read("\r\n\r\n").starts_with("HTTP/1.1 100"));
        kept.write(body);
        CHECK(kept.read(">").ends_with("<" + body + ">"));
    }
}

TEST_CASE("http: a request has limits, however it is sent") {
    const TestSite site;
    CHECK(fetch(site.port, "POST /echo", "12345678").status == 200);
    CHECK(fetch(site.port, "POST /echo", "123456789").status == 413);
    CHECK(site.status("Host: localhost\r\nLong: " + std::string(3 * http::max_head_bytes, 'x') + "\r\n") == 431);
    const std::string chunked =
        "POST /echo HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    CHECK(send_raw(site.port, chunked + "4\r\nabcd\r\n4\r\nefgh\r\n0\r\n\r\n").body == "<abcdefgh>");
    CHECK(send_raw(site.port, chunked + "5\r\nabcde\r\n4\r\nfghi\r\n0\r\n\r\n").status == 413);
}

TEST_CASE("http: another site's page is refused") {
    const TestSite site;
    for (const std::string host : {"localhost", "LocalHost:9000", "127.0.0.1:7780", "[::1]:80", "[::1]"})
        CHECK(site.status("Host: " + host + "\r\n") == 200);
    for (const std::string host : {"other.test", "127.0.0.1.other.test", "localhost.other.test:80", ""})
        CHECK(site.status("Host: " + host + "\r\n") == 403);
    CHECK(site.status("") == 403);

    const std::string host = "Host: localhost:7780\r\n";
    CHECK(site.status(host + "Origin: http://localhost:7780\r\n", "POST /echo") == 200);
    for (const char* origin : {"http://other.test", "http://localhost:7781", "http://localhost", "null"})
        CHECK(site.status(host + "Origin: " + origin + "\r\n", "POST /echo") == 403);
    CHECK(site.status(host + "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: script\r\n") == 403);
    CHECK(site.status(host + "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n") == 200);
    CHECK(send_raw(site.port, upgrade_request + "Connection: close\r\nOrigin: http://other.test\r\n\r\n").status ==
          403);
}

TEST_CASE("http: a secret is needed off loopback, and then by every route that does not waive it") {
    const auto open_to_all = http::Server::listen(Address{});
    REQUIRE(!open_to_all);
    CHECK(open_to_all.error().message.find("needs a secret") != std::string::npos);

    const TestSite site(site_secret);
    const std::string host = "Host: game.test\r\n";
    CHECK(site.status(host) == 401);
    CHECK(site.status(host, "GET /nothing") == 401);
    CHECK(site.status(host, "GET /health") == 200);
    CHECK(site.status(host + "Authorization: Bearer " + site_secret + "\r\n") == 200);
    CHECK(site.status(host + "Authorization: Bearer 1123456789abcdef+/=\r\n") == 401);
    CHECK(site.status(host, "GET /?secret=0123456789abcdef") == 401);

    const std::string cookie = "borough-" + std::to_string(site.port) + "=" + site_secret;
    const HttpAnswer welcome = fetch(site.port, "GET /?secret=0123456789abcdef+%2f%3D", "", host);
    CHECK(welcome.status == 303);
    CHECK(welcome.head.find("Set-Cookie: " + cookie + "; HttpOnly") != std::string::npos);
    CHECK(site.status(host + "Cookie: a=b; " + cookie + "\r\n") == 200);
    CHECK(site.status(host + "Cookie: " + cookie + "\r\nOrigin: http://other.test\r\n") == 403);

    CHECK(http::parse_secret(*plain_text("\xef\xbb\xbf " + site_secret + "\r\n")).or_throw() == site_secret);
    CHECK(!http::parse_secret("short\n"));
    CHECK(!http::parse_secret(site_secret + "; Path=/"));
}

TEST_CASE("http: an answer may come from another thread, later, and after the server has gone") {
    TestSite site;
    const TcpClient waiting(site.port);
    waiting.write("GET /later HTTP/1.1\r\nHost: localhost\r\n\r\n");
    const http::Reply reply = site.later.get_future().get();
    CHECK(fetch(site.port, "GET /").status == 200);
    CHECK(!http::Server::listen(site.server->address()));
    reply({202, "at last"});
    reply({500, "again"});
    site.server.reset();
    reply({500, "too late"});
    CHECK(waiting.read().ends_with("at last"));
}

TEST_CASE("http: a WebSocket carries messages both ways, and ends at one that is too large") {
    TestSite site;
    const TcpClient client(site.port);
    client.write(upgrade_request + "\r\n");
    REQUIRE(client.read("\r\n\r\n").starts_with("HTTP/1.1 101"));
    const std::shared_ptr<http::Socket> socket = site.opened.get_future().get();
    client.write(client_frame("sit"));
    CHECK(socket->receive(http::usual_patience) == "sit");
    socket->send("good");
    socket->send("dog", true);
    CHECK(client.read("dog") == "\x81\x04good\x82\x03"s + "dog");
    client.write(client_frame("123456789"));
    client.read("\x88");
    site.server->stop();
    CHECK(!socket->receive(http::usual_patience));
    CHECK(!socket->is_open());
}

TEST_CASE("http: silent, slow and idle connections keep nobody out, and displace only their like") {
    const std::string head = "POST /echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4\r\n";
    const std::string secret = "Authorization: Bearer " + site_secret + "\r\n";
    const std::string slow_body = head + secret + "\r\nwo";
    for (const std::string& said : {""s, head, "GET /health HTTP/1.1\r\n\r\n"s, head + "\r\n", slow_body,
                                    "GET /health HTTP/1.1\r\nContent-Length: 4\r\n\r\n"s}) {
        CAPTURE(said);
        TestSite site(site_secret);
        const TcpClient page(site.port);
        page.write(upgrade_request + secret + "\r\n");
        const std::shared_ptr<http::Socket> socket = site.opened.get_future().get();
        const TcpClient asking(site.port);
        asking.write("GET /later HTTP/1.1\r\n" + secret + "\r\n");
        const http::Reply reply = site.later.get_future().get();
        const TcpClient uploading(site.port);
        uploading.write(head + secret + "Expect: 100-continue\r\n\r\n");
        uploading.read("\r\n\r\n");

        std::list<TcpClient> crowd;
        for (size_t i = 0; i < http::max_connections + 50; ++i) crowd.emplace_back(site.port).write(said);
        CHECK(site.status("", "GET /health") == 200);
        CHECK(fetch(site.port, "POST /echo", "sit", secret).body == "<sit>");
        reply({200, "at last"});
        CHECK(asking.read("at last").ends_with("at last"));
        socket->send("stay");
        CHECK(page.read("stay").ends_with("stay"));
        if (said == slow_body) continue;
        uploading.write("woof");
        CHECK(uploading.read(">").ends_with("<woof>"));
    }
}

TEST_CASE("http: connections leave half of the descriptors, and probes are answered when no more can be served") {
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit few{64, usual.rlim_max};
    REQUIRE(setrlimit(RLIMIT_NOFILE, &few) == 0);
    const auto server = http::Server::listen(Address::loopback()).or_throw();
    REQUIRE(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    const uint16_t port = server->address().port;
    server->add({.path = "/never", .handle = [](const auto&, const auto&) {}});
    const auto fine = [](const http::Request&, const http::Reply& reply) { reply({200, "fine"}); };
    server->add({.path = "/health", .handle = fine, .needs_secret = false});
    server->start();

    std::list<TcpClient> asking;
    for (int i = 0; i < 16; ++i) {
        asking.emplace_back(port).write("GET /never HTTP/1.1\r\nHost: localhost\r\n\r\n");
        CHECK(fetch(port, "GET /health").status == 200);
    }
    CHECK(fetch(port, "GET /never").status == 503);

    std::list<TcpClient> silent;
    for (int i = 0; i < 17; ++i) silent.emplace_back(port);
    CHECK(silent.front().read().empty());
    silent.pop_front();
    silent.front().write("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n");
    CHECK(silent.front().read("fine").ends_with("fine"));
}

}  // namespace
}  // namespace borough::test
