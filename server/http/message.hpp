#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace borough::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
    std::string method;
    std::string path;   // as sent: no route has a character that needs escaping
    std::string query;  // what follows the '?'
    Headers headers;
    std::string body;

    // The name is in lower case.
    std::optional<std::string_view> header(std::string_view name) const;
    // From the query, with its %-escapes undone.
    std::optional<std::string> parameter(std::string_view name) const;
};

struct Response {
    int status = 200;
    std::string body;
    std::string type = "text/plain; charset=utf-8";
    Headers headers;
};

inline Response json_response(int status, std::string body) { return {status, std::move(body), "application/json"}; }

// The status line and headers, with those that keep a browser from trusting anything but this origin.
std::string head_of(const Response& response, std::string_view reason, bool keep_alive);

std::string lower_case(std::string_view text);

// The value of `name` in a list such as "a=1&b=2" or "a=1; b=2".
std::optional<std::string_view> listed_value(std::string_view list, char separator, std::string_view name);

}  // namespace borough::http
