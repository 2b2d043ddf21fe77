// A game with three planted bugs, each of which needs its component to show.

#include <unistd.h>

#include <cstdlib>

#include "sim/city/city.hpp"
#include "sim/world/world.hpp"
#include "tools/cli/program.hpp"

using namespace borough;

namespace {

bool is_worker = false;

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

struct Lodger {
    uint32_t rent_paid = 0;

    static constexpr std::string_view label = "lodger";
    static constexpr auto fields() { return field_list(field("rent_paid", &Lodger::rent_paid)); }
};

// Innocent, and registered first so that it would be listed first: it only follows the wallet and the kite.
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
    // As a process that is asked to make a tick again might.
    while (std::getenv("PLANTED_HANG") != nullptr && is_worker) pause();
    const bool gust = world.tick() >= 25 && std::getenv("PLANTED_GUSTS") != nullptr;
    const Columns<Kite> kites = world.table<Kite>();
    for (uint32_t row = 0; row < kites.size(); ++row) kites[&Kite::altitude][row] += gust ? 1.5_m : 1_m;
}

// The bug: the count is in a static variable, which all the worlds of a process share and no checkpoint holds.
void collect_rent(World& world, uint32_t period) {
    static uint32_t calls = 0;
    if (++calls % period != 0) return;
    const Columns<Lodger> lodgers = world.table<Lodger>();
    for (uint32_t row = 0; row < lodgers.size(); ++row) lodgers[&Lodger::rent_paid][row] += 7;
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
    is_worker = std::count(argv, argv + argc, std::string_view("--worker")) > 0;
    uint32_t rent_period = 45;
    Registry registry = city_registry();
    registry.rules("planted", PLANTED_RULES_VERSION);
    registry.component<Score>();
    registry.component<Wallet>();
    registry.component<Kite>();
    registry.component<Lodger>();
    registry.system(Stage::decide, "wages", pay_wages);
    registry.system(Stage::decide, "rent", [&rent_period](World& world) { collect_rent(world, rent_period); });
    registry.system(Stage::move, "kites", lift_kites);
    registry.system(Stage::react, "scoring", keep_score);
    const auto declare = [&rent_period](cli::Options& options) {
        options.whole("--rent-period TICKS", rent_period, 1, 1000, "How often rent is due (45)");
    };
    const cli::Program program{[&registry] { return registry; }, declare};
    if (std::getenv("PLANTED_ONLY_SERVES") == nullptr) return cli::run_program(program, argc, argv);
    const std::array serve{"game",          "serve",   "game.toml",           "--listen=127.0.0.1:0", "--http=off",
                           "--ticks=18000", "--force", "--record=day.replay", "--ready-file=ready"};
    return cli::run_program(program, serve.size(), serve.data());
}
