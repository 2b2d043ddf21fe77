// The limits of docs/recordings.md.

#include "tests/support/limits.hpp"

#include "protocol/recording/blocks.hpp"
#include "sim/state/digest.hpp"
#include "sim/state/packing.hpp"

namespace borough::test {
namespace {

// The writer pads a block to a size that the reader takes, so this cuts the padding back.
std::string error_for_zeros(int64_t payload_bytes, int64_t stored_bytes) {
    Bytes block;
    append_block(block, BlockKind::map, 0, Bytes(std::min<int64_t>(payload_bytes, 1 << 30)));
    BlockHeader header = parse_block_header(block).value();
    block.resize(block_header_bytes + stored_bytes);
    const ByteView stored = ByteView(block).subspan(block_header_bytes);
    header.stored_bytes = static_cast<uint32_t>(stored_bytes);
    header.payload_bytes = static_cast<uint32_t>(payload_bytes);
    header.checksum = digest(stored);
    return error_in(block_payload(header, stored));
}

// In two lists, as the limit is on all of them together.
std::string error_for_items(int64_t count) {
    Bytes payload;
    Packer out(payload);
    out.number(count - 1);
    out.number(1);
    Unpacker in(payload);
    std::vector<uint8_t> items;
    for (int list = 0; list < 2; ++list) in.list(items, [] { return uint8_t{}; });
    return in.failed() ? "damaged" : "";
}

TEST_CASE("limits: a recording's blocks") {
    check_limits({
        {"expansion", 256'000, [](int64_t n) { return error_for_zeros(n, 1000); }, "claims more bytes"},
        {"items", 4'000'000, error_for_items, "damaged"},
    });
}

TEST_CASE("limits: the largest block" * doctest::test_suite("slow") * doctest::skip()) {
    check_limits({{"bytes", 1 << 30, [](int64_t n) { return error_for_zeros(n, 5 << 20); }, "claims more bytes"}});
}

}  // namespace
}  // namespace borough::test
