// A data folder within one process, with its files torn and damaged.

#include "server/app/data_folder.hpp"

#include <random>

#include "protocol/io/log.hpp"
#include "sim/city/city.hpp"
#include "tests/server/app/processes.hpp"
#include "tests/support/runs.hpp"

namespace borough::test {
namespace {

namespace fs = std::filesystem;

// 290 ticks in files that begin at ticks 0 and 120, as a killed server leaves them.
struct StoredFolder {
    StoredFolder() {
        DataFolder folder(home, {.gigabytes = 0.01});
        World world = world_of(registry, two_people());
        RecordOptions options{.checkpoint_seconds = 3, .store = &folder.disk()};
        const auto recorder = Recorder::start(options, world, two_people()).or_throw();
        for (hashes = {hash_of(world)}; world.tick() < 290;) {
            const TickInputs inputs = busy_inputs(two_people(), world.tick() + 1);
            step(world, inputs);
            recorder->add(world, inputs, hashes.emplace_back(hash_of(world)));
            if (world.tick() != 120) continue;
            recorder->finish(world).or_throw();
            recorder->start_again(world, two_people());
        }
    }

    std::string file(uint32_t number) const { return rotated_path(home + "/recordings/world.replay", number, 8); }

    void store(uint32_t number, const Bytes& bytes) const {
        OpenFile::create(file(number), true).or_throw().write(bytes).or_throw();
    }

    // The tick, at which the world must be the one that was recorded.
    Replayed<Tick> recovered() const {
        const Replayed<LoadedWorld> loaded = DataFolder(home, {}).recover({registry, 1});
        if (!loaded) return loaded.error();
        CHECK(!loaded->is_new);
        CHECK(hash_of(loaded->world) == hashes.at(loaded->world.tick()));
        return loaded->world.tick();
    }

    struct Span {
        size_t begin;
        size_t end;
        Tick last_tick;  // that the file has up to its end
    };
    static std::vector<Span> spans_of(const Bytes& bytes) {
        std::vector<Span> spans;
        for (size_t at = recording_prefix_bytes; at < bytes.size(); at = spans.back().end) {
            const BlockHeader header = parse_block_header(ByteView(bytes).subspan(at)).value();
            spans.push_back({at, at + block_header_bytes + header.stored_bytes,
                             header.ticks == 0 ? header.tick : header.tick + header.ticks - 1});
        }
        return spans;
    }

    static Tick last_tick_before(const std::vector<Span>& spans, size_t offset) {
        const auto bad = std::ranges::find_if(spans, [offset](const Span& span) { return span.end > offset; });
        return bad == spans.begin() ? spans.front().last_tick : bad[-1].last_tick;
    }

