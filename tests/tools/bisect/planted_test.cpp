// Through the command line of a game's own program, as its developer would hunt each bug.

#include "tests/tools/bisect/planted_game.hpp"

using namespace borough::test;

TEST_CASE_FIXTURE(PlantedGame, "a cache that a load does not rebuild") {
    record_with("wallet");
    expect("$GAME run game.toml --ticks 100 --check-restore", 1, {"tick 45", "wages", "wallet.coins"});
    constexpr std::string_view found =
        R"("tick": 45, "system": "wages", "differences": [{"entity": "0.1", "name": "ann", "field": "wallet.coins", "a": 10, "b": 0)";
    expect("$GAME bisect run.replay --check-restore -o small.replay --json", 1,
           {found, "score.points", "such as a cache"});
    expect("$GAME bisect small.replay --check-restore --json", 1, {found});
}

TEST_CASE_FIXTURE(PlantedGame, "a system that reads the environment") {
    record_with("kite");
    expect("$GAME bisect run.replay --against \"echo building; $GAME\"", 0, {"agree on every tick from 0 to 100"});
    constexpr std::string_view found =
        R"("tick": 25, "system": "kites", "differences": [{"entity": "0.1", "name": "ann", "field": "kite.altitude", "a": 25, "b": 25.5, "unit": "m")";
    expect("$GAME bisect run.replay --against \"PLANTED_GUSTS=1 $GAME\" -o small.replay --json", 1,
           {found, "score.points"});
    expect("$GAME replay info small.replay --json", 0, {R"("first_tick": 24, "last_tick": 25)"});
    expect("$GAME replay verify small.replay", 0);
    expect("PLANTED_GUSTS=1 $GAME replay verify small.replay --json", 1, {R"("first_bad_tick": 25)"});
}

TEST_CASE_FIXTURE(PlantedGame, "a static counter is traced in recordings") {
    record_with("lodger");
    const std::initializer_list<std::string_view> found{
        R"("system": "rent")", R"("name": "ann", "field": "lodger.rent_paid")", R"("inferred": false)"};
    expect("$GAME run game.toml --ticks 100 --check-restore", 1, {"rent", "lodger.rent_paid"});
    expect("$GAME bisect run.replay --check-restore --json", 1, found);
    CHECK(mentions(output, "static variable"));
    // Two processes that start together count alike.
    expect("$GAME bisect run.replay --against $GAME", 0, {"agree on every tick"});
    expect("$GAME bisect run.replay --against \"$GAME --rent-period 40\" --json", 1, found);
    expect("$GAME replay cut run.replay --from 30 -o cut.replay && $GAME bisect cut.replay --against $GAME --json", 1,
           found);
    for (const std::string period : {"2", "30", "100"}) {
        const std::string game = "$GAME --rent-period " + period;
        expect(game + " run game.toml --ticks 100 --record run.replay --force", 0);
        expect(game + " bisect run.replay --check-restore --json", 1, found);
    }
}

TEST_CASE_FIXTURE(PlantedGame, "a static counter is traced by a replica, and the server's recording still verifies") {
    write_scenario("lodger");
    const std::string game = "$GAME --rent-period 37";
    // A replica that joins at a multiple of the period counts as the server does, and the next one does not.
    const std::string replica = "for try in 1 2 3 4; do " + game +
                                " replica --connect $ADDRESS --ticks 80 --record own.replay --force || break; done";
    // Each of these parts from the server when rent is next due, so the server goes on after a dispute.
    const std::string later =
        "$GAME --rent-period 1000 replica --connect $ADDRESS --ticks 80 --evidence later >/dev/null";
    std::string serve = game + " serve game.toml --listen 127.0.0.1:0 --http off --ticks 18000 --record day.replay";
    SUBCASE("while the server holds its first checkpoint") {}
    SUBCASE("when it has only later ones") { serve += " --checkpoint-every 1"; }
    expect(beside(serve, replica + "; " + later + "; " + later), 1,
           {R"(in the system "rent")", R"("ann" lodger.rent_paid)"});
    expect(game + " replay verify day.replay", 0);

    const std::initializer_list<std::string_view> found{R"("system": "rent")", R"("field": "lodger.rent_paid")",
                                                        R"("inferred": false)"};
    expect(game + " bisect evidence --json", 1, found);
    expect(game + " bisect day.replay own.replay --json", 1, found);
}

TEST_CASE_FIXTURE(PlantedGame, "the process that makes a server's tick again has the server's --perturb") {
    write_scenario("kite");
    std::string flips;
    for (int tick = 30; tick <= 18000; tick += 60)
        flips += " --perturb " + std::to_string(tick) + ":ann:kite.altitude:kites";
    expect(beside("$GAME serve game.toml --listen 127.0.0.1:0 --http off --ticks 18000" + flips,
                  "$GAME replica --connect $ADDRESS"),
           1, {R"(in the system "kites")", "Cause, just after that system", R"("ann" kite.altitude)"});
}

