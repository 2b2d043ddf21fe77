#pragma once

#include <chrono>
#include <future>
#include <map>
#include <optional>
#include <vector>

#include "sim/core/result.hpp"

namespace borough {

// The little that leader election needs of a consistent store, such as etcd. No call waits: each is carried out after
// the one before, and answers later. One that fails may have been carried out all the same, or may yet be.
class Coordinator {
public:
    template <class T>
    using Answer = std::future<Result<T>>;
    using Values = std::map<std::string, std::string>;

    struct Expectation {
        std::string key;
        std::optional<std::string> value;  // nothing for a key that is absent
    };
    struct Change {
        std::string key;
        std::optional<std::string> value;  // nothing deletes it
        int64_t lease = 0;
    };
    struct Lease {
        int64_t id = 0;
        std::chrono::seconds lifetime{};  // it may be more than was asked for
    };

    virtual ~Coordinator() = default;

    // All at one moment. A key that ends with '/' stands for those that start with it.
    virtual Answer<Values> read(std::vector<std::string> keys) = 0;
    // Makes all the changes if every expectation holds, and says whether they did.
    virtual Answer<bool> change(std::vector<Expectation> expected, std::vector<Change> changes) = 0;
    virtual Answer<Lease> grant(std::chrono::seconds lifetime) = 0;
    // False if it has lapsed.
    virtual Answer<bool> renew(int64_t lease) = 0;
    // Deletes its keys. If this fails, the lease lapses by itself.
    virtual void revoke(int64_t lease) = 0;
};

// The answer, once, if it has come.
template <class T>
std::optional<T> take_if_ready(std::future<T>& answer) {
    if (!answer.valid() || answer.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
    return answer.get();
}

}  // namespace borough
