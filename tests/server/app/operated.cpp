#include "tests/server/app/operated.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

namespace borough::test {
namespace {

struct LoopbackSocket {
    explicit LoopbackSocket(uint16_t port) : address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}} {}
    ~LoopbackSocket() { close(id); }
    LoopbackSocket(const LoopbackSocket&) = delete;
    LoopbackSocket& operator=(const LoopbackSocket&) = delete;

    sockaddr* generic() { return reinterpret_cast<sockaddr*>(&address); }

    int id = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address;
};

std::vector<std::string> serve_words(std::vector<std::string> words, const ScratchDir& scratch) {
    const auto names_world = [](const std::string& word) { return word == "--resume" || word.ends_with(".toml"); };
    if (std::ranges::none_of(words, names_world)) words.push_back(scratch.write("world.toml", "map = \"open\"\n"));
    words.insert(words.begin(),
                 {"serve", "--json", "--threads", "1", "--listen", "127.0.0.1:0", "--ready-file", scratch / "ready"});
    return words;
}

}  // namespace

HttpAnswer ask_loopback(uint16_t port, const std::string& path, const std::optional<std::string>& body,
                        const std::string& method) {
    LoopbackSocket link(port);
    if (connect(link.id, link.generic(), sizeof(link.address)) != 0) return {};
    const timeval patience{60, 0};
    setsockopt(link.id, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    const std::string request =
        (body ? method : "GET") + " " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n" +
        "Content-Length: " + std::to_string(body.value_or("").size()) + "\r\n\r\n" + body.value_or("");
    send(link.id, request.data(), request.size(), MSG_NOSIGNAL);
    std::string text;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(link.id, piece.data(), piece.size())) > 0;) text.append(piece.data(), size);
    const size_t head = text.find("\r\n\r\n");
    if (head == std::string::npos) return {};
    return {std::stoi(text.substr(text.find(' '))), text.substr(head + 4)};
}

uint16_t free_tcp_port() {
    LoopbackSocket probe(0);
    socklen_t size = sizeof(probe.address);
    REQUIRE(bind(probe.id, probe.generic(), size) == 0);
    REQUIRE(getsockname(probe.id, probe.generic(), &size) == 0);
    return ntohs(probe.address.sin_port);
}

Operated::Operated(std::vector<std::string> words, std::string_view program)
    : process(program, serve_words(std::move(words), scratch)) {
    eventually([this] { return std::filesystem::exists(scratch / "ready") || !process.out().empty(); });
    REQUIRE_MESSAGE(std::filesystem::exists(scratch / "ready"), process.err());
    const nlohmann::json ready = nlohmann::json::parse(contents_of(scratch / "ready"));
    udp = ready.at("udp");
    const std::string http = ready.at("http");
    http_port = static_cast<uint16_t>(std::stoi(http.substr(http.find(':') + 1)));
}

double Operated::metric(const std::string& name) const {
    const std::string page = get("/metrics").body;
    const std::string start = "\nborough_" + name + " ";
    const size_t at = page.find(start);
    return at == std::string::npos ? -1 : std::stod(page.substr(at + start.size()));
}

KeyFile::KeyFile() { REQUIRE(Started("borough", {"keygen", "-o", path}).status() == 0); }

std::string KeyFile::token(std::vector<std::string> words) const {
    words.insert(words.begin(), {"token", "--key-file", path});
    Started minting("borough", words);
    REQUIRE(minting.status() == 0);
    return minting.out();
}

}  // namespace borough::test
