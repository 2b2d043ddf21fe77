#include "server/session/checks.hpp"

#include <algorithm>

#include "sim/core/text.hpp"

namespace borough {
namespace {

std::string versions_text(uint16_t oldest, uint16_t newest) {
    if (oldest == newest) return "version " + std::to_string(newest);
    return "versions " + std::to_string(oldest) + " to " + std::to_string(newest);
}

std::string version_in(const std::vector<Rules>& all, std::string_view name) {
    const auto found = std::find_if(all.begin(), all.end(), [name](const Rules& rules) { return rules.name == name; });
    return found == all.end() ? "none" : "version " + std::to_string(found->version);
}

}  // namespace

std::optional<Goodbye> check_protocol(const Hello& hello) {
    if (std::max(hello.oldest, oldest_protocol) <= std::min(hello.newest, newest_protocol)) return std::nullopt;
    return Goodbye{Goodbye::Reason::protocol, "the protocol differs: the server speaks " +
                                                  versions_text(oldest_protocol, newest_protocol) + " and the client " +
                                                  versions_text(hello.oldest, hello.newest)};
}

std::optional<Goodbye> check_rules(const std::vector<Rules>& ours, const std::vector<Rules>& theirs) {
    for (const std::vector<Rules>* side : {&ours, &theirs}) {
        for (const Rules& rules : *side) {
            const std::string here = version_in(ours, rules.name);
            const std::string there = version_in(theirs, rules.name);
            if (here == there) continue;
            std::string text = "the rules " + in_quotes(rules.name);
            text.append(" differ: the server has ").append(here).append(" and this build has ").append(there);
            return Goodbye{Goodbye::Reason::rules, std::move(text)};
        }
    }
    return std::nullopt;
}

std::optional<Goodbye> check_name(std::string_view name) {
    if (name.size() <= Name::capacity && is_utf8(name) && name.find('\0') == std::string_view::npos)
        return std::nullopt;
    return Goodbye{Goodbye::Reason::other,
                   "a player's name must be UTF-8 text of at most " + std::to_string(Name::capacity) + " bytes"};
}

}  // namespace borough
