// $NEWER meets the recordings of $GAME, whose rules are one version older.

#include "tests/tools/bisect/planted_game.hpp"

using namespace borough::test;

namespace {

constexpr std::string_view handed_over = "goes to the runner";
constexpr std::string_view advice = "`runners add PROGRAM`";
const std::string with_own_mounts = "unshare --user --map-root-user --mount ";

bool can_mount() { return std::system((with_own_mounts + "true 2>/dev/null").c_str()) == 0; }

}  // namespace

TEST_CASE_FIXTURE(PlantedGame, "with no runner the status is 3, and the error says how to get one") {
    record_with("kite");
    for (const std::string command : {"verify", "dump --tick 50", "acts", "cut --from 50 -o cut.replay"}) {
        expect("$NEWER replay " + command + " run.replay --json 2>/dev/null", 3, {"other rules", "planted 1", advice});
    }
    expect("$NEWER replay dump run.replay --tick 60", 0, {"ann"});
    expect("$NEWER bisect run.replay --check-restore", 0, {advice});
    expect("$NEWER runners list", 0, {"there are no runners"});
    expect("$NEWER runners add $NEWER && $NEWER replay verify run.replay", 3, {advice});
}

TEST_CASE_FIXTURE(PlantedGame, "each command hands a recording to its runner, and has its output and status") {
    record_with("kite");
    expect("cp $GAME old && $NEWER runners add old && $NEWER runners add $GAME && rm old && ls -A store | wc -l", 0,
           {"planted 1", "\n1\n"});
    expect("$NEWER runners list --json", 0, {R"("planted": 1})"});
    for (const std::string command : {"replay verify", "replay verify --json", "replay dump --tick 50", "replay acts",
                                      "replay cut --from 50 -o -", "bisect --check-restore", "bisect run.replay"}) {
        const std::string line = " " + command + " run.replay";
        expect("$GAME" + line + " >own", 0);
        expect("$NEWER" + line + " >passed && cmp own passed", 0, {handed_over});
    }
    expect("PLANTED_GUSTS=1 $NEWER replay verify run.replay --json", 1, {R"("first_bad_tick": 25)"});
    expect("$NEWER replay dump run.replay --tick 101", 2, {handed_over, "holds ticks 0 to 100"});
    expect(beside("$NEWER view run.replay --http 127.0.0.1:0", "readlink /proc/$PID/exe"), 0,
           {handed_over, "/store/borough-"});

    expect("$NEWER replay verify run.replay --any-rules", 0, {"verified"});
    CHECK_FALSE(mentions(output, handed_over));
    expect("$GAME replay verify run.replay", 0, {"verified"});
    CHECK_FALSE(mentions(output, handed_over));
}

TEST_CASE_FIXTURE(PlantedGame, "a runner gets the game's own options, and takes evidence too") {
    write_scenario("lodger");
    expect("$GAME --rent-period 20 run game.toml --ticks 30 --record run.replay && $NEWER runners add $GAME", 0);
    expect("$NEWER --rent-period 20 replay verify run.replay", 0, {handed_over});
    expect("$NEWER replay verify run.replay", 1, {"tick 20 differs"});

    write_scenario("kite");
    expect(beside("$GAME serve game.toml --listen 127.0.0.1:0 --http off --ticks 18000",
                  "PLANTED_GUSTS=1 $GAME replica --connect $ADDRESS"),
           1);
    expect("$NEWER bisect evidence", 1, {handed_over, R"(in the system "kites")"});
    expect("BOROUGH_RUNNERS=none $NEWER bisect evidence", 1, {advice, R"(in the system "kites")"});
}

TEST_CASE_FIXTURE(PlantedGame, "runners come from the stores, and never from beside a recording") {
    record_with("kite");
    expect("mkdir data && mv run.replay data && $NEWER runners add $GAME --data-dir data && test ! -e store", 0);
    expect("$NEWER replay verify data/run.replay", 3);
    expect("cd data && $NEWER replay verify run.replay", 3);
    expect("$NEWER replay verify data/run.replay --data-dir data", 0, {handed_over});
    expect("$NEWER replay verify --data-dir=data data/run.replay", 0, {handed_over});
    expect("$NEWER replay verify data/run.replay --data-dir date", 2, {"is not a folder"});

    const std::string at_home = "env -u BOROUGH_RUNNERS HOME=\"$PWD/home\" $NEWER ";
    expect(at_home + "runners add $GAME && " + at_home + "replay verify data/run.replay", 0,
           {"home/.local/share/borough/runners/"});
    expect("env -u BOROUGH_RUNNERS -u HOME $NEWER runners add $GAME", 2, {"no store"});

    expect("mkdir -p usr/bin usr/lib/borough && cp $NEWER usr/bin/game && mv data/runners usr/lib/borough", 0);
    expect("usr/bin/game replay verify data/run.replay", 0, {"usr/lib/borough/runners/"});
}

