#include "protocol/schema/handshake.hpp"

#include "protocol/schema/envelope.hpp"
#include "sim/core/text.hpp"

namespace borough {

const wire::Message* open_envelope(ByteView bytes) {
    constexpr size_t smallest = 12;
    if (bytes.size() < smallest || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return nullptr;
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    return wire::VerifyMessageBuffer(verifier) ? wire::GetMessage(bytes.data()) : nullptr;
}

Bytes encode(const Hello& hello) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<wire::Rules>> rules;
    rules.reserve(hello.rules.size());
    for (const Rules& one : hello.rules)
        rules.push_back(wire::CreateRulesDirect(builder, one.name.c_str(), one.version));
    const auto role = builder.CreateString(hello.role);
    const auto all_rules = builder.CreateVector(rules);
    const auto capabilities = builder.CreateVectorOfStrings(hello.capabilities);
    const auto name = builder.CreateString(hello.name);
    const auto payload = builder.CreateVector(hello.payload);
    return seal_envelope(
        builder, wire::CreateHello(builder, hello.newest, hello.oldest, role, all_rules, capabilities, name, payload));
}

Bytes encode(const Goodbye& goodbye) {
    flatbuffers::FlatBufferBuilder builder;
    const auto reason = static_cast<wire::Reason>(goodbye.reason);
    return seal_envelope(builder, wire::CreateGoodbyeDirect(builder, reason, goodbye.text.c_str()));
}

std::optional<Hello> read_hello(ByteView bytes) {
    constexpr size_t most_entries = 256;
    const auto* hello = bytes.size() <= max_hello_bytes ? body_of<wire::Hello>(bytes) : nullptr;
    if (hello == nullptr) return std::nullopt;
    const auto rules_of = [](const wire::Rules* rules) { return Rules{name_of(rules->name()), rules->version()}; };
    const ByteView payload = view_of(hello->payload());
    return Hello{hello->newest_protocol(),
                 hello->oldest_protocol(),
                 name_of(hello->role()),
                 list_of(hello->rules(), most_entries, rules_of),
                 list_of(hello->capabilities(), most_entries, name_of),
                 name_of(hello->name()),
                 {payload.begin(), payload.end()}};
}

std::optional<Goodbye> read_goodbye(ByteView bytes) {
    constexpr size_t longest_text = 2048;
    const auto* goodbye = body_of<wire::Goodbye>(bytes);
    if (goodbye == nullptr) return std::nullopt;
    std::string text = text_of(goodbye->text(), longest_text);
    const bool has_controls =
        std::any_of(text.begin(), text.end(), [](uint8_t c) { return c < ' ' || c == 0x7f || c == 0xc2; });
    if (has_controls || !is_utf8(text)) text = in_quotes(text);
    const bool known = goodbye->reason() <= wire::Reason::MAX;
    return Goodbye{known ? static_cast<Goodbye::Reason>(goodbye->reason()) : Goodbye::Reason::other, std::move(text)};
}

}  // namespace borough
