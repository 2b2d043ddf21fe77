#include "protocol/io/json.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace borough::test {

TEST_CASE("JSON is one spaced line, with keys in the order in which they were first set") {
    JsonObject object;
    object.set("z", 1).set("a", std::vector<Json>{true, false, nullptr, 0.5, "b"}).set("z", std::optional(-2));
    object.set("none", std::vector<int>{}).set("inner", JsonObject().set("empty", JsonObject()));
    CHECK(object.text() == R"({"z": -2, "a": [true, false, null, 0.5, "b"], "none": [], "inner": {"empty": {}}})");
    CHECK(Json::raw(object.text()).text() == object.text());

    JsonObject copy = object;
    CHECK(copy.set("z", 3).text() != object.text());
}

TEST_CASE("text in JSON stays text, whatever its bytes") {
    const std::vector<std::string> texts{"a,\n1.0", "x 1.0", "2.50,", "\"é\\", "caf\xe9", std::string(1, '\0')};
    CHECK(Json(texts).text() == R"(["a,\n1.0", "x 1.0", "2.50,", "\"é\\", "caf�", "\u0000"])");
    CHECK(JsonObject().set("\xff 1.0", JsonObject().set("k 2.0", 1)).text() == R"({"� 1.0": {"k 2.0": 1}})");
}

TEST_CASE("numbers in JSON have six decimals at most, and no noise or exponent") {
    CHECK(Json(std::vector{3.0, -1e-9, 0.1 + 0.2, 1e-5, 1e15, HUGE_VAL, std::nan("")}).text() ==
          "[3, 0, 0.3, 0.00001, 1000000000000000, null, null]");
    CHECK(Json(0.1F).text() == "0.1");
    CHECK(Json(UINT64_MAX).text() == "18446744073709551615");
    CHECK(Json(INT64_MIN).text() == "-9223372036854775808");
    std::mt19937_64 random(1);
    for (int i = 0; i < 20000; ++i) {
        const int64_t scaled = static_cast<int64_t>(random()) >> (14 + i % 48);
        std::string exact;
        append_decimal(exact, scaled, 6);
        REQUIRE(Json(static_cast<double>(scaled) / 1e6).text() == exact);
        REQUIRE(Json::raw(exact).text() == exact);
    }
}

}  // namespace borough::test
