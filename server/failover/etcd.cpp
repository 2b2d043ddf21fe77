#include "server/failover/etcd.hpp"

#include <sodium.h>

#include <atomic>
#include <nlohmann/json.hpp>

namespace borough {
namespace {

using nlohmann::json;

// Short enough to try another endpoint within one lease.
constexpr std::chrono::milliseconds etcd_timeout{750};

// A new client starts where the last answer came from. Otherwise every claim would meet the same dead member.
std::atomic<size_t> last_to_answer = 0;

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

}  // namespace

Etcd::Etcd(const EtcdSettings& settings)
    : endpoints_(settings.endpoints),
      current_(last_to_answer % endpoints_.size()),
      client_(etcd_timeout, settings.tls) {}

template <class T, class Json, class Reader>
Result<T> Etcd::call(const std::string& path, const Json& request, Reader read_answer) {
    const std::string url = endpoints_[current_] + "/v3/" + path;
    const Result<std::string> answer = client_.call("POST", url, request.dump());
    Error error = answer.error();
    try {
        if (answer) {
            T value = read_answer(json::parse(*answer));
            last_to_answer = current_;
            return value;
        }
    } catch (const std::exception&) {
        error = {url + ": the answer is not that of a working etcd"};
    }
    current_ = (current_ + 1) % endpoints_.size();
    return error;
}

Result<std::vector<Etcd::Entry>> Etcd::read(const std::vector<std::string>& keys) {
    json request;
    for (const std::string& key : keys) request["success"].emplace_back()["request_range"]["key"] = to_base64(key);
    return call<std::vector<Entry>>("kv/txn", request, [&](const json& answer) {
        std::vector<Entry> entries(keys.size());
        for (size_t i = 0; i < keys.size(); ++i) {
            const json& range = answer.at("responses").at(i).at("response_range");
            if (!range.contains("kvs")) continue;
            const json& found = range.at("kvs").at(0);
            entries[i] = {from_base64(found.value("value", "")), number_in(found, "mod_revision")};
        }
        return entries;
    });
}

Result<int64_t> Etcd::change(const Revisions& unchanged, const std::vector<Change>& changes) {
    json request;
    for (const auto& [key, revision] : unchanged) {
        request["compare"].push_back(
            {{"key", to_base64(key)}, {"target", "MOD"}, {"mod_revision", std::to_string(revision)}});
    }
    for (const Change& change : changes) {
        json& operation = request["success"].emplace_back()[change.value ? "request_put" : "request_delete_range"];
        operation["key"] = to_base64(change.key);
        if (change.value) operation["value"] = to_base64(*change.value);
        if (change.lease != 0) operation["lease"] = std::to_string(change.lease);
    }
    return call<int64_t>("kv/txn", request, [](const json& answer) {
        const int64_t revision = number_in(answer.at("header"), "revision");
        return answer.value("succeeded", false) ? revision : 0;
    });
}

Result<Etcd::Lease> Etcd::grant(std::chrono::seconds lifetime) {
    return call<Lease>("lease/grant", json{{"TTL", lifetime.count()}}, [](const json& answer) {
        return Lease{std::stoll(answer.at("ID").get<std::string>()), std::chrono::seconds(number_in(answer, "TTL"))};
    });
}

Result<bool> Etcd::renew(int64_t lease) {
    return call<bool>("lease/keepalive", json{{"ID", std::to_string(lease)}},
                      [](const json& answer) { return number_in(answer.at("result"), "TTL") > 0; });
}

Status Etcd::revoke(int64_t lease) {
    const Result<bool> done =
        call<bool>("lease/revoke", json{{"ID", std::to_string(lease)}}, [](const json&) { return true; });
    return done ? Status{} : done.error();
}

}  // namespace borough
