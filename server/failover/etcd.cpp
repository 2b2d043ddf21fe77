#include "server/failover/etcd.hpp"

#include <sodium.h>
#include <nlohmann/json.hpp>
#include <sstream>

#include "protocol/io/job_queue.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

using nlohmann::json;

// Short enough to try another endpoint within one lease.
constexpr std::chrono::milliseconds etcd_timeout{750};
constexpr const char* unescaped_password =
    "--etcd: a login goes in the first address, with , / ? # @ and space written as %2C and so on; or use "
    "--etcd-password-file";
// Checking a password is slow on purpose.
constexpr std::chrono::milliseconds etcd_login_timeout{2000};

std::string to_base64(const std::string& text) {
    std::string digits(sodium_base64_encoded_len(text.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    return sodium_bin2base64(digits.data(), digits.size(), reinterpret_cast<const uint8_t*>(text.data()), text.size(),
                             sodium_base64_VARIANT_ORIGINAL);
}

std::string from_base64(const std::string& digits) {
    std::string text(digits.size(), '\0');
    size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<uint8_t*>(text.data()), text.size(), digits.data(), digits.size(), nullptr,
                          &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        throw std::invalid_argument("not base64");
    }
    return text.substr(0, size);
}

// The gateway writes 64-bit numbers as strings, and leaves out those that are 0.
int64_t number_in(const json& object, const char* key) { return std::stoll(object.value(key, "0")); }

json range_of(std::string key) {
    json range{{"key", to_base64(key)}};
    if (!key.ends_with('/')) return range;
    ++key.back();
    range["range_end"] = to_base64(key);
    return range;
}

Coordinator::Values values_in(const json& answer) {
    Coordinator::Values values;
    for (const json& response : answer.at("responses")) {
        for (const json& entry : response.at("response_range").value("kvs", json::array()))
            values[from_base64(entry.at("key"))] = from_base64(entry.value("value", ""));
    }
    return values;
}

json read_request(const std::vector<std::string>& keys) {
    json request;
    for (const std::string& key : keys) request["success"].push_back({{"request_range", range_of(key)}});
    return request;
}

json change_request(const std::vector<Coordinator::Expectation>& expected,
                    const std::vector<Coordinator::Change>& changes) {
    json request;
    for (const auto& [key, value] : expected) {
        json& compare = request["compare"].emplace_back(json{{"key", to_base64(key)}});
        compare["target"] = value ? "VALUE" : "MOD";
        compare[value ? "value" : "mod_revision"] = value ? to_base64(*value) : "0";
    }
    for (const Coordinator::Change& each : changes) {
        json& operation = request["success"].emplace_back()[each.value ? "request_put" : "request_delete_range"];
        operation["key"] = to_base64(each.key);
        if (each.value) operation["value"] = to_base64(*each.value);
        if (each.lease != 0) operation["lease"] = std::to_string(each.lease);
    }
    return request;
}

// Encoding many bans takes milliseconds, so requests are made on the thread that sends them.
class Etcd final : public Coordinator {
public:
    explicit Etcd(EtcdSettings settings) : settings_(std::move(settings)) {}

    Answer<Values> read(std::vector<std::string> keys) override {
        return ask<Values>(
            "kv/txn", [keys = std::move(keys)] { return read_request(keys); }, values_in);
    }

    Answer<bool> change(std::vector<Expectation> expected, std::vector<Change> changes) override {
        const auto request = [expected = std::move(expected), changes = std::move(changes)] {
            return change_request(expected, changes);
        };
        return ask<bool>("kv/txn", request, [](const json& answer) {
            return !answer.at("header").empty() && answer.value("succeeded", false);
        });
    }

    Answer<Lease> grant(std::chrono::seconds lifetime) override {
        return ask<Lease>(
            "lease/grant",
            [lifetime] {
                return json{{"TTL", lifetime.count()}};
            },
            [](const json& answer) {
                return Lease{std::stoll(answer.at("ID").get<std::string>()),
                             std::chrono::seconds(number_in(answer, "TTL"))};
            });
    }

    Answer<bool> renew(int64_t lease) override {
        return ask<bool>("lease/keepalive", about(lease),
                         [](const json& answer) { return number_in(answer.at("result"), "TTL") > 0; });
    }

    void revoke(int64_t lease) override {
        ask<bool>("lease/revoke", about(lease), [](const json&) { return true; });
    }

private:
    static std::function<json()> about(int64_t lease) {
        return [lease] { return json{{"ID", std::to_string(lease)}}; };
    }

    template <class T>
    Answer<T> ask(std::string path, std::function<json()> request, T (*read_answer)(const json&)) {
        const auto promise = std::make_shared<std::promise<Result<T>>>();
        calls_.post([this, promise, path = std::move(path), request = std::move(request), read_answer] {
            Result<T> answer = call(path, request().dump(), read_answer);
            if (!answer) current_ = (current_ + 1) % settings_.endpoints.size();
            promise->set_value(std::move(answer));
        });
        return promise->get_future();
    }

    template <class T>
    Result<T> call(const std::string& path, const std::string& body, T (*read_answer)(const json&)) {
        const std::string url = settings_.endpoints[current_] + "/v3/";
        try {
            Result<std::string> answer = client_.call("POST", url + path, body);
            // A token expires, and is lost when etcd restarts. etcd carried nothing out, so it is safe to ask again.
            if (!answer && !settings_.user.empty() && client_.last_status() / 100 == 4) {
                if (const Status logged_in = log_in(url); !logged_in) return logged_in.error();
                answer = client_.call("POST", url + path, body);
            }
            if (answer) return read_answer(json::parse(*answer));
            const bool may_need_login = settings_.user.empty() && client_.last_status() / 100 == 4;
            return Error{answer.error().message + (may_need_login ? "; does it need --etcd-user?" : "")};
        } catch (const std::exception&) {
            return Error{url + path + ": the answer is not that of a working etcd"};
        }
    }

    Status log_in(const std::string& url) {
        const json request{{"name", settings_.user}, {"password", settings_.password}};
        RestClient client(etcd_login_timeout, settings_.tls);
        const Result<std::string> answer = client.call("POST", url + "auth/authenticate", request.dump());
        if (!answer) return Error{"cannot log in as " + in_quotes(settings_.user) + ": " + answer.error().message};
        client_.set_authorization(json::parse(*answer).at("token"));
        return {};
    }

    EtcdSettings settings_;
    size_t current_ = 0;
    RestClient client_{etcd_timeout, settings_.tls};
    JobQueue calls_{JobQueue::RunBy::normal_thread};
};

Status add_etcd_endpoint(EtcdSettings& settings, std::string typed) {
    const TlsFiles& tls = settings.tls;
    const bool has_tls = !tls.authority.empty() || !tls.certificate.empty() || !tls.key.empty();
    if (typed.find("://") == std::string::npos) typed.insert(0, has_tls ? "https://" : "http://");
    const Result<WebAddress> address = parse_web_address(typed);
    if (!address) return Error{"--etcd: " + address.error().message};
    if (address->url.find('@') != std::string::npos) return Error{unescaped_password};
    if (has_tls && !address->url.starts_with("https://"))
        return Error{"--etcd-ca, --etcd-cert and --etcd-key need an https:// address, not " + in_quotes(address->url)};
    if (!address->user.empty()) {
        if (!settings.user.empty() && settings.user != address->user) return Error{"--etcd: there are two users"};
        settings.user = address->user;
    }
    if (!address->password.empty()) settings.password = address->password;
    settings.endpoints.push_back(address->url);
    return {};
}

}  // namespace

Status add_etcd_endpoints(EtcdSettings& settings, const std::vector<std::string>& typed) {
    for (std::string list : typed) {
        const size_t at = list.find('@');
        if (at != std::string::npos && list.find_first_of(", ") < at) return Error{unescaped_password};
        std::ranges::replace(list, ',', ' ');
        std::istringstream words(list);
        for (std::string word; words >> word;) {
            if (Status added = add_etcd_endpoint(settings, word); !added) return added;
        }
    }
    if (settings.endpoints.empty()) return Error{"--etcd needs an address, such as http://127.0.0.1:2379"};
    if (settings.user.empty() != settings.password.empty())
        return Error{"etcd's login needs both --etcd-user and --etcd-password-file"};
    return {};
}

std::unique_ptr<Coordinator> connect_etcd(EtcdSettings settings) { return std::make_unique<Etcd>(std::move(settings)); }

}  // namespace borough
