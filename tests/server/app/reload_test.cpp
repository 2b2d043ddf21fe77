#include "tests/server/app/operated.hpp"

namespace borough::test {
namespace {

std::string rules_paying(int wage, const std::string& more = "") {
    return more + R"(
        game.component("wallet", { money = { type = "integer", seen_by = "owner" },
                                   wage = { type = "integer", seen_by = "owner" } }, { kept = true })
        game.system("upkeep", "pay", function(world)
          for _, wallet in world:each("wallet") do
            wallet.wage = )" +
           std::to_string(wage) + R"(
            wallet.money = wallet.money + 1
          end
        end))";
}

double told_number(const sdk::Client& client, std::string_view name) {
    const sdk::Field* field = client.self() != nullptr ? sdk::find(client.self()->fields, name) : nullptr;
    return field != nullptr ? field->number() : -1;
}

bool comes_to_have(sdk::Client& client, std::string_view name, double value) {
    return eventually([&] {
        client.update();
        return told_number(client, name) == value;
    });
}

}  // namespace

TEST_CASE("rules are reloaded with nobody disconnected, a replica agrees, and the recordings need no files") {
    const ScratchDir folder;
    folder.write("town.toml", "map = 'open'\nscripts = ['rules.lua']\n");
    folder.write("rules.lua", rules_paying(1));
    Operated server({folder / "town.toml", "--watch", "--data-dir", folder / "world"});
    Started replica("borough", {"replica", "--connect", server.udp, "--json"});
    sdk::Client client(server.udp, {.name = "Ann"});
    REQUIRE(comes_to_have(client, "wallet.wage", 1));
    REQUIRE(eventually([&] { return replica.err().find("joined at tick") != std::string::npos; }));
    const double saved = told_number(client, "wallet.money");

    // The new component comes first, so every field's number on the wire changes.
    folder.write("rules.lua", rules_paying(2, R"(
        game.component("badge", { rank = { type = "integer", default = 9, seen_by = "owner" } })
        game.on_upgrade(function(world) for _, player in ipairs(world:players()) do world:put(player.entity, "badge") end end))"));
    REQUIRE(comes_to_have(client, "badge.rank", 9));
    CHECK(comes_to_have(client, "wallet.wage", 2));
    CHECK(told_number(client, "wallet.money") > saved);
    CHECK(server.post("/reload").json()["changed"] == false);

    folder.write("rules.lua", rules_paying(3, "\ngame.sytem()"));
    const HttpAnswer refusal = server.post("/reload");
    CHECK(refusal.status == 400);
    CHECK(refusal.body.find("rules.lua:2:1: unknown function") != std::string::npos);
    folder.write("rules.lua", rules_paying(4));
    CHECK(server.post("/reload").status == 200);
    CHECK(comes_to_have(client, "wallet.wage", 4));
    CHECK(client.stats().reconnects == 0);

    server.process.signal(SIGTERM);
    CHECK(server.process.status() == 0);
    CHECK_MESSAGE(replica.status() == 0, replica.err());
    CHECK(replica.err().find("unchecked") == std::string::npos);
    CHECK(server.process.report()["replicas"]["agreed_tick"] == server.process.report()["ticks"]);

    std::filesystem::remove(folder / "rules.lua");
    int recordings = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder / "world")) {
        if (file.path().extension() != ".replay") continue;
        ++recordings;
        CHECK(Started("borough", {"replay", "verify", file.path()}).status() == 0);
    }
    CHECK(recordings == 3);
}

TEST_CASE("a server with no scenario file cannot reload") {
    const ScratchDir folder;
    REQUIRE(Started("borough", {"run", "--map", "open", "--ticks", "1", "--record", folder / "a.replay"}).status() ==
            0);
    CHECK(Operated({"--resume", folder / "a.replay"}).post("/reload").status == 409);
    CHECK(Started("borough", {"serve", "--watch", "--listen", "127.0.0.1:0", "--http", "off"}).status() == 2);
}

}  // namespace borough::test
