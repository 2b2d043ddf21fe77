// Lua's own functions for text, each made to pay beforehand for the most that it could cost.

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"

namespace borough::lua {
namespace {

constexpr double comparisons_per_step = 32;
constexpr size_t most_escapes = 64;

int call_wrapped(Call& call) {
    for (int i = 1; i <= call.count(); ++i) {
        if (call[i].type() == LUA_TSTRING) call[i].text();
        if (call[i].type() == LUA_TNUMBER) call[i].number();
    }
    lua_pushvalue(call.state, lua_upvalueindex(3));
    lua_insert(call.state, 1);
    lua_call(call.state, call.count(), LUA_MULTRET);
    const int results = lua_gettop(call.state);
    if (results > max_values) throw BadInput("a function can give 250 values at most");
    for (int i = 1; i <= results; ++i) {
        if (lua_type(call.state, i) == LUA_TSTRING) charge_for_text(call.machine, lua_rawlen(call.state, i));
    }
    return results;
}

int repeat_text(Call& call) {
    const auto times = static_cast<size_t>(std::clamp<int64_t>(call[2].integer(), 0, max_text_bytes * 2));
    const size_t separator = call[3] ? call[3].text().size() : 0;
    const size_t size = times == 0 ? 0 : times * (call[1].text().size() + separator) - separator;
    charge_for_text(call.machine, size);
    return size == 0 ? call.give("") : call_wrapped(call);
}

// Moves `i` to the last byte of the item that begins there.
bool repeats_or_scans(std::string_view pattern, size_t& i) {
    const auto at = [&](size_t index) { return index < pattern.size() ? pattern[index] : '\0'; };
    if (at(i) == '%') {
        const char escaped = at(++i);
        if (escaped == 'b') i += 2;
        return escaped == 'b' || (escaped >= '0' && escaped <= '9');
    }
    if (at(i) != '[') return std::string_view("*+-?").find(at(i)) != std::string_view::npos;
    i += at(i + 1) == '^' ? 2 : 1;
    do {
        i += at(i) == '%' ? 2 : 1;
    } while (i < pattern.size() && at(i) != ']');
    return false;
}

// Matching backtracks. With q repeats, a text of n bytes can be shared out among them in C(n + q, q) ways.
void charge_for_pattern(Call& call, bool is_anchored) {
    const auto size = static_cast<double>(call[1].text().size());
    const std::string_view pattern = call[2].text();
    double ways = is_anchored ? 1 : size + 1;
    double repeats = is_anchored ? 0 : 1;
    for (size_t i = 0; i < pattern.size(); ++i) {
        if (!repeats_or_scans(pattern, i)) continue;
        repeats += 1;
        ways = std::min(ways * (size + repeats) / repeats, 1e15);
    }
    const double comparisons = ways * std::max(1.0, static_cast<double>(pattern.size()) / 16);
    call.machine.charge(static_cast<int64_t>(comparisons / comparisons_per_step));
}

int match_pattern(Call& call) {
    charge_for_pattern(call, call[2].text().starts_with('^'));
    return call_wrapped(call);
}

int find_text(Call& call) {
    if (!call[4] || lua_toboolean(call.state, 4) == 0) return match_pattern(call);
    call.machine.charge(static_cast<int64_t>(call[1].text().size() * call[2].text().size() / 256));
    return call_wrapped(call);
}

int iterate_matches(Call& call) {
    charge_for_pattern(call, false);
    return call_wrapped(call);
}

// library.lua has made a table or a function into a function that pays for what it gives.
int substitute(Call& call) {
    if (call[3].type() == LUA_TSTRING)
        call.machine.charge(static_cast<int64_t>((call[1].text().size() + 1) * call[3].text().size()) / bytes_per_step);
    return match_pattern(call);
}

int format_text(Call& call) {
    const std::string_view form = call[1].text();
    size_t escapes = 0;
    for (size_t at = form.find('%'); at != std::string_view::npos; at = form.find('%', at + 1)) {
        at = form.find_first_not_of("-+ #0123456789.", at + 1);
        if (at == std::string_view::npos) break;
        if (form[at] == '%') continue;
        const Argument value = call[static_cast<int>(escapes) + 2];
        if (form[at] == 'd' && value.type() == LUA_TNUMBER) value.integer();
        if (form[at] == 'p') throw BadInput("%p would show an address");
        if (++escapes > most_escapes) throw BadInput("a format may have 64 escapes at most");
    }
    for (int i = 2; i <= call.count(); ++i) {
        if (call[i].type() == LUA_TNUMBER || call[i].type() == LUA_TSTRING) continue;
        if (call[i].type() != LUA_TTABLE || luaL_callmeta(call.state, i, "__tostring") == 0)
            push(call.machine, shown(call.machine, i));
        if (lua_type(call.state, -1) != LUA_TSTRING) throw BadInput("__tostring must give text");
        lua_replace(call.state, i);
    }
    call.machine.charge(40 * static_cast<int64_t>(escapes));
    return call_wrapped(call);
}

}  // namespace

Natives text_functions() {
    static constexpr std::array all{
        Native{"byte", 8, call_wrapped},    Native{"char", 8, call_wrapped},        Native{"len", 8, call_wrapped},
        Native{"lower", 8, call_wrapped},   Native{"upper", 8, call_wrapped},       Native{"reverse", 8, call_wrapped},
        Native{"sub", 8, call_wrapped},     Native{"rep", 8, repeat_text},          Native{"find", 20, find_text},
        Native{"match", 20, match_pattern}, Native{"gmatch", 100, iterate_matches}, Native{"gsub", 20, substitute},
        Native{"format", 20, format_text}};
    return all;
}

Natives unicode_functions() {
    static constexpr std::array all{Native{"char", 8, call_wrapped}, Native{"codepoint", 8, call_wrapped},
                                    Native{"len", 8, call_wrapped}, Native{"offset", 8, call_wrapped}};
    return all;
}

Natives number_reader() {
    static constexpr std::array all{Native{"tonumber", 20, call_wrapped}};
    return all;
}

}  // namespace borough::lua
