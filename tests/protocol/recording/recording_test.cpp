#include <doctest/doctest.h>

#include "protocol/recording/playback.hpp"
#include "sim/city/city.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/runs.hpp"

using namespace borough;
using namespace borough::test;

namespace {

// 100 ticks, with a checkpoint every 30.
struct Recorded {
    ScratchDir folder;
    std::string path = folder / "run.replay";
    Registry registry = city_registry();
    Playback playback{registry};
    std::vector<uint64_t> hashes = record_run(registry, two_people(), 100, {.path = path, .checkpoint_seconds = 1});
    Bytes bytes = file_bytes(path);

    static Recording opened(Bytes file) {
        Replayed<Recording> recording = Recording::from_bytes(std::move(file));
        REQUIRE_MESSAGE(recording, recording.error().message);
        return std::move(*recording);
    }

    Verification verified(Bytes file) const {
        Replayed<Recording> recording = Recording::from_bytes(std::move(file));
        return recording ? verify(*recording, playback) : Verification{.fault = recording.error()};
    }

    struct Placed {
        BlockHeader header;
        size_t begin;
        size_t end;
    };
    std::vector<Placed> blocks() const {
        std::vector<Placed> found;
        for (size_t at = recording_prefix_bytes; at < bytes.size(); at = found.back().end) {
            const BlockHeader header = parse_block_header(ByteView(bytes).subspan(at)).value();
            found.push_back({header, at, at + block_header_bytes + header.stored_bytes});
        }
        return found;
    }
    Placed block(BlockKind kind, Tick tick) const {
        const std::vector<Placed> all = blocks();
        const auto found = std::find_if(all.begin(), all.end(),
                                        [&](auto& b) { return b.header.kind == kind && b.header.tick == tick; });
        REQUIRE(found != all.end());
        return *found;
    }
    Bytes replaced(size_t begin, size_t end, const Bytes& with) const {
        Bytes changed = bytes;
        changed.insert(changed.erase(changed.begin() + begin, changed.begin() + end), with.begin(), with.end());
        return changed;
    }
};

TickInputs no_inputs_at_all(const Setup&, Tick) { return {}; }

}  // namespace

TEST_CASE_FIXTURE(Recorded, "joins, leaves, duplicates and several inputs in a tick are stored exactly and replay") {
    Recording recording = opened(bytes);
    CHECK(recording.header().setup == two_people());
    CHECK(recording.header().origin.build == build_name());
    CHECK(recording.checkpoint_ticks() == std::vector<Tick>{0, 30, 60, 90, 100});
    CHECK_FALSE(recording.truncated());
    for (Tick tick = 1; tick <= 100; ++tick) {
        CHECK(recording.ticks_from(tick)->front() == TickRecord{busy_inputs(two_people(), tick), hashes[tick]});
    }
    const Verification found = verify(recording, playback);
    CHECK_FALSE(found.fault);
    CHECK(found.reached == 100);
    CHECK(found.hash == hashes[100]);
}

TEST_CASE_FIXTURE(Recorded, "any tick is reached within one checkpoint interval") {
    Recording recording = opened(bytes);
    uint32_t simulated = 0;
    playback.on_progress = [&](Tick, Tick) { ++simulated; };
    for (Tick tick = 0; tick <= 100; ++tick) {
        simulated = 0;
        CHECK(hash_of(*world_with_acts_at(recording, tick, playback)) == hashes[tick]);
        CHECK(simulated <= 30);
    }
    CHECK(world_at(recording, 101, playback).error().message == "the recording holds ticks 0 to 100, and not 101");
}

TEST_CASE_FIXTURE(Recorded, "a file cut short anywhere verifies up to its last whole block, and says so") {
    Tick whole = 0;
    for (const Placed& block : blocks()) {
        for (const size_t size : {block.begin, block.begin + 5, block.end - 1}) {
            Replayed<Recording> recording = Recording::from_bytes({bytes.begin(), bytes.begin() + size});
            REQUIRE(static_cast<bool>(recording) == (size >= this->block(BlockKind::checkpoint, 0).end));
            if (!recording) continue;
            CHECK(recording->truncated());
            const Verification found = verify(*recording, playback);
            CHECK_FALSE(found.fault);
            CHECK(found.reached == whole);
        }
        whole += block.header.ticks;
        CHECK(block.header.ticks <= 15);
    }
}

