#include "protocol/snapshot/record.hpp"

#include <doctest/doctest.h>

#include "protocol/snapshot/received_view.hpp"
#include "protocol/snapshot/writer.hpp"
#include "sim/core/function_ref.hpp"
#include "sim/core/random.hpp"

namespace borough::test {
namespace {

constexpr Seconds thirtieth = 1_s / 30;

// Often at one end of its range.
template <class T>
T any_between(Random& random, int64_t lowest, int64_t highest) {
    const uint32_t kind = random.below(4);
    return static_cast<T>(kind == 0 ? lowest : kind == 1 ? highest : lowest + random.below(highest - lowest));
}

Record any_record(Random& random, Tick tick) {
    return {tick - any_between<Tick>(random, 0, oldest_anchor),
            any_between<int32_t>(random, -furthest_place, furthest_place),
            any_between<int32_t>(random, -furthest_place, furthest_place),
            any_between<int16_t>(random, -INT16_MAX, INT16_MAX),
            any_between<int16_t>(random, -INT16_MAX, INT16_MAX),
            any_between<int32_t>(random, 0, furthest_place),
            any_between<uint16_t>(random, 0, UINT16_MAX),
            any_between<uint8_t>(random, 0, UINT8_MAX),
            any_between<Level>(random, INT8_MIN, INT8_MAX),
            any_between<uint8_t>(random, 0, UINT8_MAX),
            random.chance(0.5_x)};
}

TEST_CASE("numbers come back from a bit stream as they went in") {
    Random random(1, 0, {}, "test.bits");
    std::vector<std::pair<int32_t, int>> written;
    BitWriter out;
    for (int i = 0; i < 5000; ++i) {
        const auto [value, order] =
            written.emplace_back(static_cast<int32_t>(random.next()) >> (2 + random.below(30)), random.below(13));
        out.put_signed(value, order);
        out.put(static_cast<uint32_t>(value), 32);
    }
    BitReader in(out.finish());
    for (const auto& [value, order] : written) {
        REQUIRE(in.get_signed(order) == value);
        REQUIRE(in.get(32) == static_cast<uint32_t>(value));
    }
    CHECK_FALSE(in.failed());
    in.get(8);
    CHECK(in.failed());
}

TEST_CASE("a change that would take a record out of range is refused") {
    const Record edge{.x = furthest_place, .y = -furthest_place, .vx = INT16_MAX, .vy = -INT16_MAX};
    const auto applies = [&](RecordChange change) {
        Record record = edge;
        change.moved = true;
        return apply_change(record, change, thirtieth);
    };
    CHECK(applies({.x = -1, .y = 1, .vx = -1, .vy = 1, .facing = INT32_MAX, .height = furthest_place}));
    for (const RecordChange& change : {RecordChange{.x = 1},
                                       {.y = -1},
                                       {.vx = 1},
                                       {.vy = -1},
                                       {.x = INT32_MIN},
                                       {.height = -1},
                                       {.height = furthest_place + 1}})
        CHECK_FALSE(applies(change));
}

TEST_CASE("any record comes back whole and as a change from any other, within the room kept for it") {
    Random random(2, 0, {}, "test.records");
    size_t longest_bits = 0;
    for (int i = 0; i < 20'000; ++i) {
        const auto tick = any_between<Tick>(random, oldest_anchor + 1, UINT32_MAX);
        const Record base = any_record(random, tick);
        const Record record = any_record(random, tick);
        BitWriter out;
        write_whole(out, record, tick);
        write_change(out, base, record, tick, thirtieth);
        BitReader in(out.finish());
        REQUIRE(read_whole(in, tick) == record);
        Record changed = base;
        REQUIRE(apply_change(changed, read_change(in, tick), thirtieth));
        REQUIRE(changed == record);
        REQUIRE_FALSE(in.failed());

        SnapshotWriter writer;
        const ViewEntry entry{max_handles - 1, record, 0, {}, max_handles};
        writer.begin(tick, thirtieth, nullptr);
        writer.update(entry, tick - std::min<Tick>(tick - 1, INT32_MAX), &base);
        longest_bits = std::max(longest_bits, 8 * writer.finish().size());
        writer.begin(tick, thirtieth, nullptr);
        writer.enter(entry, {max_entities - 1, UINT32_MAX});
        longest_bits = std::max(longest_bits, 8 * writer.finish().size());
    }
    CHECK(longest_bits <= 8 * SnapshotWriter::longest_entry_bytes);
}

TEST_CASE("a record stays within its tolerances, anywhere in the world and at any tick rate") {
    for (const int32_t rate : {10, 30, 120}) {
        Random random(static_cast<uint64_t>(rate), 0, {}, "test.tolerance");
        const Seconds dt = 1_s / rate;
        Motion truth{{15'990_m, -15'990_m}};
        Record record;
        anchor_record(record, truth, 1);
        for (Tick tick = 2; tick < 20'000; ++tick) {
            if (random.chance(0.05_x)) truth.velocity = direction_of(random.angle()) * random.between(0_mps, 30_mps);
            if (random.chance(0.02_x)) truth.velocity = {};
            truth.facing = truth.facing + Angle::from_steps(random.below(100));
            truth.position = world_box.nearest(truth.position + truth.velocity * dt);
            correct_record(record, truth, tick, dt);
            REQUIRE(within(record.position_at(tick, dt), truth.position, 0.02_m));
            REQUIRE(std::abs((record.angle() - truth.facing).signed_steps()) <= (2_deg).signed_steps());
            REQUIRE(abs(record.velocity().x - truth.velocity.x) <= 0.25_mps);
            REQUIRE((truth.velocity != Velocity{} || record.velocity() == Velocity{}));
        }
    }
}

TEST_CASE("a steady walker's record changes less than once a second") {
    Motion truth{{}, direction_of(37_deg) * 1.34_mps};
    Record record;
    anchor_record(record, truth, 1);
    int changes = 0;
    for (Tick tick = 2; tick <= 60 * 30; ++tick) {
        truth.position += truth.velocity * thirtieth;
        const Record before = record;
        correct_record(record, truth, tick, thirtieth);
        changes += record == before ? 0 : 1;
    }
    CHECK(changes > 0);
    CHECK(changes < 60);
}

// Writes datagrams by hand, as a server would.
struct HandServer {
    ViewOps ops = ViewOps::first_release;
    ReceivedView view{30, 0, ops};
    SnapshotWriter writer;
    uint32_t sequence = 0;

