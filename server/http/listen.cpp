#include "server/http/listen.hpp"

#include "protocol/io/text.hpp"
#include "sim/core/text.hpp"

namespace borough::http {
namespace {

constexpr uint16_t default_http_port = 7780;

std::string read_http_secret(const std::string& path) {
    const Result<std::string> text = read_text(path, size_t{64} << 10, "it is too long to be a secret");
    const Result<std::string> secret = text ? parse_secret(*text) : text.error();
    if (!secret) throw BadInput("--http-secret-file: " + in_quotes(path) + ": " + secret.error().message);
    return *secret;
}

}  // namespace

std::unique_ptr<Server> listen(const HttpOptions& options, bool any_port) {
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

std::string page_url(const HttpOptions& options, const Server& server) {
    // The secret itself stays out of logs.
    return "http://" + server.address().text() + (options.secret_file.empty() ? "/" : "/?secret=SECRET");
}

}  // namespace borough::http
