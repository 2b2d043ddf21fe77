#pragma once

// For this library's sources alone, as it brings in FlatBuffers.

#include "messages_generated.h"
#include "sim/core/rules.hpp"
#include "sim/state/schema.hpp"

namespace borough {

// Null unless the bytes are a sound message.
const wire::Message* open_envelope(ByteView bytes);

template <class Root>
const Root* verified_root(ByteView bytes, const char* identifier = nullptr) {
    constexpr size_t smallest = 12;
    if (bytes.size() < smallest || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    return verifier.VerifyBuffer<Root>(identifier) ? flatbuffers::GetRoot<Root>(bytes.data()) : nullptr;
}

inline Bytes bytes_of(const flatbuffers::FlatBufferBuilder& finished) {
    return {finished.GetBufferPointer(), finished.GetBufferPointer() + finished.GetSize()};
}

template <class Body>
const Body* body_of(ByteView bytes) {
    const wire::Message* message = open_envelope(bytes);
    const bool matches = message != nullptr && message->body_type() == wire::BodyTraits<Body>::enum_value;
    return matches ? static_cast<const Body*>(message->body()) : nullptr;
}

template <class Body>
Bytes seal_envelope(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Body> body) {
    wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, wire::BodyTraits<Body>::enum_value, body.Union()));
    return bytes_of(builder);
}

// The verifier passes absent fields, so these read them as empty.
inline std::string limited_text(const flatbuffers::String* text, size_t limit) {
    return text == nullptr ? std::string() : std::string(text->c_str(), std::min<size_t>(text->size(), limit));
}
inline ByteView view_of(const flatbuffers::Vector<uint8_t>* bytes) {
    return bytes == nullptr ? ByteView{} : ByteView{bytes->data(), bytes->size()};
}

// Many entries can point at one long string, so both are limited.
template <class T, class F>
auto list_of(const flatbuffers::Vector<T>* list, size_t limit, F convert) {
    std::vector<decltype(convert(list->Get(0)))> made;
    made.reserve(list == nullptr ? 0 : std::min<size_t>(list->size(), limit));
    for (uint32_t i = 0; list != nullptr && i < list->size() && i < limit; ++i) made.push_back(convert(list->Get(i)));
    return made;
}

inline constexpr size_t max_name_bytes = 256;
inline std::string short_text(const flatbuffers::String* text) { return limited_text(text, max_name_bytes); }

using WireRules = flatbuffers::Vector<flatbuffers::Offset<wire::Rules>>;
inline constexpr size_t max_list_entries = 256;
flatbuffers::Offset<WireRules> write_rules(flatbuffers::FlatBufferBuilder& builder, const std::vector<Rules>& rules);
std::vector<Rules> read_rules(const WireRules* rules);

}  // namespace borough
