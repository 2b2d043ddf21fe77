// Mathematics from the four operations alone, which IEEE 754 makes the same everywhere, as the C library's is not.

#include <cmath>
#include <numbers>

#include "game-sdk/lua/libraries.hpp"
#include "game-sdk/lua/values.hpp"

namespace borough::lua {
namespace {

using std::numbers::pi;

// Each constant is split, so that its first part can be multiplied exactly.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;
constexpr double quarter_turn_high = 0x1.921fb544p0;
constexpr double quarter_turn_low = 0x1.0b4611a626331p-34;

double exponential(double x) {
    if (std::isnan(x)) return x;
    x = std::clamp(x, -800.0, 800.0);
    const double doublings = std::round(x / std::numbers::ln2);
    const double rest = x - doublings * ln2_high - doublings * ln2_low;
    double sum = 1;
    for (int term = 16; term > 0; --term) sum = 1 + sum * rest / term;
    return std::ldexp(sum, static_cast<int>(doublings));
}

// x + sign x^3 / 3 + x^5 / 5 and so on.
double odd_series(double x, double sign) {
    double sum = 0;
    for (int term = 27; term > 0; term -= 2) sum = 1.0 / term + sign * sum * x * x;
    return sum * x;
}

double logarithm(double x) {
    if (x == 0) return -HUGE_VAL;
    if (!(x > 0) || std::isinf(x)) return x > 0 ? x : NAN;
    int doublings = 0;
    double fraction = std::frexp(x, &doublings);
    if (fraction < std::numbers::sqrt2 / 2) {
        fraction *= 2;
        --doublings;
    }
    return doublings * ln2_high + (doublings * ln2_low + 2 * odd_series((fraction - 1) / (fraction + 1), 1));
}

double sine(double x, int64_t quarter_turns_on = 0) {
    if (!std::isfinite(x)) return NAN;
    if (std::abs(x) > 1e6) x = std::fmod(x, 2 * pi);
    const double quarters = std::round(x / (pi / 2));
    const double rest = x - quarters * quarter_turn_high - quarters * quarter_turn_low;
    const int64_t quadrant = (static_cast<int64_t>(quarters) + quarter_turns_on) & 3;
    const bool is_cosine = quadrant % 2 == 1;
    double sum = 1;
    for (int term = is_cosine ? 18 : 19; term > 1; term -= 2) sum = 1 - sum * rest * rest / (term * (term - 1));
    return (is_cosine ? sum : sum * rest) * (quadrant >= 2 ? -1 : 1);
}

double arc_tangent(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return NAN;
    const bool is_steep = std::abs(y) > std::abs(x);
    double slope = y == 0 ? 0 : std::abs(is_steep ? x / y : y / x);
    for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
    double angle = 4 * odd_series(slope, -1);
    if (is_steep) angle = pi / 2 - angle;
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

double other_side(double side) { return std::sqrt((1 - side) * (1 + side)); }

// An exact power comes out whole.
int take_logarithm(Call& call) {
    const double x = call[1].number();
    if (!call[2]) return call.give(logarithm(x));
    const double near = logarithm(x) / logarithm(call[2].number());
    return call.give(power(call[2].number(), std::round(near)) == x ? std::round(near) : near);
}

int draw_number(Call& call) {
    Random random = call.machine.next_random();
    if (call.count() == 0) return call.give(random.next() / 0x1p32);
    const int64_t lowest = call.count() == 1 ? 1 : call[1].integer(-INT32_MAX, INT32_MAX);
    const int64_t highest = call[std::min(call.count(), 2)].integer(lowest, INT32_MAX);
    return call.give(lowest + random.below(static_cast<size_t>(highest - lowest + 1)));
}

Vec scaled(const Vec& v, double factor) { return {.x = v.x * factor, .y = v.y * factor}; }
Vec sum_of(const Vec& a, const Vec& b) { return {.x = a.x + b.x, .y = a.y + b.y}; }
double magnitude(const Vec& v) { return std::sqrt(v.x * v.x + v.y * v.y); }

int index_vec(Call& call) {
    const Vec& v = call.self<Vec>();
    const std::string_view name = key_at(call.machine, 2).text;
    if (name == "x" || name == "y") return call.give(name == "x" ? v.x : v.y);
    call.machine.push_methods(ObjectKind::vec);
    lua_pushvalue(call.state, 2);
    lua_gettable(call.state, -2);
    return 1;
}

int multiply_vec(Call& call) {
    const int factor = call[1].type() == LUA_TNUMBER ? 1 : 2;
    return call.give(scaled(call[3 - factor].vec(), call[factor].number()));
}

int compare_vecs(Call& call) {
    const auto* a = static_cast<const Vec*>(call.machine.object_at(1, ObjectKind::vec));
    const auto* b = static_cast<const Vec*>(call.machine.object_at(2, ObjectKind::vec));
    return call.give(a != nullptr && b != nullptr && a->x == b->x && a->y == b->y);
}

int rotate_vec(Call& call) {
    const Vec v = call.self<Vec>();
    const double angle = call[1].number() / 180 * pi;
    return call.give(sum_of(scaled(v, sine(angle, 1)), scaled({.x = -v.y, .y = v.x}, sine(angle))));
}

int angle_of_vec(Call& call) {
    const double degrees = arc_tangent(call.self<Vec>().y, call.self<Vec>().x) / pi * 180;
    return call.give(degrees < 0 ? degrees + 360 : degrees);
}

int direction_of_vec(Call& call) {
    const Vec v = call.self<Vec>();
    return call.give(magnitude(v) > 0 ? Vec{.x = v.x / magnitude(v), .y = v.y / magnitude(v)} : Vec{});
}

int dot_of_vecs(Call& call) {
    const Vec other = call[1].vec();
    return call.give(call.self<Vec>().x * other.x + call.self<Vec>().y * other.y);
}

int cross_of_vecs(Call& call) {
    const Vec other = call[1].vec();
    return call.give(call.self<Vec>().x * other.y - call.self<Vec>().y * other.x);
}

int divide_vec(Call& call) {
    const Vec v = call[1].vec();
    return call.give(Vec{.x = v.x / call[2].number(), .y = v.y / call[2].number()});
}

int subtract_vecs(Call& call) {
    const Vec first = call[1].vec();
    return call.give(sum_of(first, scaled(call[2].vec(), -1)));
}

int add_vecs(Call& call) {
    const Vec first = call[1].vec();
    return call.give(sum_of(first, call[2].vec()));
}

}  // namespace

double power(double base, double exponent) {
    constexpr double largest_by_squaring = 1024;
    if (exponent == 0.5) return std::sqrt(base);
    const bool is_whole = std::trunc(exponent) == exponent;
    if (!is_whole || std::abs(exponent) > largest_by_squaring) {
        const double sign = is_whole && base < 0 && std::abs(std::fmod(exponent, 2)) == 1 ? -1 : 1;
        return sign * exponential(exponent * logarithm(is_whole ? std::abs(base) : base));
    }
    double product = 1;
    for (auto left = static_cast<int>(std::abs(exponent)); left > 0; left /= 2) {
        if (left % 2 == 1) product *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

Natives maths_functions() {
    static constexpr std::array all{
        Native{"sin", 30, [](Call& c) { return c.give(sine(c[1].number())); }},
        Native{"cos", 30, [](Call& c) { return c.give(sine(c[1].number(), 1)); }},
        Native{"tan", 60, [](Call& c) { return c.give(sine(c[1].number()) / sine(c[1].number(), 1)); }},
        Native{"asin", 50, [](Call& c) { return c.give(arc_tangent(c[1].number(), other_side(c[1].number()))); }},
        Native{"acos", 50, [](Call& c) { return c.give(arc_tangent(other_side(c[1].number()), c[1].number())); }},
        Native{"atan", 50,
               [](Call& c) {
                   const double y = c[1].number();
                   return c.give(arc_tangent(y, c[2] ? c[2].number() : 1));
               }},
        Native{"exp", 40, [](Call& c) { return c.give(exponential(c[1].number())); }},
        Native{"log", 80, take_logarithm},
        Native{"random", 20, draw_number}};
    return all;
}

void open_vectors(Machine& machine) {
    static constexpr Native make{"vec", 4, [](Call& c) { return c.give(Vec{.x = c[1].number(), .y = c[2].number()}); }};
    static constexpr std::array methods{
        Native{"__index", 4, index_vec},
        Native{"__add", 4, add_vecs},
        Native{"__sub", 4, subtract_vecs},
        Native{"__mul", 4, multiply_vec},
        Native{"__div", 4, divide_vec},
        Native{"__unm", 4, [](Call& c) { return c.give(scaled(c[1].vec(), -1)); }},
        Native{"__eq", 4, compare_vecs},
        Native{"length", 8, [](Call& c) { return c.give(magnitude(c.self<Vec>())); }},
        Native{"distance", 8, [](Call& c) { return c.give(magnitude(sum_of(c.self<Vec>(), scaled(c[1].vec(), -1)))); }},
        Native{"dot", 8, dot_of_vecs},
        Native{"cross", 8, cross_of_vecs},
        Native{"direction", 8, direction_of_vec},
        Native{"angle", 50, angle_of_vec},
        Native{"rotated", 60, rotate_vec}};
    machine.define(ObjectKind::vec, methods);
    machine.push(make);
    lua_setglobal(machine.state(), "vec");
}

}  // namespace borough::lua
