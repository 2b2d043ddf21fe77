#include "protocol/io/text.hpp"

#include <doctest/doctest.h>

#include "protocol/io/file.hpp"
#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

template <class Unit>
std::string saved_as(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (size_t i = 0; i < sizeof(Unit); ++i)
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i));
    }
    return bytes;
}

}  // namespace

TEST_CASE("every Unicode encoding gives the same text, and is encoded back to its very bytes") {
    using namespace std::string_view_literals;
    constexpr std::u16string_view utf16 = u"\ufeff# 日本語のコメントです 🐕\r\nZoë\rend";
    constexpr std::u32string_view utf32 = U"\ufeff# 日本語のコメントです 🐕\r\nZoë\rend";
    std::vector<std::string> files{"\ufeff# 日本語のコメントです 🐕\r\r\n\ufeffZoë\nend\x1a"};
    for (const bool big_endian : {false, true}) {
        for (const size_t skipped : {0U, 1U}) {
            files.push_back(saved_as(utf16.substr(skipped), big_endian));
            files.push_back(saved_as(utf32.substr(skipped), big_endian));
        }
    }
    for (const std::string& bytes : files) {
        const auto [text, format] = decode_text(bytes);
        CAPTURE(format.encoding);
        CHECK(text.ends_with("end"));
        CHECK(plain_text(bytes).or_throw() == "# 日本語のコメントです 🐕\nZoë\nend");
        CHECK(encode_text(text, format) == bytes);
        CHECK(first_character(bytes.substr(0, 31)) == '#');
    }
    for (const std::string_view bytes : {""sv, "a"sv, "abcd"sv, "# caf\xe9\n"sv})
        CHECK(plain_text(bytes).or_throw() == bytes);
}

TEST_CASE("bytes that are not text are refused") {
    CHECK(plain_text(std::string("some text and a \0", 17)).error().message == "line 1 has a NUL byte");
    CHECK(plain_text(std::string("alice\0\nbob\n", 11)).error().message == "line 1 has a NUL byte");
    CHECK(plain_text(std::string("al\r\nbob\0\r\n", 10)).error().message == "line 2 has a NUL byte");
    const std::string whole = saved_as<char16_t>(u"\ufeffa 🐕", false);
    for (const size_t lost : {1U, 2U})
        CHECK(plain_text(whole.substr(0, whole.size() - lost)).error().message.starts_with("it is damaged UTF-16LE"));
}

TEST_CASE("a file is read up to its limit") {
    const ScratchDir folder;
    const std::string path = folder.write("file", "12345").string();
    CHECK(read_file(path, 3).or_throw() == "123");
    CHECK(read_file<Bytes>("/dev/zero", 100'000).or_throw() == Bytes(100'000));
    CHECK(read_text(path, 5, "too long").or_throw() == "12345");
    CHECK(read_text(path, 4, "too long").error().message == "too long");
    CHECK(read_file(path + ".absent", 5).error().message == "No such file or directory");
    CHECK(read_file(folder.path().string(), 5).error().message == "Is a directory");
}

}  // namespace borough::test
