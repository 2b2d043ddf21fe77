// Literals and purposes in each place where older compilers mishandle consteval. They must link, and keep their values.
#include <borough/maths.hpp>

using namespace borough::game;

namespace {

template <class T>
Metres in_template(T times) {
    return 2.5_m * times;
}

template <class T>
Angle in_branch(T is_left) {
    return is_left ? 90_deg : 45_deg;
}

Speed as_default(Speed speed = 0.1_mps) { return speed; }

uint64_t key_of(Purpose purpose = "a") { return purpose.key; }

template <class T>
struct Members {
    T number;
    Seconds wait = 1.5_s;
    Purpose purpose = "a";
};

// The sim has functions of these names, which a game must not meet.
Metres min(Metres a, Metres /*b*/) { return a; }
Metres clamp(Metres a, Metres /*low*/, Metres /*high*/) { return a; }
template <class T>
T max(T a, T /*b*/) {
    return a;
}

}  // namespace

int main() {
    constexpr uint64_t key_of_a = 0xaf63dc4c8601ec8c;
    const auto in_lambda = [](auto times) { return 1_x * times; };
    const Members<int> members{1};
    const bool holds = in_template(2).raw == 327680 && in_branch(true).raw == 16384 && as_default().raw == 6554 &&
                       in_lambda(3).raw == 196608 && members.wait.raw == 98304 && key_of() == key_of_a &&
                       members.purpose.key == key_of_a;
    const bool calls_its_own = min(2_m, 1_m) == 2_m && max(1_m, 2_m) == 1_m && clamp(3_m, 1_m, 2_m) == 3_m;
    return holds && calls_its_own ? 0 : 1;
}
