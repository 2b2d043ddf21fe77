#include "server/app/ban_list.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/io/file.hpp"
#include "protocol/io/json.hpp"
#include "protocol/io/log.hpp"
#include "protocol/io/output_file.hpp"
#include "protocol/io/text.hpp"
#include "protocol/secure/token.hpp"
#include "server/session/admission_control.hpp"
#include "sim/core/text.hpp"

namespace borough {

namespace {

// Whether it could be a line of a ban file.
Status check_account(std::string_view account) {
    if (is_account(account)) return {};
    return Error{joined(in_quotes(account.substr(0, 2 * max_token_name_bytes)), " is not an account, which is 1 to ",
                        max_token_name_bytes, " bytes of UTF-8 text with no space at either end")};
}

}  // namespace

Result<AccountRequest> read_account_request(std::string_view body) {
    constexpr std::array<std::string_view, 2> keys{"account", "reason"};
    const Result<nlohmann::ordered_json> object = parse_json_body(body);
    if (!object) return object.error();
    if (!object->is_object()) return Error{R"(the body must be an object with "account")"};
    AccountRequest request;
    for (const auto& [key, value] : object->items()) {
        if (std::ranges::count(keys, key) == 0) return Error{unknown_name("key", key, keys)};
        if (value.is_null()) continue;
        if (!value.is_string() && !value.is_number_integer()) return Error{in_quotes(key) + " must be text"};
        std::string& text = key == "account" ? request.account : request.reason;
        text = value.is_string() ? value.get<std::string>() : value.dump();
    }
    if (const Status fine = check_account(request.account); !fine) return fine.error();
    if (request.reason.size() > max_reason_bytes)
        return Error{joined("a reason has at most ", max_reason_bytes, " bytes")};
    return request;
}

std::string ban_text(const BanList& bans) {
    std::string text;
    for (const std::string& account : bans) text += account + '\n';
    return text;
}

Result<BanList> parse_bans(std::string_view text) {
    BanList bans;
    for (size_t line = 1; !text.empty(); ++line) {
        const std::string_view whole = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(whole.size() + 1, text.size()));
        const std::string_view account = trimmed(whole);
        if (account.empty()) continue;
        if (const Status fine = check_account(account); !fine)
            return Error{joined("line ", line, ": ", fine.error().message)};
        bans.emplace(account);
        if (bans.size() > max_bans) return Error{joined("it has more than ", max_bans, " accounts")};
    }
    return bans;
}

std::optional<BanList> open_ban_file(const std::string& path) {
    constexpr size_t most_bytes = size_t{2} << 20;
    if (path == "-") throw BadInput("--ban-file must be a file");
    if (!file_exists(path)) {
        write_whole_file(path, "");
        // An empty one that was left behind would say that everybody has been unbanned.
        std::remove(path.c_str());
        return std::nullopt;
    }
    const Result<std::string> text = read_text(path, most_bytes, "it is longer than 2 MiB");
    Result<BanList> bans = text ? parse_bans(*text) : text.error();
    if (!bans) throw BadInput("cannot use the ban file " + in_quotes(path) + ": " + bans.error().message);
    return std::move(*bans);
}

}  // namespace borough
