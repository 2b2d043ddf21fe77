#include <doctest/doctest.h>

#include "protocol/messages/blob.hpp"
#include "protocol/messages/map_blob.hpp"
#include "protocol/messages/session.hpp"
#include "protocol/transport/memory_network.hpp"

namespace borough::test {
namespace {

Bytes wrapped(const SnapshotDatagram& snapshot) {
    SnapshotEnvelope envelope;
    const ByteView bytes = envelope.wrap(snapshot);
    return {bytes.begin(), bytes.end()};
}

const Hello sample_hello{3, 2, "replica", {{"borough", 4}, {"game", 9}}, {"acts"}, "Zoë", {1, 2, 3}};
const Welcome sample_welcome{1,
                             {"acts"},
                             {{"borough", 4}},
                             60,
                             80_m,
                             0xfedcba9876543210,
                             77,
                             {{"rex", "dog", true, 1_m, 2_m}},
                             {"idle", "sniff"}};
const Avatar sample_avatar{{7, 2}, Gait{0.25_m, 10_hz, 3.5_mps, 1.34_mps, 5_mps, 6.5_mps}};
const InputsDatagram sample_inputs{
    9, {{5, 1, 10_deg, 20_deg, 85}, {6, 0, 30_deg, 40_deg, 255}}, {70'000, 0x8000000000000005}};

TEST_CASE("each message reads back as it was written") {
    CHECK(read_hello(encode(sample_hello)) == sample_hello);
    const Goodbye goodbye{Goodbye::Reason::full, "no room for Zoë"};
    CHECK(read_goodbye(encode(goodbye)) == goodbye);
    CHECK(std::get<Welcome>(*read_session_message(encode(sample_welcome))) == sample_welcome);
    CHECK(std::get<Avatar>(*read_session_message(encode(sample_avatar))) == sample_avatar);
    CHECK(std::get<Avatar>(*read_session_message(encode(Avatar{}))) == Avatar{});
    CHECK(std::holds_alternative<MapRequest>(*read_session_message(encode(MapRequest{}))));
    CHECK(std::holds_alternative<JoinRequest>(*read_session_message(encode(JoinRequest{}))));
    CHECK(read_inputs(encode(sample_inputs)) == sample_inputs);
    CHECK(read_inputs(encode(InputsDatagram{})) == InputsDatagram{});
    CHECK_FALSE(read_hello(encode(goodbye)));
}

TEST_CASE("a snapshot's envelope is no bigger than the room kept for it") {
    for (size_t size = 1; size < 20; ++size) {
        const Bytes bits(size, 3);
        const Bytes datagram = wrapped(SnapshotDatagram{70'000, 9, 0xdeadbeef, bits});
        CHECK(datagram.size() <= size + snapshot_envelope_bytes);
        const SnapshotDatagram read = *read_snapshot(datagram);
        CHECK(read.tick == 70'000);
        CHECK(std::equal(bits.begin(), bits.end(), read.bits.begin(), read.bits.end()));
    }
}

TEST_CASE("a goodbye's text cannot steer a terminal, and a later release's reason reads as other") {
    const Goodbye read = *read_goodbye(encode(Goodbye{Goodbye::Reason{200}, "a\x1b[2Jb"}));
    CHECK(read.reason == Goodbye::Reason::other);
    CHECK(read.text.find('\x1b') == std::string::npos);
}

TEST_CASE("damaged messages are turned down or read within their limits") {
    Random random(1, 0, {}, "test.messages");
    const LightsMessage lights{90, {{0, Light::amber}, {1, Light::red}, {5000, Light::green}}};
    const std::vector<Bytes> sound{encode(sample_hello),  encode(sample_welcome),
                                   encode(sample_avatar), encode(lights),
                                   encode(sample_inputs), wrapped(SnapshotDatagram{1, 2, 3, Bytes(9)})};
    int turned_down = 0;
    for (int i = 0; i < 50'000; ++i) {
        Bytes bytes = sound[random.below(sound.size())];
        for (uint32_t count = 1 + random.below(4); count > 0; --count)
            bytes[random.below(bytes.size())] = static_cast<uint8_t>(random.next());
        if (random.chance(0.2_x)) bytes.resize(random.below(bytes.size()));
        const std::optional<SessionMessage> message = read_session_message(bytes);
        turned_down += message ? 0 : 1;
        if (const Welcome* welcome = message ? std::get_if<Welcome>(&*message) : nullptr)
            REQUIRE(welcome->tick_rate > 0);
        if (const LightsMessage* told = message ? std::get_if<LightsMessage>(&*message) : nullptr)
            REQUIRE(std::ranges::is_sorted(told->lights, {}, &ToldLight::signal));
        if (const std::optional<Hello> hello = read_hello(bytes)) REQUIRE(hello->payload.size() < bytes.size());
        if (const std::optional<InputsDatagram> inputs = read_inputs(bytes))
            REQUIRE(inputs->frames.size() <= max_input_frames);
        if (const std::optional<SnapshotDatagram> snapshot = read_snapshot(bytes))
            REQUIRE(snapshot->bits.size() < bytes.size());
    }
    CHECK(turned_down > 25'000);
}

// The chunks of the blobs, as a slow reader gets them.
std::vector<Bytes> chunks_of(const std::vector<Blob>& blobs) {
    MemoryNetwork network(1, {.loss = 0.2, .delay = std::chrono::milliseconds(30)});
    const std::unique_ptr<Transport> server = network.listen({});
    const std::unique_ptr<Transport> client = network.connect();
    BlobSender sender;
    for (const Blob& blob : blobs) sender.add(blob.kind, std::make_shared<Bytes>(blob.bytes));
    std::vector<Bytes> chunks;
    PeerId peer = 0;
    for (Time now{}; now < std::chrono::seconds(20); now += std::chrono::milliseconds(10)) {
        server->receive(now, [&](const TransportEvent& event) { peer = event.peer; });
        sender.pump(*server, peer);
        REQUIRE(server->queued_bytes(peer) < blob_window_bytes + 2 * blob_chunk_bytes);
        client->receive(now, [&](const TransportEvent& event) {
            if (event.channel == Channel::bulk) chunks.emplace_back(event.bytes.begin(), event.bytes.end());
        });
    }
    CHECK(sender.idle());
    return chunks;
}

TEST_CASE("blobs of any size arrive whole and in order, a window at a time") {
    std::vector<Blob> blobs{{"big", Bytes(1'000'001)}, {"empty", {}}, {"even", Bytes(2 * blob_chunk_bytes, 4)}};
    for (size_t i = 0; i < blobs[0].bytes.size(); ++i) blobs[0].bytes[i] = static_cast<uint8_t>(i % 251);
    BlobReceiver receiver(blobs[0].bytes.size());
    size_t arrived = 0;
    for (const Bytes& chunk : chunks_of(blobs)) {
        const std::optional<Blob> blob = receiver.accept(chunk).or_throw();
        if (!blob) continue;
        CHECK(blob->kind == blobs[arrived].kind);
        CHECK(blob->bytes == blobs[arrived++].bytes);
    }
    CHECK(arrived == 3);
}

TEST_CASE("a blob that is too big or has a gap is an error") {
    const std::vector<Bytes> chunks = chunks_of({{"map", Bytes(3 * blob_chunk_bytes)}});
    CHECK(BlobReceiver(1000).accept(chunks[0]).error().message.find("limit of 1000") != std::string::npos);
    BlobReceiver receiver(SIZE_MAX);
    CHECK(receiver.accept(chunks[0]));
    CHECK_FALSE(receiver.accept(chunks[2]));
}

TEST_CASE("a map is unpacked only if it is the one that was announced") {
    const std::shared_ptr<const Map> map = Map::decode(Map::encode({})).or_throw();
    Bytes packed = pack_map(*map);
    const size_t size = map->bytes().size();
    CHECK(*unpack_map(packed, size, map->hash()) == map->bytes());
    CHECK_FALSE(unpack_map(packed, size, map->hash() + 1));
    CHECK_FALSE(unpack_map(packed, size + 1, map->hash()));
    CHECK_FALSE(unpack_map(packed, UINT64_MAX, map->hash()));
    packed.pop_back();
    CHECK_FALSE(unpack_map(packed, size, map->hash()));
}

}  // namespace
}  // namespace borough::test