TEST_CASE_FIXTURE(Recorded, "damage anywhere is reported with its tick") {
    for (const Placed& block : blocks()) {
        for (const size_t at : {block.begin, block.begin + 13, (block.begin + block.end) / 2, block.end - 1}) {
            CAPTURE(at);
            const Verification found = verified(replaced(at, at + 1, {static_cast<uint8_t>(bytes[at] ^ 0x10)}));
            REQUIRE(found.fault);
            CHECK(found.fault->kind == Fault::Kind::damaged);
            // Behind a damaged header, the first tick that cannot be read is the one after a checkpoint's.
            const bool hides_next =
                at < block.begin + block_header_bytes && block.header.tick > 0 && block.header.ticks == 0;
            CHECK(found.fault->tick == block.header.tick + (hides_next ? 1 : 0));
        }
    }
    const Placed lost = block(BlockKind::ticks, 46);
    CHECK(verified(replaced(lost.begin, lost.end, {})).fault.value().tick == 46);
    CHECK(verified(replaced(bytes.size(), bytes.size(), {0})).fault.value().kind == Fault::Kind::damaged);
}

TEST_CASE_FIXTURE(Recorded, "an input or a checkpoint that is changed under a fresh checksum is found at its tick") {
    Recording recording = opened(bytes);
    const std::span<const TickRecord> stored = *recording.ticks_from(16);
    std::vector<TickRecord> ticks(stored.begin(), stored.end());
    ticks[4].inputs.commands.erase(ticks[4].inputs.commands.begin());
    Bytes forged;
    append_ticks(forged, 16, ticks);
    Placed old = block(BlockKind::ticks, 16);
    Fault fault = verified(replaced(old.begin, old.end, forged)).fault.value();
    CHECK(fault.kind == Fault::Kind::differs);
    CHECK(fault.tick == 20);

    Replayed<World> world = world_at(recording, 60, playback);
    world->destroy(*world->find("ann"));
    Checkpoint checkpoint = checkpoint_of(*world);
    checkpoint.hash = hashes[60];
    forged.clear();
    append_checkpoint(forged, checkpoint);
    old = block(BlockKind::checkpoint, 60);
    fault = verified(replaced(old.begin, old.end, forged)).fault.value();
    CHECK(fault.kind == Fault::Kind::damaged);
    CHECK(fault.tick == 60);
}

TEST_CASE_FIXTURE(Recorded, "a block of a kind from a later release is skipped") {
    Bytes later;
    append_block(later, static_cast<BlockKind>(999), 45, Bytes(5000, 7));
    const size_t at = block(BlockKind::ticks, 46).begin;
    const Verification found = verified(replaced(at, at, later));
    CHECK_FALSE(found.fault);
    CHECK(found.reached == 100);
}

TEST_CASE_FIXTURE(Recorded, "a cut is a recording of its own") {
    Recording whole = opened(bytes);
    const std::string cut_path = folder / "cut.replay";
    REQUIRE(write_excerpt(whole, *checkpoint_at(whole, 37, playback), 71, cut_path, false));
    Recording cut = opened(file_bytes(cut_path));
    CHECK(cut.checkpoint_ticks() == std::vector<Tick>{37, 60});
    const Verification found = verify(cut, playback);
    CHECK_FALSE(found.fault);
    CHECK(found.hash == hashes[71]);
    CHECK_FALSE(cut.truncated());
}

TEST_CASE_FIXTURE(Recorded, "other rules are not a desync, and checkpoints still load under them") {
    Registry later = city_registry();
    later.rules("game", 2);
    Recording recording = opened(bytes);
    CHECK(verify(recording, {later}).fault.value().kind == Fault::Kind::other_rules);
    CHECK(world_at(recording, 61, {later}).error().kind == Fault::Kind::other_rules);
    CHECK(hash_of(*world_at(recording, 60, {later})) == hashes[60]);
    CHECK_FALSE(verify(recording, {.registry = later, .any_rules = true}).fault);

    bytes[block(BlockKind::ticks, 46).end - 1] ^= 1;
    Recording damaged = opened(bytes);
    CHECK(verify(damaged, {later}).fault.value().kind == Fault::Kind::damaged);
}

