#pragma once

#include <borough/game.hpp>

namespace catcher {

using namespace borough::game;

struct Catcher {
    uint32_t score = 0;
    EntityId dog;  // the one in tow, if any

    static constexpr std::string_view label = "catcher";
    static constexpr auto fields() {
        return field_list(field("score", &Catcher::score).seen_by(Audience::everyone).traced_as("score"),
                          field("dog", &Catcher::dog).working().seen_by(Audience::owner));
    }
};

// The act of bringing a stray to the pound.
struct Impounded {
    uint32_t points = 0;

    static constexpr std::string_view label = "impounded";
    static constexpr auto fields() {
        return field_list(field("points", &Impounded::points).seen_by(Audience::everyone));
    }
};

void add_catching(Game& game);
void add_wardens(Game& game);
void add_cats(Game& game);

// Everything but the host.
Game make_game();

}  // namespace catcher
