#pragma once

// The little of etcd's v3 API that an election needs, through its JSON gateway.

#include <vector>

#include "server/ops/fleet/rest_client.hpp"

namespace borough {

struct EtcdSettings {
    std::vector<std::string> endpoints;  // such as "http://127.0.0.1:2379"
    TlsFiles tls;
};

// A call that fails may have been carried out all the same, and the next goes to the next endpoint.
// One thread at a time.
class Etcd {
public:
    struct Entry {
        std::string value;
        int64_t revision = 0;  // of its last change; 0 if there is no such key
    };
    struct Change {
        std::string key;
        std::optional<std::string> value;  // nothing deletes it
        int64_t lease = 0;
    };
    struct Lease {
        int64_t id;
        std::chrono::seconds lifetime;  // etcd may give more than was asked for
    };
    using Revisions = std::vector<std::pair<std::string, int64_t>>;

    explicit Etcd(const EtcdSettings& settings);

    // All at one moment.
    Result<std::vector<Entry>> read(const std::vector<std::string>& keys);
    // Makes all the changes if each key is still at its revision. Gives their revision, or 0 if one was not.
    Result<int64_t> change(const Revisions& unchanged, const std::vector<Change>& changes);

    Result<Lease> grant(std::chrono::seconds lifetime);
    // False if it has lapsed.
    Result<bool> renew(int64_t lease);
    Status revoke(int64_t lease);

private:
    template <class T, class Json, class Reader>
    Result<T> call(const std::string& path, const Json& request, Reader read_answer);

    std::vector<std::string> endpoints_;
    size_t current_ = 0;
    RestClient client_;
};

}  // namespace borough
