#pragma once

#include <doctest/doctest.h>

#include "content/scenario/scenario.hpp"
#include "sim/city/city.hpp"

namespace borough::test {

inline const Registry& city() {
    static const Registry registry = city_registry();
    return registry;
}

// On the open map, whatever the text says.
inline scenario::Loaded load_text(const std::string& text, const std::vector<std::string>& settings = {},
                                  const Registry& registry = city()) {
    return scenario::load_scenario(registry, {.path = "test.toml", .text = text, .settings = settings, .map = "open"});
}

// One line each: "LINE:COLUMN message".
inline std::string mistakes_of(const scenario::Loaded& loaded) {
    std::string all;
    for (const scenario::Diagnostic& mistake : loaded.mistakes)
        all += std::to_string(mistake.line) + ":" + std::to_string(mistake.column) + " " + mistake.message + "\n";
    CHECK(loaded.world.has_value() == all.empty());
    return all;
}

inline scenario::Loaded sound(scenario::Loaded loaded) {
    REQUIRE(mistakes_of(loaded) == std::string());
    return loaded;
}

}  // namespace borough::test
