#include <nlohmann/json.hpp>

#include "content/export/map_model.hpp"
#include "tests/content/scenario/loading.hpp"

namespace borough::test {
namespace {

class Glb {
public:
    explicit Glb(Bytes bytes) : bytes_(std::move(bytes)) {
        REQUIRE(at<uint32_t>(8) == bytes_.size());
        json = nlohmann::json::parse(bytes_.begin() + 20, bytes_.begin() + 20 + at<uint32_t>(12));
    }

    nlohmann::json node(const std::string& name) const {
        for (const nlohmann::json& each : json["nodes"]) {
            if (each["name"] == name) return each;
        }
        return {};
    }

    // Of the first node of that name, as seen from above. Triangles that face down count against it.
    double area(const std::string& name) const {
        const nlohmann::json& primitive = json["meshes"][node(name)["mesh"].get<size_t>()]["primitives"][0];
        const size_t indices = start_of(primitive["indices"]);
        const size_t positions = start_of(primitive["attributes"]["POSITION"]);
        const auto corner = [&](size_t i) {
            const size_t vertex = positions + size_t{32} * at<uint32_t>(indices + 4 * i);
            return bake::Vec{at<float>(vertex), -at<float>(vertex + 8)};
        };
        const size_t count = json["accessors"][primitive["indices"].get<size_t>()]["count"];
        double sum = 0;
        for (size_t i = 0; i < count; i += 3) sum += cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i)) / 2;
        return sum;
    }

    nlohmann::json json;

private:
    template <class T>
    T at(size_t offset) const {
        T value;
        std::memcpy(&value, &bytes_.at(offset), sizeof value);
        return value;
    }
    size_t start_of(size_t accessor) const {
        const size_t view = json["accessors"][accessor]["bufferView"];
        return 28 + at<uint32_t>(12) + json["bufferViews"][view]["byteOffset"].get<size_t>();
    }

    Bytes bytes_;
};

}  // namespace

TEST_CASE("an exported map's surfaces cover it once, and its things stand where they do in the sim") {
    const scenario::Loaded loaded = sound(load_text(R"(street = { points = [[-50, 0], [50, 0]] }
        building = { points = [[0, 20], [30, 20], [30, 50], [15, 40], [0, 50]], holes = [[[5, 25], [9, 25], [9, 29], [5, 29]]] }
        area = [{ kind = "water", points = [[0, -20], [10, -20], [10, -40], [0, -40]] }]
        footpath = { points = [[-90, 90], [-60, 90]], level = 2 }
        prop_kind = { name = 'say "hi"' }
        prop = { kind = 'say "hi"', at = [3, 5.5] })"));
    const Glb glb(gltf::model_of(*loaded.map, 4).glb().or_throw());
    CHECK(glb.area("roofs") == doctest::Approx(900 - 150 - 16));
    CHECK(glb.area("water") == doctest::Approx(200).epsilon(0.002));
    CHECK(glb.area("carriageway") > 600);
    double ground = 0;
    const nlohmann::json level = glb.node("level 0");
    for (const size_t child : level["children"]) {
        const nlohmann::json& node = glb.json["nodes"][child];
        if (node.contains("mesh") && node["name"] != "roofs") ground += glb.area(node["name"]);
    }
    CHECK(std::abs(ground - 400 * 400) < 0.5);
    CHECK(glb.node("say \"hi\"")["translation"] == nlohmann::json{3, 0, -5.5});
    CHECK(glb.node("level 2")["translation"] == nlohmann::json{0, 8, 0});
}

}  // namespace borough::test