TEST_CASE_FIXTURE(PlantedGame, "what is no runner is refused, and one under a false name makes no loop") {
    record_with("kite");
    expect("$NEWER runners add absent", 2, {"No such file"});
    expect("$NEWER runners add game.toml", 2, {"cannot be run"});
    expect("$NEWER runners add /bin/true", 2, {"names no rules"});
    expect("$NEWER runners add /bin/false", 2, {"status 1"});
    expect("printf '#!/bin/sh\\nexec yes' >chatty && chmod +x chatty && $NEWER runners add chatty", 2,
           {"prints more than"});
    expect("test ! -e store && BOROUGH_RUNNERS=game.toml $NEWER runners add $GAME", 2, {"cannot keep a runner"});

    expect("$NEWER runners add $GAME && cp $NEWER store/borough-* && $NEWER replay verify run.replay", 3,
           {"is passed over, as it has the rules", advice});
}

TEST_CASE_FIXTURE(PlantedGame, "a signal that ends `runners add` leaves no part of the program") {
    folder.write("slow", "#!/bin/sh\ncase $0 in *.part) touch copied; exec sleep 60; esac; echo 'rules: slow 1'");
    expect(
        "chmod +x slow; $NEWER runners add slow & until [ -e copied ] || ! kill -0 $!; do sleep 0.02; done; "
        "kill $!; wait $!",
        143);
    CHECK(std::filesystem::is_empty(folder / "store"));
}

TEST_CASE_FIXTURE(PlantedGame,
                  "a server says so if the program that it keeps cannot be run" * doctest::skip(!can_mount())) {
    expect("mkdir data && " + with_own_mounts +
               "sh -c 'mount -t tmpfs -o noexec none data && "
               "$GAME serve --map open --listen 127.0.0.1:0 --http off --ticks 1 --data-dir data'",
           0, {"programs may not be run there", "stopped at tick 1"});
}

TEST_CASE_FIXTURE(PlantedGame, "a data folder keeps its program, so an upgrade after a crash loses no tick") {
    write_scenario("lodger");
    const std::string serve = " serve game.toml --listen 127.0.0.1:0 --http off --data-dir data";
    const std::string follow = "$GAME --rent-period 1 replica --connect $ADDRESS --ticks 45";
    expect("$GAME --rent-period 1" + serve + " --ticks 2 && ls -i data/runners >first", 0);
    expect(beside("$GAME --rent-period 1" + serve + " --ticks 18000", follow + " && kill -9 $PID"), 0);
    expect("ls -Ai data/runners | cmp - first && cp \"$(ls data/recordings/* | tail -1)\" crashed.replay", 0);
    expect("$NEWER --rent-period 1 replay verify crashed.replay --data-dir data --json", 0,
           {handed_over, R"("truncated": true)"});
    constexpr std::string_view key = R"("last_tick": )";
    const int last = std::stoi(output.substr(output.find(key) + key.size()));
    REQUIRE(last > 2);

    const std::string resume = " serve --resume crashed.replay --listen 127.0.0.1:0 --http off --ticks 1";
    expect("$NEWER" + resume, 3, {advice});
    expect("BOROUGH_RUNNERS=data/runners $NEWER" + resume, 1, {"the runner", "ended with status 1"});
    const std::string resumed = "resuming at tick " + std::to_string(last) + ",";
    expect("head -c 5000 /dev/zero >>crashed.replay && BOROUGH_RUNNERS=data/runners $NEWER --rent-period 1" + resume, 0,
           {resumed, "torn"});

    expect("$NEWER --rent-period 1" + serve + " --ticks 1", 0, {resumed, "the runner"});
    expect("$NEWER --rent-period 1 replay dump \"$(ls data/recordings/* | tail -1)\" --state --tick " +
               std::to_string(last),
           0, {R"("rent_paid": )" + std::to_string(7 * last) + "}"});
    expect("$NEWER runners list --data-dir data", 0, {"planted 1", "planted 2"});
}
