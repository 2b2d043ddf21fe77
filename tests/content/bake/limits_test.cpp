// The limits of docs/maps.md. Those that a scenario can reach are tested with scenarios.

#include "tests/support/limits.hpp"

#include <fstream>

#include "content/bake/osm/extract.hpp"
#include "tests/content/bake/osm_files.hpp"

namespace borough::test {
namespace {

std::string error_for_street(int64_t metres) {
    constexpr double metres_per_unit = 111.3195;
    constexpr int pieces = 40;
    std::string objects;
    for (int i = 0; i <= pieces; ++i)
        objects += node_xml(i, static_cast<double>(metres) / metres_per_unit * i / pieces, 0);
    for (int i = 0; i < pieces; ++i) objects += way_xml(i, {i, i + 1}, residential);
    const ScratchDir folder;
    return error_in(bake::import_osm(folder.write("long.osm", osm_xml(objects)), std::nullopt));
}

std::string error_for_nodes(int64_t count) {
    const ScratchDir folder;
    std::ofstream file(folder / "many.osm");
    file << "<osm>";
    for (int64_t id = 1; id <= count; ++id) file << "<node id='" << id << "' lon='0' lat='0'/>\n";
    file << "</osm>" << std::flush;
    return error_in(bake::read_extract(folder / "many.osm", std::nullopt));
}

// The padding is read and then found to be damage, which is as far as a map of that size can be taken quickly.
std::string error_for_padded_map(int64_t bytes) {
    const ScratchDir folder;
    const Bytes map = Map::encode({});
    const std::filesystem::path path = folder.write("padded.map", std::string(map.begin(), map.end()));
    std::filesystem::resize_file(path, bytes);
    const std::string error = error_in(bake::load_map({.kind = bake::MapSource::Kind::file, .path = path}));
    return error.find("damaged") != std::string::npos ? "" : error;
}

TEST_CASE("limits: a map's width") { check_limits({{"metres", 31'650, error_for_street, "km across", 20}}); }

TEST_CASE("limits: a map's files" * doctest::test_suite("slow") * doctest::skip()) {
    check_limits({
        {"bytes of a baked map", 1 << 30, error_for_padded_map, "larger than 1 GiB"},
        {"nodes", 20'000'000, error_for_nodes, "--bbox"},
    });
}

}  // namespace
}  // namespace borough::test
