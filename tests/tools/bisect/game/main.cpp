// A game with two planted bugs, each of which needs its component to show.

#include <cstdlib>

#include "sim/city/city.hpp"
#include "sim/world/world.hpp"
#include "tools/cli/cli.hpp"

using namespace borough;

namespace {

struct Wallet {
    uint32_t coins = 0;

    static constexpr std::string_view label = "wallet";
    static constexpr auto fields() { return field_list(field("coins", &Wallet::coins)); }
};

struct Kite {
    Metres altitude;

    static constexpr std::string_view label = "kite";
    static constexpr auto fields() { return field_list(field("altitude", &Kite::altitude)); }
};

// Innocent, and registered first so that it would be listed first: it only follows the other two.
struct Score {
    uint32_t points = 0;

    static constexpr std::string_view label = "score";
    static constexpr auto fields() { return field_list(field("points", &Score::points)); }
};

struct Payroll {
    uint32_t ticks_worked = 0;
};

// The bug: the count is kept in a cache, and a load does not rebuild it.
void pay_wages(World& world) {
    if (++world.cache<Payroll>().ticks_worked % 45 != 0) return;
    const Columns<Wallet> wallets = world.table<Wallet>();
    for (uint32_t row = 0; row < wallets.size(); ++row) wallets[&Wallet::coins][row] += 10;
}

// The bug: the environment is not an input.
void lift_kites(World& world) {
    const bool gust = world.tick() >= 25 && std::getenv("PLANTED_GUSTS") != nullptr;
    const Columns<Kite> kites = world.table<Kite>();
    for (uint32_t row = 0; row < kites.size(); ++row) kites[&Kite::altitude][row] += gust ? 1.5_m : 1_m;
}

void keep_score(World& world) {
    const Columns<Score> scores = world.table<Score>();
    for (uint32_t row = 0; row < scores.size(); ++row) {
        const EntityId entity = world.id_of(scores.slot_of(row));
        scores[&Score::points][row] = (world.has<Wallet>(entity) ? world.get<Wallet>(entity).coins : 0) +
                                      (world.has<Kite>(entity) ? world.get<Kite>(entity).altitude.raw : 0);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Registry registry = city_registry();
    registry.rules("planted", 1);
    registry.component<Score>();
    registry.component<Wallet>();
    registry.component<Kite>();
    registry.system(Stage::decide, "wages", pay_wages);
    registry.system(Stage::move, "kites", lift_kites);
    registry.system(Stage::react, "scoring", keep_score);
    return cli::run_program(registry, argc, argv);
}
