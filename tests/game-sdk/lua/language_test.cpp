// What a script cannot do, and that the rest is Lua as it is known.

#include <cmath>

#include "tests/game-sdk/lua/scripted.hpp"

namespace borough::test {

TEST_CASE("nothing that was made while scripts loaded can change afterwards") {
    for (const auto& [top, body] : std::initializer_list<std::pair<std::string, std::string>>{
             {"count = 0", "count = count + 1"},
             {"", "fresh = 1"},
             {"", "function fresh() end"},
             {"local count = 0", "count = count + 1"},
             {"local a, b = 1, 2", "local c; c, b = 1, 2"},
             {"local f", "function f() end"},
             {"local t = {}", "t.x = 1"},
             {"local t = {}", "t[1] = 1"},
             {"local t = {}", "(t).x = 1"},
             {"local t = { x = 1 }", "t.x = 2"},
             {"local t = { inner = { {} } }", "t.inner[1].x = 2"},
             {"local t = { [{}] = 1, 5 }", "local mine = { t }; mine[1][1] = 2"},
             {"local t = { a = {} }", "function t.a.f() end"},
             {"local t = {}", "function t:f() end"},
             {"local t = {}", "table.insert(t, 1)"},
             {"local t = { 1 }", "table.remove(t)"},
             {"local t = { 2, 1 }", "table.sort(t)"},
             {"local t = {}", "table.move({ 1 }, 1, 1, 1, t)"},
             {"local t = {}", "setmetatable(t, {})"},
             {"local t = setmetatable({}, { __index = { inner = {} } })", "t.inner.x = 1"},
             {"local t = setmetatable({}, {})", "getmetatable(t).x = 1"},
             {"local f = (function() local n = 0; return function() n = n + 1 end end)()", "f()"},
             {"local f; for i = 1, 1 do f = function() i = i + 1 end end", "f()"},
             {"local f = (function(t) return function() return t end end)({})", "f().x = 1"},
             {"local following = pairs({ 1, 2 })", "following()"},
             {"local following = ('a b'):gmatch('%a')", "following()"},
             {"local t = {}", "local p = setmetatable({}, { __index = function() return t end }) function p.t.f() end"},
             {"", "string.len = 1"},
             {"", "math.pi = 3"},
             {"", "game.system = nil"},
         }) {
        CAPTURE(body);
        Scripted scripted(in_system(body, top));
        CHECK(scripted.run().starts_with("rules.lua:"));
        REQUIRE(scripted.log.size() == 1);
        CHECK_MESSAGE(says(scripted.log[0], "keep the value in a component"), scripted.log[0]);
    }
    Scripted module(in_system("m.count = 1", "local m = require('m')"), "", {{"m.lua", "return {}"}});
    CHECK(module.run().starts_with("rules.lua:2: a table that was made while loading"));
}

TEST_CASE("what a call makes is its own to change") {
    CHECK(error_of(R"(
        local n, t = 0, { inner = {} }
        local function add() n = n + 1; t.inner[n] = n end
        add(); add()
        local counter = make_counter()
        assert(n == 2 and #t.inner == 2 and counter() == 1 and counter() == 2))",
                   "function make_counter() local n = 0; return function() n = n + 1; return n end end") == "");
}

TEST_CASE("a script reaches no address, clock, file, collector or bytecode") {
    for (const std::string name :
         {"os", "io", "debug", "package", "coroutine", "load", "dofile", "collectgarbage", "_G"})
        CHECK(says(error_of("return " + name), "scripts do not have"));
    for (const auto& [body, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"return _ENV", "is kept for Borough's own use"},
             {"local _B_step", "is kept for Borough's own use"},
             {"return string.dump", "unknown function"},
             {"return string.pack", "unknown function"},
             {"math.randomseed(1)", "unknown function"},
             {"('%p'):format({})", "would show an address"},
             {"('%-20p'):format('')", "would show an address"},
             {"('%f'):format(0/0)", "must be a number"},
             {"string.len(0/0)", "must be a number"},
             {"for _ in pairs({ [{}] = 1 }) do end", "have no order"},
             {"next({ [print] = 1 })", "have no order"},
             {"setmetatable({}, { __gc = print })", "cannot have the metamethod"},
             {"setmetatable({}, { __mode = 'v' })", "cannot have the metamethod"},
             {"setmetatable({}, { __newindex = {} })", "must be a function"},
             {"require('other')", "while scripts load"},
             {"game.component('late', {})", "while scripts load"},
         }) {
        const std::string error = error_of(body);
        CHECK_MESSAGE(says(error, cause), body, ": ", error);
    }
    CHECK(error_of(R"(
        assert(tostring({}) == "table" and tostring(print) == "function" and tostring(world) == "userdata")
        assert(("%s %s"):format({}, print) == "table function" and tostring(0/0) == "nan" and -(0/0) .. "" == "nan")
        assert(getmetatable("") == nil and getmetatable(world) == nil)
        assert(select(2, pcall(function() return nil + 1 end)) == "the script made a mistake")
        assert(select(2, pcall(error, "mine")) == "mine"))") == "");
    CHECK(says(Scripted("\x1bLuaT").mistakes, "rules.lua:1:1: attempt to load a binary chunk"));
    for (const std::string module : {"../outside", "/etc/hosts", "a..b", "a\\\\b"})
        CHECK(says(Scripted("require('" + module + "')").mistakes, "must be a module in the scenario's folder"));
    CHECK(says(Scripted("pcall(require, 'optional')").mistakes, "cannot be read"));
    CHECK(says(Scripted("math.random()").mistakes, "there is no world yet"));
}

TEST_CASE("order depends on keys and values alone") {
    CHECK(error_of(R"(
        local seen = {}
        for key in pairs({ b = 1, a = 1, [2] = 1, [1.5] = 1, [true] = 1, [-3] = 1 }) do seen[#seen + 1] = tostring(key) end
        assert(table.concat(seen, " ") == "true -3 1.5 2 a b")
        assert(next({ b = 1, a = 2 }) == "a" and next({ b = 1, a = 2 }, "a") == "b" and next({}) == nil)
        local grown = { 1, 2 }; grown[4] = 4
        assert(#grown == #{ 1, 2, nil, 4 } and #{ 1, nil, 3 } == #{ [1] = 1, [3] = 3 })
        local list = {}
        for i = 1, 500 do list[i] = { key = i * 7919 % 10, place = i } end
        table.sort(list, function(a, b) return a.key < b.key end)
        for i = 2, 500 do
            local a, b = list[i - 1], list[i]
            assert(a.key < b.key or (a.key == b.key and a.place < b.place))
        end)") == "");
}

TEST_CASE("rewriting keeps the meaning of Lua") {
    CHECK(error_of(R"lua(
        local function two() return 2, 3 end
        assert(2^3^2 == 512 and -2^2 == -4 and 2^-1 == 0.5 and 2^two() == 4 and 2 * 3^2 + 1 == 19)
        assert(1 .. 2 .. two() == "122" and "a" .. 1 + 2 .. "b" == "a3b" and 1.0 .. "" == "1.0")
        assert(#"abc" + #{ two() } == 5 and not#""== false and #[==[ ]] ]==] == 4 and 0x1p4 == 16 and 1e-1 == .1)
        --[[ # ^ .. ]] assert("\"^#..--" == '"^#..--') -- ^
        local t <const> = { 1, 2; x = { y = 0 }, ["z"] = two }
        t[1], t[2], t.x.y = t[2], t[1], select("#", t.z())
        assert(t[1] == 2 and t[2] == 1 and t.x.y == 2)
        function t.x:get(...) return self.y, ... end
        assert(select(2, t.x:get "a") == "a" and t.x:get { } == 2)
        local joined = "a" .. "b"
        (assert)(joined == "ab")
        local reads = 0
        local counting = setmetatable({}, { __index = function() reads = reads + 1; return t end })
        function counting.it.made() end
        assert(reads == 1 and t.made)
        local sum = 0
        for i = 1, 5 do if i % 2 == 0 then goto continue end local odd = i; sum = sum + odd ::continue:: end
        ::again:: sum = sum + 1 if sum < 12 then goto again end
        repeat local last = sum; sum = sum + 1 until last >= 13
        assert(sum == 14)
        local Class = { __add = function(a, b) return a.n + b.n end, __tostring = function() return "it" end }
        Class.__index = Class
        function Class:twice() return self.n * 2 end
        local one = setmetatable({ n = 4 }, Class)
        assert(one:twice() == 8 and one + one == 8 and tostring(one) == "it" and getmetatable(one) == Class)
        assert(("k = v"):match("(%w+)%s*=%s*(%w+)") == "k" and ("abc"):gsub("%w", { a = 1 }) == "1bc")
        local list = { 1, 2, 3 }
        table.insert(list, 1, 0); table.insert(list, 4)
        assert(table.remove(list, 2) == 1 and table.concat(list, ",") == "0,2,3,4" and select(4, table.unpack(list)) == 4)
        assert(table.remove({}) == nil and utf8.len("Töölö") == 5 and tonumber("0x10") == 16)
        assert(vec(3, 4):length() == 5 and vec(1, 2) + vec(1, 1) * 2 == vec(3, 4) and vec(0, 2):angle() == 90))lua") ==
          "");
}

TEST_CASE("mathematics agrees with the C library's to 13 places") {
    std::string checks;
    const auto expect = [&](const std::string& expression, double value) {
        std::array<char, 64> text{};
        std::snprintf(text.data(), text.size(), "%a", value);
        checks += "near(" + expression + ", " + text.data() + ")\n";
    };
    for (const double x : {-700.25, -3.5, -1.0, -0.125, 0.0, 0.75, 1.0, 2.0, 100.5}) {
        const std::string at = "(" + std::to_string(x) + ")";
        expect("math.sin" + at, std::sin(x));
        expect("math.cos" + at, std::cos(x));
        expect("math.tan" + at, std::tan(x));
        expect("math.exp" + at, std::exp(x));
        expect("math.atan(" + at + ", -2)", std::atan2(x, -2));
        expect("1.5^" + at, std::pow(1.5, x));
        if (x > 0) expect("math.log" + at, std::log(x));
        if (std::abs(x) <= 1) expect("math.asin" + at, std::asin(x));
        if (std::abs(x) <= 1) expect("math.acos" + at, std::acos(x));
    }
    CHECK(error_of(checks + "assert(math.log(1000, 10) == 3 and 10^15 == 1e15)",
                   "local function near(a, b) assert(math.abs(a - b) <= 1e-13 * math.abs(b), a .. ' ' .. b) end") ==
          "");
}

TEST_CASE("an endless or greedy call is ended, and the world goes on") {
    for (const auto& [body, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"while true do end", "budget"},
             {"repeat until false", "budget"},
             {"for _ = 1, math.huge do end", "budget"},
             {"::again:: goto again", "budget"},
             {"local function f() return f() end f()", "budget"},
             {"while true do pcall(function() while true do end end) end", "budget"},
             {"local t = {} for i = 1, math.huge do t[i] = { {}, {}, ('x'):rep(9000) .. i } end", "budget"},
             {"('a'):rep(200):match(('a*'):rep(20) .. 'b')", "budget"},
             {"('a'):rep(200):match('%b[]?' .. ('a-'):rep(20) .. ']')", "budget"},
             {"('a'):rep(16000):gsub('', ('b'):rep(16000))", "budget"},
             {"table.move({}, 1, math.maxinteger - 1, 1)", "budget"},
             {"local function f() return 1 + f() end f()", "nested over 100 deep"},
             {"local t = setmetatable({}, { __index = function(s, k) return s[k] + 1 end }) return t.x", "100 deep"},
             {"local function f(...) return f(1, ...) end f()", "250 values"},
             {"local function f(n) if n > 0 then return 1, 2, 3, 4, 5, 6, 7, f(n - 1) end end print(f(50))",
              "250 values"},
             {"table.unpack({}, 1, 1e6)", "250 values"},
             {"local s = 'x' while true do s = s .. s end", "16384 bytes"},
             {"('x'):rep(1e12)", "16384 bytes"},
             {"local t = {} t.t = t world:run('flag', t)", "8 deep"},
             {"error(setmetatable({}, { __tostring = error }))", "table"},
         }) {
        CAPTURE(body);
        Scripted scripted(in_system(body) + "game.system('upkeep', 'later', function() print('later') end)");
        const std::string error = scripted.run();
        CHECK_MESSAGE(error.starts_with("rules.lua:2: "), error);
        CHECK_MESSAGE(says(error, cause), error);
        CHECK(says(scripted.log.back(), "later"));
    }
    CHECK(says(Scripted("while true do end").mistakes, "rules.lua:1:1: this call has taken more steps"));
    CHECK(says(Scripted("x = " + std::string(5000, '(')).mistakes, "rules.lua:1:1: "));
}

TEST_CASE("an error is an act in each tick, and one line in the log with its traceback") {
    Scripted scripted(in_system("inner()", "function inner() local t = nil; return t.x end"));
    CHECK(scripted.run().starts_with("rules.lua:1: attempt to index a nil value"));
    CHECK_FALSE(scripted.run().empty());
    REQUIRE(scripted.log.size() == 1);
    CHECK(says(scripted.log[0], R"(traceback: "rules.lua:1" in "inner", from "rules.lua:2")"));
}

TEST_CASE("a mind that never ends costs one budget a tick, whatever the crowd") {
    Scripted scripted(R"(
        game.component("brain", {})
        game.on_set_up(function(world) for i = 1, 60 do world:spawn("pedestrian", { at = { i, 0 }, brain = {} }) end end)
        game.mind("stuck", "brain", function() while true do end end)
        game.system("upkeep", "later", function() print("later") end))");
    CHECK(says(scripted.run(), "budget"));
    CHECK(says(scripted.log.back(), "later"));
}

TEST_CASE("scripts have limits of size and number") {
    const std::string comment = "--" + std::string(max_script_bytes - 2, 'x');
    CHECK(Scripted(comment).mistakes.empty());
    CHECK(says(Scripted(comment + "x").mistakes, "1 MiB at most"));
    CHECK(says(Scripted("x = '" + std::string(lua::max_text_bytes, 'x') + "'").mistakes, "16384 bytes at most"));
    Scripted::Files files;
    for (size_t i = 1; i <= max_scripts; ++i) files["m" + std::to_string(i) + ".lua"] = i <= 4 ? comment : "";
    CHECK(says(Scripted("for i = 1, 4 do require('m' .. i) end", "", files).mistakes, "4 MiB in all"));
    for (auto& [name, text] : files) text.clear();
    CHECK(Scripted("for i = 1, 255 do require('m' .. i) end", "", files).mistakes.empty());
    CHECK(says(Scripted("for i = 1, 256 do require('m' .. i) end", "", files).mistakes, "256 scripts at most"));
}

}  // namespace borough::test