TEST_CASE_FIXTURE(Recorded, "a file is replaced only by force, and never while it is being written") {
    const World world = world_of(registry, two_people());
    CHECK(mentions(Recorder::start({.path = path}, world, {}).error().message, "--force"));
    CHECK(file_bytes(path) == bytes);
    const auto first = Recorder::start({.path = path, .force = true}, world, two_people());
    REQUIRE(first);
    CHECK(mentions(Recorder::start({.path = path, .force = true}, world, {}).error().message, "still being written"));
    Replayed<Recording> live = Recording::open(path);
    CHECK(live->being_written());
    CHECK(live->truncated());
    CHECK_FALSE(verify(*live, playback).fault);
}

TEST_CASE_FIXTURE(Recorded, "a full disk is reported once, and the run goes on") {
    std::vector<std::string> failures;
    const RecordOptions options{.path = "/dev/full",
                                .on_failure = [&](const std::string& why) { failures.push_back(why); }};
    CHECK(record_run(registry, two_people(), 100, options) == hashes);
    REQUIRE(failures.size() == 1);
    CHECK(mentions(failures[0], "No space left"));
}

TEST_CASE_FIXTURE(Recorded, "rotated files each verify, and join up") {
    record_run(registry, two_people(), 100, {.path = path, .force = true, .rotate_seconds = 1});
    for (uint32_t file = 1; file <= 4; ++file) {
        Recording part = opened(file_bytes(file == 1 ? path : rotated_path(path, file)));
        CHECK(part.first_tick() == 30 * (file - 1));
        CHECK_FALSE(part.truncated());
        const Verification found = verify(part, playback);
        CHECK_FALSE(found.fault);
        CHECK(found.hash == hashes[std::min(30 * file, 100U)]);
    }
    CHECK(rotated_path("a.b/day", 2) == "a.b/day.0002");
    CHECK(rotated_path("day.replay", 12345) == "day.12345.replay");
}

TEST_CASE("an hour at 30 Hz with no players takes under 2 MB beside its map and checkpoints") {
    const ScratchDir folder;
    // Only hashes are stored, so the crowd and the rules make no difference.
    record_run(Registry(), {}, 30 * 3600, {.path = folder / "hour"}, no_inputs_at_all);
    const Replayed<Recording> hour = Recording::open(folder / "hour");
    CHECK(hour->size() - hour->size(BlockKind::map) - hour->size(BlockKind::checkpoint) < 2'000'000);
}

TEST_CASE("inputs from a release with other fields are read by name") {
    const FieldInfo extra{.name = "crouch"};
    const uint8_t cells[] = {200};
    Bytes table;
    ArchiveWriter writer(table, 1);
    writer.begin_table(PlayerInput::label, Storage::rows, 1, 2);
    writer.add_column(extra, cells, 1);
    writer.add_column(*schema_of<PlayerInput>().find("pace"), cells, 1);
    Bytes bytes;
    Packer out(bytes);
    out.number(1);  // tick
    out.fixed(77);  // its hash
    out.number(0);  // commands
    out.number(1);  // inputs
    out.bytes(table);
    out.text("and something new");
    Unpacker in(bytes);
    CHECK(unpack_ticks(in) == std::vector<TickRecord>{{{.players = {{.pace = 200}}}, 77}});
}

TEST_CASE("a block cannot ask for much more memory than it takes") {
    Bytes block;
    append_block(block, BlockKind::map, 0, Bytes(4'000'000));
    BlockHeader header = parse_block_header(block).value();
    const ByteView stored = ByteView(block).subspan(block_header_bytes);
    CHECK(block_payload(header, stored)->size() == 4'000'000);
    header.payload_bytes *= 2;
    CHECK(block_payload(header, stored).error().message == "claims more bytes than it can hold");
}