    ReceivedView::Outcome send(Tick tick, FunctionRef<void()> fill) {
        writer.begin(tick, thirtieth, nullptr, ops);
        fill();
        return view.accept({tick, ++sequence, writer.checksum(), writer.finish()});
    }
    void enter(Handle handle, EntityId id, const Record& record) {
        writer.enter({handle, record, record_hash(id, record)}, id);
    }
};

TEST_CASE("a datagram that rests on the wrong baseline is a mismatch, and changes nothing") {
    HandServer server;
    const EntityId id{3, 1};
    const Record told{.anchor = 10, .x = 5};
    const Record believed{.anchor = 10, .x = 6};
    REQUIRE(server.send(10, [&] { server.enter(0, id, told); }) == ReceivedView::Outcome::applied);
    const auto same_as = [&](const Record& record, Tick baseline) {
        return server.send(11, [&] {
            server.writer.update({0, record, record_hash(id, record)}, baseline, nullptr);
            server.enter(1, {4, 1}, told);
        });
    };
    CHECK(same_as(believed, 10) == ReceivedView::Outcome::mismatch);
    CHECK(same_as(told, 9) == ReceivedView::Outcome::mismatch);
    CHECK(server.view.find({4, 1}) == nullptr);
    CHECK(server.view.acks() == Acks{1, 1});
    CHECK(same_as(told, 10) == ReceivedView::Outcome::applied);
    CHECK(server.view.acks() == Acks{4, 0b1001});
}

TEST_CASE("a slot's new holder replaces the old one, even if word of its leaving was lost") {
    HandServer server;
    server.send(10, [&] { server.enter(0, {3, 1}, {}); });
    server.send(11, [&] { server.enter(1, {3, 2}, {}); });
    CHECK_FALSE(server.view.entities()[0].id);
    server.send(12, [&] { server.writer.leave(0); });
    CHECK(server.view.find({3, 2}) != nullptr);
    CHECK(server.send(11, [&] { server.enter(0, {3, 1}, {}); }) == ReceivedView::Outcome::stale);
}

TEST_CASE("a repeat confirms a record only for a client that had it in the last two ticks") {
    HandServer server{ViewOps::with_repeat};
    server.send(10, [&] { server.enter(0, {3, 1}, {}); });
    const auto confirmed_by_repeat = [&](Tick tick) {
        REQUIRE(server.send(tick, [&] { server.writer.repeat(0); }) == ReceivedView::Outcome::applied);
        return server.view.last_confirmed(server.view.entities()[0]);
    };
    CHECK(confirmed_by_repeat(12) == 12);
    CHECK(confirmed_by_repeat(13) == 13);
    CHECK(confirmed_by_repeat(16) == 13);
    CHECK(confirmed_by_repeat(17) == 13);
    CHECK(server.send(18, [&] { server.writer.repeat(1); }) == ReceivedView::Outcome::mismatch);

    // By the manual: no own state, a repeat as 2 in unary, and the end as 9.
    const Bytes bits{0b0000'1000, 0b0010'0000};
    CHECK(server.view.accept({19, 100, 19 + 2, bits}) == ReceivedView::Outcome::applied);
}

TEST_CASE("random and damaged bits never change what a view holds") {
    Random random(3, 0, {}, "test.damage");
    ViewOps ops = ViewOps::first_release;
    SUBCASE("with the operations of 0.1") {}
    SUBCASE("with repeats") { ops = ViewOps::with_repeat; }
    HandServer server{ops};
    const Record record = any_record(random, 5000);
    server.send(5000, [&] { server.enter(0, {1, 1}, record); });
    const OwnState own{5001, 5003, Motion{{1_m, 2_m}, {1_mps, 0_mps}}};
    const Record next = any_record(random, 5001);
    server.writer.begin(5001, thirtieth, &own, ops);
    server.writer.update({0, next, record_hash({1, 1}, next)}, 5000, &record);
    server.enter(7, {2, 1}, next);
    const ByteView sound = server.writer.finish();
    for (int i = 0; i < 20'000; ++i) {
        Bytes bits(sound.begin(), sound.end());
        for (uint32_t flips = 1 + random.below(i % 2 == 0 ? 3 : 300); flips > 0; --flips) {
            bits[random.below(bits.size())] ^= static_cast<uint8_t>(1U << random.below(8));
        }
        ReceivedView view = server.view;
        if (view.accept({5001, 2, server.writer.checksum(), bits}) == ReceivedView::Outcome::applied) {
            // The flips were in padding or undid each other.
            REQUIRE(view.own() == own);
            REQUIRE(view.find({1, 1})->newest.record == next);
        } else {
            REQUIRE(view.find({1, 1})->newest.record == record);
        }
    }
}

TEST_CASE("limits: a client takes handles below 16,384") {
    HandServer server;
    CHECK(server.send(10, [&] { server.enter(16'383, {3, 1}, {}); }) == ReceivedView::Outcome::applied);
    CHECK(server.send(11, [&] { server.enter(16'384, {4, 1}, {}); }) == ReceivedView::Outcome::mismatch);
    CHECK(server.view.entities().size() == 16'384);
}

}  // namespace
}  // namespace borough::test
