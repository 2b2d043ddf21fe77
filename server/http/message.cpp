#include "server/http/message.hpp"

#include <algorithm>
#include <charconv>

#include "protocol/io/text.hpp"

namespace borough::http {

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lowered;
}

std::optional<std::string_view> listed_value(std::string_view list, char separator, std::string_view name) {
    for (std::string_view item : split_at(list, separator)) {
        item.remove_prefix(std::min(item.find_first_not_of(' '), item.size()));
        if (item.starts_with(name) && item.substr(name.size()).starts_with('=')) return item.substr(name.size() + 1);
    }
    return std::nullopt;
}

std::optional<std::string_view> Request::header(std::string_view name) const {
    for (const auto& [key, value] : headers) {
        if (lower_case(key) == name) return value;
    }
    return std::nullopt;
}

std::optional<std::string> Request::parameter(std::string_view name) const {
    const std::optional<std::string_view> escaped = listed_value(query, '&', name);
    if (!escaped) return std::nullopt;
    std::string plain;
    for (size_t i = 0; i < escaped->size(); ++i) {
        const char* at = escaped->data() + i;
        unsigned char byte = 0;
        const bool is_escape =
            *at == '%' && i + 2 < escaped->size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
        plain += is_escape ? static_cast<char>(byte) : *at;
        if (is_escape) i += 2;
    }
    return plain;
}

std::string head_of(const Response& response, std::string_view reason, bool keep_alive) {
    std::string head = "HTTP/1.1 " + std::to_string(response.status) + " " + std::string(reason);
    head += "\r\nContent-Type: " + response.type;
    head += "\r\nContent-Length: " + std::to_string(response.body.size());
    head += keep_alive ? "\r\nConnection: keep-alive" : "\r\nConnection: close";
    head +=
        "\r\nCache-Control: no-store"
        "\r\nX-Content-Type-Options: nosniff"
        "\r\nReferrer-Policy: same-origin"
        "\r\nCross-Origin-Resource-Policy: same-origin"
        "\r\nContent-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    for (const auto& [name, value] : response.headers) head.append("\r\n").append(name).append(": ").append(value);
    return head + "\r\n\r\n";
}

}  // namespace borough::http
