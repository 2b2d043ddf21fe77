// Looking rows up by name, and what is said of a name that is unknown.

#include <doctest/doctest.h>

#include <numeric>

#include "sim/world/checkpoint.hpp"
#include "sim/world/step.hpp"
#include "sim/world/suggestions.hpp"

namespace borough::names_test {
namespace {

struct Pen {
    EntityId friend_of;

    static constexpr std::string_view label = "pen";
    static constexpr auto fields() { return field_list(field("friend", &Pen::friend_of)); }
};

std::string pen_name(size_t number) { return "pen " + std::to_string(number); }

struct Pens {
    Pens() {
        registry.component<Pen>();
        registry.prefab("pen", {{"pen", {}}});
    }

    Registry registry;
    std::shared_ptr<const Map> map = Map::decode(Map::encode({})).or_throw();
};

size_t edits_by_table(const std::string& a, const std::string& b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

TEST_CASE("a table finds the row that a scan would, whatever was done to it") {
    for (const bool is_keyword : {false, true}) {
        Table table(schema_of<Named>(), Storage::rows, {"name", is_keyword});
        const Columns<Named> rows(table);
        Random random(1, 0, {}, "test");
        const auto any_name = [&] {
            const uint32_t number = random.below(120);
            return Named{Name::of(number == 0 ? "" : (number % 2 == 0 ? "a-" : "A_") + std::to_string(number / 2))};
        };
        for (int change = 0; change < 5000; ++change) {
            const uint32_t row = random.below(table.size());
            const Named named = any_name();
            switch (table.size() == 0 ? 0 : random.below(7)) {
                case 1: rows.set(row, named); break;
                case 2: table.write_row(row, &named); break;
                case 3: table.insert(row); break;
                case 4: table.erase(row); break;
                case 5: table.resize(row + random.below(100)); break;
                default: rows.append(named);
            }
            const Name wanted = any_name().name;
            uint32_t first = no_row;
            for (uint32_t each = table.size(); each-- > 0;) {
                const Name held = rows.get(each).name;
                if (is_keyword ? same_keyword(held.view(), wanted.view()) : held == wanted) first = each;
            }
            REQUIRE(table.find_row(wanted.view()) == first);
        }
    }
}

TEST_CASE_FIXTURE(Pens, "entities are found by name as they come and go, and after a load") {
    World world(registry, map);
    REQUIRE(set_up(world, {}).empty());
    std::map<std::string, EntityId> living;
    Random random(2, 0, {}, "test");
    for (int change = 1; change <= 3000; ++change) {
        const std::string name = pen_name(random.below(200));
        if (const auto gone = living.extract(name)) {
            REQUIRE(world.find(name).or_throw() == gone.mapped());
            world.destroy(gone.mapped());
        } else {
            REQUIRE_FALSE(world.find(name));
            world.put(living[name] = world.create(), Named{Name::of(name)});
        }
        if (change % 500 != 0) continue;
        Bytes saved;
        save(world, saved);
        world = load(registry, map, saved).or_throw();
    }
}

TEST_CASE("a look-up meets about one row, however many there are") {
    for (const uint32_t rows : {1000U, 100'000U}) {
        RowIndex index;
        for (uint32_t row = 0; row < rows; ++row) {
            index.resize(row + 1);
            index.set(row, name_key(pen_name(row)));
        }
        size_t met = 0;
        for (uint32_t i = 0; i < 1000; ++i)
            index.for_each_candidate(name_key(pen_name(i * 7)), [&](uint32_t) { ++met; });
        CHECK(met > 140);
        CHECK(met < 2500);
    }
}

TEST_CASE("the nearest name is the first with the fewest edits") {
    Random random(3, 0, {}, "test");
    const auto any_word = [&](size_t longest) {
        std::string word(random.below(longest + 1), 'a');
        for (char& letter : word) letter = static_cast<char>('a' + random.below(3));
        return word;
    };
    for (size_t trial = 0; trial < 500; ++trial) {
        const size_t longest = trial % 2 == 0 ? 8 : Name::capacity;
        const std::string typed = trial == 1 ? std::string(Name::capacity, 'b') : any_word(longest);
        std::vector<std::string> words(8);
        for (std::string& word : words) word = any_word(longest + 10);
        const auto best = std::ranges::min_element(words, {}, [&](auto& word) { return edits_by_table(typed, word); });
        const std::vector<std::string_view> known(words.begin(), words.end());
        REQUIRE(nearest_name(typed, known) == *best);
    }
}

TEST_CASE_FIXTURE(Pens, "a report suggests a bounded number of names, and a tick none") {
    Setup setup;
    const size_t count = 250;
    for (size_t i = 0; i < count; ++i) {
        setup.commands.push_back({"spawn", {{"prefab", "pen"}, {"name", pen_name(i)}}});
        setup.events.push_back({1, {"despawn", {{"entity", pen_name(i) + "!"}}}});
    }
    World world(registry, map);
    const std::vector<SetupProblem> problems = set_up(world, setup);
    REQUIRE(problems.size() == count);
    for (size_t i = 0; i < count; ++i) {
        const std::string suggestion = i < 200 ? "; the nearest is " + in_quotes(pen_name(i)) : "";
        CHECK(problems[i].problem.message.ends_with("unknown entity " + in_quotes(pen_name(i) + "!") + suggestion));
    }
    step(world, {{setup.events[0].command, {"spawn", {{"prefab", "pin"}}}}});
    REQUIRE(world.acts().size() == 2);
    CHECK(world.acts()[0].as<Refused>()->reason.view().ends_with(R"(unknown entity "pen 0!")"));
    CHECK(world.acts()[1].as<Refused>()->reason.view() == R"(unknown prefab "pin")");
}

TEST_CASE_FIXTURE(Pens, "a chain of entities that each name the next takes a few tries for each") {
    constexpr size_t count = 300;
    size_t tries = 0;
    registry.command("counted", CommandUse::set_up, [&](CommandCall& call) {
        ++tries;
        registry.find_command("spawn")->run(call);
    });
    Setup setup;
    for (size_t i = 0; i < count; ++i) {
        setup.commands.push_back({"counted", {{"prefab", "pen"}, {"name", pen_name(i)}}});
        if (i + 1 < count) setup.commands.back().arguments.push_back({"pen.friend", pen_name(i + 1)});
    }
    World world(registry, map);
    REQUIRE(set_up(world, setup).empty());
    CHECK(world.get<Pen>(*world.find(pen_name(0))).friend_of == *world.find(pen_name(1)));
    CHECK(tries <= 3 * count);
}

}  // namespace borough::names_test