TEST_CASE_FIXTURE(PlantedGame, "a game that makes up its own command line starts no second server for a dispute") {
    write_scenario("kite");
    expect(beside("PLANTED_ONLY_SERVES=1 $GAME", "PLANTED_GUSTS=1 $GAME replica --connect $ADDRESS"), 1,
           {R"(in the system "kites")", "Cause, just after that system"});
    CHECK(output.find("listening on") == output.rfind("listening on"));
    expect("$GAME replay verify day.replay --json", 0, {R"("truncated": false)"});
}

TEST_CASE_FIXTURE(PlantedGame, "a server goes on, and stops, while the process that makes its tick again hangs") {
    write_scenario("kite");
    const std::string dispute =
        "{ PLANTED_GUSTS=1 $GAME replica --connect $ADDRESS >disputing 2>&1 & REPLICA=$!; }; "
        "until grep -q disagrees log; do sleep 0.05; done; ";
    expect(beside("PLANTED_HANG=1 $GAME serve game.toml --listen 127.0.0.1:0 --http off --ticks 18000",
                  dispute + "$GAME replica --connect $ADDRESS --ticks 20; kill $REPLICA; wait $REPLICA; cat disputing"),
           0, {"ticks: all agree with the server", "the server did not answer", "stopped at tick"});
}

TEST_CASE_FIXTURE(PlantedGame, "the replay commands and their statuses") {
    record_with("kite");
    expect("$GAME run game.toml --ticks 1 --record run.replay", 2, {"--force"});
    expect(
        "$GAME run game.toml --ticks 50 --trace - 2>/dev/null | tail -1 >live; $GAME replay dump run.replay --tick 50 "
        "| cmp - live",
        0);
    expect("$GAME replay dump run.replay --tick 50 --state", 0, {R"("kite": {"0": {"altitude": 50}})"});
    expect("$GAME replay dump run.replay --tick 101", 2, {"holds ticks 0 to 100"});
    expect("$GAME replay cut run.replay --from 40 --to 70 -o cut.replay && $GAME bisect run.replay cut.replay", 0,
           {"40 to 70"});
    expect("$GAME replay cut run.replay --from 40 -o ./run.replay --force", 2);
    expect("$GAME --perturb 70:ann:score.points replay verify run.replay --json", 1, {R"("first_bad_tick": 70)"});
    expect("$GAME --perturb 70:nobody:score.points replay verify run.replay", 2, {"nothing to flip"});
    expect("$GAME replay verify game.toml --json", 2, {"not a Borough recording", R"("verified": false)"});
    expect("$GAME bisect run.replay --against false", 2, {"ended with status 1 without answering"});
    expect("'" + program("borough").string() + "' replay verify run.replay", 3, {"other rules", "planted 1"});
    expect("'" + program("borough").string() + "' replay verify run.replay --any-rules", 1, {"set-up fails"});
}

TEST_CASE_FIXTURE(PlantedGame, "over UDP, a replica's evidence leads to the field, and a killed server resumes") {
    record_with("kite");
    // With --ticks, the server ends by itself even if this script does not get as far as killing it.
    expect(
        "$GAME serve game.toml --listen 127.0.0.1:0 --ready-file ready --ticks 1800 --record day.replay 2>log & "
        "server=$!; for i in $(seq 600); do [ -f ready ] || sleep 0.05; done; "
        "PLANTED_GUSTS=1 $GAME replica --connect $(cut -d'\"' -f4 ready) --record own.replay --json; status=$?; "
        "$GAME replica --connect $(cut -d'\"' -f4 ready) --ticks 30; kill -9 $server; wait; exit $status",
        1, {R"("evidence": "evidence/tick-)", "ticks: all agree with the server"});
    expect("$GAME bisect evidence --json", 1, {R"("system": "kites")", R"("name": "ann", "field": "kite.altitude")"});
    expect("$GAME bisect day.replay own.replay", 1, {"kite.altitude", "but not the system"});
    expect("$GAME replay verify day.replay --json", 0, {R"("verified": true)", R"("truncated": true)"});
    expect("$GAME serve --resume day.replay --listen 127.0.0.1:0 --ticks 3 --record day.replay --force", 2,
           {"overwrite"});
    expect("$GAME serve --resume day.replay --listen 127.0.0.1:0 --ticks 3 --record next.replay", 0);
    expect("$GAME replay verify next.replay --json", 0, {R"("verified": true, "ticks": 3,)"});
    expect("$GAME bisect day.replay next.replay", 0, {"agree"});
}

TEST_CASE_FIXTURE(PlantedGame, "tracing, logging, recording and serving change no hash") {
    const std::string world = " --set 'city.blocks=[2,2]' --set population.cars=20 --ticks 30 --json";
    const std::string hash = R"( | grep -o '"hash": "[0-9a-f]*"' | tail -1)";
    expect("$GAME run --log-level off --threads 1" + world + hash + " | tee plain", 0, {"hash"});
    expect("$GAME run --log-level debug --trace trace --record watched --profile" + world + hash + " | cmp - plain", 0);
    expect("$GAME serve --listen 127.0.0.1:0 --record served" + world + hash + " | cmp - plain", 0);
}
