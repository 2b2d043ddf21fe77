#include "content/bake/import/placement.hpp"
#include "tests/content/height/studio.hpp"
#include "tests/support/limits.hpp"

namespace borough::test {
namespace {

// Its one mesh is a level square from 0 to 1 on x and z, as a strip.
std::string gltf_level(const Studio& studio, const std::string& nodes, const std::string& more = "") {
    constexpr std::array<float, 12> corners{0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1};
    studio.write("a square.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    studio.write("level.gltf",
                 R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20square.bin", "byteLength": 48}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}], "images": [{"uri": "absent.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}], "nodes": [)" +
                     nodes + "]" + more + "}");
    return "map = 'level.gltf'\n";
}

std::optional<double> floor_under(const Map& map, double x, double y) {
    const std::optional<Footing> footing = ground_beneath(map, {bake::to_point({x, y}), 1000_m}, 0);
    return footing ? std::optional(bake::to_double(footing->elevation)) : std::nullopt;
}

}  // namespace

TEST_CASE("a glTF's tree of nodes is followed through mirrors and uneven scales, far from the origin") {
    const Studio studio;
    const auto map = studio.bake(gltf_level(studio, R"({"translation": [9000, 300, -7000], "children": [1, 2, 3]},
        {"mesh": 0, "scale": [8, 1, 4]},
        {"mesh": 0, "scale": [-6, 1, 4], "translation": [0, 2, 0]},
        {"rotation": [0, 0.70710678, 0, 0.70710678], "translation": [0, 5, 0], "children": [4]},
        {"mesh": 0, "matrix": [10, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1]})"));
    CHECK(floor_under(*map, 9007, 6997) == 300);
    CHECK(floor_under(*map, 8995, 6997) == 302);
    CHECK(floor_under(*map, 9002, 7009) == 305);
    CHECK_FALSE(floor_under(*map, 9007, 7009));
}

TEST_CASE("each instance of EXT_mesh_gpu_instancing has its own place, turn and scale, beneath its node's") {
    const Studio studio;
    constexpr std::array<float, 32> numbers{0, 0, 0, 0,  0, 1,       1, 0,       0, 1, 0, 1,  // corners
                                            0, 0, 0, 20, 3, 0,                                // translations
                                            0, 0, 0, 1,  0, 0.7071F, 0, 0.7071F,              // rotations
                                            8, 1, 4, 10, 1, 3};                               // scales
    studio.write("all.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    const auto with_scales = [&](const std::string& count) {
        studio.write("level.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "all.bin", "byteLength": 128}],
            "extensionsRequired": ["EXT_mesh_gpu_instancing"], "bufferViews": [{"buffer": 0, "byteLength": 128}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
            "nodes": [{"mesh": 0, "translation": [100, 0, 0], "extensions": {"EXT_mesh_gpu_instancing":
                {"attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 2, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "VEC4"},
                {"bufferView": 0, "byteOffset": 104, "componentType": 5126, "type": "VEC3", "count": )" +
                                       count + "}]}");
        return "map = 'level.gltf'";
    };
    const auto map = studio.bake(with_scales("2"));
    CHECK(floor_under(*map, 107, -3) == 0);
    CHECK(floor_under(*map, 122, 9) == 3);
    CHECK_FALSE(floor_under(*map, 128, -2));
    CHECK_SAYS(studio.mistakes(with_scales("1")), "incomplete");
}

TEST_CASE("names and extras mark surfaces, gates, props and what to ignore") {
    const Studio studio;
    const std::string level = gltf_level(studio, R"({"name": "Road.001", "mesh": 0, "scale": [10, 1, 10]},
        {"name": "Plane", "extras": {"borough": "pavement"}, "mesh": 0, "scale": [10, 1, 10], "translation": [10, 0, 0]},
        {"name": "ignore sky", "children": [3]}, {"mesh": 0, "scale": [20, 1, 10], "translation": [0, 50, 0]},
        {"name": "Gate_north", "translation": [15, 0, 5]}, {"name": "prop tree (2) ", "translation": [18, 0, 2]},
        {"name": "gatehouse", "translation": [3, 0, 3]})");
    const auto map = studio.bake(level);
    CHECK(surface_at(*map, {5_m, -5_m}, 0) == Surface::carriageway);
    CHECK(surface_at(*map, {12_m, -5_m}, 0) == Surface::pavement);
    CHECK(floor_under(*map, 5, -5) == 0);
    REQUIRE(map->gateways.size() == 1);
    CHECK(map->gateways[0].name.view() == "north");
    CHECK(map->gateways[0].to == Point{16_m, -5_m});
    CHECK(map->prop_kinds[map->props.at(0).kind].name.view() == "tree");

    const auto twice = studio.bake(level + "mesh = { file = 'level.gltf', at = [0, 30] }");
    CHECK(twice->gateways.at(1).name.view() == "north_2");
    CHECK_SAYS(studio.mistakes(gltf_level(studio, R"({"mesh": 0, "extras": {"borough": "raod"}})")), "\"road\"");
}

TEST_CASE("people start in a hall and not on its larger roof, unless the level says where") {
    const Studio studio;
    LevelBuilder hall;
    hall.slope({0, 0, 0}, {20, 20, 0}).box({-3, -3, 4}, {23, 23, 5});
    hall.box({-1, -1, 0}, {21, 0, 4})
        .box({-1, 20, 0}, {21, 21, 4})
        .box({-1, 0, 0}, {0, 20, 4})
        .box({20, 0, 0}, {21, 20, 4});
    const std::string on_the_roof = obj_of(LevelBuilder().box({5, 5, 5}, {5.1, 5.1, 5.1}), "Start");
    for (const auto& [mark, elevation] :
         {std::pair(std::string(), 0), {on_the_roof, 5}, {"o Start_Platform" + on_the_roof.substr(7), 0}}) {
        studio.write("hall.obj", obj_of(hall) + mark);
        const auto map = studio.bake("map = 'hall.obj'");
        CHECK(ground_at(*map, 10, 10) == elevation);
        CHECK(map->nav_cells[cell_at(*map, {10_m, 10_m}, 0)].region == 0);
    }
}

TEST_CASE("the parts of a prop are one prop, and trees whose crowns overlap are not") {
    const Studio studio;
    std::string text = obj_of(LevelBuilder().slope({-10, -10, 0}, {30, 10, 0}));
    text += "o prop_tree\n";
    for (const double x : {0, 2, 4, 6}) {
        for (const LevelBuilder& part :
             {LevelBuilder().box({x, 0, 0}, {x + 0.3, 0.3, 3}), LevelBuilder().box({x - 3, -3, 3}, {x + 3, 3, 6})})
            text += "g" + obj_of(part, "part").substr(1);
    }
    studio.write("wood.obj", text);
    CHECK(studio.bake("map = 'wood.obj'")->props.size() == 4);
}

TEST_CASE("an OBJ is placed by at, elevation, facing and scale, however it was saved") {
    const Studio studio;
    const std::string plain =
        "mtllib absent.mtl\nv 0 0 0\nv 4 0 0\nv 4 0 -1\nv 1 0 -1\nv 1 0 -4\nv 0 0 -4\nf 2/1/1 3/1/1 4/1/1 5/1/1 6/1/1 "
        "1/1/1";
    std::string windows = "\xef\xbb\xbf";
    for (const char c : plain) windows += c == '\n' ? " \r\n" : std::string(1, c);
    for (const std::string& text : {plain, windows}) {
        studio.write("an L.OBJ", text);
        const auto map = studio.bake(
            "map = 'none'\nmesh = { file = 'an L.OBJ', at = [100, 50], elevation = 7, facing = 90, scale = 2 }");
        CHECK(floor_under(*map, 99, 57) == 7);
        CHECK(floor_under(*map, 93, 51) == 7);
        CHECK_FALSE(floor_under(*map, 96, 54));
    }
}

TEST_CASE("a mesh that cannot be used gets a message with the cause and the cure") {
    const Studio studio;
    const auto mistakes_for = [&](const std::string& name, const std::string& bytes, const std::string& keys = "") {
        studio.write(name, bytes);
        return studio.mistakes("map = 'none'\nmesh = { file = '" + name + "'" + keys + " }");
    };
    CHECK_SAYS(mistakes_for("cm.obj", obj_of(balcony_level(), "yard", 100)), "scale = 0.01");
    CHECK(mistakes_for("cm.obj", obj_of(balcony_level(), "yard", 100), ", scale = 0.01") == "");
    CHECK_SAYS(mistakes_for("low.obj", obj_of(LevelBuilder().slope({0, 0, 0}, {30, 30, 0}).box({5, 5, 0}, {6, 6, 1}),
                                              "yard", 100)),
               "scale = 0.01");
    LevelBuilder on_its_side = balcony_level();
    for (bake::Facet& facet : on_its_side.model.facets) {
        for (bake::Vec3& p : facet.corners) p = {p.x, -p.z, p.y};
    }
    CHECK_SAYS(mistakes_for("z.obj", obj_of(on_its_side)), "z up");
    CHECK(mistakes_for("z.obj", obj_of(on_its_side), ", up = 'z'") == "");
    CHECK_SAYS(mistakes_for("comma.obj", "v 0,5 0 0\n"), "line 1");
    CHECK_SAYS(mistakes_for("lost.obj", "v 0 0 0\nf 1 2 3\n"), "names a vertex");
    CHECK_SAYS(mistakes_for("lfs.glb", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
    CHECK_SAYS(mistakes_for("cut.glb", "glTF\2"), "cut short");
    CHECK_SAYS(mistakes_for("level.fbx", "Kaydara"), ".glb, .gltf or .obj");
    CHECK_SAYS(studio.mistakes(
                   gltf_level(studio, R"({"mesh": 0})", R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])")),
               "compression off");
    CHECK_SAYS(studio.mistakes(gltf_level(studio, R"({"children": [1]}, {"children": [1], "mesh": 0})")), "cycle");
    CHECK_SAYS(studio.mistakes("map = 'none'"), "needs a [[mesh]]");
}

TEST_CASE("the limits of meshes") {
    const Studio studio;
    const auto import_error = [&](const std::string& text, const bake::MeshRules& rules = {}) {
        bake::Layout layout;
        return error_in(bake::MeshImporter(layout, rules)
                            .add({studio.write("mesh.obj", text), {}, 0, 0, 1, bake::MeshPlace::Up::y}));
    };
    const std::string triangle = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
    const auto with_vertex = [&](const std::string& pattern) {
        return [&, pattern](int64_t metres) {
            return import_error(triangle + with_number(pattern, metres) + "\nf 1 2 4");
        };
    };
    // Each of these nodes is 1,000 triangles.
    const auto with_instances = [&](int64_t count) {
        studio.write("zero.bin", std::string(36'000, '\0'));
        const std::string path = studio.write(
            "many.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "zero.bin", "byteLength": 36000}],
            "bufferViews": [{"buffer": 0, "byteLength": 36000}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3000, "type": "VEC3"}], "nodes": [)" +
                             numbered_copies(R"({"mesh": 0},)", count) + "{}]}");
        return error_in(bake::read_mesh_file(path, {}));
    };
    const auto with_bytes = [&](int64_t size) {
        const std::string path = studio.write("large.obj", "");
        std::filesystem::resize_file(path, size);
        size_t left = bake::max_mesh_bytes;
        return error_in(bake::read_mesh_bytes(path, left));
    };
    const auto with_props = [&](int64_t count) {
        return import_error(triangle + numbered_copies("o prop bin\nf 1 2 3\n", count));
    };
    const auto with_corners = [&](int64_t count) {
        std::string text;
        for (int64_t i = 0; i < count; ++i) {
            const bake::Vec at = bake::heading(2 * bake::pi * static_cast<double>(i) / static_cast<double>(count)) * 50;
            text += "v " + std::to_string(at.x) + " 0 " + std::to_string(at.y) + "\n";
        }
        text += "f";
        for (int64_t i = 1; i <= count; ++i) text += " " + std::to_string(i);
        return import_error(text);
    };
    const auto with_meshes = [&](int64_t count) {
        studio.write("mesh.obj", triangle);
        return studio.mistakes("map = 'open'\n" + numbered_copies("[[mesh]]\nfile = 'mesh.obj'\n", count));
    };
    check_limits({{"metres from top to bottom", 800, with_vertex("v 1 @ 0"), "800 m"},
                  {"metres from the origin", 15'950, with_vertex("v @ 0 0"), "15,950"},
                  {"thousands of triangles", 4000, with_instances, "4000000 triangles"},
                  {"bytes", 512 << 20, with_bytes, "512 MiB"},
                  {"marked parts", 20'000, with_props, "20,000"},
                  {"corners of a face", 4096, with_corners, "4096 corners"},
                  {"meshes", 1000, with_meshes, "1000"}});
}

TEST_SUITE("real_maps" * doctest::skip(!has_real_maps())) {
    TEST_CASE("real levels are baked, though their textures are absent, and their floors join up") {
        const auto baked = [](const std::string& name) {
            return Studio().bake("map = '" + real_map_file("../levels/" + name).string() + "'");
        };
        const auto arena = baked("zdm2.glb");
        std::set<int> storeys;
        for (const NavCell& cell : arena->nav_cells) {
            const Metres elevation = elevation_at(*arena, arena->nav_edges[cell.edges].front().from, cell.level);
            if (cell.region == 0) storeys.insert(static_cast<int>(std::lround(bake::to_double(elevation))));
        }
        CHECK((storeys.contains(-7) && storeys.contains(-4) && storeys.contains(-2)));
        CHECK(baked("town_model.gltf")->facts.high.x > 900_m);
    }
}

}  // namespace borough::test