    ScratchDir scratch;
    std::string home = scratch / "home";
    Registry registry = city_registry();
    std::vector<uint64_t> hashes;
};

struct QuietLog {
    QuietLog() { set_log_level(LogLevel::off); }
    ~QuietLog() { set_log_level(LogLevel::info); }
};

size_t first_difference(const Bytes& a, const Bytes& b) { return std::ranges::mismatch(a, b).in1 - a.begin(); }

TEST_CASE_FIXTURE(StoredFolder, "data folder: a file that is cut or zero-filled anywhere gives every whole block") {
    const QuietLog quiet;
    const Bytes whole = file_bytes(file(2));
    const std::vector<Span> spans = spans_of(whole);
    std::mt19937 random(17);
    for (int round = 0; round < 150; ++round) {
        const Span& span = spans[random() % spans.size()];
        const std::array<size_t, 4> places{span.begin, span.begin + random() % 32, span.begin + block_header_bytes,
                                           random() % whole.size()};
        const size_t at = round == 0 ? 0 : places.at(random() % 4);
        const std::array<size_t, 4> sizes{at, span.end, whole.size(), at + random() % 9000};
        Bytes torn(whole.begin(), whole.begin() + static_cast<ptrdiff_t>(at));
        torn.resize(std::max(at, sizes.at(random() % 4)));
        store(2, torn);
        INFO("round ", round, ": ", at, " bytes, then zeros up to ", torn.size());

        const Tick expected = last_tick_before(spans, first_difference(torn, whole));
        const Replayed<Tick> tick = recovered();
        REQUIRE_MESSAGE(tick, tick.error().message);
        CHECK(*tick == expected);
        if (expected == 120) continue;
        Replayed<Recording> recording = Recording::open(file(2));
        REQUIRE(recording);
        CHECK(recording->truncated());
        CHECK(!recording->find_damage());
        CHECK(recording->last_tick() == expected);
    }
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: a hole is a tear among the last blocks, and damage before them") {
    const QuietLog quiet;
    const Bytes whole = file_bytes(file(2));
    const std::vector<Span> spans = spans_of(whole);
    const size_t first_ticks = spans.at(4).begin;
    std::mt19937 random(18);
    std::array<int, 3> outcomes{};
    for (int round = 0; round < 150; ++round) {
        // The last block survives, and shows how far the file went.
        const size_t at = first_ticks + random() % (spans.back().begin - first_ticks - 300);
        Bytes holed = whole;
        std::fill_n(holed.begin() + static_cast<ptrdiff_t>(at), 64 + random() % 236, 0);
        store(2, holed);
        INFO("round ", round, ": a hole at ", at);

        const Tick good = last_tick_before(spans, first_difference(holed, whole));
        const bool is_torn = 290 - good <= 60;
        const Replayed<Tick> tick = recovered();
        const Replayed<Recording> recording = Recording::open(file(2));
        REQUIRE(recording);
        CHECK(recording->find_damage().has_value() == !is_torn);
        if (is_torn) {
            REQUIRE(tick);
            CHECK(*tick == good);
        } else if (tick) {
            CHECK(*tick == 290);
        } else {
            CHECK(tick.error().kind == Fault::Kind::damaged);
            CHECK(mentions(tick.error().message, "replay cut --to"));
        }
        ++outcomes.at(is_torn ? 0 : 1 + static_cast<int>(!tick));
    }
    CHECK(std::ranges::min(outcomes) > 5);
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: any bytes may follow the last whole block") {
    Bytes bytes = file_bytes(file(2));
    bytes.insert(bytes.end(), 700, 0xa5);
    store(2, bytes);
    CHECK(*recovered() == 290);
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: the newest file is the one with the highest number, not tick") {
    fs::copy_file(file(1), file(3));
    store(4, {});
    CHECK(*recovered() == 120);
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: a world that cannot be read is an error, and is left as it is") {
    Bytes bytes = file_bytes(file(2));
    std::string cause;
    SUBCASE("its opening is lost, but it has ticks") {
        std::fill_n(bytes.begin(), 512, 0);
        cause = "not a Borough recording";
    }
    SUBCASE("it is in a later format") {
        bytes.resize(recording_prefix_bytes);
        bytes[recording_signature.size()] = 2;
        cause = "format 2";
    }
    SUBCASE("every file is empty") {
        bytes.clear();
        store(1, {});
        cause = "no recording of it is left";
    }
    store(2, bytes);
    CHECK(DataFolder(home, {}).has_world());
    CHECK(mentions(recovered().error().message, cause));
    CHECK(file_bytes(file(2)) == bytes);
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: its state is read back whole or not at all") {
    const NodeState state{7, 3, WorldRecord{.term = 3, .holder = 7, .heirs = {9}}, {5, "foe\n", "{}"}};
    {
        DataFolder folder(home, {});
        REQUIRE(folder.save_state(state, 290));
        NodeState later = state;
        later.copy_term = 4;
        // The ticks of that term did not reach the disk.
        REQUIRE(folder.save_state(later, std::nullopt));
    }
    CHECK(candidate_text({DataFolder(home, {}).stored_state()}) == candidate_text({state}));
    fs::remove_all(home + "/recordings");
    CHECK(DataFolder(home, {}).has_world());

    const std::string text = contents_of(home + "/state");
    for (size_t at = 0; at < text.size(); ++at) {
        std::string flipped = text;
        flipped[at] ^= 1;
        for (const std::string& damaged : {flipped, text.substr(0, at)}) {
            scratch.write("home/state", damaged);
            CHECK_THROWS_WITH(DataFolder(home, {}), doctest::Contains("is damaged"));
        }
    }
}

TEST_CASE_FIXTURE(StoredFolder, "data folder: pruning goes by age and size, and spares what recovery needs") {
    for (uint32_t number = 3; number <= 6; ++number) store(number, Bytes(100'000));
    const auto left_by = [&](Retention retention, uint32_t needed) {
        DataFolderDisk disk(home, retention);
        disk.keep_from(needed);
        disk.tidy();
        return disk.recordings().or_throw().front().number;
    };
    const auto now = fs::file_time_type::clock::now();
    fs::last_write_time(file(1), now - std::chrono::days(31));
    fs::last_write_time(file(2), now - std::chrono::days(29));
    CHECK(left_by({}, 6) == 2);
    CHECK(left_by({.gigabytes = 0.000'001}, 2) == 2);
    CHECK(left_by({.gigabytes = 0.000'35}, 6) == 4);
    CHECK(left_by({.days = 0, .gigabytes = 0.000'001}, 6) == 5);
}

}  // namespace
}  // namespace borough::test
