#include "rules.hpp"
#include "scores.hpp"

using namespace catcher;

namespace {

// A server with no key has no accounts, and takes names on trust.
std::string account_of(const auto& who) { return who.account.empty() ? who.name : who.account; }

Status keep_scores(Host& host, const std::string& path) {
    const Result<std::shared_ptr<Scores>> opened = Scores::open(path);
    if (!opened) return opened.error();
    host.on_join([scores = *opened](const Applicant& applicant, const Admission& admission) {
        const Result<uint32_t> total = scores->total(account_of(applicant));
        if (!total) return admission.refuse("your score cannot be loaded just now");
        admission.accept({{"score", *total}});
    });
    host.on_act<Impounded>([scores = *opened](const Impounded& act, const Delivery& delivery) {
        return delivery.player ? scores->add(delivery.id, account_of(*delivery.player), act.points) : Status{};
    });
    return {};
}

}  // namespace

int main(int argc, char** argv) {
    std::string path = "scores.db";
    Game game = make_game();
    game.option("--scores FILE", "The SQLite database of scores (scores.db)", path);
    game.host([&path](Host& host) { return keep_scores(host, path); });
    return run_program(game, argc, argv);
}
