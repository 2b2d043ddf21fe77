#include "server/http/listen.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "sim/core/text.hpp"

namespace borough::http {
namespace {

constexpr uint16_t default_http_port = 7780;

std::string read_http_secret(const std::string& path) {
    const std::string lead = "--http-secret-file: " + in_quotes(path) + ": ";
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) throw BadInput(lead + std::strerror(errno));
    std::string text(4 * max_secret_bytes, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), file));
    std::fclose(file);
    const Result<std::string> secret = parse_secret(text);
    if (!secret) throw BadInput(lead + secret.error().message);
    return *secret;
}

}  // namespace

std::unique_ptr<Server> listen(const ListenOptions& options, bool any_port) {
    const auto& [address, secret_file] = options;
    if (same_keyword(address, "off")) return nullptr;
    const std::string secret = secret_file.empty() ? "" : read_http_secret(secret_file);
    if (address.empty()) {
        auto usual = Server::listen(Address::loopback(any_port ? 0 : default_http_port), secret);
        return usual ? std::move(*usual) : Server::listen(Address::loopback(), secret).or_throw();
    }
    const Result<Address> wanted = Address::resolve(address);
    if (!wanted) throw BadInput("--http: " + wanted.error().message);
    if (!wanted->is_loopback() && secret.empty()) {
        throw BadInput("--http: " + in_quotes(address) +
                       " is not a loopback address, so it needs --http-secret-file. To make a secret: "
                       "head -c 24 /dev/urandom | base64 > http.secret");
    }
    auto server = Server::listen(*wanted, secret);
    if (!server) throw BadInput("--http: " + server.error().message);
    return std::move(*server);
}

std::string page_url(const ListenOptions& options, const Server& server) {
    // The secret itself stays out of logs.
    return "http://" + server.address().text() + (options.secret_file.empty() ? "/" : "/?secret=SECRET");
}

}  // namespace borough::http
