#pragma once

// What it takes to cross from C and back.

#include <algorithm>
#include <cstring>
#include <optional>

#include "borough/client.h"
#include "borough/client.hpp"

struct borough_client {
    borough::sdk::Client client;
    bool has_failed = false;  // an exception left it in an unknown state
};

namespace borough::sdk {

// Gives `otherwise` for a client that is null or has failed.
template <class R, class F>
R guarded(borough_client* handle, R otherwise, F use) noexcept {
    if (handle == nullptr || handle->has_failed) return otherwise;
    try {
        return use(handle->client);
    } catch (...) {
        handle->has_failed = true;
        return otherwise;
    }
}

template <class T>
T read_sized(const T* given, size_t size) {
    T whole{};
    if (given != nullptr) std::memcpy(&whole, given, std::min(size, sizeof(T)));
    return whole;
}

// What the caller knows and this library does not is zeroed.
template <class T>
void write_sized(void* place, size_t size, const T& value) {
    if (place == nullptr) return;
    std::memset(place, 0, size);
    std::memcpy(place, &value, std::min(size, sizeof(T)));
}

template <class Item, class F>
size_t write_list(std::span<const Item> items, void* list, size_t capacity, size_t size, F convert) {
    for (size_t i = 0; list != nullptr && i < std::min(capacity, items.size()); ++i)
        write_sized(static_cast<char*>(list) + i * size, size, convert(items[i]));
    return items.size();
}

inline const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

// Each view that the SDK gives is of a whole std::string or a literal, so a zero follows it.
inline const char* c_text(std::string_view text) { return text.empty() ? "" : text.data(); }

}  // namespace borough::sdk
