// Only compiled: an act of ACT_BYTES.

#include <borough/game.hpp>

using namespace borough::game;

struct Notice {
    Text<ACT_BYTES> words;

    static constexpr std::string_view label = "notice";
    static constexpr auto fields() { return field_list(field("words", &Notice::words)); }
};

static_assert(sizeof(Notice) == ACT_BYTES);

void declare_notice(Game& game) { game.act<Notice>(); }
